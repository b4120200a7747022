import { type Element, isTag } from 'domhandler'
import { type Line, ownLines } from '../content.ts'
import { isApplyButton } from '../kind.ts'
import { ancestorsOf } from '../page-parts.ts'
import { findLabel, findStatement, names, type Said, type Strength, THIN } from './said.ts'

const NAMING_TAG = /^(?:a|h[2-6])$/
/** How far above a line, in elements, the entry that holds it may begin. */
const ENTRY_DEPTH = 3
const LONGEST_NOTICE = 160

function hasOwnName(element: Element): boolean {
  return (
    element.name === 'tr' || element.children.some((child) => isTag(child) && NAMING_TAG.test(child.name))
  )
}

function isOneOfSeveral(element: Element): boolean {
  if (element.name === 'p' || !hasOwnName(element)) return false
  return (element.parent?.children ?? [])
    .filter(isTag)
    .some(
      (other) =>
        other !== element &&
        other.name === element.name &&
        other.attribs.class === element.attribs.class &&
        hasOwnName(other),
    )
}

/** One closed entry among others does not close the page. */
function isOfOneEntry({ element }: Line, { headingElement }: Said): boolean {
  const wholePage = new Set(headingElement ? ancestorsOf(headingElement) : [])
  const around = [element, ...ancestorsOf(element).slice(0, ENTRY_DEPTH)]
  return around.some((one) => !wholePage.has(one) && isOneOfSeveral(one))
}

function noticeLine(page: Said): Line | undefined {
  const { content, kind, opening } = page
  const above = ownLines(content.before)
  if (kind === 'posting') {
    const everywhere = [...above, ...ownLines(content.after)]
    return findStatement(page, 'closed', everywhere) ?? findLabel(page, 'closed', [...above, ...opening])
  }
  const top = [...above, ...(kind === 'listing' ? opening.slice(0, 1) : opening)]
  const line = findStatement(
    page,
    'closed',
    top.filter(({ text }) => text.length <= LONGEST_NOTICE),
  )
  return line && !isOfOneEntry(line, page) ? line : undefined
}

export function saysClosed(page: Said): Strength {
  const { plainHeading, plainTitles, content, kind, declared } = page
  if (declared && kind !== 'posting') return null
  const isNamed = [plainHeading, ...plainTitles].some((label) => names('closed', label))
  if (isNamed && (page.length < THIN || kind === 'posting')) return 'sure'
  if (!noticeLine(page)) return isNamed ? 'hint' : null
  // A style sheet may hide the notice of a posting that is still open.
  return content.after.some(isApplyButton) ? 'likely' : 'sure'
}
