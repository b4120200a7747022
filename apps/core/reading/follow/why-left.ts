import { type Document, type Element, isTag } from 'domhandler'
import type { LeftReason } from '../../jobs/outcomes.ts'
import { matchesAny } from '../../politeness/patterns.ts'
import { isFile, relations } from '../links.ts'
import { saysNext } from '../navigation/next-link.ts'
import { isLaterPage, splitUrl } from '../query.ts'
import type { ReadingRules } from '../reading.ts'
import { withoutSessionIds } from '../subject/session-ids.ts'
import { hasEndlessPath } from '../urls.ts'
import { actionOf, labelOf, looksLikeAction } from './actions.ts'
import type { FollowedLink } from './beside-links.ts'
import { isAnchor } from './element-links.ts'
import { toolsOf } from './tools.ts'

/** The last two are kinds of `nofollow`, for advertisements and for what visitors wrote. */
const NOT_TO_FOLLOW = ['nofollow', 'sponsored', 'ugc']

function anchorOf({ place }: FollowedLink): Element | undefined {
  return place?.kind === 'html' && isTag(place.root) && isAnchor(place.root) ? place.root : undefined
}

/** Looser than the names that are known to count pages, since the link's label has to agree. */
const MAY_COUNT_PAGES = /[?&/](?:p|pg|pn|\w*(?:pag|seite|offset|start)\w*)[=/-]?\d/i

/** Whether the link leads to a further page of the listing that it stands on. */
function leadsOn(url: string, pageUrl: string, anchor: Element): boolean {
  if (relations(anchor).includes('next') || isLaterPage(withoutSessionIds(url), pageUrl)) return true
  const label = labelOf(anchor)
  const isBelow = url.startsWith(splitUrl(pageUrl).path)
  return isBelow && (saysNext(label) || (Number(label) > 1 && MAY_COUNT_PAGES.test(url)))
}

/** Gives a function that says why one of a page's links is not to be followed, or null. `document` is a web page's. */
export function linkJudge(
  { follow, include }: ReadingRules,
  pageUrl: string,
  document: Document | null,
): (link: FollowedLink) => LeftReason | null {
  const kindOf = document ? toolsOf(document, pageUrl) : null
  return (link) => {
    const { url, isNamed } = link
    if (hasEndlessPath(url)) return 'trap'
    if (!isNamed && isFile(url) && !(include.length > 0 && matchesAny(include, url))) return 'file'
    const anchor = anchorOf(link)
    const kind = kindOf?.(url)
    // A wiki may have a page called "Logout".
    const acts = kind === 'page' && !url.includes('?') ? null : actionOf(url, anchor)
    if (acts === 'sure') return 'action'
    if (follow !== true) return null

    if (kind === 'form') return 'form'
    if (kind === 'version') return 'view'
    if (kind !== 'page' && (acts || (anchor && looksLikeAction(url, anchor)))) return 'action'
    const isMarked = anchor !== undefined && relations(anchor).some((one) => NOT_TO_FOLLOW.includes(one))
    if (kind !== 'order' && !isMarked) return null
    // A pager may count from 0, and name the order in each of its links.
    if (anchor && leadsOn(url, pageUrl, anchor)) return isMarked ? 'next_page' : null
    return kind === 'order' ? 'view' : 'nofollow'
  }
}
