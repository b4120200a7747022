import type { Document, Element, ParentNode } from 'domhandler'
import { isHidden } from '../../html/text.ts'
import { isHidingClass } from '../../subject/page-parts.ts'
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
  /** Its own class or id says that it holds secondary content. */
  isNamedAside: boolean
  /** The nearest element around it with a class that usually hides. */
  classHidden: Context | null
  /** Where the first picture inside it leads: empty if that is no link, and null without a picture. */
  imageHref: string | null
  hasCheckbox: boolean
  isStruck: boolean
  isLink: boolean
  /** Where the link around it leads. */
  href: string | null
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
const HEADING_LEVELS = new Map([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, level]))
const ASIDE_ELEMENTS = new Set(['nav', 'footer', 'aside', 'dialog'])
const ASIDE_HINTS =
  /\b(?:related|recommend\w*|recos?|similar|up ?sells?|cross ?sells?|also|recently|viewed|suggest\w*|sponsored|carousel|bestsellers?|accessor(?:y|ies)|add ?ons?|bought together|mini ?(?:cart|basket|bag)|(?:cart|basket) (?:total|drawer|dropdown|preview)|footer|nav|navbar|navigation|menu|megamenu|cookies?|newsletter|modal|popup|comparison)\b/

const HINT_ATTRIBUTES = ['class', 'id', 'itemprop', 'data-testid', 'data-test', 'data-price-type']

type Hints = { words: string; isAside: boolean; mayHide: boolean }

/** Class names or ids as words in lower case: `oldPrice` and `old-price` are both "old price". */
export function wordsInNames(names: string): string {
  return names.replace(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase()
}

/** A page repeats the same few class lists, so each is split once. */
function hintsOf({ attribs }: Element, known: Map<string, Hints>): Hints {
  let written = ''
  for (const name of HINT_ATTRIBUTES) {
    const value = attribs[name]
    if (value) written += ` ${value}`
  }
  let hints = known.get(written)
  if (!hints) {
    const words = wordsInNames(written.slice(0, 300))
    hints = {
      words,
      // An element that is named for a price holds one, whatever else its name says.
      isAside: ASIDE_HINTS.test(words) && !/\bprice\b/.test(words),
      mayHide: isHidingClass(attribs.class ?? '') || /\bdisplay ?none\b/.test(words),
    }
    known.set(written, hints)
  }
  return hints
}

function contextOf(element: Element, outer: Context, hints: Hints, first: number): Context {
  const { name, attribs } = element
  const href =
    name === 'a' && /^(?!#|javascript:)./.test(attribs.href ?? '') ? (attribs.href ?? null) : outer.href
  const context: Context = {
    element,
    outer,
    first,
    last: Infinity,
    hints: hints.words,
    aside: ASIDE_ELEMENTS.has(name) || hints.isAside ? element : outer.aside,
    hidden: isHidden(element) ? element : outer.hidden,
    isNamedAside: hints.isAside,
    classHidden: outer.classHidden,
    imageHref: name === 'img' ? (href ?? '') : null,
    hasCheckbox: name === 'input' && attribs.type === 'checkbox',
    isStruck: outer.isStruck || isStruck(element),
    isLink: href !== null,
    href,
    headingLevel: HEADING_LEVELS.get(name) ?? outer.headingLevel,
  }
  if (hints.mayHide) context.classHidden = context
  return context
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
    isNamedAside: false,
    classHidden: null,
    href: null,
    imageHref: null,
    hasCheckbox: false,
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
    else if (context.isStruck !== context.outer?.isStruck) current.space()
  }
  const text = (data: string, parent: ParentNode): void => {
    const before = current.text.length
    if (!data.trim()) return current.space()
    if (before < LONGEST_LINE)
      current.add(
        data.length > LONGEST_LINE ? data.replace(/\s+/g, ' ').slice(0, LONGEST_LINE) : data,
        parent,
      )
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
      const outer = context.outer ?? context
      outer.imageHref ||= context.imageHref ?? outer.imageHref
      outer.hasCheckbox ||= context.hasCheckbox
      context = outer
    },
    text,
  })
  endLine()
  return lines
}

export function holds(outer: Context, inner: Context): boolean {
  return inner.first >= outer.first && inner.first <= outer.last
}

/** Whether the element's name or class says that it holds secondary content. */
export function isNamedAside(element: Element): boolean {
  return hintsOf(element, new Map()).isAside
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
export function spacedText({ text, runs }: Line, isWanted?: (context: Context) => boolean): string {
  if (runs.length === 1 && !isWanted) return text
  return runs
    .flatMap(({ end, context }, index) =>
      isWanted?.(context) === false ? [] : text.slice(runs[index - 1]?.end ?? 0, end).trim(),
    )
    .join(' ')
}
