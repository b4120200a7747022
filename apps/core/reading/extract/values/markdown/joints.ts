import { isTag, type Element } from 'domhandler'
import { neighbour } from '../../../html/elements.ts'
import { isNamed, names, soleText } from './elements.ts'

/** Inline elements that a style sheet often sets apart, so that the markup has no space between them. */
const BOXES = names('a data del ins kbd label s small span strike time')
const HOLDS_CENTS = names('sup small span')

const WHOLE_NUMBER_END = /(\p{Sc} ?)?(?<![\d.,])(?:\d+|\d{1,3}(?:([., ])\d{3})+)$/u
const CENTS = /^([.,])?\d\d ?(\p{Sc})?$/u
/** A last and a first character that are seldom in one word. */
const NEW_WORD = /^(?:\d[\d\p{Sc}\p{Lu}]|\p{Ll}[\p{Lu}\d\p{Sc}]|%[\p{L}\d\p{Sc}])/u

/**
 * What to write before an element that holds a price's cents, as in `$24<sup>95</sup>`; null for any other element.
 * Only a currency sign tells cents from a power, and only a link tells them from a footnote.
 */
export function markBeforeCents(element: Element, textBefore: string): string | null {
  if (!HOLDS_CENTS.has(element.name) || !/\d$/.test(textBefore)) return null
  const cents = CENTS.exec(soleText(element))
  const whole = cents && WHOLE_NUMBER_END.exec(textBefore)
  if (!whole || isNamed(element.children[0], 'a')) return null
  const [, signBefore, groupMark] = whole
  const [, ownMark, signInside] = cents
  if (!signBefore && !signInside && !/^\p{Sc}(?! ?\d)/u.test(soleText(neighbour(element, 'next'))))
    return null
  if (ownMark) return ''
  return groupMark === '.' || (!signBefore && groupMark !== ',') ? ',' : '.'
}

/** The element just before this one, if the two may be shown apart although no space is between them. */
export function touchingBox(element: Element): Element | null {
  const { prev } = element
  if (!prev || !isTag(prev) || !BOXES.has(element.name) || !BOXES.has(prev.name)) return null
  // Word processors cut text into styled spans at any letter.
  const isStyledRun = ({ name, attribs }: Element): boolean => name === 'span' && attribs.style !== undefined
  return isStyledRun(prev) && isStyledRun(element) ? null : prev
}

/** Whether the texts of two touching elements are two words or numbers, and not parts of one. */
export function areApart(first: Element, second: Element, textBefore: string, text: string): boolean {
  const joint = textBefore.slice(-1) + text.slice(0, 1)
  if (NEW_WORD.test(joint)) return true
  if (!/^[\p{L}\d]{2}/u.test(joint) || /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]/u.test(joint))
    return false
  if (first.name !== 'span' || second.name !== 'span')
    return first.name !== 'a' || first.attribs.href !== second.attribs.href
  // A single letter is a drop cap, or part of a word that is animated letter by letter.
  return second.attribs.class !== undefined && soleText(first).length > 1 && soleText(second).length > 1
}
