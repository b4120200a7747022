import type { Page } from '../../page.ts'
import { joined } from './declared-posting.ts'
import { ofKind, type Fact } from './facts.ts'
import { APPLY, REMOTE } from './job-words.ts'
import { labelKind, piecesOf } from './labelled.ts'
import { isSameName } from './names.ts'
import { TITLE_SEPARATOR } from './page-titles.ts'
import { isPlace } from './places.ts'
import { isSectionHeading, type PostingContent } from './posting-content.ts'
import { isOnlyTerms } from './terms.ts'

const NOT_A_PLACE =
  /^(?:(?:showing )?\d+ |multiple |various |all |other |more )(?:\w+ )?locations?\b|^(?:n\/?a|tb[acd]|various|multiple|not specified|yes|no|map|(?:view|see|show|select|choose|change|check|find|search|get|we|you|our|this|the (?:role|position|job)) .*)$|[?!]|\d{4}-\d\d/i
/** A sentence that says where the job is, and not where the employer is. */
const JOB_IN_PLACE =
  /\b(?:(?:role|position|job|post|[Yy]ou) (?:is|will be|are) (?:based|located)|to join (?:our|us|the)\b[^.]{0,40}?) in (\p{Lu}[\p{L}-]+(?:,? \p{Lu}[\p{L}-]+){0,3})/u

function placeIn({ text, context }: Fact): string | null {
  const place = text
    .slice(0, 400)
    .replace(/^[^\p{L}\d]+|[ /,;·|–-]+$/gu, '')
    .replace(/^([^()]*)\)$/, '$1')
  const isSentence = place.split(/[;,]/).some((part) => part.split(' ').length > 9)
  const isTerm = isOnlyTerms(place) && !REMOTE.test(place)
  const isOther = labelKind(place) !== undefined && !REMOTE.test(place)
  const isRejected = isSentence || isTerm || isOther || NOT_A_PLACE.test(place) || APPLY.test(place)
  return /\p{L}{2}/u.test(place) && !isRejected && !isSectionHeading({ text: place, context, runs: [] })
    ? place
    : null
}

/** A place in the page's title, or a name beside the heading that the page uses as a place elsewhere. */
function placeNearTitle({ titles, lines, titleAt }: PostingContent, page: Page): string | undefined {
  const title = lines[titleAt]?.text ?? ''
  const others = titles.whole.flatMap((whole) => whole.replace(title, '').split(TITLE_SEPARATOR))
  const named = titles.location ?? others.map((part) => part.replace(/^ ?(?:job )?in /i, '')).find(isPlace)
  if (named || titleAt < 0) return named
  const isUsedAsPlace = (name: string): boolean =>
    page.meta('geo.placename')[0] === name ||
    ['based', 'located', 'office', 'Büro', 'Standort'].some((word) =>
      lines.some(({ text }) => text.includes(`${word} in ${name}`)),
    )
  return lines
    .slice(titleAt, titleAt + 4)
    .flatMap(piecesOf)
    .map(({ text }) => text.replace(/^\((.*)\)$/, '$1'))
    .find((text) => text.length < 40 && /^\p{Lu}\p{Ll}/u.test(text) && isUsedAsPlace(text))
}

function placeInProse({ lines }: PostingContent, page: Page): string | null {
  const place = lines
    .map(({ text }) => JOB_IN_PLACE.exec(text)?.[1] ?? '')
    .find((name) => name && isPlace(name))
  if (place)
    page.warn({
      code: 'unsure_value',
      message: 'The page states no location, so it was taken from a sentence.',
    })
  return place ?? null
}

/** "Remote" under the title is all that some postings say of the place. */
export function remoteTag(facts: Fact[]): string | null {
  return (
    ofKind(facts, 'type').find(
      ({ text, source }) => source === 'wording' && /^(?:fully )?remote$/i.test(text),
    )?.text ?? null
  )
}

export function shownLocation(content: PostingContent, facts: Fact[], page: Page): string | null {
  const places = ofKind(facts, 'location').flatMap((fact) => {
    const place = placeIn(fact)
    return place ? [{ ...fact, place }] : []
  })
  // A label further down may be that of a box about the employer.
  const [surest] = places
  const headed = places.find(({ isInHeader, at }) => isInHeader && at >= content.titleAt)
  const best = surest && headed && !isSameName(surest.place, headed.place) ? headed : surest
  const address = (['city', 'region', 'country'] as const).map(
    (kind) => ofKind(facts, kind).map(placeIn)[0] ?? null,
  )
  if (address[0] && best?.source !== 'label') return joined(address, ', ')
  if (!best) return placeNearTitle(content, page) ?? joined(address, ', ') ?? placeInProse(content, page)
  const isOther = ({ source, label, place }: typeof best): boolean =>
    source === 'label' &&
    (label === best.label || best.source === 'wording') &&
    !isSameName(place, best.place) &&
    !isOnlyTerms(place)
  if (places.some(isOther))
    page.warn({
      code: 'unsure_value',
      message: 'The page gives more than one location, and the one nearest to the title was taken.',
    })
  if (best.source === 'label') return best.place
  // Places that follow one another, marked up alike, are a list.
  const listed = [best]
  for (const other of places.slice(places.indexOf(best) + 1).slice(0, 20)) {
    const gap = other.at - (listed.at(-1)?.at ?? 0)
    if (
      other.source === best.source &&
      other.context.hints === best.context.hints &&
      (gap === 0 || gap === 1)
    )
      listed.push(other)
  }
  return joined(
    listed.map(({ place }) => place),
    '; ',
  )
}
