import { currencyCode } from '../../values/currency.ts'
import type { Item, Value } from '../../structured-data/item.ts'
import { decimalMark } from '../../values/locale.ts'
import { once } from '../../once.ts'
import type { Page } from '../../page.ts'
import type { FieldRecord } from '../../rules.ts'
import { valuesAt } from '../../structured-data/schema-path.ts'
import { isA } from '../../structured-data/subtypes.ts'
import { fromSchemaValue } from '../../values/values.ts'
import { declaredAvailability, shownAvailability } from './availability.ts'
import { declaredProduct, type DeclaredProduct } from './declared-product.ts'
import { labelledBrand, labelledGtin, likelyCode, makerCode, sellerCode } from './labelled.ts'
import { mainContentOf, type MainContent } from '../main-content.ts'
import { regionsOf } from '../regions.ts'
import { shownPrice } from './shown-price.ts'
import { codeInUrl } from './url-code.ts'

const PRICE_TAGS = [
  'product:sale_price:amount',
  'product:price:amount',
  'og:price:amount',
  'product:price',
  'og:price',
]
const CURRENCY_TAGS = [
  'product:sale_price:currency',
  'product:price:currency',
  'og:price:currency',
  'pricecurrency',
]
const AVAILABILITY_TAGS = ['product:availability', 'og:availability']
const SKU_TAGS = ['product:retailer_item_id', 'product:retailer_part_no', 'product:sku', 'og:sku']
const GTIN_TAGS = [
  'product:gtin',
  'product:ean',
  'product:upc',
  'product:isbn',
  'og:ean',
  'og:upc',
  'book:isbn',
]
const GTIN_KEYS = ['gtin', 'gtin13', 'gtin12', 'gtin14', 'gtin8', 'ean', 'isbn']
const MOST_VALUES = 200
const MOST_PRICES = 20
/** What templates print for a value that they do not have. */
const PLACEHOLDER = /^(?:null|undefined|none|n\/?a|does not apply|0+|-+|\{\{.*)$/i

interface Evidence extends DeclaredProduct {
  page: Page
  content: () => MainContent
}

function textsOf(values: Value[], page: Page): string[] {
  return values
    .slice(0, MOST_VALUES)
    .map((value) => String(fromSchemaValue(value, 'text', page) ?? ''))
    .filter((text) => text && !PLACEHOLDER.test(text))
}

function valuesOf(items: Item[], keys: string[]): Value[] {
  return keys.flatMap((key) => valuesAt(items, [key]))
}

/** A `<meta itemprop>` that belongs to no product is taken for the page's if the page has just that one value. */
function strayValues(name: string, page: Page): string[] {
  const values = [...new Set(page.meta(name))]
  const items = page.structuredData.inline().flatMap(({ central, aside }) => [...central, ...aside])
  return values.length === 1 && !items.some((item) => isA(item, 'product')) ? values : []
}

function declaredPrice(value: Value, { page, content }: Evidence): number | null {
  const price = fromSchemaValue(value, 'number', page)
  if (typeof price !== 'number') return null
  if (typeof value !== 'string' || !/^[1-9]\d{0,2}\.\d{3}$/.test(value)) return price
  // "1.299" is a fraction by the standard, unless the page shows that a template copied it from the display.
  const locale = page.locale()
  const isCopied =
    locale !== null && decimalMark(locale) === ',' && content().lines.some(({ text }) => text.includes(value))
  return isCopied ? Number(value.replace('.', '')) : price
}

function priceOf(evidence: Evidence): { price: number | null; currency: string | null } {
  const { page, products, offers, content } = evidence
  const shown = once(() => shownPrice(content(), page.locale()))
  const currencyOf = (owners: Item[]): string | null => {
    const values = [...valuesOf(owners, ['pricecurrency']), ...CURRENCY_TAGS.flatMap(page.meta)]
    const sign = textsOf(values, page)[0] ?? shown()?.sign
    return sign ? currencyCode(sign, regionsOf(page)) : null
  }
  let isZero = false
  for (const owner of [...offers.slice(0, MOST_PRICES), ...products.slice(0, MOST_PRICES), null]) {
    const values = owner
      ? valuesAt([owner], ['price'])
      : [...PRICE_TAGS.flatMap(page.meta), ...strayValues('price', page)]
    for (const value of values.slice(0, MOST_PRICES)) {
      const price = declaredPrice(value, evidence)
      if (price !== null && price > 0)
        return { price, currency: currencyOf(owner ? [owner, ...offers] : offers) }
      // Zero often stands for a price that the template did not have.
      isZero ||= price === 0
    }
  }
  const price = shown()?.value ?? (isZero ? 0 : null)
  return { price, currency: price === null ? null : currencyOf(offers) }
}

function skuOf({ page, products, offers, content }: Evidence, isForSale: boolean): string | null {
  const first = (values: Value[]): string | undefined =>
    textsOf(values, page)[0]?.replace(/^(?:sku|mpn) ?: ?/i, '')
  const isShown = (code: string): boolean =>
    content().lines.some(({ text, context }) => text.includes(code) && !context.hidden)
  const declared = first([...valuesOf(products, ['sku']), ...valuesOf(offers, ['sku'])])
  if (declared && page.url.includes(declared)) return declared
  const labelled = sellerCode(content())
  if (declared) {
    // Some shops declare a database key that no buyer sees, and show another code to order by.
    const isInternal = labelled && !/sku/i.test(labelled.label) && !isShown(declared)
    return isInternal ? labelled.code : declared
  }
  const addressed = codeInUrl(page)
  if (addressed && isShown(addressed) && !/sku/i.test(labelled?.label ?? '')) return addressed
  return (
    labelled?.code ??
    first([...SKU_TAGS.flatMap(page.meta), ...valuesOf(products, ['productid', 'productgroupid'])]) ??
    (isForSale ? (likelyCode(content()) ?? addressed) : null) ??
    first(valuesOf(products, ['mpn'])) ??
    (isForSale ? makerCode(content()) : null)
  )
}

function gtinOf({ page, products, offers, content }: Evidence): string | null {
  const written = textsOf(
    [...valuesOf([...products, ...offers], GTIN_KEYS), ...GTIN_TAGS.flatMap(page.meta)],
    page,
  )
  return (
    written.map((text) => text.replace(/[ -]/g, '')).find((text) => /^\d{8,14}$/.test(text)) ??
    labelledGtin(content())
  )
}

function shownName({ page, content }: Evidence): string | null {
  const { lines, titleAt } = content()
  let context = lines[titleAt]?.context
  while (context?.outer?.headingLevel) context = context.outer
  const heading = context?.headingLevel ? context.element : page.isEntry ? page.heading() : null
  const [name] = textsOf(
    [...(heading ? [heading] : []), ...page.meta('og:title'), lines[titleAt]?.text ?? '', page.title()],
    page,
  )
  return name ?? null
}

/** Each field comes from structured data if it is there, then from `<meta>` tags, then from what the page shows. */
export function readProduct(page: Page): FieldRecord {
  const declared = declaredProduct(page)
  const { products, offers } = declared
  const name = textsOf(valuesOf(products, ['name']), page)[0] ?? null
  const content = once(() => mainContentOf(page, name))
  const evidence = { ...declared, page, content }
  const { price, currency } = priceOf(evidence)
  const statedBy = (items: Item[]): string | null =>
    declaredAvailability(textsOf(valuesOf(items, ['availability']), page))
  const availability =
    statedBy(offers) ??
    statedBy(products) ??
    declaredAvailability([...AVAILABILITY_TAGS.flatMap(page.meta), ...strayValues('availability', page)]) ??
    shownAvailability(content())
  const brands = [
    ...valuesOf(products, ['brand', 'manufacturer']),
    ...['product:brand', 'og:brand'].flatMap(page.meta),
  ]
  return {
    name: name ?? shownName(evidence),
    price,
    currency,
    sku: skuOf(evidence, price !== null || availability !== null),
    gtin: gtinOf(evidence),
    brand: textsOf(brands, page).find((text) => !/^https?:/.test(text)) ?? labelledBrand(content()),
    availability,
  }
}
