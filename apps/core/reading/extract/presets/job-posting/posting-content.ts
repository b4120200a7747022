import { isTag, type Element } from 'domhandler'
import { neighbour } from '../../../html/elements.ts'
import type { Page } from '../../page.ts'
import { holds, linesOf, type Context, type Line } from '../outline.ts'
import { around, hintsOf } from './hints.ts'
import { APPLY, COMPANY_LINK, JOB_WORD, OTHER_JOBS, SECTION_HEADING } from './job-words.ts'
import { piecesOf } from './labelled.ts'
import { pageTitlesOf, type PageTitles } from './page-titles.ts'
import { titleIndex } from './title-line.ts'

/** A page's lines, sorted into the posting's own and the rest. */
export interface PostingContent {
  titles: PageTitles
  /** Whether a short line or a link, also in a menu or the footer, has these words. */
  offers: (words: RegExp) => boolean
  /** The page's last lines, with the footer. */
  ending: Line[]
  /** Without menus, forms, hidden text and other jobs. */
  lines: Line[]
  /** The index in `lines` of the job's title; -1 if no line names it. */
  titleAt: number
  /** The elements that hold what was left out. */
  omitted: Set<Element>
  /** How many other postings the page lists. */
  cards: number
}

/** The title comes long before this on any page. */
const TITLE_LINES = 5000
const LINES_BEFORE = 300
const LINES_AFTER = 1500
const OTHER_ELEMENTS = new Set(['nav', 'footer', 'dialog', 'form'])
const OTHER_HINTS =
  /\b(?:related|similar|recommend\w*|also|suggest\w*|(?:other|more|recent|latest|featured) jobs|filters?|facets?|search (?:form|bar|box)|footer|nav|navbar|navigation|menu|breadcrumbs?|cookies?|consent|newsletter|job ?alerts?|modal|popup|share|sharing|comments?|print only|qrcode)\b/

export function isSectionHeading({ text, context }: Line): boolean {
  return text.length < 60 && !context.isLink && SECTION_HEADING.test(text)
}

function hasTwin(element: Element): boolean {
  const firstClass = ({ attribs }: Element): string | undefined => attribs.class?.slice(0, 100).split(' ')[0]
  return [neighbour(element, 'prev'), neighbour(element, 'next')].some(
    (node) => node && isTag(node) && node.name === element.name && firstClass(node) === firstClass(element),
  )
}

/** The entry of a list of postings whose link is the line at `index`. */
function cardAt(lines: Line[], index: number, title: Context | undefined): Context | undefined {
  const line = lines[index]
  if (!line?.context.isLink || line.text.length > 150) return undefined
  const href = line.context.href?.slice(0, 300) ?? ''
  const isJobLink =
    /\d|\w-\w+-\w/.test(href) && JOB_WORD.test(href) && !/compan|employer|categor|location|type/i.test(href)
  const isTitle = line.context.headingLevel > 0 || /\btitle\b/.test(line.context.hints)
  if ((!isJobLink && !isTitle) || APPLY.test(line.text) || COMPANY_LINK.test(href)) return undefined
  const reaches = (outer: Context, at: number): boolean =>
    lines[at] !== undefined && holds(outer, lines[at].context)
  return around(line.context, 6)
    .filter(
      (outer) => !(title && holds(outer, title)) && !reaches(outer, index - 3) && !reaches(outer, index + 15),
    )
    .findLast(
      (outer) =>
        outer.element && hasTwin(outer.element) && (reaches(outer, index + 1) || line.runs.length > 1),
    )
}

/** Where the list under a heading such as "Similar jobs" ends. */
function listEnd(lines: Line[], start: number, heading: Context): number {
  const next = lines[start + 1]?.context ?? heading
  const section = around(heading, 8).find((outer) => holds(outer, next)) ?? heading
  let end = start + 1
  for (let line = lines[end]; line && holds(section, line.context); line = lines[++end])
    if (isSectionHeading(line) || line.text.length > 400) break
  return end
}

export function postingContentOf(page: Page, knownTitle: string | null): PostingContent {
  const titles = pageTitlesOf(page)
  const all = page.root ? linesOf(page.root) : []
  const at = titleIndex(all.slice(0, TITLE_LINES), titles, knownTitle, page)
  const title = all[at]
  const near = all.slice(Math.max(0, at - LINES_BEFORE), at + LINES_AFTER)
  const omitted = new Set<Element>()
  const cards = new Set(page.isEntry ? [] : near.map((_, index) => cardAt(near, index, title?.context)))
  cards.delete(undefined)

  // A wrapper around the title or the description is not secondary, whatever it is called.
  const anchors = [
    title,
    near
      .slice(title ? near.indexOf(title) : 0)
      .find((line) => isSectionHeading(line) && !line.context.hidden && !line.context.aside),
  ]
  const isOther = (context: Context, element: Element): boolean =>
    !['html', 'body', 'main'].includes(element.name) &&
    !anchors.some((line) => line && holds(context, line.context)) &&
    (cards.has(context) ||
      context.hidden === element ||
      (OTHER_ELEMENTS.has(element.name) && !page.isEntry) ||
      OTHER_HINTS.test(hintsOf(context)))
  const verdicts = new Map<Context, boolean>()
  const isLeftOut = (context: Context): boolean => {
    const unjudged: Context[] = []
    let outer: Context | null = context
    for (; outer && !verdicts.has(outer); outer = outer.outer) unjudged.push(outer)
    let verdict = outer !== null && verdicts.get(outer) === true
    for (const inner of unjudged.reverse()) {
      if (!verdict && inner.element && isOther(inner, inner.element)) {
        omitted.add(inner.element)
        verdict = true
      }
      verdicts.set(inner, verdict)
    }
    return verdict
  }

  const lines: Line[] = []
  let skipTo = 0
  for (const [index, line] of near.entries()) {
    const { text, context } = line
    if (line === title) skipTo = 0
    else if (isLeftOut(context)) continue
    else if (index >= skipTo && text.length < 80 && !context.isLink && OTHER_JOBS.test(text))
      skipTo = listEnd(near, index, context)
    if (index >= skipTo) lines.push(line)
    else {
      const kept = [lines.at(-1), near[skipTo], title]
      const part = around(context, 8).findLast(
        (outer) => !kept.some((own) => own && holds(outer, own.context)),
      )
      if (part?.element) omitted.add(part.element)
    }
  }
  const offers = (words: RegExp): boolean =>
    [...near, ...all.slice(0, LINES_BEFORE), ...all.slice(-LINES_BEFORE)].some(
      (line) =>
        (line.text.length < 50 && words.test(line.text)) ||
        // Links that stand side by side make one line.
        (line.runs.length > 1 &&
          piecesOf(line).some(
            ({ text, context }) => context.element?.name === 'a' && text.length < 50 && words.test(text),
          )),
    )
  return {
    titles,
    offers,
    ending: all.slice(-20),
    lines,
    titleAt: title ? lines.indexOf(title) : -1,
    omitted,
    cards: cards.size,
  }
}
