import { isTag, type Element } from 'domhandler'
import type { Page } from '../../page.ts'
import { toMarkdown } from '../../values/markdown.ts'
import { holds, type Context, type Line } from '../outline.ts'
import { around, hintsOf } from './hints.ts'
import { APPLY } from './job-words.ts'
import { piecesOf } from './labelled.ts'
import { isSectionHeading, type PostingContent } from './posting-content.ts'

const DESCRIPTION_HINT =
  /description|\b(?:desc|(?:job|posting|vacancy|advert) ?(?:body|text|content|summary|snippet))\b/
const TOOLS_HINT = /\b(?:options|actions|tools|cta)\b/
const SHORTEST_PROSE = 70
const MOST_LEVELS = 40

function isProse({ text, context }: Line): boolean {
  return (
    !context.isLink &&
    !/\buses? cookies/.test(text) &&
    context.headingLevel === 0 &&
    text.length >= (/[\u3040-\u9fff]/.test(text) ? 25 : SHORTEST_PROSE)
  )
}

function lengthOf(lines: Line[]): number {
  return lines.reduce((sum, { text }) => sum + text.length, 0)
}

/** A box beside the text may have a heading such as "About the job" too. A layout's wrapper may have the same name. */
function withoutSidebars(body: Line[]): Line[] {
  const isSidebar = ({ element, hints }: Context): boolean =>
    element?.name === 'aside' || hints.includes('sidebar')
  const rest = body.filter(({ context }) => !around(context, 8).some(isSidebar))
  return lengthOf(rest) > lengthOf(body) * 0.6 ? rest : body
}

/** The smallest element that holds the posting's text: nearly all of it, or most if its markup calls it the description. */
function holderOf(body: Line[]): Context | undefined {
  const total = lengthOf(body)
  let passed = 0
  const middle = body.find(({ text }) => (passed += text.length) >= total / 2)
  const headings = body.filter(isSectionHeading)
  const outers = middle ? around(middle.context, MOST_LEVELS) : []
  const holders = outers.filter((outer) => headings.every(({ context }) => holds(outer, context)))
  const isMarked = (outer: Context): boolean => DESCRIPTION_HINT.test(hintsOf(outer))
  const found = holders.findIndex((outer) => {
    const isWhole = isMarked(outer) || /^(?:main|article)$/.test(outer.element?.name ?? '')
    return (
      lengthOf(body.filter(({ context }) => holds(outer, context))) >= total * (isWhole ? 0.5 : 0.92) &&
      !/^(?:p|li|ul|ol|b|strong|em)$/.test(outer.element?.name ?? '')
    )
  })
  // Short lines around the prose belong to it, if a marked element holds both.
  return found < 0 ? outers.at(-1) : (holders.slice(found, found + 3).find(isMarked) ?? holders[found])
}

/** Buttons and apply links. The box around an apply link holds other tools too, such as sharing. */
function controlsIn(lines: Line[], prose: Context): Element[] {
  const pieces = lines.filter(({ text }) => text.length < 100).flatMap(piecesOf)
  return pieces.flatMap(({ text, context }) => {
    const outers = around(context, 4)
    const control = outers.find(({ element }) => element?.name === 'a' || element?.name === 'button')?.element
    if (!control || text.length >= 50) return []
    if (!APPLY.test(text)) return control.name === 'button' ? control : []
    return (
      outers.findLast((outer) => TOOLS_HINT.test(outer.hints) && !holds(outer, prose))?.element ?? control
    )
  })
}

/** The posting's own text as Markdown, without the title, the facts under it, forms and other jobs. */
export function descriptionOf({ lines, titleAt, omitted }: PostingContent, page: Page): string | null {
  const after = lines.slice(titleAt + 1)
  const start = after.findIndex((line) => isProse(line) || isSectionHeading(line))
  const isListed = ({ context }: Line): boolean => context.element?.name === 'li' && !context.isLink
  const body =
    start < 0
      ? after.filter(({ context }) =>
          around(context, 3).some((outer) => DESCRIPTION_HINT.test(hintsOf(outer))),
        )
      : after.slice(start).filter((line) => isProse(line) || isSectionHeading(line) || isListed(line))
  const holder = holderOf(withoutSidebars(body))
  if (!holder?.element) return null

  const left = new Set([...omitted, ...controlsIn(lines, body[0]?.context ?? holder)])
  const title = lines[titleAt]?.context
  if (title?.element && title !== holder && holds(holder, title)) {
    left.add(title.element)
    // All that stands before the text, and before a heading just above it, is the page's header.
    const above = after[start - 1]?.context
    const first = above && above.headingLevel > 1 && start > 1 ? above : body[0]?.context
    for (const outer of first ? around(first, MOST_LEVELS) : []) {
      if (outer === holder || !holds(holder, outer)) break
      for (let node = outer.element?.prev; node; node = node.prev) if (isTag(node)) left.add(node)
    }
  }
  return toMarkdown(holder.element, page, left) || null
}
