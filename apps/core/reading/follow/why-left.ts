import type { Document, Element } from 'domhandler'
import type { LeftReason } from '../../jobs/outcomes.ts'
import { matchesAny } from '../../politeness/patterns.ts'
import { isFile, relations } from '../links.ts'
import { isLaterPage } from '../query.ts'
import type { ReadingRules } from '../reading.ts'
import { withoutSessionIds } from '../subject/session-ids.ts'
import { hasEndlessPath } from '../urls.ts'
import { actionOf } from './actions.ts'
import type { FollowedLink } from './beside-links.ts'
import { isAnchor } from './element-links.ts'
import { toolsOf } from './tools.ts'

/** The last two are kinds of `nofollow`, for advertisements and for what visitors wrote. */
const NOT_TO_FOLLOW = ['nofollow', 'sponsored', 'ugc']

function anchorOf({ place }: FollowedLink): Element | undefined {
  return place?.kind === 'html' && 'name' in place.root && isAnchor(place.root) ? place.root : undefined
}

/** Gives a function that says why one of a page's links is not to be followed, or null. `document` is a web page's. */
export function linkJudge(
  { follow, include }: ReadingRules,
  pageUrl: string,
  document: Document | null,
): (link: FollowedLink) => LeftReason | null {
  const kindOf = follow === true && document ? toolsOf(document, pageUrl) : null
  return (link) => {
    const { url, isNamed } = link
    if (hasEndlessPath(url)) return 'trap'
    if (!isNamed && isFile(url) && !(include.length > 0 && matchesAny(include, url))) return 'file'
    const anchor = anchorOf(link)
    const acts = actionOf(url, anchor)
    if (acts === 'sure') return 'action'
    if (follow !== true) return null

    const kind = kindOf?.(url)
    if (kind === 'form' || kind === 'view') return kind
    if (acts && kind !== 'page') return 'action'
    const rel = anchor ? relations(anchor) : []
    if (!rel.some((one) => NOT_TO_FOLLOW.includes(one))) return null
    return rel.includes('next') || isLaterPage(withoutSessionIds(url), pageUrl) ? 'next_page' : 'nofollow'
  }
}
