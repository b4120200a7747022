import { type Document, type Element } from 'domhandler'
import { allElements } from '../../html/parse.ts'
import { visibleText } from '../../html/text.ts'
import { inlineGraphs } from './inline-data.ts'
import { isItem, termKey, type Item, type Value } from './item.ts'
import { jsonLdGraph, jsonLdTexts, parseJsonLdBlock } from './json-ld.ts'
import { once } from '../once.ts'
import { rankItems, type RankedItems } from './prominence.ts'
import { isA } from './subtypes.ts'

/** A page's structured data. Each syntax is read when it is first asked for. */
export interface StructuredData {
  jsonLd: () => RankedItems
  /** Microdata, then RDFa. */
  inline: () => RankedItems[]
}

export function structuredDataOf(root: Document | Element): StructuredData {
  return {
    jsonLd: once(() => rankItems(jsonLdGraph(jsonLdTexts(root).map(parseJsonLdBlock)))),
    inline: once(() => inlineGraphs(root).map(rankItems)),
  }
}

/** A JSON response, read as JSON-LD. */
export function structuredDataOfJson(value: unknown): StructuredData {
  return { jsonLd: once(() => rankItems(jsonLdGraph([value]))), inline: () => [] }
}

/** The distinct schema.org types in a page, the most prominent first. */
export function schemaTypes(document: Document): string[] {
  const data = structuredDataOf(document)
  const items = [data.jsonLd(), ...data.inline()].flatMap(({ central, aside }) => [...central, ...aside])
  return [...new Set(items.flatMap((item) => item.types))].filter(Boolean)
}

export const FREE_ACCESS = /isAccessibleForFree/i

function hasInlineAccessProperty(document: Document): boolean {
  return allElements(document).some(({ attribs }) => {
    const names = attribs.itemprop ?? attribs.property
    return names !== undefined && FREE_ACCESS.test(names)
  })
}

function isFalse(value: Value): boolean {
  const written = isItem(value)
    ? (value.id ?? '')
    : typeof value === 'object'
      ? visibleText(value)
      : String(value)
  return ['false', 'no', '0'].includes(termKey(written))
}

function isClosed(item: Item): boolean {
  return item.properties.get('isaccessibleforfree')?.some(isFalse) ?? false
}

/** A page about a course, a film or a data set is open even where the thing itself costs money. */
const DESCRIBED_WORKS = ['course', 'dataset', 'softwareapplication', 'movie', 'game']

function isPageContent(item: Item): boolean {
  if (item.types.length === 0) return true
  return isA(item, 'creativework') && !DESCRIBED_WORKS.some((type) => isA(item, type))
}

function declaresPaywall({ main, top }: RankedItems): boolean {
  const works = [...main, ...top].filter(isPageContent)
  // A free article may sit on a site that is otherwise paid for.
  const own = works.filter((work) => !isA(work, 'website') && !isA(work, 'creativeworkseries'))
  return own.some((work) => {
    // A section of this page counts, unlike the paid articles that a front page lists as its parts.
    const sections = work.properties.get('haspart')?.filter(isItem) ?? []
    return (
      isClosed(work) ||
      sections.some(
        (part) => isClosed(part) && (part.properties.has('cssselector') || isA(part, 'webpageelement')),
      )
    )
  })
}

/** Whether the page marks its own content with `isAccessibleForFree: false`. */
export function isPaywalled(document: Document): boolean {
  const data = structuredDataOf(document)
  if (jsonLdTexts(document).some((text) => FREE_ACCESS.test(text)) && declaresPaywall(data.jsonLd()))
    return true
  return hasInlineAccessProperty(document) && data.inline().some(declaresPaywall)
}
