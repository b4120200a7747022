import { isTag, isText, type Element, type ParentNode } from 'domhandler'
import { isHidden, visibleText } from '../../html/text.ts'
import { DECIMAL_MARK, withPlainDigits } from './digits.ts'
import { parseNumber } from './number.ts'
import { walk } from '../walk.ts'

const INLINE = new Set('a abbr b bdi bdo data em font i ins label mark small span strong sup u'.split(' '))
const CENTS_CLASS = /cents?\b|centavo|decimal|fraction|pence|penny|\bsup/i
const SPOKEN_CLASS = /screen-reader|sr-only|visually-?hidden/
const WHOLE_NUMBER_END = /(?:^|[^\d.,])(?:\d+|\d{1,3}(?:[.,]\d{3})+)$/
const CENTS = /^\s*\d\d(?:\s*(?:\p{Sc}|\p{L}{2,3}\.?))?\s*\*?\s*$/u

export function isStruck(element: Element): boolean {
  const { name, attribs } = element
  return (
    name === 'del' ||
    name === 's' ||
    name === 'strike' ||
    attribs.style?.includes('line-through') === true ||
    attribs.class?.includes('line-through') === true
  )
}

/** Screen readers do not speak a strike, so themes follow the former price with "Original price was: $60". */
function repeatsStruck({ attribs, prev }: Element): boolean {
  const before = prev && isText(prev) && prev.data.trim() === '' ? prev.prev : prev
  return (
    before !== null &&
    isTag(before) &&
    isStruck(before) &&
    SPOKEN_CLASS.test(attribs.class ?? '') &&
    before.attribs['aria-hidden'] === 'true'
  )
}

function isSetAsCents(parent: ParentNode): boolean {
  return [parent, parent.parent].some(
    (node) =>
      node &&
      isTag(node) &&
      (node.name === 'sup' || node.name === 'small' || CENTS_CLASS.test(node.attribs.class ?? '')),
  )
}

/** Text put together from the pieces that a price is often split into. */
export class PriceLine {
  text = ''
  /** The end of `text`, kept apart so that a long text is never scanned again. */
  private tail = ''
  private lastParent: ParentNode | null = null
  private isSpaced = false

  space(): void {
    this.isSpaced = true
  }

  add(data: string, parent: ParentNode): void {
    const words = withPlainDigits(data)
    if (/^\s/.test(data)) this.space()
    if (!words) return
    const piece = this.text ? this.joint(words, parent) + words : words
    this.text += piece
    this.tail = (this.tail + piece.slice(-24)).slice(-24)
    this.isSpaced = /\s/.test(data.at(-1) ?? '')
    this.lastParent = parent
  }

  private joint(words: string, parent: ParentNode): string {
    if (parent === this.lastParent || !/^\d/.test(words)) return this.isSpaced ? ' ' : ''
    if (CENTS.test(words) && WHOLE_NUMBER_END.test(this.tail)) {
      const touchesPrice = !this.isSpaced && /\p{Sc}/u.test(this.tail + words)
      if (touchesPrice || isSetAsCents(parent)) return DECIMAL_MARK
    }
    // A footnote's number, or a second price put there for screen readers.
    const isApart =
      /\d[.,]\d\d$/.test(this.tail) || (isTag(parent) && parent.name === 'sup' && /\d$/.test(this.tail))
    return this.isSpaced || isApart ? ' ' : ''
  }
}

/** An element's text for reading a number: without struck-through parts, and with the point that raised cents imply. */
function priceText(root: Element): string {
  const line = new PriceLine()
  const setApart = (element: Element): void => {
    if (!INLINE.has(element.name)) line.space()
  }
  walk(root, {
    enter(element) {
      if (isHidden(element)) return false
      setApart(element)
      return !isStruck(element) && !repeatsStruck(element)
    },
    leave: setApart,
    text: (data, parent) => line.add(data, parent),
  })
  return line.text
}

export function numberIn(element: Element, locale: string | null): number | null {
  return parseNumber(priceText(element), locale) ?? parseNumber(visibleText(element), locale)
}
