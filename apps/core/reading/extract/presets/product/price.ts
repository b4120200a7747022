import { currencyCode } from '../../values/currency.ts'
import { mentions } from './buy-box.ts'
import type { Evidence } from './evidence.ts'
import type { Offer } from './offer.ts'
import {
  areNeighbours,
  isReduced,
  replaces,
  type ShownPrice,
  type ShownPrices,
  withFormer,
} from './shown-price.ts'

export interface SettledPrice {
  price: number | null
  /** The figure on the page that gives or confirms it. */
  shown: ShownPrice | null
  /** Why it is not sure. */
  doubt: string | null
}

/** A shown figure overrules a declared one only from this score on, which takes more than standing under the title. */
const SURE = 3.35
/** From this score on, one that disagrees is worth a warning. */
const LIKELY = 2
/** A figure that scores within this of the best is as likely. */
const CLOSE = 1.5
/** A figure that is this many times off is more often a fee or a bonus than a new price. */
const MOST_APART = 10
/** A little over, since sums of floating-point numbers are not exact. */
const CENT = 0.0101
/** Rates of VAT and sales tax. */
const TAX = { least: 1.02, most: 1.275 }

/** Declared prices are often not rounded, and shown ones sometimes have no cents. */
function isSame(shown: number, declared: number): boolean {
  return Math.abs(shown - declared) < (Number.isInteger(shown) && shown >= 100 ? 1 : CENT)
}

function isWithTax(gross: number, net: number): boolean {
  return gross >= net * TAX.least && gross <= net * TAX.most
}

function sure(shown: ShownPrice, price: number = shown.value): SettledPrice {
  return { price, shown, doubt: null }
}

function disagreement(shown: number, declared: number, given: number): string {
  return `The page shows the price ${shown}, but its structured data says ${declared}. The record has ${given}.`
}

function fromPageAlone({ all, best }: ShownPrices, fallback: number | null): SettledPrice {
  if (!best) return { price: fallback, shown: null, doubt: null }
  const rival = all.find(
    (other) =>
      (other.role === null || other.role === 'current') &&
      other.score > best.score - 0.5 &&
      other.value !== best.value &&
      other.value > best.value / 4 &&
      other.sign === best.sign &&
      !isReduced(best, other),
  )
  const doubt = rival
    ? `The page declares no price, and shows both ${best.value} and ${rival.value}. The record has ${best.value}.`
    : best.score < LIKELY
      ? `The page declares no price, and ${best.value} is only its likeliest figure.`
      : null
  return { price: best.value, shown: best, doubt }
}

/** The declared price is on the page, where it may be the former one or the one without tax. */
function againstTwin(
  declared: number,
  twins: ShownPrice[],
  best: ShownPrice,
  { isNet }: Offer,
): SettledPrice {
  // A reduction further down, with the declared price still asked above it, is for a bundle or the like.
  const isStillAsked = twins.some(
    ({ role, at, score }) => (role === null || role === 'current') && at < best.at - 3 && score >= SURE,
  )
  const isReplaced = twins.some((twin) =>
    twin.role === 'former'
      ? isReduced(best, twin) && best.role !== 'other' && best.role !== 'net'
      : replaces(best, twin) &&
        (twin.role === 'named former' || (twin.role === null && best.role === 'current')),
  )
  const isTaxed =
    isWithTax(best.value, declared) &&
    twins.some((twin) => (isNet || twin.role === 'net') && areNeighbours(best, twin))
  if ((isReplaced && !isStillAsked) || isTaxed) return sure(best)
  if (twins.every(({ role }) => role === 'former'))
    return {
      price: declared,
      shown: null,
      doubt: `The declared price ${declared} is struck through on the page. The record has it all the same.`,
    }
  const twin = twins.reduce((a, b) => (b.score > a.score ? b : a))
  const isAsLikely = twin.score > best.score - CLOSE && !isReduced(best, twin)
  if (isAsLikely || best.score < SURE || best.role === 'net') return sure(twin, declared)
  const isOutdated =
    twin.role === 'named former' &&
    twin.score < best.score - CLOSE &&
    isReduced(best, twin) &&
    best.role !== 'other'
  const [price, shown] = isOutdated ? [best.value, best] : [declared, twin]
  return { price, shown, doubt: disagreement(best.value, declared, price) }
}

/** The price that a buyer would pay, from what is declared and what is shown. */
export function settledPrice(offer: Offer, { page, offers, box, shown }: Evidence): SettledPrice {
  const { all, best } = shown
  // Zero often stands for a price that the template did not have.
  const prices = offer.prices.filter((price) => price > 0)
  const [declared] = prices
  if (declared === undefined) return fromPageAlone(shown, offer.prices[0] ?? null)
  const asDeclared = { price: declared, shown: null, doubt: null }
  if (!best) return asDeclared
  const confirmed = prices.find((price) => isSame(best.value, price))
  // Of a declared price that has more places than money, the page shows the rounded one.
  if (confirmed !== undefined)
    return sure(best, Math.abs(best.value - confirmed) < CENT ? best.value : confirmed)
  const twins = all.filter(({ value }) => isSame(value, declared))
  // The page as it is sent may show its first variant, and leave the one that was asked for to a script.
  const figures = twins.length > 0 ? [best] : withFormer(shown)
  if (offers.some((other) => figures.some(({ value }) => other.prices.includes(value)))) return asDeclared
  if (twins.length > 0) return againstTwin(declared, twins, best, offer)
  const isExplained =
    (offer.isNet && isWithTax(best.value, declared)) ||
    (offer.highPrice !== null && best.value > declared && best.value <= offer.highPrice) ||
    isSame(best.value, declared / 100)
  if (isExplained && best.score >= LIKELY) return sure(best)
  const apart = Math.max(best.value / declared, declared / best.value)
  // Words that are not known may name an extra, as in "Gift wrap £5".
  if (best.score < LIKELY || best.role === 'other' || (best.isQualified && apart > 4)) return asDeclared
  const isShownRight =
    best.score >= SURE &&
    apart < MOST_APART &&
    best.role !== 'net' &&
    best.role !== 'named former' &&
    !mentions(box, declared, page.locale())
  const price = isShownRight ? best.value : declared
  return { price, shown: isShownRight ? best : null, doubt: disagreement(best.value, declared, price) }
}

/** The declared currency, unless the price was taken from a figure with another one's sign. */
export function currencyOf({ price, shown }: SettledPrice, offer: Offer, regions: string[]): string | null {
  if (price === null) return null
  const declared = offer.currency && currencyCode(offer.currency, regions)
  // A code begins with its country, which tells whose dollar or krona the sign is.
  const signed =
    shown?.sign && currencyCode(shown.sign, declared ? [declared.slice(0, 2), ...regions] : regions)
  const isDeclared = offer.prices.some((one) => isSame(price, one))
  return (isDeclared ? declared || signed : signed || declared) || null
}

/** The price before a reduction: shown beside the price, or else declared. */
export function listPriceOf(
  { price, shown }: SettledPrice,
  offer: Offer,
  { offers, shown: { all } }: Evidence,
): number | null {
  if (price === null) return null
  const beside = shown ? all.filter((other) => isReduced(shown, other)) : []
  const former =
    beside.find(({ role }) => role === 'former' || role === 'named former') ??
    beside.find(
      ({ role, value }) =>
        role === null &&
        shown?.role !== 'net' &&
        value < 4 * price &&
        !offers.some((one) => one.prices.includes(value)),
    )
  return [former?.value, offer.listPrice].find((value) => value && value > price) ?? null
}
