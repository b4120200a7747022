import { type Document, type Element, isTag } from 'domhandler'
import { selectOne } from '../html/select.ts'
import { hasMark } from '../redaction/edits.ts'
import { redactText } from '../redaction/text.ts'
import { lineage } from './forms.ts'

const MAX_VALUE = 100
const MAX_CLASSES = 8
const IDENTIFIER = /^[a-z_][\w-]{0,99}$/i
/** A token or a counter, which the next answer will not have. */
const GENERATED = /\d{5}|[\da-f]{12}|^:/i

export function cssString(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&')}"`
}

/** Whether a selector may quote this text from a page. */
export function isQuotable(text: string | undefined): text is string {
  if (!text || text.length > MAX_VALUE || /[\p{Cc}\p{Cs}]/u.test(text)) return false
  return !GENERATED.test(text) && !hasMark(text) && redactText(text) === text
}

/** Simple selectors that match the element, the most telling first. */
export function ownSelectors({ name, attribs }: Element): string[] {
  const tag = IDENTIFIER.test(name) ? name : '*'
  const withAttribute = (key: string): string[] =>
    isQuotable(attribs[key]) ? [`${tag}[${key}=${cssString(attribs[key])}]`] : []
  const isPlain = (text: string | undefined): text is string => isQuotable(text) && IDENTIFIER.test(text)
  const classes = attribs.class?.split(/\s+/, MAX_CLASSES).filter(isPlain) ?? []
  const action = attribs.action?.split(/[?;#]/, 1)[0]
  return [
    ...(isPlain(attribs.id) ? [`#${attribs.id}`] : withAttribute('id')),
    ...['name', 'rel', 'aria-label', 'title', 'alt', 'role'].flatMap(withAttribute),
    ...(attribs.type?.toLowerCase() === 'submit' || name === 'button' ? withAttribute('value') : []),
    ...(isQuotable(action) ? [`${tag}[action^=${cssString(action)}]`] : []),
    ...classes.map((className) => `${tag}.${className}`),
  ]
}

function positionOf(element: Element): string {
  const siblings = element.parent?.children.filter(isTag) ?? []
  return `${IDENTIFIER.test(element.name) ? element.name : '*'}:nth-child(${siblings.indexOf(element) + 1})`
}

/** A selector whose first match is this element. */
export function selectorOf(document: Document, element: Element): string {
  const path: string[] = []
  for (const at of lineage(element)) {
    const starts = [...ownSelectors(at), ...(/^(?:form|body)$/.test(at.name) ? [at.name] : [])]
    const found = starts
      .map((start) => [start, ...path].join(' > '))
      .find((selector) => selectOne(selector, document) === element)
    if (found) return found
    path.unshift(positionOf(at))
  }
  return path.join(' > ')
}
