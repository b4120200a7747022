import type { Offer } from '../../client/index.ts'

type Priced = Pick<Offer, 'price' | 'currency' | 'missed'>

/** What an offer may be called among a product's `offers`. Prices compare only in one known currency, and while current. */
export function cheapestWords(offer: Priced, offers: Priced[], isWhole: boolean): string | null {
  const { price, currency, missed } = offer
  if (price === null || currency === null || missed) return null
  const priced = offers.filter((other) => other.price !== null)
  const rivals = priced.filter((other) => other.currency === currency)
  const isLowest =
    rivals.every((other) => other.price! >= price) && rivals.some((other) => other.price! > price)
  if (!isLowest) return null
  return isWhole && rivals.length === priced.length ? 'Cheapest' : `Lowest in ${currency}`
}
