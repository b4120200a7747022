import { type Document, type Element, isText } from 'domhandler'
import { elementsNamed } from '../../html/elements.ts'
import { ancestorsOf } from '../page-parts.ts'

const HIDING = /display\s*:\s*none|visibility\s*:\s*hidden/i
const ONE_NAME = /^[a-z\d]*([.#][\w-]+)$/i

/** The classes and ids that the page's own `<style>` elements hide, each by a rule of that name alone. */
export function namesHiddenByStyle(document: Document): Set<string> {
  const sheets = elementsNamed(document, 'style').map(({ children: [text] }) =>
    text && isText(text) ? text.data : '',
  )
  const names = sheets
    .flatMap((sheet) => sheet.split('}'))
    .map((rule) => rule.split('{'))
    .filter((parts) => parts.length === 2 && HIDING.test(parts[1] ?? ''))
    .flatMap(([selectors = '']) => selectors.split(','))
    .map((selector) => ONE_NAME.exec(selector.trim())?.[1])
  return new Set(names.filter((name) => name !== undefined))
}

export function hasHiddenName(element: Element, hidden: Set<string>): boolean {
  return [element, ...ancestorsOf(element)].some(
    ({ attribs }) =>
      hidden.has(`#${attribs.id}`) || attribs.class?.split(/\s+/).some((name) => hidden.has(`.${name}`)),
  )
}
