import { once } from '../../once.ts'
import type { Page } from '../../page.ts'
import { isItem, termKey, type Item, type Value } from '../../structured-data/item.ts'
import { isListPrice, valuesAt } from '../../structured-data/schema-path.ts'
import { isA } from '../../structured-data/subtypes.ts'
import { decimalMark } from '../../values/locale.ts'
import { firstOf, fromSchemaValue } from '../../values/values.ts'
import type { MainContent } from '../main-content.ts'
import { declaredAvailability } from './availability.ts'
import type { DeclaredProduct } from './declared-product.ts'
import { textAt, textsOf, valuesOf } from './declared-values.ts'
import { completed, labelOf, MOST_OFFERS, NO_OFFER, queryOf, type Offer } from './offer.ts'

export interface DeclaredOffers {
  /** What is said of the product as a whole, in any syntax. Its codes are the product's, and not a variant's. */
  whole: Offer
  /** Its variants or its sellers' offers. Empty where there is only one. */
  offers: Offer[]
}

const TAGS = {
  price: [
    'product:sale_price:amount',
    'product:price:amount',
    'og:price:amount',
    'product:price',
    'og:price',
  ],
  listPrice: ['product:original_price:amount', 'og:price:standard_amount'],
  currency: ['product:sale_price:currency', 'product:price:currency', 'og:price:currency', 'pricecurrency'],
  availability: ['product:availability', 'og:availability'],
  gtin: ['product:gtin', 'product:ean', 'product:upc', 'product:isbn', 'og:ean', 'og:upc', 'book:isbn'],
  condition: ['product:condition', 'og:condition'],
}
const GTIN_KEYS = ['gtin', 'gtin13', 'gtin12', 'gtin14', 'gtin8', 'ean', 'isbn']
const OPTION_KEYS = ['color', 'size', 'material', 'pattern']
const MOST_PRICES = 20
/** Over all variants and syntaxes. Offers that are shared by reference would otherwise multiply. */
const MOST_READ = 3 * MOST_OFFERS
const GROUPED_BY_POINT = /(?<![\d.])[1-9]\d{0,2}\.\d{3}(?!\d)/g

interface Reader {
  page: Page
  /** Whether the page shows a figure such as "1.299". */
  shows: (figure: string) => boolean
  offersLeft: number
}

function priceOf(value: Value, { page, shows }: Reader): number | null {
  const price = fromSchemaValue(value, 'number', page)
  if (typeof price !== 'number' || price < 0) return null
  if (typeof value !== 'string' || !/^[1-9]\d{0,2}\.\d{3}$/.test(value)) return price
  // "1.299" is a fraction by the standard, unless the page shows that a template copied it from the display.
  const locale = page.locale()
  return locale !== null && decimalMark(locale) === ',' && shows(value)
    ? Number(value.replace('.', ''))
    : price
}

function pricesOf(values: Value[], reader: Reader): number[] {
  return values.slice(0, MOST_PRICES).flatMap((value) => priceOf(value, reader) ?? [])
}

/** A price that is written as on the page has its sign with it. */
function signIn(prices: Value[], page: Page): string | null {
  return /[A-Z]{0,2}\p{Sc}/u.exec(textsOf(prices.slice(0, 1), page)[0] ?? '')?.[0] ?? null
}

function gtinIn(values: Value[], page: Page): string | null {
  const written = textsOf(values, page).map((text) => text.replace(/[ -]/g, ''))
  return written.find((text) => /^\d{8,14}$/.test(text)) ?? null
}

function conditionIn(values: Value[], page: Page): string | null {
  const key = termKey(textsOf(values, page)[0] ?? '')
  return ['New', 'Used', 'Refurbished', 'Damaged'].find((name) => key.startsWith(name.toLowerCase())) ?? null
}

function skuAt(items: Item[], page: Page): string | null {
  return textAt(items, ['sku'], page)?.replace(/^(?:sku|mpn) ?: ?/i, '') ?? null
}

function urlAt(items: Item[], key: string, page: Page): string | null {
  return firstOf(valuesOf(items, [key]), 'url', page) as string | null
}

/** `thing` is what is offered, where that is a variant. */
function offerOf(item: Item, thing: Item | undefined, reader: Reader): Offer {
  const { page } = reader
  const things = [...valuesAt([item], ['itemoffered']).filter(isItem), ...(thing ? [thing] : [])]
  const owners = [item, ...things]
  const written = valuesAt([item], ['price'])
  const prices = pricesOf(written, reader)
  const specifications = valuesAt([item], ['pricespecification']).filter(isItem)
  const isNet = [item, ...specifications].some(
    (one) =>
      firstOf(valuesOf([one], ['valueaddedtaxincluded']), 'boolean', page) === false &&
      [undefined, prices[0]].includes(pricesOf(valuesOf([one], ['price']), reader)[0]),
  )
  const options = OPTION_KEYS.flatMap((key): [string, string][] => {
    const value = textAt(things, [key], page)
    return value ? [[key, value]] : []
  })
  return {
    prices,
    highPrice: pricesOf(valuesOf([item], ['highprice']), reader)[0] ?? null,
    isNet,
    currency: textAt([item], ['pricecurrency'], page) ?? signIn(written, page),
    listPrice: pricesOf(valuesOf(specifications.filter(isListPrice), ['price']), reader)[0] ?? null,
    availability: declaredAvailability(textsOf(valuesOf([item], ['availability']), page)),
    sku: skuAt(owners, page),
    gtin: gtinIn(valuesOf(owners, GTIN_KEYS), page),
    name: textAt(things, ['name'], page),
    label:
      labelOf(options.map(([, value]) => value)) ??
      (isA(item, 'offer') ? textAt([item], ['name'], page) : null),
    seller: textAt([item], ['seller', 'offeredby'], page),
    condition: conditionIn(valuesOf(owners, ['itemcondition']), page),
    image: urlAt(owners, 'image', page),
    url: urlAt(owners, 'url', page) ?? queryOf(options),
  }
}

/** The offers of an item, with those inside an `AggregateOffer` in its place. */
function offersOf(owner: Item, thing: Item | undefined, reader: Reader): Offer[] {
  const under = (item: Item): Item[] => {
    const most = Math.min(MOST_OFFERS + 1, reader.offersLeft)
    const offers = (item.properties.get('offers') ?? []).slice(0, most).filter(isItem)
    reader.offersLeft -= offers.length
    return offers
  }
  return under(owner).flatMap((item) => {
    const own = offerOf(item, thing, reader)
    const inner = under(item).map((one) => offerOf(one, thing, reader))
    const priced = inner.filter(({ prices }) => prices.length > 0)
    return priced.length > 0 ? priced.map((one) => completed(one, { currency: own.currency })) : [own]
  })
}

/** A `<meta itemprop>` that belongs to no product is taken for the page's if the page has just that one value. */
function strayValues(name: string, page: Page): string[] {
  const values = [...new Set(page.meta(name))]
  if (values.length !== 1) return []
  const items = page.structuredData.inline().flatMap(({ central, aside }) => [...central, ...aside])
  return items.some((item) => isA(item, 'product')) ? [] : values
}

function taggedOffer(reader: Reader): Offer {
  const { page } = reader
  const tagged = (key: keyof typeof TAGS): string[] => TAGS[key].flatMap(page.meta)
  const prices = [...tagged('price'), ...strayValues('price', page)]
  return {
    ...NO_OFFER,
    prices: pricesOf(prices, reader),
    currency: textsOf(tagged('currency'), page)[0] ?? signIn(prices, page),
    listPrice: pricesOf(tagged('listPrice'), reader)[0] ?? null,
    availability: declaredAvailability([...tagged('availability'), ...strayValues('availability', page)]),
    gtin: gtinIn(tagged('gtin'), page),
    condition: conditionIn(tagged('condition'), page),
    image: firstOf(page.meta('og:image'), 'url', page) as string | null,
  }
}

function readerOf(page: Page, { lines }: MainContent): Reader {
  const figures = once(
    () =>
      new Set(
        lines.flatMap(({ text, context }) => (context.hidden ? [] : (text.match(GROUPED_BY_POINT) ?? []))),
      ),
  )
  return { page, shows: (figure) => figures().has(figure), offersLeft: MOST_READ }
}

export function declaredOffers(product: DeclaredProduct, page: Page, content: MainContent): DeclaredOffers {
  const reader = readerOf(page, content)
  const { products, variants, looseOffer } = product
  const lists = [
    variants.flatMap((variant) => offersOf(variant, variant, reader)),
    ...products.map((item) => offersOf(item, undefined, reader)),
  ].filter((list) => list.length > 0)
  const singles = [
    ...lists.flatMap((list) => (list.length === 1 ? list : [])),
    ...(lists.length === 0 && looseOffer ? [offerOf(looseOffer, undefined, reader)] : []),
    // Templates often put an offer's properties on the product.
    ...products.map((item) => offerOf(withoutOffers(item), undefined, reader)),
    taggedOffer(reader),
  ]
  const merged = singles.reduce(completed)
  const whole = {
    ...merged,
    prices: [...new Set(singles.flatMap(({ prices }) => prices))],
    // On a page for each variant, only its own has an offer, and that one is the product.
    sku: skuAt(variants.length === 1 ? [...variants, ...products] : products, page) ?? merged.sku,
  }
  // A later syntax with many offers that nothing tells apart has usually caught other products' prices.
  const isListed = (list: Offer[], index: number): boolean =>
    list.length > 1 && (index === 0 || new Set(list.map(({ sku, url }) => `${sku} ${url}`)).size > 1)
  return { whole, offers: lists.find(isListed) ?? [] }
}

function withoutOffers(item: Item): Item {
  const properties = [...item.properties].filter(([key]) => key !== 'offers' && key !== 'hasvariant')
  return { ...item, properties: new Map(properties) }
}
