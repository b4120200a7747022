import { isAbove, isFrontPage, isSearch, keepsId, keepsLastSegment, slugWords } from './address.ts'
import { type Evidence, expectsOneItem, type Judgement, SAME } from './judgement.ts'
import { slugShare } from './likeness.ts'
import { isSingleItem } from './subject.ts'

const UNSURE: Judgement = {
  kind: 'unsure',
  code: 'redirected',
  message: 'The URL redirects to a page that may not be the one asked for.',
}
const ANOTHER: Judgement = {
  kind: 'another',
  message: 'The URL now redirects to a different product, posting or page, so its values were not read.',
}

function gone({ landed }: Evidence): Judgement {
  const place = isFrontPage(landed) ? "the site's front page" : 'a listing'
  return { kind: 'not_found', message: `The URL redirects to ${place}, and not to the page asked for.` }
}

function leadsToOverview({ asked, landed, now }: Evidence): boolean {
  if (isFrontPage(landed) || now?.kind === 'listing') return true
  // A category that scripts fill in shows no tiles, so only its place gives it away.
  return now?.kind === 'other' && isAbove(landed, asked)
}

/** With nothing to compare with, only the URLs and the job's rules say what was expected. */
function judgeFirstSight(evidence: Evidence): Judgement {
  const { asked, landed, now, last, rules } = evidence
  if (rules?.each !== undefined || keepsLastSegment(asked, landed) || isAbove(asked, landed)) return SAME
  if (!rules && !last) return SAME
  if (keepsId(asked, landed) && !isSearch(landed)) return SAME
  const share = slugShare(asked, now)
  if (!leadsToOverview(evidence)) {
    const isUnrelated = share === 0 && !slugWords(landed).some((word) => slugWords(asked).includes(word))
    return isUnrelated && isSingleItem(now) && rules ? UNSURE : SAME
  }
  const hasItsName = share !== null && share > 0.5
  if (hasItsName && now?.kind !== 'listing') return SAME
  // A product's variants can look like a listing.
  const mayBeItself = hasItsName && !isSearch(landed) && !isAbove(landed, asked)
  if (expectsOneItem(rules) && !mayBeItself) return gone(evidence)
  return UNSURE
}

function judgeOverview(evidence: Evidence): Judgement {
  const { asked, landed, now, last, likeness, rules } = evidence
  const before = last?.subject
  const isListing = now?.kind === 'listing'
  if (before?.kind === 'listing' || rules?.each !== undefined) {
    if (likeness === 'same' || keepsLastSegment(asked, landed)) return SAME
    // A product with many variants may have been taken for a listing last time.
    if (expectsOneItem(rules) && isAbove(landed, asked) && !isFrontPage(landed)) return UNSURE
    if (!isFrontPage(landed)) return isListing ? SAME : UNSURE
    return isListing || likeness !== 'different' ? UNSURE : gone(evidence)
  }
  if (likeness === 'same') {
    // A category can have the name of its product, and some sites give every page one heading.
    if (!isSingleItem(before) || isSingleItem(now)) return SAME
    if (isListing && isFrontPage(landed)) return gone(evidence)
    return before?.title === now?.title || !(isListing || isFrontPage(landed)) ? UNSURE : gone(evidence)
  }
  if (keepsLastSegment(asked, landed) || keepsId(asked, landed)) return UNSURE
  if (isFrontPage(landed)) return isSingleItem(now) && likeness === 'similar' ? UNSURE : gone(evidence)
  const wasOneThing = before?.kind !== 'other' || expectsOneItem(rules)
  if (isListing) return wasOneThing || isAbove(landed, asked) ? gone(evidence) : UNSURE
  return wasOneThing && likeness === 'different' ? gone(evidence) : UNSURE
}

function judgeSinglePage({ asked, landed, now, last, likeness, rules }: Evidence): Judgement {
  if (likeness === 'same') return SAME
  const keepsIdentity = keepsId(asked, landed) || keepsLastSegment(asked, landed)
  if (likeness !== 'different') return keepsIdentity ? SAME : UNSURE
  if (keepsIdentity || rules?.each !== undefined) return UNSURE
  const areItems = isSingleItem(last?.subject) && isSingleItem(now)
  return areItems || (expectsOneItem(rules) && last?.subject?.kind !== 'listing') ? ANOTHER : UNSURE
}

/** For a URL that leads somewhere else than it names, and than it did last time. */
export function judgeRedirect(evidence: Evidence): Judgement {
  if (isFrontPage(evidence.asked)) return SAME
  if (!evidence.last?.subject) return judgeFirstSight(evidence)
  return leadsToOverview(evidence) ? judgeOverview(evidence) : judgeSinglePage(evidence)
}
