import type { ExtractRules } from '../extract/rules.ts'
import { addressOf, isFrontPage, isSamePlace } from './address.ts'
import { judgeNotice } from './judge-notice.ts'
import { judgeRedirect } from './judge-redirect.ts'
import { type Evidence, expectsOneItem, type Judgement, SAME, type SeenPage } from './judgement.ts'
import { compareSubjects } from './likeness.ts'
import { isSingleItem } from './subject.ts'

export type { Judgement, SeenPage }

/** Some sites answer for a withdrawn product with its category or their front page, and no redirect. */
function judgeInPlace({ asked, now, last, likeness, rules }: Evidence): Judgement {
  if (!isSingleItem(last?.subject) || isSingleItem(now) || likeness !== 'different') return SAME
  if (isFrontPage(asked) || rules?.each !== undefined) return SAME
  if (now?.kind === 'listing' && expectsOneItem(rules)) {
    return { kind: 'not_found', message: 'The URL now shows a listing in place of the item that it had.' }
  }
  return {
    kind: 'unsure',
    code: 'maybe_gone',
    message: 'The page no longer seems to show the item that it had.',
  }
}

/**
 * Whether a page that came with a 2xx status is the thing asked for at `url`. `last` is the last good fetch in the
 * series, and `rules` is undefined where the job reads no fields at this URL.
 */
export function judgePage(
  url: string,
  now: SeenPage,
  last: SeenPage | null,
  rules: ExtractRules | undefined,
): Judgement {
  const likeness = compareSubjects(last?.subject, now.subject)
  // Nearly every page ends here, before any URL is parsed.
  if (now.finalUrl === url && !now.subject?.notice && likeness !== 'different') return SAME

  const [asked, landed] = [addressOf(url), addressOf(now.finalUrl)]
  const hasMoved = !isSamePlace(asked, landed)
  const evidence = { asked, landed, hasMoved, now: now.subject, last, likeness, rules }
  const byNotice = judgeNotice(evidence)
  if (byNotice.kind !== 'same' && byNotice.kind !== 'unsure') return byNotice

  const isNewMove = hasMoved && !(last && isSamePlace(addressOf(last.finalUrl), landed))
  const byPlace = isNewMove ? judgeRedirect(evidence) : judgeInPlace(evidence)
  return byPlace.kind === 'same' ? byNotice : byPlace
}
