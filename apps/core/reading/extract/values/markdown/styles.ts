import type { Element } from 'domhandler'
import { foldSpaces } from '../../../html/text.ts'
import { isStruck } from '../price-text.ts'
import { linkAddress } from './addresses.ts'
import { names, soleText } from './elements.ts'
import type { Mark, Style } from './line.ts'
import { scriptPosition } from './math.ts'
import type { Reading } from './reading.ts'

export const PLAIN: Style = { marks: [], code: null, keepsLines: false }

const STRONG: Mark = { type: 'strong' }
const EMPHASIS: Mark = { type: 'emphasis' }
const DELETE: Mark = { type: 'delete' }

const BOLD = names('b strong dt summary')
const ITALIC = names('i em var dfn')
const CODE = names('code kbd samp tt')
const MOST_MARKS = 12

/** These mean the same on the line as above it. */
const SIGNS = /^[\p{Sc}™®©℠°*†‡]+$/u
const ORDINAL_ENDING = /^(?:st|nd|rd|th|er|re|ère|ème|nde|º|ª)$/i
const PERMALINK_SIGN = /^[¶§#🔗⚓]\ufe0f?$/u

/** The sign beside a heading that links to the heading itself. */
export function isPermalink(element: Element): boolean {
  return (
    element.name === 'a' &&
    (element.attribs.href?.includes('#') ?? false) &&
    PERMALINK_SIGN.test(foldSpaces(soleText(element)))
  )
}

function positionOf(element: Element, textBefore: string): 'sup' | 'sub' | null {
  const { name, attribs } = element
  const written = attribs.style && /vertical-align\s*:\s*(sup|sub)/.exec(attribs.style)?.[1]
  const position = name === 'span' ? written : (scriptPosition(element) ?? name)
  if (position !== 'sup') return position === 'sub' ? position : null
  const text = soleText(element)
  return SIGNS.test(text) || (ORDINAL_ENDING.test(text) && /\d$/.test(textBefore)) ? null : position
}

/** Links cannot nest, so the inner one replaces the outer. */
export function withLink(marks: readonly Mark[], url: string): Mark[] {
  return [...marks.filter(({ type }) => type !== 'link'), { type: 'link', url, timesWritten: 0 }]
}

/** The style of what an element holds. */
export function styleInside(element: Element, outer: Style, textBefore: string, reading: Reading): Style {
  const { name, attribs } = element
  let { marks, code, keepsLines } = outer
  const add = (mark: Mark): void => {
    if (marks.includes(mark)) return
    if (marks.length < MOST_MARKS) marks = [...marks, mark]
    else reading.warn('Superscripts or subscripts are nested too deeply, so the inner ones are plain text.')
  }
  // Emphasis would split a piece of code into several.
  if (!code && BOLD.has(name)) add(STRONG)
  if (!code && ITALIC.has(name)) add(EMPHASIS)
  if (isStruck(element)) add(DELETE)
  const position = positionOf(element, textBefore)
  if (position) add({ type: position })
  const url = name === 'a' && linkAddress(element, reading.baseUrl)
  if (url) marks = withLink(marks, url)
  if (CODE.has(name)) code ??= element
  if (attribs.style && /white-space\s*:\s*(?:pre|break-spaces)/.test(attribs.style)) keepsLines = true
  const isSame = marks === outer.marks && code === outer.code && keepsLines === outer.keepsLines
  return isSame ? outer : { marks, code, keepsLines }
}
