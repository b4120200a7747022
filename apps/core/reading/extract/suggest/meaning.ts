import { anyOf } from '../presets/any-of.ts'
import { BRAND_LABEL, FORMER_PRICE, GTIN_LABEL, MAKER_CODE, SELLER_CODE } from '../presets/shop-words.ts'

const PRICE = anyOf('prices?|amount|cost|preis|prix|precio|prezzo|preço|prijs|pris|cena|цена|価格|价格')
const CODE = anyOf('id|code|ref|reference|version|zip|postcode|phone|tel|telephone')
const FORMER = anyOf('old|was|former|before|compare|strike\\w*|struck|crossed|original|previous')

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

export function namesFormerPrice(names: string): boolean {
  const words = wordsOf(names)
  return FORMER.test(words) || FORMER_PRICE.test(words)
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
