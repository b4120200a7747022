import { Document, Element, type ParentNode, Text } from 'domhandler'
import { decodeHTMLStrict } from 'entities'
import { adapter } from 'parse5-htmlparser2-tree-adapter'
import { SaxesParser } from 'saxes'
import { MAX_DEPTH, TooComplex } from './limits.ts'

/** Feeds use HTML's entities without declaring them. */
const HTML_ENTITIES = new Proxy<Record<string, string>>(
  {},
  { get: (_, name) => decodeHTMLStrict(`&${String(name)};`) },
)

/**
 * A feed or other XML as the same kind of tree as a page's, or null if it is not well-formed. Names are in
 * lower case, as selectors are matched so, and CDATA is text. `startIndex` and `endIndex` bound an element's content.
 */
export function parseXml(text: string): Document | null {
  const document = new Document([])
  const open: ParentNode[] = [document]
  const parser = new SaxesParser()
  const skipped = text.length - text.trimStart().length
  const addText = (data: string): void => adapter.appendChild(open.at(-1)!, new Text(data))

  parser.ENTITIES = HTML_ENTITIES
  parser.on('text', addText)
  parser.on('cdata', addText)
  parser.on('opentag', (tag) => {
    if (open.length > MAX_DEPTH)
      throw new TooComplex(`The page is nested more than ${MAX_DEPTH} levels deep.`)
    const attributes = Object.entries(tag.attributes).map(([name, value]) => [name.toLowerCase(), value])
    const element = new Element(tag.name.toLowerCase(), Object.fromEntries(attributes))
    element.startIndex = skipped + parser.position
    adapter.appendChild(open.at(-1)!, element)
    open.push(element)
  })
  parser.on('closetag', (tag) => {
    const end = skipped + parser.position
    open.pop()!.endIndex = tag.isSelfClosing ? end : text.lastIndexOf('</', end - 1)
  })

  try {
    parser.write(text.slice(skipped)).close()
    return document
  } catch (error) {
    if (error instanceof TooComplex) throw error
    return null
  }
}
