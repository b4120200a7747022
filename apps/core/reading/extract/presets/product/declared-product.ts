import { visibleText } from '../../../html/text.ts'
import { isItem, type Item, type Value } from '../../structured-data/item.ts'
import type { Page } from '../../page.ts'
import { centralItems, valuesAt } from '../../structured-data/schema-path.ts'
import { isA } from '../../structured-data/subtypes.ts'
import { firstOf } from '../../values/values.ts'
import { textsOf, valuesOf } from './declared-values.ts'
import { MOST_OFFERS } from './offer.ts'

/** What structured data says of the page's product. */
export interface DeclaredProduct {
  /** The items that describe it as a whole, the most reliable first. */
  products: Item[]
  variants: Item[]
  /** It lists variants by their address alone. */
  hasUnreadVariants: boolean
  /** The page's only offer, where that belongs to no product. */
  looseOffer: Item | null
}

const MOST_PRODUCTS = 200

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

/** The ways in which a variant may refer to this group. */
function namesOfGroup(group: Value): Value[] {
  return isItem(group)
    ? [group, group.id ?? group, ...valuesOf([group], ['productgroupid', 'name'])]
    : [group]
}

function groupsOf(item: Item): Value[] {
  return valuesOf([item], ['isvariantof', 'inproductgroupwithid'])
}

/** Variants stand inside their group, or beside it and name it, or are only products of one name with different SKUs. */
function variantsOf(products: Item[], page: Page): Item[] {
  const groups = new Set([...products, ...products.flatMap(groupsOf)].flatMap(namesOfGroup))
  const beside = [page.structuredData.jsonLd(), ...page.structuredData.inline()]
    .flatMap(({ central }) => central)
    .filter((item) =>
      groupsOf(item)
        .flatMap(namesOfGroup)
        .some((name) => groups.has(name)),
    )
  const inside = valuesOf([...groups].filter(isItem), ['hasvariant']).filter(isItem)
  if (inside.length + beside.length > 0) return [...new Set([...inside, ...beside])]
  const coded = products.filter(
    (item) =>
      !item.element === !products[0]?.element && item.properties.has('offers') && item.properties.has('sku'),
  )
  return new Set(textsOf(valuesOf(coded, ['sku']), page)).size > 1 ? coded : []
}

export function declaredProduct(page: Page): DeclaredProduct {
  const found = productsOf(page)
  const listed = variantsOf(found, page)
  const variants = listed.filter((item) => item.properties.has('offers')).slice(0, MOST_OFFERS + 1)
  const isVariant = new Set(variants)
  const loose = [page.structuredData.jsonLd(), ...page.structuredData.inline()].flatMap(({ top }) =>
    top.filter((item) => isA(item, 'offer')),
  )
  const products = new Set([...found, ...found.flatMap(groupsOf).filter(isItem)])
  return {
    products: [...products].filter((item) => !isVariant.has(item)),
    variants,
    hasUnreadVariants: listed.length > variants.length,
    looseOffer: (loose.length === 1 && loose[0]) || null,
  }
}
