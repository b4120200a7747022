import type { Page } from '../../page.ts'
import { parseBoolean } from '../../values/boolean.ts'
import { parseDate } from '../../values/date.ts'
import { regionsOf } from '../regions.ts'
import { joined } from './declared-posting.ts'
import type { Fact } from './facts.ts'
import { around } from './hints.ts'
import { APPLY, CLOSING_PHRASE, PLAIN_HEADING, REMOTE } from './job-words.ts'
import { labelKind, piecesOf, type FactKind } from './labelled.ts'
import { isSameName, nameKey } from './names.ts'
import { TITLE_SEPARATOR } from './page-titles.ts'
import { payInProse, statedPay, type Pay } from './pay.ts'
import { isPlace } from './places.ts'
import { isSectionHeading, type PostingContent } from './posting-content.ts'
import { employmentCodes, isOnlyTerms, namesEmployment, saysRemote } from './terms.ts'

const NOT_A_PLACE =
  /^(?:\d+ |multiple |various |all |other |more )(?:\w+ )?locations?\b|^(?:n\/?a|tb[acd]|various|multiple|not specified|yes|no|map|(?:view|see|show|select|choose|change|check|find|search|get|we|you|our|this|the (?:role|position|job)) .*)$|[?!]|\d{4}-\d\d/i

function ofKind(facts: Fact[], ...kinds: FactKind[]): Fact[] {
  return facts.filter(({ kind }) => kinds.includes(kind))
}

export function shownTitle({ lines, titleAt, titles }: PostingContent, facts: Fact[]): string | null {
  const line = lines[titleAt]
  const labelled = ofKind(facts, 'title').find(({ text, source }) => source === 'label' && text.length < 150)
  if (!line || labelled?.at === titleAt) return labelled?.text ?? null
  const isNamed = (text: string): boolean =>
    [titles.role ?? '', ...titles.parts].some((name) => nameKey(name) === nameKey(text))
  if (
    labelled &&
    !isSameName(labelled.text, line.text) &&
    line.context.headingLevel !== 1 &&
    !isNamed(line.text)
  )
    return labelled.text
  // A heading may also hold a badge or a place, or be broken over two lines.
  const first = piecesOf(line)[0]?.text ?? ''
  if (!isNamed(line.text) && (isNamed(first) || line.context.headingLevel === 0) && line.runs.length > 1)
    return first
  const [, lead = '', rest] = /^(.{3,30}?)(?::| [-–]) (.+)/.exec(line.text) ?? []
  if (rest && PLAIN_HEADING.test(lead)) return rest
  const next = lines[titleAt + 1]
  return line.context.headingLevel > 0 && next?.context === line.context
    ? `${line.text} ${next.text}`
    : line.text
}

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

export function shownLocation(
  { titles, lines, titleAt }: PostingContent,
  facts: Fact[],
  page: Page,
): string | null {
  const places = ofKind(facts, 'location').flatMap((fact) => {
    const place = placeIn(fact)
    return place ? [{ ...fact, place }] : []
  })
  const [best] = places
  const address = (['city', 'region', 'country'] as const).map(
    (kind) => ofKind(facts, kind).map(placeIn)[0] ?? null,
  )
  if (address[0] && best?.source !== 'label') return joined(address, ', ')
  if (!best) {
    const title = lines[titleAt]?.text ?? ''
    const others = titles.whole.flatMap((whole) => whole.replace(title, '').split(TITLE_SEPARATOR))
    return (
      titles.location ??
      others.map((part) => part.replace(/^ ?(?:job )?in /i, '')).find(isPlace) ??
      address[2] ??
      null
    )
  }
  if (best.source === 'label') {
    const isOther = ({ source, label, place }: typeof best): boolean =>
      source === 'label' && label === best.label && !isSameName(place, best.place) && !isOnlyTerms(place)
    if (places.some(isOther))
      page.warn({
        code: 'unsure_value',
        message: 'The page gives more than one location, and the one nearest to the title was taken.',
      })
    return best.place
  }
  // Places that follow one another, marked up alike, are a list.
  const listed = [best]
  for (const other of places.slice(1, 20)) {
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

export function shownRemote(facts: Fact[]): boolean | null {
  const short = facts.filter(({ text }) => text.length < 80)
  const answers = [
    ...ofKind(short, 'remote').map(({ text }) => parseBoolean(text) ?? saysRemote(text)),
    ...ofKind(short, 'workplace').map(({ text }) => saysRemote(text)),
    ...ofKind(short, 'type', 'location').map(({ text }) => saysRemote(text)),
  ]
  return answers.find((answer) => answer !== null) ?? null
}

/** Hours and the kind of contract often have a label each. */
export function shownEmploymentType(facts: Fact[]): string | null {
  const stated = ofKind(facts, 'type').filter(({ text }) => text.length < 100 && namesEmployment(text))
  const own = stated.filter(({ source }) => source === stated[0]?.source).slice(0, 3)
  const codes = [own, stated].map((group) =>
    joined(
      group.flatMap(({ text }) => employmentCodes(text)),
      ', ',
    ),
  )
  return codes[0] ?? codes[1] ?? own.find(({ text }) => text.length < 40)?.text ?? null
}

export function shownDate(
  kind: 'posted' | 'closes',
  { lines }: PostingContent,
  facts: Fact[],
  page: Page,
): string | null {
  const texts = ofKind(facts, kind).flatMap(({ text, context }) => [
    around(context, 2).find(({ element }) => element?.attribs.datetime)?.element?.attribs.datetime ?? '',
    text.slice(0, 80),
  ])
  if (kind === 'closes')
    for (const { text } of lines) {
      const phrase = /\d\d/.test(text) ? CLOSING_PHRASE.exec(text) : null
      if (phrase) texts.push(text.slice(phrase.index + phrase[0].length).slice(0, 45))
    }
  // Many sites outside America say only that they are in English.
  const isVague = (page.locale() ?? 'en') === 'en'
  const isAbroad = isVague && ['UK', 'IE', 'AU', 'NZ', 'IN', 'ZA', 'EU'].includes(regionsOf(page)[0] ?? '')
  for (const text of texts.slice(0, 20)) {
    const date = parseDate(text, isAbroad ? 'en-GB' : page.locale())
    if (date && isVague && !isAbroad && parseDate(text, 'en-GB') !== parseDate(text, 'en-US'))
      page.warn({
        code: 'unsure_value',
        message: 'A date can be read with the day or the month first. Set the locale to decide.',
      })
    if (date) return date
  }
  return null
}

/** The first of the sums, joined with a second that gives its other end. */
export function firstPay(found: Pay[], page: Page): Pay | null {
  const [first, second] = found
  if (!first) return null
  if (first.max === null && second?.min === null) return { ...first, max: second.max }
  // The same pay is often given for two periods, or repeated in part.
  const isOther = ({ min, max, period }: Pay): boolean =>
    (period === first.period || !period || !first.period) &&
    [min, max].some((end) => end !== null && end !== first.min && end !== first.max)
  if (found.some(isOther))
    page.warn({
      code: 'unsure_value',
      message: 'The page states more than one rate of pay, and the first was taken.',
    })
  return first
}

export function shownPay({ lines }: PostingContent, facts: Fact[], page: Page): Pay | null {
  const stated = ofKind(facts, 'pay')
    .slice(0, 20)
    .flatMap(({ label, text, source }) => {
      // Under a heading there may be a paragraph about all kinds of money.
      const pay = text.length > 160 ? null : statedPay(`${label} ${text}`)
      const isPrice = source === 'wording' && pay?.period === null && (pay.max ?? pay.min ?? 0) < 1000
      return pay && !isPrice && (pay.sign || source === 'label' || pay.min !== pay.max)
        ? [{ ...pay, source }]
        : []
    })
  const surest = stated.filter(({ source }) => source === stated[0]?.source)
  const inProse = (): Pay[] => payInProse(lines.map(({ text }) => text))
  const pay = firstPay(surest.length > 0 ? surest : inProse(), page)
  if (!pay || pay.period !== null || surest.length === 0) return pay
  // The period may be in a heading above the figures.
  return { ...pay, period: inProse().find(({ min, period }) => min === pay.min && period)?.period ?? null }
}
