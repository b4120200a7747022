import { isTag, type Element, type ParentNode } from 'domhandler'
import { isHidden, visibleText } from '../html/text.ts'
import { DECIMAL_MARK } from './digits.ts'
import { parseNumber } from './number.ts'
import { walk } from './walk.ts'

const INLINE = new Set('a abbr b bdi bdo data em font i ins label mark small span strong u'.split(' '))
const CENTS_CLASS = /cents?\b|centavo|decimal|fraction|pence|penny|\bsup/i
const WHOLE_NUMBER_END = /(?:^|[^\d.,])(?:\d+|\d{1,3}(?:[.,]\d{3})+)$/
const CENTS = /^\s*\d\d(?:\s*(?:\p{Sc}|\p{L}{2,3}\.?))?\s*\*?\s*$/u

export function isStruck(element: Element): boolean {
  const { name, attribs } = element
  return (
    name === 'del' ||
    name === 's' ||
    name === 'strike' ||
    /line-through/.test(`${attribs.style} ${attribs.class}`)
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

/** An element's text for reading a number: without struck-through parts, and with the point that raised cents imply. */
export function priceText(root: Element): string {
  const pieces: string[] = []
  let tail = ''
  let lastParent: ParentNode | null = null
  let gap = ''
  const setApart = (element: Element): void => {
    if (!INLINE.has(element.name)) gap = ' '
  }
  walk(root, {
    enter(element) {
      if (isHidden(element)) return false
      setApart(element)
      return !isStruck(element)
    },
    leave: setApart,
    text(data, parent) {
      const words = data.trim()
      if (!words) {
        gap = ' '
        return
      }
      if (/^\s/.test(data)) gap = ' '
      if (parent !== lastParent && CENTS.test(words)) {
        const touchesPrice = gap === '' && /\p{Sc}/u.test(tail + words)
        if (WHOLE_NUMBER_END.test(tail) && (touchesPrice || isSetAsCents(parent))) gap = DECIMAL_MARK
      }
      // Two prices side by side, as when one is there for screen readers.
      if (gap === '' && parent !== lastParent && /\d[.,]\d\d$/.test(tail) && /^\d/.test(words)) gap = ' '
      pieces.push(gap, words)
      tail = (tail + gap + words.slice(-24)).slice(-24)
      gap = /\s/.test(data.at(-1) ?? '') ? ' ' : ''
      lastParent = parent
    },
  })
  return pieces.join('')
}

export function numberIn(element: Element, locale: string | null): number | null {
  return parseNumber(priceText(element), locale) ?? parseNumber(visibleText(element), locale)
}
