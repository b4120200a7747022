import type { Page } from '../../page.ts'
import { parseBoolean } from '../../values/boolean.ts'
import { parseDate } from '../../values/date.ts'
import { regionsOf } from '../regions.ts'
import { joined } from './declared-posting.ts'
import { ofKind, type Fact } from './facts.ts'
import { around } from './hints.ts'
import { CLOSING_PHRASE, ORGANISATION, PLAIN_HEADING } from './job-words.ts'
import { piecesOf } from './labelled.ts'
import { isSameName, nameKey } from './names.ts'
import { HIRING_TAG } from './page-titles.ts'
import { payInProse, statedPay, type Pay } from './pay.ts'
import type { PostingContent } from './posting-content.ts'
import { employmentCodes, namesEmployment, saysRemote } from './terms.ts'

/** The employer's number for the job, after its title. */
const REFERENCE = /(?: [-–])? \([A-Z#-]{0,4}\d{5,}\w{0,4}\)$/

function writtenTitle({ lines, titleAt, titles }: PostingContent, facts: Fact[]): string | null {
  const line = lines[titleAt]
  const labelled = ofKind(facts, 'title').find(({ text, source }) => source === 'label' && text.length < 150)
  if (!line || labelled?.at === titleAt) return labelled?.text ?? null
  const isNamed = (text: string): boolean =>
    [titles.role ?? '', ...titles.parts].some((name) => nameKey(name) === nameKey(text))
  const isSure = (line.context.headingLevel === 1 || isNamed(line.text)) && !ORGANISATION.test(line.text)
  if (labelled && !isSure && !isSameName(labelled.text, line.text)) return labelled.text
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

export function shownTitle(content: PostingContent, facts: Fact[]): string | null {
  return writtenTitle(content, facts)?.replace(HIRING_TAG, '').replace(REFERENCE, '') ?? null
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
      // A label such as "Minimum" does not say that the figure is money.
      const isMoney = source === 'label' ? !/^m(?:in|ax)\w*$/i.test(label) : pay?.min !== pay?.max
      return pay && !isPrice && (pay.sign || isMoney) ? [{ ...pay, source }] : []
    })
  const surest = stated.filter(({ source }) => source === stated[0]?.source)
  const inProse = (): Pay[] => payInProse(lines.map(({ text }) => text))
  const pay = firstPay(surest.length > 0 ? surest : inProse(), page)
  if (!pay || pay.period !== null || surest.length === 0) return pay
  // The period may be in a heading above the figures.
  return { ...pay, period: inProse().find(({ min, period }) => min === pay.min && period)?.period ?? null }
}
