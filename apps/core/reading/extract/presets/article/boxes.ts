import { isTag, type Document, type Element } from 'domhandler'
import { visibleText } from '../../../html/text.ts'
import { walk } from '../../walk.ts'

/** An element, with measures of the text in it. Sizes are in letters, without white space. */
export interface Box {
  /** Null for the document. */
  element: Element | null
  name: string
  parent: Box | null
  children: Box[]
  /** Its position in the list of boxes, and that of the last box inside it. */
  first: number
  last: number
  isInline: boolean
  /** It is inside a `<pre>` or a `<code>`. */
  isInCode: boolean
  size: number
  /** The part of `size` that is in links to other pages. */
  linked: number
  /** The part of that in links to the same site, and the number of those links. */
  siteLinked: number
  siteLinks: number
  /** `size` and `linked` for a block's own line: the text that is in no block inside it. */
  lineSize: number
  lineLinked: number
  /** It is, or is inside, a table of data. */
  isInTable: boolean
  hasCode: boolean
  hasTable: boolean
  hasQuote: boolean
  hasImage: boolean
}

const UNREAD = new Set('script style template noscript head title svg select textarea'.split(' '))
const PLAYERS = new Set(['iframe', 'video', 'audio'])
const INLINE = new Set(
  `a abbr acronym b bdi bdo big br cite code data del dfn em font i img ins kbd label mark nobr picture q rt ruby s
   samp small span strike strong sub sup time tt u var wbr`.split(/\s+/),
)
/** One Chinese, Japanese or Korean character says about as much as two or three letters. */
const FIRST_WIDE_CHARACTER = 0x2e80
const LONGEST_ROW_LABEL = 100
const DOCUMENT_FILE = /\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|csv|zip|gz)(?:$|[?#])/i

function sizeOf(text: string): number {
  let size = 0
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    if (code > 32 && code !== 160) size += code >= FIRST_WIDE_CHARACTER ? 2.5 : 1
  }
  return size
}

function newBox(element: Element | null, parent: Box | null, first: number): Box {
  const name = element?.name ?? ''
  return {
    element,
    name,
    parent,
    children: [],
    first,
    last: first,
    isInline: parent !== null && INLINE.has(name),
    isInCode: parent !== null && (parent.isInCode || parent.name === 'pre' || parent.name === 'code'),
    size: 0,
    linked: 0,
    siteLinked: 0,
    siteLinks: 0,
    lineSize: 0,
    lineLinked: 0,
    isInTable: false,
    hasCode: name === 'pre',
    hasTable: false,
    hasQuote: name === 'blockquote',
    hasImage: name === 'img',
  }
}

type LinkKind = 'site' | 'outside' | null

/** Addresses are compared as text, since parsing each would cost more than all the rest. */
function linkKindOf({ name, attribs: { href } }: Element, host: string, path: string): LinkKind {
  if (name !== 'a' || href === undefined || /^#./.test(href) || href.includes(`${path}#`)) return null
  // A file to download is never another story.
  if (DOCUMENT_FILE.test(href)) return 'outside'
  const target = /^(?:https?:)?\/\/(?:www\.)?([^/:?#]*)/i.exec(href)?.[1]
  return target === undefined || target === host || target.endsWith(`.${host}`) ? 'site' : 'outside'
}

function addTo(parent: Box, box: Box): void {
  parent.last = box.last
  parent.size += box.size
  parent.linked += box.linked
  parent.siteLinked += box.siteLinked
  parent.siteLinks += box.siteLinks
  parent.hasCode ||= box.hasCode
  parent.hasTable ||= box.hasTable
  parent.hasQuote ||= box.hasQuote
  parent.hasImage ||= box.hasImage
}

/** A short label and its values, where a table for layout would have a menu and a text. */
function isRecord({ children }: Box): boolean {
  const [label, value] = children.filter(({ size }) => size > 0)
  return !!label && !!value && label.size <= LONGEST_ROW_LABEL && label.siteLinks < 2
}

function isDataTable(table: Box): boolean {
  const rows = table.children.flatMap(({ children }) => children).filter(({ size }) => size > 0)
  if (rows.some((row) => row.children.some(({ name }) => name === 'th'))) return true
  const records = rows.filter(isRecord).length
  return records > 1 && records > 0.7 * rows.length
}

/** A box for `root`, then one for each element in it, in the page's order. */
export function boxesOf(root: Document | Element, pageUrl: string): [Box, ...Box[]] {
  const url = URL.parse(pageUrl)
  const host = url?.hostname.replace(/^www\./, '') ?? ''
  const path = url && url.pathname.length > 1 ? url.pathname : pageUrl
  let box = newBox(isTag(root) ? root : null, null, 0)
  const boxes: [Box, ...Box[]] = [box]
  const blocks = [box]
  const links: LinkKind[] = []
  walk(root, {
    enter(element) {
      if (UNREAD.has(element.name)) return false
      box = newBox(element, box, boxes.length)
      box.parent?.children.push(box)
      boxes.push(box)
      if (!box.isInline) blocks.push(box)
      const link = linkKindOf(element, host, path)
      if (link === 'site') box.siteLinks = 1
      links.push(link ?? links.at(-1) ?? null)
      return true
    },
    text(data) {
      // What is written inside a player is for browsers that cannot show it.
      if (PLAYERS.has(box.name)) return
      const size = sizeOf(data)
      const block = blocks.at(-1) ?? box
      box.size += size
      block.lineSize += size
      if (!links.at(-1)) return
      box.linked += size
      block.lineLinked += size
      if (links.at(-1) === 'site') box.siteLinked += size
    },
    leave() {
      if (!box.isInline) blocks.pop()
      links.pop()
      if (box.name === 'table' && isDataTable(box)) box.hasTable = box.isInTable = true
      if (box.parent) addTo(box.parent, box)
      box = box.parent ?? box
    },
  })
  for (const inner of boxes) inner.isInTable ||= inner.parent?.isInTable ?? false
  return boxes
}

export function holds(outer: Box, inner: Box | null): boolean {
  return inner !== null && outer.first <= inner.first && inner.first <= outer.last
}

/** The smallest box that holds both. */
export function around(one: Box, other: Box): Box {
  let box = one
  while (box.parent && !holds(box, other)) box = box.parent
  return box
}

export function isHeading({ name }: Box): boolean {
  return /^h[1-6]$/.test(name)
}

/** The same for boxes that one template has made. Classes after the first mostly give a state. */
export function styleOf({ name, element }: Box): string {
  return `${name} ${/\S+/.exec(element?.attribs.class ?? '')?.[0].replace(/\d+/g, '') ?? ''}`
}

export function isMain({ name, element }: Box): boolean {
  return name === 'main' || element?.attribs.role === 'main'
}

export function textOf({ element }: Box): string {
  return element ? visibleText(element) : ''
}
