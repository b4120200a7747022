import type { Element } from 'domhandler'
import { foldSpaces, isHidden } from '../../../html/text.ts'
import { embeddedIn } from './addresses.ts'
import type { Draft } from './draft.ts'
import { asBlock, isNamed, names, soleText } from './elements.ts'
import { imageAddress } from './images.ts'
import { areApart, markBeforeCents, touchingBox } from './joints.ts'
import { signsAround, type Formula } from './math.ts'
import type { Reading } from './reading.ts'
import { styleInside, withLink } from './styles.ts'

/** What is left to do at the end of an element. */
export type Ending = (() => void) | null

const SPACED = names('button mtd optgroup option select text textarea')
const ENCLOSING = new Map<string, [string, string]>([
  ['q', ['“', '”']],
  ['rt', ['(', ')']],
])

export function addImage(image: Element, draft: Draft, reading: Reading): void {
  const url = imageAddress(image, reading)
  const alt = foldSpaces(image.attribs.alt ?? '')
  if (url) draft.addNode({ type: 'image', url, alt })
  else if (alt) draft.addText(` ${alt} `)
}

/** Links to a frame or a player. True if that is all there is to write of the element. */
export function addEmbedded(element: Element, draft: Draft, { baseUrl }: Reading): boolean {
  const embedded = embeddedIn(element, baseUrl)
  if (!embedded || isHidden(asBlock(element))) return false
  const { style } = draft
  draft.line.space()
  draft.style = { ...style, marks: withLink(style.marks, embedded.url) }
  draft.addText(`${embedded.label} `)
  draft.style = style
  // A player holds only an apology for old browsers, but an object may hold the same content as text.
  return element.name !== 'object'
}

/** The words that stand for an icon, such as a tick or a row of stars. */
export function iconLabel({ name, attribs, children }: Element): string {
  const isIcon = name === 'svg' || (attribs.role === 'img' && children.every((child) => !soleText(child)))
  if (!isIcon) return ''
  return attribs['aria-label'] ?? soleText(children.find((child) => isNamed(child, 'title')))
}

export function addCheckbox({ attribs }: Element, draft: Draft): void {
  // Only `html` is written without escapes, but the writer drops a line break before it.
  const type = draft.line.gap === 'break' ? 'text' : 'html'
  draft.line.space()
  draft.addNode({ type, value: attribs.checked === undefined ? '[ ]' : '[x]' })
  draft.line.space()
}

/** GitHub's forms for TeX. Both are code to any other renderer, so nothing in a formula becomes markup. */
export function addFormula({ tex, isBlock }: Formula, draft: Draft): void {
  const value = foldSpaces(tex)
  if (!value) return
  if (isBlock) return draft.addBlock({ type: 'code', lang: 'math', value: tex })
  draft.line.addText('$', { ...draft.style, code: null })
  draft.addNode({ type: 'inlineCode', value })
  draft.line.addText('$', { ...draft.style, code: null })
}

/** Applies what an element does to the text in and around it. */
export function enterInline(element: Element, draft: Draft, reading: Reading): Ending {
  const { line, style } = draft
  const textBefore = line.gap ? '' : line.tail
  const mark = markBeforeCents(element, textBefore)
  if (mark !== null) {
    draft.addText(mark)
    return null
  }
  const box = style.code ? null : touchingBox(element)
  if (box) draft.isApart = (before, text) => areApart(box, element, before, text)
  const signs = SPACED.has(element.name) ? [' ', ' '] : (ENCLOSING.get(element.name) ?? signsAround(element))
  const inner = styleInside(element, style, textBefore, reading)
  if (inner === style && !signs && !box) return null
  draft.style = inner
  if (signs) draft.addText(signs[0]!)
  return () => {
    if (signs) draft.addText(signs[1]!)
    if (box) draft.isApart = null
    draft.style = style
  }
}
