import { visibleText } from '../../../html/text.ts'
import { isItem, type Item } from '../../structured-data/item.ts'
import type { Page } from '../../page.ts'
import { centralItems, valuesAt } from '../../structured-data/schema-path.ts'
import { isA } from '../../structured-data/subtypes.ts'
import { firstOf } from '../../values/values.ts'

/** What structured data says of the page's product, the most reliable first. */
export interface DeclaredProduct {
  products: Item[]
  offers: Item[]
}

const MOST_PRODUCTS = 200
const MOST_OFFERS = 1000

function nameOf(item: Item, page: Page): string {
  return String(firstOf(valuesAt([item], ['name']), 'text', page) ?? '').toLowerCase()
}

/** Whether one of the names holds the other, as a title holds the product's name beside the shop's. */
function isAlike(name: string, other: string): boolean {
  return name !== '' && other !== '' && (name.includes(other) || other.includes(name))
}

function holdsHeading(item: Item, page: Page): boolean {
  for (let node = page.heading()?.parent; node; node = node.parent) if (node === item.element) return true
  return false
}

function productsOf(page: Page): Item[] {
  const heading = page.heading()
  const titles = [heading ? visibleText(heading) : '', page.meta('og:title')[0] ?? '', page.title()].map(
    (title) => title.slice(0, 300).toLowerCase(),
  )
  const products: Item[] = []
  for (const ranked of [page.structuredData.jsonLd(), ...page.structuredData.inline()]) {
    let items = centralItems(ranked, 'product', page).slice(0, MOST_PRODUCTS)
    // Books, tickets and software are sold too, under their own types.
    if (items.length === 0)
      items = ranked.central
        .filter((item) => item.properties.has('offers') && !isA(item, 'offer'))
        .slice(0, 1)
    const named = items.map((item) => ({ item, name: nameOf(item, page) }))
    const known = products[0] ? [nameOf(products[0], page)] : titles
    const certain =
      named.find(({ item }) => ranked.main.has(item) || holdsHeading(item, page)) ??
      named.find(({ name }) => known.includes(name) && name !== '') ??
      named.find(({ name }) => known.some((title) => isAlike(name, title)))
    const lead = certain ?? named[0]
    if (!lead) continue
    // Several products with no main one, or a product beside the page's own, are a list of other products.
    const topNames = new Set(
      named.filter(({ item, name }) => name && ranked.top.includes(item)).map(({ name }) => name),
    )
    const isShelf =
      products.length > 0 ? lead.name !== '' : topNames.size > (lead.item.element ? 1 : 2) && heading !== null
    if (!certain && isShelf) continue
    products.push(
      lead.item,
      ...named
        .filter(({ item, name }) => item !== lead.item && [lead.name, ''].includes(name))
        .map(({ item }) => item),
    )
  }
  // A page whose only product stands in a list of one is still about it.
  const listed =
    products.length === 0 ? page.structuredData.jsonLd().aside.filter((item) => isA(item, 'product')) : []
  return listed.length === 1 &&
    titles.some((title) => listed.some((item) => isAlike(nameOf(item, page), title)))
    ? listed
    : products
}

function offersOf(products: Item[]): Item[] {
  return valuesAt(products, ['offers']).filter(isItem).slice(0, MOST_OFFERS)
}

export function declaredProduct(page: Page): DeclaredProduct {
  const products = productsOf(page)
  const isAddressed = (item: Item): boolean =>
    page.url.includes('?') && firstOf(valuesAt([item], ['url']), 'url', page) === page.url
  let offers = offersOf(products)
  if (offers.length === 0) {
    const loose = [page.structuredData.jsonLd(), ...page.structuredData.inline()].flatMap(({ top }) =>
      top.filter((item) => isA(item, 'offer')),
    )
    if (loose.length === 1) offers = loose
  }
  // An address that picks one variant is about that variant alone.
  const variant = valuesAt(products, ['hasvariant'])
    .filter(isItem)
    .find((item) => [item, ...offersOf([item])].some(isAddressed))
  if (variant) return { products: [variant, ...products], offers: offersOf([variant]) }
  const addressed = offers.filter(isAddressed)
  return { products, offers: addressed.length > 0 ? addressed : offers }
}
