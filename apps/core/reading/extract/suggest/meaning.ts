import { anyOf } from '../presets/any-of.ts'
import {
  BRAND_LABEL,
  FORMER_PRICE,
  GTIN_LABEL,
  MAKER_CODE,
  REGULAR_PRICE,
  SELLER_CODE,
} from '../presets/shop-words.ts'

const PRICE = anyOf(
  'prices?|amount|cost|preis|betrag|prix|precio|prezzo|preço|prijs|pris|cena|цена|価格|价格',
)
const CODE = anyOf('id|code|ref|reference|version|zip|postcode|phone|tel|telephone')
const FORMER = anyOf('old|was|former|before|compare|strike\\w*|struck|crossed|original|previous')
const REGULAR = anyOf(
  '(?:regular|normal|standard|base|full|list|high|highest|max|maximum) ?(?:price|amount)|(?:normal|listen)preis',
  'prices? (?:normal|standard|base|high|max)',
)
const PER_UNIT = anyOf(
  'unit ?(?:price|cost)|price (?:per|unit)|per unit|(?:grund|kilo|liter|einheits)preis|preis (?:pro|je)',
  'prix (?:au|par)|precio por|prezzo al|prijs per|cena (?:za|jednostkowa)|jämförpris|цена за',
)

export type PriceKind = 'former' | 'regular' | 'unit'

/** Each matches words that name the same thing. */
const MEANINGS = [
  PRICE,
  SELLER_CODE,
  GTIN_LABEL,
  BRAND_LABEL,
  anyOf('name|title|headline|heading'),
  anyOf('images?|img|photos?|pictures?|gallery'),
  anyOf('date|published|posted|time|datetime'),
  anyOf('stock|availability|available'),
  anyOf('url|links?|href|canonical'),
  anyOf('company|employer|organization'),
]

/** `salePrice` and `sale_price` are both "sale price". Unlike class names, labels come in any script. */
export function wordsOf(names: string): string {
  return names.replace(/[^\p{L}]+|(?<=\p{Ll})(?=\p{Lu})/gu, ' ').toLowerCase()
}

export function isPriceField(field: string): boolean {
  return PRICE.test(wordsOf(field))
}

export function isCodeField(field: string): boolean {
  return [CODE, SELLER_CODE, MAKER_CODE, GTIN_LABEL].some((label) => label.test(wordsOf(field)))
}

/** Which other price than the one to pay the name stands for, if any. */
export function priceKindOf(name: string): PriceKind | undefined {
  const words = wordsOf(name).replace(/ +/g, ' ')
  if (FORMER.test(words) || FORMER_PRICE.test(words)) return 'former'
  if (REGULAR.test(words) || (REGULAR_PRICE.test(words) && PRICE.test(words))) return 'regular'
  return PER_UNIT.test(words) ? 'unit' : undefined
}

/** The share of the field's words that the names have, themselves or as another word for the same thing. */
export function likeness(field: string, names: string): number {
  const known = wordsOf(names)
  const words = wordsOf(field).split(' ').filter(Boolean)
  const shared = words.filter(
    (word) =>
      (word.length > 3 ? known.includes(word.replace(/s$/, '')) : known.split(' ').includes(word)) ||
      MEANINGS.some((meaning) => meaning.test(word) && meaning.test(known)),
  )
  return shared.length / (words.length || 1)
}
