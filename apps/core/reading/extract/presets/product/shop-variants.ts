import { isDocument, type Document, type Element } from 'domhandler'
import { parseStrictJson } from '../../../../json.ts'
import { elementsNamed } from '../../../html/elements.ts'
import { ownText } from '../../../html/text.ts'
import type { Page } from '../../page.ts'
import { webUrl } from '../../values/web-url.ts'
import { labelOf, MOST_OFFERS, NO_OFFER, queryOf, type Offer, variantIdOf } from './offer.ts'

type Data = Record<string, unknown>

/** Whether an element belongs to the page's product, and not to a recommended one. */
type IsOwn = (element: Element) => boolean

const WOO_VARIANTS = 'data-product_variations'
const MOST_LISTS = 20
const MOST_OPTIONS = 10

function dataOf(value: unknown): Data {
  return typeof value === 'object' && value !== null ? (value as Data) : {}
}

function listOf(value: unknown): Data[] {
  return Object.values(dataOf(value))
    .slice(0, MOST_OFFERS + 1)
    .map(dataOf)
}

function textOf(value: unknown): string | null {
  return (typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '') || null
}

function amountOf(value: unknown): number | null {
  const amount = Number(textOf(value) ?? NaN)
  return Number.isFinite(amount) && amount >= 0 ? amount : null
}

function stockOf(isAvailable: unknown): string | null {
  return typeof isAvailable === 'boolean' ? (isAvailable ? 'InStock' : 'OutOfStock') : null
}

function offerAt(price: number | null, more: Partial<Offer>): Offer {
  return { ...NO_OFFER, prices: price === null ? [] : [price], ...more }
}

/** Where the JSON list or object that starts at an offset ends. A regular expression would overflow on a long string. */
function jsonEnd(source: string, start: number): number {
  let depth = 0
  let isInString = false
  for (let at = start; at < source.length; at++) {
    const char = source[at]
    if (char === '"') isInString = !isInString
    else if (isInString) at += Number(char === '\\')
    else if (char === '[' || char === '{') depth++
    else if ((char === ']' || char === '}') && --depth === 0) return at + 1
  }
  return source.length
}

/** The JSON values that start where `opening` ends, in the scripts that have a telling word. */
function valuesAfter(scripts: Element[], word: RegExp, opening: RegExp): unknown[] {
  const values: unknown[] = []
  for (const source of scripts.map(ownText).filter((text) => word.test(text))) {
    let end = 0
    for (const match of source.matchAll(opening)) {
      const start = match.index + match[0].length
      if (start < end) continue
      end = jsonEnd(source, start)
      if (values.push(parseStrictJson(source.slice(start, end))) === MOST_LISTS) return values
    }
  }
  return values
}

function listInAttribute(elements: Element[], name: string, isOwn: IsOwn): Data[] {
  const owner = elements.find((element) => element.attribs[name] !== undefined && isOwn(element))
  return listOf(parseStrictJson(owner?.attribs[name] ?? ''))
}

function wooCommerce(document: Document, isOwn: IsOwn): Offer[] {
  return listInAttribute(elementsNamed(document, 'form'), WOO_VARIANTS, isOwn).map((variant) => {
    // An empty value stands for "any".
    const options = Object.entries(dataOf(variant.attributes)).filter(
      (entry): entry is [string, string] => typeof entry[1] === 'string' && entry[1] !== '',
    )
    const isBackOrder = textOf(variant.availability_html)?.includes('available-on-backorder')
    return offerAt(amountOf(variant.display_price), {
      listPrice: amountOf(variant.display_regular_price),
      availability: isBackOrder ? 'BackOrder' : stockOf(variant.is_in_stock),
      sku: textOf(variant.sku),
      label: labelOf(options.map(([, value]) => value)),
      image: textOf(dataOf(variant.image).full_src),
      url: queryOf(options),
    })
  })
}

function squarespace(document: Document, isOwn: IsOwn): Offer[] {
  const variants = listInAttribute(elementsNamed(document, 'div'), 'data-variants', isOwn)
  return variants
    .filter(({ priceMoney }) => priceMoney)
    .map((variant) => {
      const money = dataOf(variant.onSale ? variant.salePriceMoney : variant.priceMoney)
      const stock = dataOf(variant.stock ?? variant)
      const count = amountOf(stock.quantity ?? stock.qtyInStock)
      return offerAt(amountOf(money.value), {
        currency: textOf(money.currency),
        listPrice: amountOf(dataOf(variant.priceMoney).value),
        availability: stockOf(stock.unlimited === true || (count === null ? null : count > 0)),
        sku: textOf(variant.sku),
        label: labelOf(Object.values(dataOf(variant.attributes)).map(textOf)),
      })
    })
}

/** Themes embed their recommended products in the same way, so a list must have a variant that the page sells. */
function shopify(document: Document, isOwn: IsOwn, declared: Offer[]): Offer[] {
  const scripts = elementsNamed(document, 'script')
  const lists = valuesAfter(scripts, /"(?:public_title|option1)"/, /(?:"variants"\s*:|^)\s*(?=\[\s*\{)/g).map(
    listOf,
  )
  if (lists.length === 0) return []
  const control = [...elementsNamed(document, 'input'), ...elementsNamed(document, 'option')].find(
    (element) =>
      [element, element.parent].some((one) => (one as Element).attribs?.name === 'id') && isOwn(element),
  )
  const ids = [...declared.map(variantIdOf), control?.attribs.value]
  const id = ids.find(Boolean)
  // The shop's own list comes first. Those of its plug-ins may count money in another way.
  const byId = new Map<unknown, Data>()
  for (const list of lists.filter((variants) => variants.some((variant) => textOf(variant.id) === id)))
    for (const variant of list) byId.set(variant.id, { ...variant, ...byId.get(variant.id) })
  // A number is in hundredths, also in a currency that has none.
  const priceOf = (value: unknown): number | null =>
    typeof value === 'number' ? value / 100 : amountOf(value)
  return Array.from(byId.values(), (variant) =>
    offerAt(priceOf(variant.price), {
      listPrice: priceOf(variant.compare_at_price),
      availability: stockOf(variant.available),
      sku: textOf(variant.sku),
      gtin: /^\d{8,14}$/.exec(textOf(variant.barcode) ?? '')?.[0] ?? null,
      label: variant.title === 'Default Title' ? null : textOf(variant.public_title ?? variant.title),
      image: textOf(dataOf(variant.featured_image).src),
      url: `?variant=${textOf(variant.id)}`,
    }),
  )
}

function magento(document: Document, isOwn: IsOwn): Offer[] {
  const scripts = elementsNamed(document, 'script').filter(
    (script) => ownText(script).includes('"optionPrices"') && isOwn(script),
  )
  const config = dataOf(valuesAfter(scripts, /./, /"?(?:spConfig|jsonConfig)"?\s*:\s*(?=\{)/g)[0])
  const attributes = listOf(config.attributes).slice(0, MOST_OPTIONS)
  const options = attributes.flatMap((attribute) => listOf(attribute.options))
  const labels = new Map(options.map(({ id, label }) => [textOf(id), textOf(label)]))
  // Where sold-out variants are shown, `salable` lists the others. Elsewhere the options list only those.
  const salable = listOf(config.salable).flatMap((byOption) => Object.values(byOption))
  const inStock = new Set(
    (salable.length > 0 ? salable : options.map(({ products }) => products)).flat().map(textOf),
  )
  const isStockListed = salable.length > 0 || options.some(({ products }) => products)
  return Object.entries(dataOf(config.index))
    .slice(0, MOST_OFFERS + 1)
    .map(([id, chosen]) => {
      const prices = dataOf(dataOf(config.optionPrices)[id])
      const picks = attributes.map((one): [string, string] => [
        textOf(one.code) ?? '',
        textOf(dataOf(chosen)[textOf(one.id) ?? '']) ?? '',
      ])
      return offerAt(amountOf(dataOf(prices.finalPrice).amount), {
        listPrice: amountOf(dataOf(prices.oldPrice).amount),
        availability: isStockListed ? stockOf(inStock.has(id)) : null,
        sku: textOf(dataOf(config.sku)[id]),
        label: labelOf(picks.map(([, option]) => labels.get(option))),
        image: textOf(listOf(dataOf(config.images)[id])[0]?.full),
        url: queryOf(picks),
      })
    })
}

/** The variants that widespread shop software embeds for its own scripts. */
export function shopVariants({ root, baseUrl }: Page, isOwn: IsOwn, declared: Offer[]): Offer[] {
  if (!root || !isDocument(root)) return []
  for (const read of [wooCommerce, shopify, magento, squarespace]) {
    const offers = read(root, isOwn, declared).filter(({ prices }) => prices.length > 0)
    if (offers.length > 0)
      return offers.map((offer) => ({ ...offer, image: offer.image && webUrl(offer.image, baseUrl) }))
  }
  return []
}

/** Past 30 variants, WooCommerce leaves them to a script. */
export function loadsVariantsLater({ root }: Page, isOwn: IsOwn): boolean {
  const forms = root && isDocument(root) ? elementsNamed(root, 'form') : []
  return forms.some((form) => form.attribs[WOO_VARIANTS] === 'false' && isOwn(form))
}
