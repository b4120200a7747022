import { amountsIn, type Amount } from '../../values/number.ts'
import { contextAt, hintsAround, type Context, type Line } from '../outline.ts'
import {
  BUY_BUTTON,
  FORMER_PRICE,
  LOWEST_LATELY,
  NET_OF_TAX,
  NOT_FOR_EVERYONE,
  OTHER_AMOUNT_AFTER,
  OTHER_AMOUNT_BEFORE,
  PRICE_FILLER,
  PRICE_LABEL,
  REGULAR_PRICE,
  WITH_TAX,
} from '../shop-words.ts'
import type { BuyBox } from './buy-box.ts'

/** A figure on the page that may be the product's price. */
export interface ShownPrice {
  value: number
  sign: string | null
  /** How much speaks for it: about 3 for a figure under the title, and 5 with a class that calls it a price. */
  score: number
  /** Words beside it may say that it is for an extra, a size or some buyers only, as in "Engraving £5". */
  isQualified: boolean
  /** The index of its line. */
  at: number
  /** `named former`: its class calls it the old price, which many themes do even when there is no new one. */
  role: 'former' | 'named former' | 'current' | 'net' | 'upper end' | 'other' | null
}

export interface ShownPrices {
  all: ShownPrice[]
  /** The likeliest, if any is likely. */
  best: ShownPrice | null
}

/** Below this score, even the best figure is usually not the price. */
const LEAST_SCORE = 1
const LONGEST_LINE = 300
const MOST_FIGURES = 2000
const MOST_NUMBERED_LINES = 4000

const PRICE_HINT =
  /price|preis|precio|prix|prezzo|preco|prijs|\b(?:pris|pret|cena|cijena|hinta|fiyat|cost|amount|money)\b/
/** A class such as `with-list-price` or `non-sale` says what stands beside the figure, or what it is not. */
const SAID_OF_OTHER = /\b(?:with|without|has|no|non) (?:list ?price|\w+)/g
const CURRENT_HINT =
  /\b(?:price)?(?:current|now|sales?|special|final|new|our|actual|offer|selling|main|discounted|reduced|promo|deal)(?:price)?\b/
const FORMER_HINT =
  /\b(?:price)?(?:old|was|before|previous|prev|original|orig|rrp|msrp|uvp|compare|strike\w*|crossed|struck|former|market|retail)(?:price)?\b|\blist ?price|price list\b/
const SPOKEN_HINT = /hidden|\bsr only|screen reader/
const QUALIFIED_HINT = /\b(?:(?:excl\w*|ex|without) (?:tax|vat)|(?<!price |has )discount(?! price))\b/
const OTHER_HINT =
  /\b(?:shipping|delivery|sav(?:e|ings?)|unit|per|month\w*|instal\w+|financ\w+|credit|warranty|insurance|coupon|points|bonus|subtotal|filter|omnibus|tier|subscription)\b/

const RANGE = /^\S{0,3} ?(?:[-–—~]|to|bis|à) ?\S{0,3} ?$/
const QUALIFIER = /^\S{0,3} (?:\(|(?:for|with|für|mit|pour|avec|para|con|via|no) )/
const BRACKETED = /^\S? ?[(（][^)）]*\d[^)）]*/
const QUANTITY = /^\d+ ?(?:\+|[-–] ?\d+)(?: \p{L}+)?$/u
const KNOWN_WORDS = new RegExp(
  [FORMER_PRICE, REGULAR_PRICE, WITH_TAX, PRICE_FILLER, PRICE_LABEL].map(({ source }) => source).join('|'),
  'giu',
)
const FREE = /\b(?:free|gratis|gratuite?|kostenlose?r?)\b/i

type Clue = Pick<ShownPrice, 'score' | 'role'>

const UPPER_END: Clue = { score: -3.5, role: 'upper end' }
const OTHER: Clue = { score: -3.5, role: 'other' }
const NET: Clue = { score: -1.5, role: 'net' }

function classClue(context: Context): Clue {
  const hints = hintsAround(context, 4)
  const near = hints.slice(0, 3).join(',').replace(SAID_OF_OTHER, ',')
  const isPrice = hints.some((words) => PRICE_HINT.test(words))
  const score = (isPrice ? 2 : 0) - (OTHER_HINT.test(near) ? 2 : 0)
  if (FORMER_HINT.test(near)) return { score: score - 1, role: 'named former' }
  if (isPrice && CURRENT_HINT.test(near)) return { score: score + 1, role: 'current' }
  // The regular price is the one to pay unless another stands beside it.
  return { score: score - (/\b(?:regular|standard)\b/.test(near) ? 0.5 : 0), role: null }
}

/**
 * `before` and `after` are the words around the figure, up to its neighbours. `tax` is those of them that label it.
 * `isSpoken`: the label is for screen readers only.
 */
function wordClue(before: string, after: string, tax: string, isSpoken: boolean): Clue {
  if (OTHER_AMOUNT_AFTER.test(after)) return OTHER
  if (FORMER_PRICE.test(before)) return { score: -2.5, role: 'named former' }
  // Themes tell screen readers that every price is the regular one, but show those words only in a sale.
  if (REGULAR_PRICE.test(before)) return { score: isSpoken ? -0.5 : -2, role: 'named former' }
  if (OTHER_AMOUNT_BEFORE.test(before) || /[+-] ?\S{0,3}$/.test(before)) return OTHER
  if (NOT_FOR_EVERYONE.test(before) || (QUALIFIER.test(after) && NOT_FOR_EVERYONE.test(after)))
    return { score: -2, role: 'other' }
  const score = PRICE_LABEL.test(before) ? 1 : 0
  return NET_OF_TAX.test(tax) ? { ...NET, score: score + NET.score } : { score, role: null }
}

/** A price is mostly a few lines under the title or over the buy button, sometimes just over the title. */
function placeScore(at: number, { titleAt, buttons: [button] }: BuyBox): number {
  const below = at - titleAt
  const byTitle =
    titleAt < 0
      ? 1.5 - at / 200
      : below >= 0
        ? Math.max(-1.5, 3 - Math.log2(1 + below / 5))
        : 2 - 1.5 * Math.log2(1 - below / 3)
  const above = button ? button.at - at : Infinity
  return above >= -2 && above < 12 ? Math.max(byTitle, 1 - Math.abs(above) / 12) + 0.75 : byTitle
}

/** A short line without a figure, or one that ends in a colon, is the label of the one that follows, as in a table. */
function labelOf(at: number, { lines, titleAt }: BuyBox): string {
  const text = lines[at - 1]?.text ?? ''
  const isLabel = (text.endsWith(':') || (text.length < 30 && !/\d/.test(text))) && at - 1 !== titleAt
  return isLabel && !BUY_BUTTON.test(text) && !FREE.test(text) ? `${text} ` : ''
}

/** Whether the figure has an element to itself, or nearly. */
function standsAlone({ runs }: Line, { start, end }: Amount): boolean {
  const from = runs.findLast((run) => run.end <= start)?.end ?? 0
  const to = runs.find((run) => run.end >= end)?.end ?? end
  return to - from - (end - start) < 7
}

/** Whether anything is left of the words beside a figure, without its sign, a unit and the usual labels. */
function saysMore(words: string, sign: string | null): boolean {
  const rest = words.replace(sign ?? '', '').replace(/\b[A-Z]{2,3}\b|\/ ?\p{L}+/gu, '')
  return /\p{L}{2}/u.test(rest) && /\p{L}{2}/u.test(rest.replace(KNOWN_WORDS, ''))
}

/** As in "£60 (£72 inc VAT)". */
function isGrossInBrackets(text: string, { value, end }: Amount, next: Amount | undefined): boolean {
  return next !== undefined && next.value > value && WITH_TAX.test(BRACKETED.exec(text.slice(end))?.[0] ?? '')
}

function* pricesIn(at: number, box: BuyBox, locale: string | null): Generator<ShownPrice> {
  const line = box.lines[at]!
  const { text } = line
  const figures = [...amountsIn(text, locale)].filter(({ isPercentage, value }) => !isPercentage && value > 0)
  const hasSign = figures.some(({ sign }) => sign)
  const amounts = figures.filter(
    (amount) =>
      amount.sign ||
      ((amount.hasCents || !hasSign) &&
        standsAlone(line, amount) &&
        hintsAround(contextAt(line, amount.start), 3).some((words) => PRICE_HINT.test(words))),
  )
  if (amounts.length === 0) return
  const isElsewhere = box.isInSidebar(at) || box.isAnothers(at)
  const place = placeScore(at, box) - (isElsewhere ? 3 : 0)
  // In a line with both prices, the words for tax either all follow their figures or all go before them.
  const ending = text.slice(amounts.at(-1)?.end).slice(0, 16)
  const isTaxAfter = NET_OF_TAX.test(ending) || WITH_TAX.test(ending)
  for (const [index, amount] of amounts.entries()) {
    const { value, sign, start, end } = amount
    const context = contextAt(line, start)
    if (context.aside !== line.context.aside) continue
    const previous = amounts[index - 1]
    const label = !previous && start < 6 ? labelOf(at, box) : ''
    // In "Members: <s>£20</s> £17", the words are meant for the second figure.
    const isHeir = previous && start - previous.end < 8 && contextAt(line, previous.start).isStruck
    const lead = label + text.slice(previous?.end ?? 0, start)
    const before = lead.slice(-32)
    const after = text.slice(end, amounts[index + 1]?.start).slice(0, 30)
    const unsigned =
      sign && after.trimStart().startsWith(sign) ? after.replace(sign, '').replace('  ', ' ') : after
    const isSpoken = SPOKEN_HINT.test((label ? box.lines[at - 1]! : line).context.hints)
    let words = wordClue(before, unsigned, isTaxAfter ? after.slice(0, 16) : before, isSpoken)
    if (previous && previous.value < value && RANGE.test(before)) words = UPPER_END
    else if (lead.length > 10 && LOWEST_LATELY.test(lead)) words = OTHER
    else if (isHeir && NOT_FOR_EVERYONE.test(text.slice(0, previous.start))) words = OTHER
    else if (!words.role && isGrossInBrackets(text, amount, amounts[index + 1])) words = NET
    const hints = classClue(context)
    let score = place + words.score + hints.score
    if (!sign) score -= amount.hasCents ? 0.5 : 1.5
    // Other amounts mostly stand in a sentence.
    else if (standsAlone(line, amount)) score += 0.6
    // A price in a link is another product's, unless the title is in one too, as in a listing.
    if (context.isLink && !box.lines[box.titleAt]?.context.isLink) score -= 2
    if (text.length > 60 && !(standsAlone(line, amount) && hints.score > 0)) score -= 1.5
    if (box.mayBeHidden(context)) score -= 2
    const isLed = saysMore(PRICE_LABEL.test(label) ? lead : lead.slice(label.length), sign)
    // A class for money is put on every amount, so it counts for less after words that are no price label.
    if (isLed && words.score === 0 && hints.score > 0) score -= 0.75
    const isQualified =
      isLed ||
      /\(\S{0,3}$/.test(lead) ||
      saysMore(after, sign) ||
      QUALIFIED_HINT.test(`${context.hints} ${context.outer?.hints}`) ||
      QUANTITY.test(box.lines[at - 1]?.text ?? '')
    yield {
      value,
      sign,
      score,
      isQualified,
      at,
      role: context.isStruck ? 'former' : (words.role ?? hints.role),
    }
  }
}

export function areNeighbours(a: ShownPrice, b: ShownPrice): boolean {
  return Math.abs(a.at - b.at) <= 3
}

/** Whether `price` could be `other` reduced. */
export function isReduced(price: ShownPrice, other: ShownPrice): boolean {
  const isSameSign = price.sign === other.sign || !price.sign || !other.sign
  return areNeighbours(price, other) && isSameSign && price.value < other.value
}

/** Whether `price` takes the place of a higher one that is not seen to be struck through. */
export function replaces(price: ShownPrice, other: ShownPrice): boolean {
  const isCalledCurrent = price.role === 'current' && other.role !== 'current'
  const isPayable = price.role === null || price.role === 'current'
  return isReduced(price, other) && (isCalledCurrent || (isPayable && !price.isQualified))
}

/** The best figure, and those that are struck through beside it. */
export function withFormer({ all, best }: ShownPrices): ShownPrice[] {
  return best ? [best, ...all.filter((one) => one.role === 'former' && isReduced(best, one))] : []
}

export function shownPrices(box: BuyBox, locale: string | null): ShownPrices {
  const all: ShownPrice[] = []
  let linesLeft = MOST_NUMBERED_LINES
  for (const [at, { text }] of box.lines.entries()) {
    if (text.length > LONGEST_LINE || !/\d/.test(text)) continue
    if (all.push(...pricesIn(at, box, locale)) >= MOST_FIGURES || --linesLeft === 0) break
  }
  const payable = all.filter(({ role }) => role !== 'former')
  let top: ShownPrice | undefined
  for (const price of payable) if (price.score > (top?.score ?? LEAST_SCORE)) top = price
  if (!top) return { all, best: null }
  const { score, role, value } = top
  // Style sheets are not read, so of two similar prices side by side the higher is taken to be struck through.
  const reduced = payable.find(
    (other) =>
      other.score > score - (role === 'named former' ? 2.5 : 0.8) &&
      other.value > value / 4 &&
      replaces(other, top),
  )
  return { all, best: reduced ?? top }
}
