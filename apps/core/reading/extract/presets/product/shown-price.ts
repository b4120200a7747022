import { amountsIn, type Amount } from '../../values/number.ts'
import { contextAt, hintsAround, PRICE_HINT, type Context, type Line } from '../outline.ts'
import {
  BUY_BUTTON,
  FORMER_PRICE,
  NET_OF_TAX,
  NOT_FOR_EVERYONE,
  OTHER_AMOUNT_AFTER,
  OTHER_AMOUNT_BEFORE,
  PRICE_LABEL,
  WITH_TAX,
} from '../shop-words.ts'
import type { BuyBox } from './buy-box.ts'

/** A figure on the page that may be the product's price. */
export interface ShownPrice {
  value: number
  sign: string | null
  /** How much speaks for it: about 3 for a figure under the title, and 5 with a class that calls it a price. */
  score: number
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

const CURRENT_HINT =
  /\b(?:current|now|sales?|special|final|new|our|actual|offer|selling|main|discounted|reduced|promo|deal)(?:price)?\b/
const FORMER_HINT =
  /\b(?:old|was|before|previous|prev|original|orig|rrp|msrp|uvp|compare|strike\w*|crossed|struck|former|market|retail)(?:price)?\b|\blist ?price|price list\b/
const OTHER_HINT =
  /\b(?:shipping|delivery|sav(?:e|ings?)|unit|per|month\w*|instal\w+|financ\w+|credit|warranty|insurance|coupon|points|bonus|subtotal|filter)\b/

const RANGE = /^\S{0,3} ?(?:[-–—~]|to|bis|à) ?\S{0,3} ?$/
const QUALIFIER = /^\S{0,3} (?:\(|(?:for|with|für|mit|pour|avec|para|con) )/
const FREE = /\b(?:free|gratis|gratuite?|kostenlose?r?)\b/i

type Clue = Pick<ShownPrice, 'score' | 'role'>

const UPPER_END: Clue = { score: -3.5, role: 'upper end' }

function classClue(context: Context): Clue {
  const hints = hintsAround(context, 4)
  const near = hints.slice(0, 3).join(' ')
  const isPrice = hints.some((words) => PRICE_HINT.test(words))
  const score = (isPrice ? 2 : 0) - (OTHER_HINT.test(near) ? 2 : 0)
  if (FORMER_HINT.test(near)) return { score: score - 1, role: 'named former' }
  if (isPrice && CURRENT_HINT.test(near)) return { score: score + 1, role: 'current' }
  // The regular price is the one to pay unless another stands beside it.
  return { score: score - (/\b(?:regular|standard)\b/.test(near) ? 0.5 : 0), role: null }
}

/** `before` and `after` are the words around the figure, up to its neighbours. `tax` is those of them that label it. */
function wordClue(before: string, after: string, tax: string): Clue {
  if (OTHER_AMOUNT_AFTER.test(after)) return { score: -3.5, role: 'other' }
  if (FORMER_PRICE.test(before)) return { score: -2.5, role: 'named former' }
  if (OTHER_AMOUNT_BEFORE.test(before) || /[+-] ?\S{0,3}$/.test(before)) return { score: -3.5, role: 'other' }
  if (NOT_FOR_EVERYONE.test(before) || (QUALIFIER.test(after) && NOT_FOR_EVERYONE.test(after)))
    return { score: -2, role: 'other' }
  const score = PRICE_LABEL.test(before) ? 1 : 0
  return NET_OF_TAX.test(tax) ? { score: score - 1.5, role: 'net' } : { score, role: null }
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

/** A short line without a figure is the label of the one that follows, as in a table. */
function labelOf(at: number, { lines, titleAt }: BuyBox): string {
  const text = lines[at - 1]?.text ?? ''
  const isLabel = text.length < 30 && !/\d/.test(text) && at - 1 !== titleAt
  return isLabel && !BUY_BUTTON.test(text) && !FREE.test(text) ? `${text} ` : ''
}

/** Whether the figure has an element to itself, or nearly. */
function standsAlone({ runs }: Line, { start, end }: Amount): boolean {
  const from = runs.findLast((run) => run.end <= start)?.end ?? 0
  const to = runs.find((run) => run.end >= end)?.end ?? end
  return to - from - (end - start) < 7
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
    const before = (label + text.slice(previous?.end ?? 0, start)).slice(-32)
    const after = text.slice(end, amounts[index + 1]?.start).slice(0, 30)
    const words =
      previous && previous.value < value && RANGE.test(before)
        ? UPPER_END
        : wordClue(before, after, isTaxAfter ? after.slice(0, 16) : before)
    const hints = classClue(context)
    let score = place + words.score + hints.score
    if (!sign) score -= amount.hasCents ? 0.5 : 1.5
    // Other amounts mostly stand in a sentence.
    else if (standsAlone(line, amount)) score += 0.6
    // A price in a link is another product's, unless the title is in one too, as in a listing.
    if (context.isLink && !box.lines[box.titleAt]?.context.isLink) score -= 2
    if (text.length > 60 && !(standsAlone(line, amount) && hints.score > 0)) score -= 1.5
    if (box.mayBeHidden(context)) score -= 2
    yield { value, sign, score, at, role: context.isStruck ? 'former' : (words.role ?? hints.role) }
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
      (other.role === null || other.role === 'current') &&
      other.score > score - (role === 'named former' ? 2.5 : 0.8) &&
      other.value > value / 4 &&
      isReduced(other, top),
  )
  return { all, best: reduced ?? top }
}
