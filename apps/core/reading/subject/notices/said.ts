import type { Document, Element } from 'domhandler'
import { once } from '../../extract/once.ts'
import { type Content, type Line, ownLines, textLength } from '../content.ts'
import type { Declared } from '../declared.ts'
import { ancestorsOf } from '../page-parts.ts'
import type { Notice, NoticeKind, SubjectKind } from '../subject.ts'
import { LABELS, NOT_NOW, plain, STATEMENTS, withoutFiller } from '../wording.ts'
import { hasHiddenName, namesHiddenByStyle } from './style-rules.ts'

export interface PageFacts {
  document: Document
  headingElement: Element | null
  heading: string
  titleParts: string[]
  content: Content
  declared: Declared | null
  kind: SubjectKind
}

/** What a page says, made ready for matching. */
export interface Said extends PageFacts {
  plainHeading: string
  plainTitles: string[]
  /** Characters of its own text below the heading. */
  length: number
  /** The first lines of that text. */
  opening: Line[]
  /** It is neither in a quotation nor hidden by the page's own styles. */
  isShown: (line: Pick<Line, 'element'>) => boolean
}

export type Strength = Notice['strength'] | null

/** Characters of own text on a page that has little on it, and on one that has next to nothing. */
export const THIN = 700
export const BARE = 250

const LONGEST_LABEL = 120
const LONGEST_STATEMENT = 300
const OPENING_LINES = 8
const QUOTING = new Set(['code', 'pre', 'blockquote', 'q', 'samp', 'kbd'])

export function states(kind: NoticeKind, text: string): boolean {
  const at = text.search(STATEMENTS[kind])
  return at !== -1 && !NOT_NOW.test(text.slice(0, at).slice(-40))
}

export function names(kind: NoticeKind, label: string): boolean {
  return LABELS[kind].test(withoutFiller(label)) || states(kind, label)
}

export function findStatement(page: Said, kind: NoticeKind, lines: Line[]): Line | undefined {
  return lines.find(
    (line) => line.text.length <= LONGEST_STATEMENT && states(kind, plain(line.text)) && page.isShown(line),
  )
}

/** A line that is nothing but the label. */
export function findLabel(page: Said, kind: NoticeKind, lines: Line[]): Line | undefined {
  return lines.find(
    (line) =>
      line.text.length <= LONGEST_LABEL &&
      LABELS[kind].test(withoutFiller(plain(line.text))) &&
      page.isShown(line),
  )
}

export function saidOn(facts: PageFacts): Said {
  const own = ownLines(facts.content.after)
  const hiddenNames = once(() => namesHiddenByStyle(facts.document))
  return {
    ...facts,
    plainHeading: plain(facts.heading.slice(0, LONGEST_LABEL)),
    plainTitles: facts.titleParts.map((part) => plain(part.slice(0, LONGEST_LABEL))),
    length: textLength(own),
    opening: own.slice(0, OPENING_LINES),
    isShown: ({ element }) =>
      ![element, ...ancestorsOf(element)].some(({ name }) => QUOTING.has(name)) &&
      !hasHiddenName(element, hiddenNames()),
  }
}
