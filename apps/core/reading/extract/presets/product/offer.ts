/** One way to buy the product. All that is on it was said of the same variant, seller and condition. */
export interface Offer {
  /** Several where the markup gives the former and the current price alike, or its syntaxes differ. */
  prices: number[]
  /** The upper end, where the offer stands for a range. */
  highPrice: number | null
  /** The price is declared to be without tax. */
  isNet: boolean
  /** A code or a sign, as written. */
  currency: string | null
  listPrice: number | null
  availability: string | null
  sku: string | null
  gtin: string | null
  /** The variant's own name. */
  name: string | null
  /** What tells the variant from the others, such as "Blue / M". */
  label: string | null
  seller: string | null
  condition: string | null
  image: string | null
  /** The address that picks the variant, perhaps only as a query. */
  url: string | null
}

export const NO_OFFER: Offer = {
  prices: [],
  highPrice: null,
  isNet: false,
  currency: null,
  listPrice: null,
  availability: null,
  sku: null,
  gtin: null,
  name: null,
  label: null,
  seller: null,
  condition: null,
  image: null,
  url: null,
}

/** Past this many, variants are left out with a warning. */
export const MOST_OFFERS = 2500

/** The first offer, with its gaps filled from a second description of the same. */
export function completed(offer: Offer, other: Partial<Offer> | undefined): Offer {
  const known = Object.entries(offer).filter(([, value]) => value !== null)
  const prices = offer.prices.length > 0 ? offer.prices : (other?.prices ?? [])
  return { ...offer, ...other, ...Object.fromEntries(known), prices }
}

/** A query that picks a variant by its options. Null without any. */
export function queryOf(options: [name: string, value: string][]): string | null {
  return options.length > 0 ? `?${new URLSearchParams(options).toString()}` : null
}

export function labelOf(values: (string | null | undefined)[]): string | null {
  return values.filter(Boolean).join(' / ') || null
}

/** The number in an address such as `?variant=12`. */
export function variantIdOf({ url }: Offer): string | undefined {
  return /[?&]variant=(\d+)/.exec(url ?? '')?.[1]
}
