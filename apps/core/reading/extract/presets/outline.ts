import type { Document, Element, ParentNode } from 'domhandler'
import { isHidden } from '../../html/text.ts'
import { isStruck, PriceLine } from '../values/price-text.ts'
import { walk } from '../walk.ts'

/** What the elements around a piece of text say about it. */
export interface Context {
  element: Element | null
  outer: Context | null
  /** Its position among the page's elements, and that of the last element inside it. */
  first: number
  last: number
  /** The words of the element's class, id and test hooks, in lower case and split. */
  hints: string
  /** The nearest elements around it that hold secondary content, and that are hidden. */
  aside: Element | null
  hidden: Element | null
  isStruck: boolean
  isLink: boolean
  /** 1 to 6 inside a heading, otherwise 0. */
  headingLevel: number
}

/** The text between two block boundaries. */
export interface Line {
  text: string
  /** Its pieces, each with the offset at which it ends. */
  runs: { end: number; context: Context }[]
  /** The context of its first piece. */
  context: Context
}

/** Bounds the work on any page; what a page is about comes long before this. */
const MOST_LINES = 50_000
const LONGEST_LINE = 1000

const UNREAD = new Set('script style template noscript head title svg iframe select textarea'.split(' '))
const INLINE = new Set(
  'a abbr b bdi big data del em font i ins label mark meta s small span strike strong sub sup u'.split(' '),
)
const ASIDE_ELEMENTS = new Set(['nav', 'footer', 'aside', 'dialog'])
const ASIDE_HINTS =
  /\b(?:related|recommend\w*|recos?|similar|up ?sells?|cross ?sells?|also|recently|viewed|suggest\w*|sponsored|carousel|bestsellers?|accessories|mini ?(?:cart|basket|bag)|(?:cart|basket) (?:total|drawer|dropdown|preview)|footer|nav|navbar|navigation|menu|megamenu|cookies?|newsletter|modal|popup|comparison)\b/

const HINT_ATTRIBUTES = ['class', 'id', 'itemprop', 'data-testid', 'data-test', 'data-price-type']

type Hints = { words: string; isAside: boolean }

/** A page repeats the same few class lists, so each is split once. */
function hintsOf({ attribs }: Element, known: Map<string, Hints>): Hints {
  let written = ''
  for (const name of HINT_ATTRIBUTES) if (attribs[name]) written += ` ${attribs[name]}`
  let hints = known.get(written)
  if (!hints) {
    const words = written
      .slice(0, 300)
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .replace(/[^a-zA-Z]+/g, ' ')
      .toLowerCase()
    hints = { words, isAside: ASIDE_HINTS.test(words) }
    known.set(written, hints)
  }
  return hints
}

function contextOf(element: Element, outer: Context, hints: Hints, first: number): Context {
  const { name, attribs } = element
  return {
    element,
    outer,
    first,
    last: Infinity,
    hints: hints.words,
    aside: ASIDE_ELEMENTS.has(name) || hints.isAside ? element : outer.aside,
    hidden: isHidden(element) ? element : outer.hidden,
    isStruck: outer.isStruck || isStruck(element),
    isLink: outer.isLink || (name === 'a' && /^(?!#|javascript:)./.test(attribs.href ?? '')),
    headingLevel: /^h[1-6]$/.test(name) ? Number(name[1]) : outer.headingLevel,
  }
}

/** A page's text as lines, in order. Hidden text is included and marked, since tabs and folds hide real details. */
export function linesOf(root: Document | Element): Line[] {
  const lines: Line[] = []
  const knownHints = new Map<string, Hints>()
  let context: Context = {
    element: null,
    outer: null,
    first: 0,
    last: Infinity,
    hints: '',
    aside: null,
    hidden: null,
    isStruck: false,
    isLink: false,
    headingLevel: 0,
  }
  let count = 0
  let current = new PriceLine()
  let runs: Line['runs'] = []
  const endLine = (): void => {
    if (!runs[0]) return
    lines.push({ text: current.text, runs, context: runs[0].context })
    current = new PriceLine()
    runs = []
  }
  const cross = (element: Element): void => {
    if (!INLINE.has(element.name) || context.hidden === element) endLine()
    else if (isStruck(element)) current.space()
  }
  const text = (data: string, parent: ParentNode): void => {
    const before = current.text.length
    if (before < LONGEST_LINE)
      current.add(data.trim() ? data.replace(/\s+/g, ' ').slice(0, LONGEST_LINE) : ' ', parent)
    if (current.text.length > before) runs.push({ end: current.text.length, context })
  }
  walk(root, {
    enter(element) {
      if (UNREAD.has(element.name) || lines.length >= MOST_LINES) return false
      context = contextOf(element, context, hintsOf(element, knownHints), ++count)
      cross(element)
      if (element.name === 'input' && /^(?:submit|button)$/.test(element.attribs.type ?? ''))
        text(element.attribs.value ?? '', element)
      return true
    },
    leave(element) {
      cross(element)
      context.last = count
      context = context.outer ?? context
    },
    text,
  })
  endLine()
  return lines
}

export function contextAt(line: Line, offset: number): Context {
  return line.runs.find((run) => run.end > offset)?.context ?? line.context
}

/** The hints of an element and of those around it, the nearest first. */
export function hintsAround(context: Context, levels: number): string[] {
  const hints: string[] = []
  for (let at: Context | null = context; at && hints.length < levels; at = at.outer) hints.push(at.hints)
  return hints
}

/** The line's text with a space wherever its markup changes, since styles often set the pieces apart. */
export function spacedText({ text, runs }: Line): string {
  return runs.map(({ end }, index) => text.slice(runs[index - 1]?.end ?? 0, end).trim()).join(' ')
}
