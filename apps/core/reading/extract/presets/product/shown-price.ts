import { amountsIn, type Amount } from '../../values/number.ts'
import type { MainContent } from '../main-content.ts'
import { contextAt, hintsAround, type Context } from '../outline.ts'
import {
  BUY_BUTTON,
  FORMER_PRICE,
  NET_OF_TAX,
  OTHER_AMOUNT_AFTER,
  OTHER_AMOUNT_BEFORE,
  PRICE_LABEL,
} from '../shop-words.ts'

interface Candidate {
  amount: Amount
  score: number
  /** The index of its line. */
  at: number
  /** Its class calls it the old price, which many themes do even when there is no new one. */
  isMarkedFormer: boolean
}

/** Below this score, even the best candidate is usually not the price. */
const LEAST_SCORE = 1

const PRICE_HINT =
  /price|preis|precio|prix|prezzo|preco|prijs|\b(?:pris|pret|cena|cijena|hinta|fiyat|cost|amount|money)\b/
const CURRENT_HINT =
  /\b(?:current|now|sale|special|final|new|our|actual|offer|selling|main|discounted|reduced|promo|deal)(?:price)?\b/
const FORMER_HINT =
  /\b(?:old|was|before|previous|prev|original|orig|rrp|msrp|uvp|compare|strike\w*|crossed|struck|former|market|retail)(?:price)?\b|\blist ?price|price list\b/
const OTHER_HINT =
  /\b(?:shipping|delivery|sav(?:e|ings?)|unit|per|month\w*|instal\w+|financ\w+|credit|warranty|insurance|coupon|points|bonus|subtotal|filter)\b/

function hintScore(context: Context): number {
  const hints = hintsAround(context, 4)
  const near = hints.slice(0, 3).join(' ')
  let score = hints.some((words) => PRICE_HINT.test(words)) ? 2 : 0
  if (FORMER_HINT.test(near)) score -= 1
  else if (score > 0 && CURRENT_HINT.test(near)) score += 1
  // The regular price is the one to pay unless another stands beside it.
  else if (/\bregular\b/.test(near)) score -= 0.5
  if (OTHER_HINT.test(near)) score -= 2
  return score
}

/** `before` and `after` are the words around the figure, up to its neighbours. */
function wordScore(before: string, after: string): number {
  if (OTHER_AMOUNT_AFTER.test(after)) return -3.5
  if (FORMER_PRICE.test(before)) return -2.5
  if (OTHER_AMOUNT_BEFORE.test(before) || /[+-] ?\S{0,3}$/.test(before)) return -3.5
  return (
    (PRICE_LABEL.test(before) ? 1 : 0) -
    (NET_OF_TAX.test(after.slice(0, 16)) || NET_OF_TAX.test(before) ? 1.5 : 0)
  )
}

/** A price is mostly a few lines under the title, sometimes just over it, and seldom far off. */
function placeScore(distance: number): number {
  return distance >= 0
    ? Math.max(-1.5, 3 - Math.log2(1 + distance / 5))
    : 2 - 1.5 * Math.log2(1 - distance / 3)
}

function* candidates(content: MainContent, locale: string | null): Generator<Candidate> {
  const lines = content.lines.filter(
    (line, index) =>
      index === content.titleAt || (content.isShown(line.context) && !content.isAside(line.context)),
  )
  const title = content.lines[content.titleAt]
  const titleAt = title ? lines.indexOf(title) : -1
  for (const [index, line] of lines.entries()) {
    const { text } = line
    if (text.length > 300 || !/\d/.test(text)) continue
    const previous = lines[index - 1]?.text ?? ''
    // A short line without a figure is the label of the one that follows, as in a table.
    const label =
      previous.length < 30 && !/\d/.test(previous) && index - 1 !== titleAt && !BUY_BUTTON.test(previous)
        ? `${previous} `
        : ''
    let readTo = 0
    for (const amount of amountsIn(text, locale)) {
      const context = contextAt(line, amount.start)
      if (amount.isPercentage || amount.value <= 0) continue
      const before = (
        (readTo === 0 && amount.start < 6 ? label : '') + text.slice(readTo, amount.start)
      ).slice(-32)
      const isBare = text.length - (amount.end - amount.start) < 7
      if (!amount.sign && !(isBare && hintsAround(context, 3).some((words) => PRICE_HINT.test(words))))
        continue
      readTo = amount.end
      if (context.isStruck || content.isAside(context)) continue
      let score = hintScore(context) + wordScore(before, text.slice(amount.end, amount.end + 30))
      score += titleAt < 0 ? 1.5 - index / 200 : placeScore(index - titleAt)
      if (!amount.sign) score -= amount.hasCents ? 0.5 : 1.5
      // A price in a link is another product's, unless the title is in one too, as in a listing.
      if (context.isLink && !title?.context.isLink) score -= 2
      if (text.length > 60) score -= 1.5
      if (
        lines.slice(index + 1, index + 12).some((next) => next.text.length < 40 && BUY_BUTTON.test(next.text))
      )
        score += 0.75
      yield { amount, score, at: index, isMarkedFormer: FORMER_HINT.test(hintsAround(context, 3).join(' ')) }
    }
  }
}

/** The current price of the page's product. */
export function shownPrice(content: MainContent, locale: string | null): Amount | null {
  const all = [...candidates(content, locale)]
  let best: Candidate | undefined
  for (const candidate of all) if (candidate.score > (best?.score ?? LEAST_SCORE)) best = candidate
  if (!best) return null
  const { amount, score, at, isMarkedFormer } = best
  // Style sheets are not read, so of two similar prices side by side the higher is taken to be struck through.
  const reduced = all.find(
    (other) =>
      Math.abs(other.at - at) <= 2 &&
      !other.isMarkedFormer &&
      other.score > score - (isMarkedFormer ? 2.5 : 0.8) &&
      other.amount.sign === amount.sign &&
      other.amount.value < amount.value &&
      other.amount.value > amount.value / 4,
  )
  return reduced?.amount ?? amount
}
