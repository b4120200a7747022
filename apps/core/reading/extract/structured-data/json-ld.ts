import { isDocument, type Document, type Element } from 'domhandler'
import { decodeHTMLStrict } from 'entities'
import { parseStrictJson } from '../../../json.ts'
import { elementsNamed } from '../../html/parse.ts'
import { selectAll } from '../../html/select.ts'
import { ownText } from '../../html/text.ts'
import { addValue, localName, newItem, termKey, type Graph, type Item, type Value } from './item.ts'
import { readLeniently } from './sloppy-json.ts'

type JsonObject = Record<string, unknown>

function repair(text: string): unknown {
  // The brackets that close a CDATA section close nothing, and are ignored.
  let bare = text.replace(/^[^{]*?<!\[CDATA\[/, '')
  // The first key shows whether a template escaped the whole block, as HTML or as a string.
  const opening = /\{(?:\s|\\[nrt])*(&(?:amp;)?(?:quot|#0*34|#x22);|\\"|["'\w])/.exec(bare)?.[1] ?? ''
  if (opening.startsWith('&amp;')) bare = decodeHTMLStrict(bare)
  if (opening.startsWith('&')) bare = decodeHTMLStrict(bare)
  if (opening === '\\"')
    bare = bare.replace(/\\(["\\nrt])/g, (_, char: string) => (/[nrt]/.test(char) ? ' ' : char))
  const roots = readLeniently(bare)
  return roots.length > 1 ? roots : roots[0]
}

/** JSON as templates write it: strict first, then repaired. Undefined if nothing can be made of it. */
export function parseSloppyJson(text: string): unknown {
  const value = parseStrictJson(text)
  return value === undefined ? repair(text) : value
}

/** The text of each JSON-LD block of a page. */
export function jsonLdTexts(root: Document | Element): string[] {
  const scripts = isDocument(root) ? elementsNamed(root, 'script') : selectAll('script', root)
  return scripts.filter((script) => /ld\+json|json\+ld/i.test(script.attribs.type ?? '')).map(ownText)
}

export function parseJsonLdBlock(text: string): unknown {
  const value = parseSloppyJson(text)
  // A block that was encoded twice is a string of JSON.
  return typeof value === 'string' ? parseSloppyJson(value) : value
}

function typesOf(node: JsonObject): string[] {
  const declared = node['@type'] ?? node.type ?? node['@Type']
  if (typeof declared === 'string')
    return declared
      .split(/[\s,]+/)
      .filter(Boolean)
      .map(localName)
  return Array.isArray(declared) ? declared.filter((type) => typeof type === 'string').map(localName) : []
}

/** Templates give one `@id` to different things, such as a product and its page. Those stay apart. */
function describesSame(item: Item, node: JsonObject, types: string[]): boolean {
  if (item.types.length === 0 || types.length === 0) return true
  const name = item.properties.get('name')?.[0]
  const namesDiffer = typeof name === 'string' && typeof node.name === 'string' && name !== node.name
  return !namesDiffer && types.includes(item.types[0] ?? '')
}

interface Builder {
  items: Item[]
  byId: Map<string, Item>
}

function itemFor(node: JsonObject, types: string[], { items, byId }: Builder): Item {
  const id = typeof node['@id'] === 'string' && node['@id'] ? node['@id'] : null
  const known = id === null ? undefined : byId.get(id)
  if (known && describesSame(known, node, types)) return known
  const item = newItem(null)
  item.id = id
  items.push(item)
  if (id !== null && !known) byId.set(id, item)
  return item
}

/** Links `#offer` with `https://shop.example/kettle#offer`, since one page may use both spellings. */
function linkRelativeIds(byId: Map<string, Item>): void {
  const linked = new Set<Item>()
  for (const [id, absolute] of byId) {
    const relative = id.indexOf('#') > 0 ? byId.get(id.slice(id.indexOf('#'))) : undefined
    if (!relative || linked.has(relative)) continue
    linked.add(relative)
    const [reference, target] = relative.properties.size === 0 ? [relative, absolute] : [absolute, relative]
    if (reference.properties.size === 0) reference.properties = target.properties
  }
}

interface Pending {
  value: unknown
  owner: Item | null
  key: string
}

/** Queues a node's members, last first, since they are taken from the end. */
function queueMembers(node: JsonObject, item: Item, types: string[], pending: Pending[]): void {
  // What a typed node says outranks the label on a mere mention of it, as in a breadcrumb.
  const isDefinition = item.types.length === 0 && types.length > 0
  if (isDefinition) item.types = types
  for (const name of Object.keys(node).reverse()) {
    const value = node[name]
    if (name === '@graph' || name === '@included') pending.push({ value, owner: null, key: '' })
    else if (name === '@reverse') pending.push({ value, owner: item, key: name })
    if (name.startsWith('@')) continue
    const key = termKey(name)
    if (typeof value !== 'object' && item.properties.has(key)) {
      if (!isDefinition) continue
      item.properties.delete(key)
    }
    pending.push({ value, owner: item, key })
  }
}

/** The items of parsed JSON-LD blocks, with nodes that share an `@id` made one. */
export function jsonLdGraph(blocks: unknown[]): Graph {
  const builder: Builder = { items: [], byId: new Map() }
  const roots = new Set<Item>()
  const pending: Pending[] = [{ value: blocks, owner: null, key: '' }]
  const localReferences: { values: Value[]; index: number; id: string }[] = []
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { value, owner, key } = next
    if (Array.isArray(value)) {
      for (let index = value.length - 1; index >= 0; index--)
        pending.push({ value: value[index], owner, key })
    } else if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') {
      if (!owner || value === '') continue
      addValue(owner, key, value)
      if (typeof value !== 'string' || key === 'url' || !/^_:|#/.test(value)) continue
      const values = owner.properties.get(key) ?? []
      localReferences.push({ values, index: values.length - 1, id: value })
    } else if (typeof value === 'object' && value !== null) {
      const node = value as JsonObject
      const wrapped = node['@value'] ?? node['@list'] ?? node['@set']
      if (wrapped !== undefined) {
        pending.push({ value: wrapped, owner, key })
        continue
      }
      const types = typesOf(node)
      const item = itemFor(node, types, builder)
      if (owner) addValue(owner, key, item)
      else roots.add(item)
      queueMembers(node, item, types, pending)
    }
  }
  linkRelativeIds(builder.byId)
  for (const { values, index, id } of localReferences) values[index] = builder.byId.get(id) ?? id
  return { items: builder.items, roots: [...roots] }
}
