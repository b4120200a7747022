import { type AnyNode, type Document, type Element, isTag } from 'domhandler'
import type { Item } from '../extract/structured-data/item.ts'
import { structuredDataOf } from '../extract/structured-data/structured-data.ts'
import { jsonLdTexts } from '../extract/structured-data/json-ld.ts'
import { isA } from '../extract/structured-data/subtypes.ts'
import { elementsNamed, nextNode } from '../html/elements.ts'
import { visibleText } from '../html/text.ts'
import { countShared, wordsOf } from './hashes.ts'
import { ancestorsOf } from './page-parts.ts'
import type { SubjectKind } from './subject.ts'

/** What structured data says that the page is about. */
export interface Declared {
  kind: SubjectKind
  name: string
  codes: string[]
}

const TYPES = [
  ['product', 'product'],
  ['jobposting', 'posting'],
  ['article', 'article'],
] as const
const TYPE_WORD = /Product|JobPosting|Article|BlogPosting|"offers"/i
const CODE_PROPERTY = /^(?:sku|gtin\d*|mpn|isbn|productid|identifier)$/i
const MOST_CODES = 4
const MOST_ITEMS = 50

function textsOf(item: Item, key: string): string[] {
  return (item.properties.get(key) ?? []).flatMap((value) =>
    typeof value === 'object' ? [] : [String(value)],
  )
}

function nameOf(item: Item): string {
  return ['title', 'headline', 'name'].flatMap((key) => textsOf(item, key))[0] ?? ''
}

/** Templates fill in "0" or "N/A" where a product has no code. */
function usableCodes(written: string[]): string[] {
  const codes = written.map((code) => wordsOf(code).join('').replace(/^0+/, ''))
  return [...new Set(codes.filter((code) => code.length >= 3 && /\d/.test(code)))].slice(0, MOST_CODES)
}

/** Whether the text has most of the words of the name. */
export function isNamedIn(name: string, text: string): boolean {
  const words = new Set(wordsOf(name))
  return countShared(words, new Set(wordsOf(text))) * 2 > words.size
}

/** `shown` is the heading and the title. An item that they do not name is a tile or a recommendation. */
function inJsonLd(document: Document, shown: string): Declared | null {
  if (!jsonLdTexts(document).some((text) => TYPE_WORD.test(text))) return null
  const { main, top } = structuredDataOf(document).jsonLd()

  for (const [type, kind] of TYPES) {
    const items = [...main, ...top].filter((item) => isA(item, type)).slice(0, MOST_ITEMS)
    const item = items.find((one) => shown.trim() === '' || isNamedIn(nameOf(one), shown))
    if (!item) continue
    const keys = [...item.properties.keys()].filter((key) => CODE_PROPERTY.test(key))
    return { kind, name: nameOf(item), codes: usableCodes(keys.flatMap((key) => textsOf(item, key))) }
  }
  return null
}

/** Not one in a nested item, which may be a recommendation. */
function firstCodeIn(scope: Element): Element | null {
  let node: AnyNode | null = scope.children[0] ?? null
  while (node) {
    if (isTag(node) && CODE_PROPERTY.test(node.attribs.itemprop ?? '')) return node
    node = nextNode(node, scope, isTag(node) && !/product/i.test(node.attribs.itemtype ?? ''))
  }
  return null
}

function inMicrodata(heading: Element): Declared | null {
  for (const scope of ancestorsOf(heading)) {
    const type = /\/(product|jobposting)\/?$/i.exec(scope.attribs.itemtype ?? '')?.[1]
    if (type === undefined) continue

    const code = firstCodeIn(scope)
    const codes = code ? usableCodes([code.attribs.content ?? visibleText(code)]) : []
    return { kind: type.toLowerCase() === 'product' ? 'product' : 'posting', name: '', codes }
  }
  return null
}

export function declaredSubject(document: Document, heading: Element | null, shown: string): Declared | null {
  return inJsonLd(document, shown) ?? (heading && inMicrodata(heading))
}

export function openGraphType(document: Document): string {
  const meta = elementsNamed(document, 'meta').find(({ attribs }) => attribs.property === 'og:type')
  return meta?.attribs.content?.trim().toLowerCase() ?? ''
}
