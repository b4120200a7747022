import { type AnyNode, type Document, type Element, isTag } from 'domhandler'
import { serializeOuter } from 'parse5'
import { adapter, type Htmlparser2TreeAdapterMap } from 'parse5-htmlparser2-tree-adapter'
import { allElements, nextNode } from './elements.ts'
import { parseFully } from './full-parser.ts'

/** A stretch of a page as a tree of its own, whose nodes have positions. These count from `offset`. */
export interface LocatedPart {
  document: Document
  offset: number
}

function markupOf(element: Element): string {
  return serializeOuter<Htmlparser2TreeAdapterMap>(element, { treeAdapter: adapter })
}

function isInside(element: Element, others: Set<AnyNode>): boolean {
  for (let outer = element.parent; outer; outer = outer.parent) if (others.has(outer)) return true
  return false
}

function elementAfter(element: Element, page: Document): Element | null {
  let node = nextNode(element, page, false)
  while (node && !isTag(node)) node = nextNode(node, page, false)
  return node
}

/** The quick parser counts a CRLF as one character. Ask for offsets in ascending order. */
function sourceOffsets(text: string): (parsed: number) => number {
  let [dropped, next] = [0, text.indexOf('\r\n')]
  return (parsed) => {
    for (; next !== -1 && next < parsed + dropped; next = text.indexOf('\r\n', next + 2)) dropped++
    return parsed + dropped
  }
}

/**
 * Parsing with positions takes ten times as long, so this parses only the source of these elements of the page.
 * Null if one of them, taken by itself, would not be what it is in the page.
 */
export function locatedParts(text: string, page: Document, elements: Element[]): LocatedPart[] | null {
  const all = new Set(elements)
  const inSource = sourceOffsets(text)
  const parts: LocatedPart[] = []
  let floor = 0
  for (const element of elements.filter((one) => !isInside(one, all))) {
    const start = element.startIndex ?? -1
    const end = elementAfter(element, page)?.startIndex ?? text.length
    if (start < floor || end <= start) return null
    floor = end
    const offset = inSource(start)
    const document = parseFully(text.slice(offset, inSource(end)), { positions: true })
    const twin = allElements(document).find(({ sourceCodeLocation }) => sourceCodeLocation?.startOffset === 0)
    if (!twin || twin.namespace !== element.namespace || markupOf(twin) !== markupOf(element)) return null
    parts.push({ document, offset })
  }
  return parts
}
