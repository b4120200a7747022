import type { Element } from 'domhandler'
import { decodeHTMLStrict } from 'entities'
import { quotingLongIntegers } from '../formats/json.ts'
import type { Page } from './page.ts'
import { writtenText } from './scopes.ts'
import { parseJsonLdBlock } from './structured-data/json-ld.ts'
import { attributeOf } from './values/values.ts'

/** The JSON in an element's text or attribute, also where a script assigns it. Undefined if there is none. */
export function embeddedJson(element: Element, attr: string | undefined, { parsedJson }: Page): unknown {
  const name = attr ?? (element.name === 'meta' ? 'content' : undefined)
  const text = name ? (attributeOf(element, name) ?? '') : writtenText(element)
  if (!parsedJson.has(text)) {
    const isEscaped = !text.includes('"')
    parsedJson.set(text, parseJsonLdBlock(quotingLongIntegers(isEscaped ? decodeHTMLStrict(text) : text)))
  }
  return parsedJson.get(text)
}
