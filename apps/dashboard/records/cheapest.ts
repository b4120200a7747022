import type { Offer } from '../../client/index.ts'

type Priced = Pick<Offer, 'price' | 'currency' | 'availability' | 'missed'>

function isSoldOut({ availability, missed }: Priced): boolean {
  return !missed && (availability === 'OutOfStock' || availability === 'Discontinued')
}

/**
 * What an offer may be called among a product's `offers`. Prices compare only in one known currency.
 * "Cheapest" needs a current price from every offer that is not sold out.
 */
export function cheapestWords(offer: Priced, offers: Priced[], isWhole: boolean): string | null {
  const { price, currency, missed } = offer
  if (price === null || currency === null || missed || isSoldOut(offer)) return null
  const onSale = offers.filter((other) => !isSoldOut(other))
  const rivals = onSale.filter((other) => other.price !== null && other.currency === currency)
  const isLowest =
    rivals.every((other) => other.price! >= price) && rivals.some((other) => other.price! > price)
  if (!isLowest) return null
  const isKnown = isWhole && onSale.every((other) => other.price !== null && !other.missed)
  const isUndercut = offers.some((other) => other.currency === currency && (other.price ?? price) < price)
  if (isKnown && rivals.length === onSale.length)
    return onSale.length < offers.length ? 'Cheapest available' : 'Cheapest'
  if (isUndercut) return null
  return isKnown ? `Lowest in ${currency}` : 'Lowest known'
}
