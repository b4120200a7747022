import { isItem, type Item } from '../item.ts'
import type { Page } from '../page.ts'
import { centralItems, valuesAt } from '../schema-path.ts'
import { isA } from '../subtypes.ts'
import { firstOf } from '../values.ts'

/** What structured data says of the page's product, the most telling first. */
export interface DeclaredProduct {
  products: Item[]
  offers: Item[]
}

function nameOf(item: Item, page: Page): string {
  return String(firstOf(valuesAt([item], ['name']), 'text', page) ?? '').toLowerCase()
}

function productsOf(page: Page): Item[] {
  const graphs = [page.structuredData.jsonLd(), ...page.structuredData.inline()]
  const products: Item[] = []
  for (const ranked of graphs) {
    const [first, ...others] = centralItems(ranked, 'product', page)
    // Books, tickets and software are sold too, under their own types.
    const lead = first ?? ranked.central.find((item) => item.properties.has('offers') && !isA(item, 'offer'))
    if (!lead) continue
    const name = nameOf(lead, page)
    const heading = page.heading()
    let holdsHeading = false
    for (let node = heading?.parent; node; node = node.parent) holdsHeading ||= node === lead.element
    // Several products marked up in the body, none of them around the heading, are a shelf of other ones.
    const rivals = others.filter(
      (item) => ranked.top.includes(item) && ![name, ''].includes(nameOf(item, page)),
    )
    const known = products[0]
      ? nameOf(products[0], page)
      : String(firstOf(heading ? [heading] : [], 'text', page) ?? '').toLowerCase()
    const isNamed = name !== '' && known !== '' && (known.includes(name) || name.includes(known))
    if (!holdsHeading && !isNamed && (rivals.length > 0 ? known !== '' : products.length > 0 && name !== ''))
      continue
    products.push(lead, ...others.filter((item) => [name, ''].includes(nameOf(item, page))).slice(0, 100))
  }
  return products
}

export function declaredProduct(page: Page): DeclaredProduct {
  const products = productsOf(page)
  const isAddressed = (item: Item): boolean =>
    page.url.includes('?') && firstOf(valuesAt([item], ['url']), 'url', page) === page.url
  let offers = valuesAt(products, ['offers']).filter(isItem)
  if (offers.length === 0) {
    const loose = [page.structuredData.jsonLd(), ...page.structuredData.inline()].flatMap(({ top }) =>
      top.filter((item) => isA(item, 'offer')),
    )
    if (loose.length === 1) offers = loose
  }
  // An address that picks one variant is about that variant alone.
  const addressed = offers.filter(isAddressed)
  return { products, offers: addressed.length > 0 ? addressed : offers }
}
