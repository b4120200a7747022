import type { Element } from 'domhandler'

/** A thing that a page describes, in one shape whether it came from JSON-LD, microdata or RDFa. */
export interface Item {
  /** Without the vocabulary's prefix, as the page spells them. */
  types: string[]
  id: string | null
  /** By `termKey`. */
  properties: Map<string, Value[]>
  /** Where it stands in the page; null for JSON-LD. */
  element: Element | null
}

/** An element stands for its visible text, which is worked out only if it is asked for. */
export type Value = string | number | boolean | Item | Element

/** The items of one syntax. */
export interface Graph {
  /** In the page's order. */
  items: Item[]
  /** Those that are not written inside a property of another. */
  roots: Item[]
}

export function newItem(element: Element | null): Item {
  return { types: [], id: null, properties: new Map(), element }
}

export function isItem(value: Value | undefined): value is Item {
  return typeof value === 'object' && 'properties' in value
}

export function addValue(item: Item, key: string, value: Value): void {
  const values = item.properties.get(key)
  if (values) values.push(value)
  else item.properties.set(key, [value])
}

/** `Product` from `https://schema.org/Product` or `schema:Product`. */
export function localName(term: string): string {
  const name = term.trim()
  const end = name.endsWith('/') ? name.length - 1 : name.length
  let start = end
  while (start > 0 && !'/#:'.includes(name.charAt(start - 1))) start--
  return name.slice(start, end)
}

/** Pages get the case of schema.org's names wrong often enough to ignore it. */
export function termKey(term: string): string {
  return localName(term).toLowerCase()
}
