import { isTag, type Element, type ParentNode } from 'domhandler'
import { visibleText } from '../../html/text.ts'
import type { Page } from '../page.ts'
import { isNamedAside, linesOf, type Context, type Line } from './outline.ts'
import { ACCESSORY_HEADING, RECOMMENDATION_HEADING } from './shop-words.ts'

/** The lines of a page that may be about its subject, without navigation and recommendations. */
export interface MainContent {
  lines: Line[]
  /** The index of the line that names the subject; -1 if none does. */
  titleAt: number
  isShown: (context: Context) => boolean
  isAside: (context: Context) => boolean
  /** For an element with no text: whether it stands outside recommendations and the entries of lists. */
  isOwnElement: (element: Element) => boolean
  shows: (text: string) => boolean
  /** It is one entry of a listing. */
  isEntry: boolean
}

const HEADING_SCORES = [0, 0.55, 0.15, 0.1]

function wordsOf(text: string): Set<string> {
  // Scripts without spaces are compared by character.
  return new Set(
    text
      .toLowerCase()
      .match(
        /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[^\s\p{P}\p{S}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+/gu,
      ),
  )
}

/** From 0 to 1. A title usually adds the shop's name, so words that the line lacks count for less. */
function likeness(line: Set<string>, title: Set<string>): number {
  let shared = 0
  for (const word of line) if (title.has(word)) shared++
  return shared === 0 ? 0 : (shared / line.size) * Math.sqrt(shared / title.size)
}

/** No less than `likeness`, for a line in lower case that has not been split. */
function likenessAtMost(line: string, title: Set<string>): number {
  let shared = 0
  for (const word of title) if (line.includes(word)) shared++
  return shared === 0 ? 0 : Math.sqrt(shared / title.size)
}

function titleIndex(lines: Line[], names: string[]): number {
  const titles = names.map((name) => wordsOf(name.slice(0, 300)))
  let best = { index: -1, score: 0.45 }
  for (const [index, { text, context }] of lines.entries()) {
    if (text.length > 300) continue
    let score = HEADING_SCORES[context.headingLevel] ?? 0
    if (/\b(?:product|item) (?:title|name)\b/.test(context.hints)) score += 0.15
    if (context.isLink) score -= 0.2
    if (context.aside) score -= 0.05
    if (context.hidden) score -= 0.2
    // Splitting into words is slow, and most lines could not win even if they equalled a title.
    if (score + 1 <= best.score) continue
    const lower = text.toLowerCase()
    if (score + Math.max(0, ...titles.map((title) => likenessAtMost(lower, title))) <= best.score) continue
    const words = wordsOf(text)
    score += Math.max(0, ...titles.map((title) => likeness(words, title)))
    if (score > best.score) best = { index, score }
  }
  return best.index
}

function ancestorsOf(line: Line | undefined): Set<ParentNode> {
  const ancestors = new Set<ParentNode>()
  for (let node: ParentNode | null = line?.context.element ?? null; node; node = node.parent)
    ancestors.add(node)
  return ancestors
}

/** Where the section under the heading at `start` ends: with the element that holds it and what follows, or at a peer. */
function sectionEnd(lines: Line[], start: number, heading: Context): number {
  const next = lines[start + 1]?.context.first ?? 0
  let section = heading
  while (section.outer && (next < section.first || next > section.last)) section = section.outer
  let end = start + 1
  for (let line = lines[end]; line; line = lines[++end]) {
    const { first, headingLevel, isLink } = line.context
    const isOutside = first < section.first || first > section.last
    if (isOutside || (headingLevel > 0 && !isLink && headingLevel <= heading.headingLevel)) break
  }
  return end
}

function withoutRecommendations(lines: Line[], title: Line | undefined): Line[] {
  const kept: Line[] = []
  let skipTo = 0
  for (const [index, line] of lines.entries()) {
    if (line === title) skipTo = 0
    else if (index < skipTo) continue
    const opensSection =
      line !== title &&
      line.context.headingLevel > 0 &&
      line.text.length < 80 &&
      (RECOMMENDATION_HEADING.test(line.text) || ACCESSORY_HEADING.test(line.text))
    if (opensSection) skipTo = sectionEnd(lines, index, line.context)
    else kept.push(line)
  }
  return kept
}

export function mainContentOf(page: Page, knownName: string | null): MainContent {
  const all = page.root ? linesOf(page.root) : []
  const entryHeading = page.isEntry ? page.heading() : null
  const names = [
    knownName ?? '',
    page.meta('og:title')[0] ?? '',
    entryHeading ? visibleText(entryHeading) : page.title(),
  ]
  const title = all[titleIndex(all, names)]
  // A wrapper around the title is not secondary content, whatever its class says.
  const aroundTitle = ancestorsOf(title)
  const isAside = ({ aside }: Context): boolean =>
    aside !== null && !aroundTitle.has(aside) && !['body', 'html'].includes(aside.name)
  const isShown = ({ hidden }: Context): boolean => hidden === null || aroundTitle.has(hidden)
  // Answers are kept, since thousands of elements may share thousands of ancestors.
  const known = new Map(Array.from(aroundTitle, (node) => [node, true]))
  const isOwnElement = (element: Element): boolean => {
    const path: Element[] = []
    let at: ParentNode | null = element
    for (; at && isTag(at) && !known.has(at); at = at.parent) path.push(at)
    let isOwn = (at && known.get(at)) ?? true
    for (const step of path.reverse()) {
      isOwn &&= step.name !== 'li' && (step.name === 'body' || !isNamedAside(step))
      known.set(step, isOwn)
    }
    return isOwn
  }
  const lines = withoutRecommendations(all, title)
  return {
    lines,
    shows: (text) => lines.some((line) => !line.context.hidden && line.text.includes(text)),
    titleAt: title ? lines.indexOf(title) : -1,
    isShown,
    isAside,
    isOwnElement,
    isEntry: page.isEntry,
  }
}
