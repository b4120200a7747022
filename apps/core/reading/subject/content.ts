import { type Document, type Element } from 'domhandler'
import { RECOMMENDATION_HEADING } from '../extract/presets/shop-words.ts'
import { walk } from '../extract/walk.ts'
import { allElements } from '../html/elements.ts'
import { foldSpaces } from '../html/text.ts'
import { ancestorsOf, isFrame, isOverlay, isPageRoot, isProbablyHidden } from './page-parts.ts'
import { type Candidate, markTiles, templateKey } from './tiles.ts'

/** One paragraph, heading, button or the like. */
export interface Line {
  text: string
  /** The element round its first word. */
  element: Element
  /** All of it is the text of links. */
  isLink: boolean
  hasPrice: boolean
  /** It is in one of several like elements that each link to a page of their own. */
  tile: 'priced' | 'plain' | null
}

/** The start of a page's own content, without the site's frame. */
export interface Content {
  /** The few lines above the main heading. */
  before: Line[]
  /** The lines below it, as far as any recommendations. */
  after: Line[]
}

/** What is known of an open element. */
interface Open {
  firstLine: number
  /** The first link in it. */
  href: string | null
  /** Its children that have a link, by `templateKey`. */
  linking: Map<string, Candidate[]> | null
}

/** These bound the cost, whatever the size of the page. */
const ELEMENTS_BEFORE = 30
const MOST_ELEMENTS = 500
const MOST_LINES = 120
const LONGEST_LINE = 1000
const LONGEST_PRICE_LINE = 160
const MOST_TILE_LINES = 25

const INLINE = new Set(
  'a b i u s em strong span small big font sup sub del ins abbr code mark time bdi'.split(' '),
)
const SUBHEADING = /^h[2-6]$/
const PRICE =
  /[$€£¥￥₹₽₺₩] ?\d|\d ?(?:[$€£₽₺円元원]|(?:eur|usd|gbp|chf|kr|sek|pln|tl|lei|ft)\b|zł|kč|руб|грн|,-)|\b(?:eur|usd|gbp|chf|kr|rs|rp|aed|sar)\.? ?\d/i

function pageLink({ name, attribs: { href } }: Element): string | null {
  return name === 'a' && href && !/^(?:#|javascript:)/.test(href) ? href : null
}

function splitAtHeading(lines: Line[], start: number, end: number): Content {
  const below = lines.slice(end)
  const recommendations = below.findIndex(
    ({ text, element, tile }, index) =>
      text.length < 60 &&
      tile !== 'priced' &&
      (SUBHEADING.test(element.name) || (!tile && below[index + 1]?.tile)) &&
      RECOMMENDATION_HEADING.test(text),
  )
  return {
    before: lines.slice(0, start),
    after: recommendations === -1 ? below : below.slice(0, recommendations),
  }
}

/** Without a heading, the content starts at the top of the page. */
export function readContent(document: Document, heading: Element | null, withOverlays = false): Content {
  const all = allElements(document)
  const first = heading && all[all.indexOf(heading) - ELEMENTS_BEFORE]
  const toFirst = new Set(first ? ancestorsOf(first) : [])
  const toHeading = new Set(heading ? [heading, ...ancestorsOf(heading)] : [])
  const lines: Line[] = []
  const open: Open[] = []
  const headingLines = { start: 0, end: 0 }
  let line: Line | null = null
  let hasStarted = !first
  let elements = 0
  let links = 0
  let isCutShort = false

  function endLine(): void {
    if (!line) return
    line.text = foldSpaces(line.text.trim().slice(0, LONGEST_LINE))
    line.hasPrice = line.text.length < LONGEST_PRICE_LINE && PRICE.test(line.text)
    line = null
  }

  function isLeftOut(element: Element): boolean {
    if (toHeading.has(element) || isPageRoot(element)) return false
    if (element.name === 'header' && open.length <= 3 && headingLines.end === 0) return true
    if (element.attribs['aria-hidden'] === 'true') return true
    return isProbablyHidden(element) || isFrame(element) || (!withOverlays && isOverlay(element))
  }

  walk(document, {
    enter(element) {
      hasStarted ||= element === first
      if (isCutShort || !(hasStarted || toFirst.has(element))) return false
      if (isLeftOut(element)) {
        hasStarted = true
        return false
      }
      isCutShort = ++elements > MOST_ELEMENTS || lines.length > MOST_LINES
      if (!INLINE.has(element.name)) endLine()
      if (element === heading) headingLines.start = lines.length
      if (element.name === 'a') links++
      open.push({ firstLine: lines.length, href: pageLink(element), linking: null })
      return true
    },
    text(data, parent) {
      if (!hasStarted || isCutShort || !('attribs' in parent)) return
      if (data.trim() === '') {
        if (line) line.text += ' '
        return
      }
      if (!line) lines.push((line = { text: '', element: parent, isLink: true, hasPrice: false, tile: null }))
      line.text += data
      if (links === 0) line.isLink = false
    },
    leave(element) {
      // A link that began a line ends it, so that it can stand for a tile's name.
      if (!INLINE.has(element.name) || (element.name === 'a' && line?.isLink)) endLine()
      if (element === heading) headingLines.end = lines.length
      if (element.name === 'a') links--
      const { firstLine, href, linking } = open.pop()!
      for (const siblings of linking?.values() ?? []) markTiles(siblings)
      const outer = open.at(-1)
      if (!outer || href === null) return
      outer.href ??= href
      if (toHeading.has(element) || lines.length - firstLine > MOST_TILE_LINES) return
      outer.linking ??= new Map()
      const key = templateKey(element)
      const siblings = outer.linking.get(key) ?? []
      siblings.push({ element, href, lines: lines.slice(firstLine) })
      outer.linking.set(key, siblings)
    },
  })
  return splitAtHeading(lines, headingLines.start, headingLines.end)
}

/** The lines that the page says itself, as against its links and its tiles. */
export function ownLines(lines: Line[]): Line[] {
  return lines.filter(({ isLink, tile }) => !isLink && !tile)
}

export function textLength(lines: Line[]): number {
  return lines.reduce((sum, { text }) => sum + text.length, 0)
}
