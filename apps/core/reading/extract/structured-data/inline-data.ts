import { isTag, type Document, type Element, type ParentNode } from 'domhandler'
import { markedElements, descendants } from '../../html/elements.ts'
import { once } from '../once.ts'
import { addValue, localName, newItem, termKey, type Graph, type Item, type Value } from './item.ts'

/** Microdata and RDFa Lite say the same things with different attributes. */
interface Syntax {
  opensItem: (element: Element) => boolean
  type: string
  property: (element: Element) => string | undefined
  id: (element: Element) => string | undefined
}

const MICRODATA: Syntax = {
  opensItem: ({ attribs }) => attribs.itemscope !== undefined || attribs.itemtype !== undefined,
  type: 'itemtype',
  property: ({ attribs }) => attribs.itemprop,
  id: ({ attribs }) => attribs.itemid,
}

const RDFA: Syntax = {
  opensItem: ({ attribs }) => attribs.typeof !== undefined,
  type: 'typeof',
  property: ({ attribs }) => attribs.property ?? attribs.rel,
  id: ({ attribs }) => attribs.resource ?? attribs.about,
}

/** HTML §5.2.4: where a property's value is not the element's text. */
const VALUE_ATTRIBUTES = new Map([
  ...['a', 'area', 'link'].map((name) => [name, 'href'] as const),
  ...['audio', 'embed', 'iframe', 'img', 'source', 'track', 'video'].map((name) => [name, 'src'] as const),
  ...['data', 'meter', 'input'].map((name) => [name, 'value'] as const),
  ['object', 'data'],
  ['time', 'datetime'],
])

/** On a link, authors mean these properties to be its text, though the standard would give its URL. */
const WORDED_PROPERTIES = new Set([
  'name',
  'brand',
  'title',
  'headline',
  'category',
  'sku',
  'price',
  'manufacturer',
])

/** Many items may refer to one large element, which would take quadratic time. */
const MOST_ITEMREF_VISITS = 200_000

function words(list: string | undefined): string[] {
  return list ? list.split(/\s+/, 20).filter(Boolean) : []
}

function plainValue(element: Element, key: string): Value {
  const { name, attribs } = element
  if (attribs.content?.trim()) return attribs.content
  if (name === 'a' && WORDED_PROPERTIES.has(key)) return element
  const attribute = VALUE_ATTRIBUTES.get(name)
  return (attribute ? attribs[attribute] : attribs.href) ?? attribs.resource ?? element
}

function pushChildren(parent: ParentNode, stack: Element[]): void {
  for (let index = parent.children.length - 1; index >= 0; index--) {
    const child = parent.children[index]
    if (child && isTag(child)) stack.push(child)
  }
}

interface Scopes {
  syntax: Syntax
  items: Map<Element, Item>
  byId: Map<string, Item>
  nested: Set<Item>
}

function addProperty(item: Item, names: string, element: Element, { items, byId, nested }: Scopes): void {
  const reference =
    element.attribs.resource ?? (element.attribs.href?.startsWith('#') ? element.attribs.href : '')
  const inner = items.get(element) ?? byId.get(reference)
  if (inner === item) return
  if (inner) nested.add(inner)
  for (const key of words(names).map(termKey)) addValue(item, key, inner ?? plainValue(element, key))
}

/** Gives the item the properties at and under the elements on the stack. Returns how many it visited. */
function collectProperties(item: Item, stack: Element[], scopes: Scopes): number {
  let visits = 0
  for (let element = stack.pop(); element; element = stack.pop()) {
    visits++
    const names = scopes.syntax.property(element)
    const opensItem = scopes.items.has(element)
    // RDFa chains: a `rel` with no target of its own points at the items inside it.
    const isChain = scopes.syntax === RDFA && !opensItem && element.attribs.rel !== undefined
    const chained = isChain
      ? element.children.filter((child): child is Element => isTag(child) && scopes.items.has(child))
      : []
    if (names)
      for (const target of chained.length > 0 ? chained : [element]) addProperty(item, names, target, scopes)
    if (!opensItem) pushChildren(element, stack)
  }
  return visits
}

function graphOf(
  elements: Element[],
  syntax: Syntax,
  elementsById: () => Map<string | undefined, Element>,
): Graph {
  const scopes: Scopes = { syntax, items: new Map(), byId: new Map(), nested: new Set() }
  for (const element of elements) {
    const item = newItem(element)
    item.types = words(element.attribs[syntax.type]).map(localName)
    item.id = syntax.id(element) ?? null
    scopes.items.set(element, item)
    if (item.id) scopes.byId.set(item.id, item)
  }
  let itemrefVisits = 0
  for (const [element, item] of scopes.items) {
    const stack: Element[] = []
    pushChildren(element, stack)
    collectProperties(item, stack, scopes)
    for (const id of syntax === MICRODATA ? new Set(words(element.attribs.itemref)) : []) {
      const target = elementsById().get(id)
      if (target && itemrefVisits < MOST_ITEMREF_VISITS)
        itemrefVisits += collectProperties(item, [target], scopes)
    }
  }
  const items = [...scopes.items.values()]
  return { items, roots: items.filter((item) => !scopes.nested.has(item)) }
}

/** A page's microdata, then its RDFa. */
export function inlineGraphs(root: Document | Element): Graph[] {
  const elements = isTag(root) ? [root, ...descendants(root)] : markedElements(root)
  // The first element with an id is the one that counts.
  const elementsById = once(
    () => new Map(elements.toReversed().map((element) => [element.attribs.id, element])),
  )
  return [MICRODATA, RDFA].map((syntax) => graphOf(elements.filter(syntax.opensItem), syntax, elementsById))
}
