import type { ParentNode } from 'domhandler'
import { isItem, termKey, type Item, type Value } from './item.ts'
import type { Page } from '../page.ts'
import type { RankedItems } from './prominence.ts'
import { isA } from './subtypes.ts'

/** Where else schema.org lets a property stand, tried in order when an item lacks it. */
const ALTERNATIVES = new Map<string, string[][]>([
  [
    'price',
    [
      ['pricespecification', 'price'],
      ['lowprice'],
      ['offers', 'price'],
      ['offers', 'pricespecification', 'price'],
      ['pricespecification', 'minprice'],
    ],
  ],
  [
    'pricecurrency',
    [
      ['pricespecification', 'pricecurrency'],
      ['offers', 'pricecurrency'],
    ],
  ],
  ['availability', [['offers', 'availability']]],
  ['offers', [['hasvariant', 'offers']]],
])

/** Where schema.org expects a thing, pages may give just its name or address. */
const IMPLIED_BY_TEXT = new Set(['name', 'url', 'contenturl', 'value'])

export function isListPrice(specification: Item): boolean {
  const type = specification.properties.get('pricetype')?.[0]
  const name = isItem(type) ? type.id : type
  return typeof name === 'string' && /list|strike|msrp|srp|regular/i.test(termKey(name))
}

/** A list price, a members' price or a price per kilogram is not what the buyer pays. */
function isOtherPrice(value: Item): boolean {
  if (isListPrice(value)) return true
  return value.properties.has('validformembertier') || isA(value, 'deliverychargespecification')
}

/** Remembers which items have given which property, so that shared and looping references are read once. */
type Visited = Map<string, Set<Item>>

function take(item: Item, key: string, visited: Visited): Value[] {
  const seen = visited.get(key) ?? new Set()
  if (seen.has(item)) return []
  visited.set(key, seen.add(item))
  return item.properties.get(key) ?? []
}

function valuesOf(item: Item, key: string, visited: Visited): Value[] {
  if (item.properties.has(key)) return take(item, key, visited)
  if (key === '@type') return item.types
  if (key === '@id') return item.id === null ? [] : [item.id]
  for (const path of ALTERNATIVES.get(key) ?? []) {
    let values: Value[] = [item]
    for (const step of path) {
      const owners = values.filter(isItem)
      // An offer may have its price in a specification of the list price alone.
      const current = owners.filter((owner) => !isOtherPrice(owner))
      const plain = current.filter((owner) => !owner.properties.has('referencequantity'))
      const chosen = [plain, current, owners].find((group) => group.length > 0) ?? []
      values = chosen.flatMap((owner) =>
        owner === item ? (owner.properties.get(step) ?? []) : take(owner, step, visited),
      )
    }
    if (values.length > 0) return values
  }
  return []
}

/** The values at a path of lower-case property names. Lists on the way are entered, or indexed by a number. */
export function valuesAt(items: Item[], path: string[]): Value[] {
  let values: Value[] = items
  for (const key of path) {
    if (/^\d+$/.test(key)) {
      values = values.slice(Number(key), Number(key) + 1)
      continue
    }
    const visited: Visited = new Map()
    const next: Value[] = []
    for (const value of new Set(values)) {
      if (isItem(value)) for (const found of valuesOf(value, key, visited)) next.push(found)
      else if (IMPLIED_BY_TEXT.has(key)) next.push(value)
    }
    values = next
  }
  return values
}

function address(url: string, base: string): string | null {
  const parsed = URL.parse(url, base)
  return parsed && parsed.pathname.replace(/\/$/, '') + parsed.search
}

/** Tells the page's subject by its address, or by its being marked up around the page's heading. */
function subjectTest(page: Page): (item: Item) => boolean {
  const own = address(page.url, page.url)
  const aroundHeading = new Set<ParentNode>()
  for (let node: ParentNode | null = page.heading(); node; node = node.parent) aroundHeading.add(node)
  return (item) => {
    if (item.element) return aroundHeading.has(item.element)
    const url = item.properties.get('url')?.[0] ?? item.id
    return typeof url === 'string' && !/^#|^_:/.test(url) && address(url, page.baseUrl) === own
  }
}

export function centralItems(ranked: RankedItems, type: string, page: Page): Item[] {
  const items = ranked.central.filter((item) => isA(item, type))
  if (items.length < 2) return items
  const isSubject = subjectTest(page)
  const subject = items.find((item) => ranked.main.has(item)) ?? items.find(isSubject)
  if (!subject) return items
  // Another block may describe the same thing further; one with another name is another thing.
  const name = subject.properties.get('name')?.[0]
  const isSame = (item: Item): boolean => !name || (item.properties.get('name')?.[0] ?? name) === name
  return [subject, ...items.filter((item) => item !== subject && isSame(item))]
}

/**
 * The items of a type that the page is about, one syntax at a time, so that microdata is read only when JSON-LD
 * gives nothing. Recommended and listed items count only on a page that has no other.
 */
export function* subjectsOfType(page: Page, type: string): Generator<Item[]> {
  const data = page.structuredData
  const declared = centralItems(data.jsonLd(), type, page)
  yield declared
  const inline = data.inline().map((ranked) => centralItems(ranked, type, page))
  yield* inline
  if (declared.length > 0 || inline.some((items) => items.length > 0)) return
  for (const { aside } of [data.jsonLd(), ...data.inline()]) yield aside.filter((item) => isA(item, type))
}

function* everyItemOfType(page: Page, type: string): Generator<Item[]> {
  const ofType = ({ central, aside }: RankedItems): Item[] =>
    [...central, ...aside].filter((item) => isA(item, type))
  yield ofType(page.structuredData.jsonLd())
  yield* page.structuredData.inline().map(ofType)
}

/** `Product.offers[0].price` as `['product', 'offers', '0', 'price']`. */
export function schemaSteps(path: string): string[] {
  return path
    .replace(/^\s*(?:https?:\/\/(?:www\.)?schema\.org\/|schema:)/i, '')
    .replace(/\[(\d+)\]/g, '.$1')
    .replace(/\[\*?\]/g, '')
    .split('.')
    .map((step) => step.trim().toLowerCase())
}

/** The values at a path such as `Product.offers.price`, one list for each syntax. */
export function* schemaValues(page: Page, path: string, all: boolean): Generator<Value[]> {
  const [type = '', ...steps] = schemaSteps(path)
  for (const items of all ? everyItemOfType(page, type) : subjectsOfType(page, type))
    yield valuesAt(items, steps)
}
