import type { Document } from 'domhandler'
import { jsonLdTexts } from '../extract/structured-data/json-ld.ts'
import { allElements, elementsNamed } from '../html/elements.ts'
import { ownText } from '../html/text.ts'
import { steadyUrl } from './steady-url.ts'

const OFFER_FACT = /"(price|lowPrice|highPrice|availability)"\s*:\s*"?([^",}\s]*)/g
const HOLDS_DATA = /=\s*[{[]\s*["'{[\w]|JSON\.parse\(|\.push\(\[/
const DATA_ATTRIBUTE = /^\s*[{[]\s*["{]/
/** Quotes may be escaped, where the data is a string inside a script. */
const NAMED_VALUE = /(?<![\w$-])([\w$-]{1,60})\\?["']?\s{0,9}[:=]\s{0,9}(?:\\?"([^"]*)"|'([^']*)'|([\w.-]+))/g
const PASSING_NAME = new RegExp(
  'nonce|csrf|xsrf|token|signature|^(?:sid|rid|ts|now|timestamp|session|seed|ra?nd(?:om)?|baggage|traceparent)$|' +
    '(?:session|req(?:uest)?|trace|span|correlation|build|visitor|page_?view|ray)[_-]?id$|' +
    '(?:server|request|render(?:ed)?|response|generated|queue|application|current|fetched)[_-]?(?:time|at)$|' +
    '^(?:dateModified|priceValidUntil)$',
  'i',
)

function withoutPassingValues(data: string): string {
  return data
    .replace(NAMED_VALUE, (whole, name: string, double?: string) => {
      if (PASSING_NAME.test(name)) return name
      return double !== undefined && /^(?:https?:|\\?\/)/.test(double) ? name + steadyUrl(double) : whole
    })
    .replace(/\s+/g, '')
}

/** Prices and stock from JSON-LD, which many shops show only by script. */
export function declaredOffers(document: Document): string[] {
  return jsonLdTexts(document).flatMap((text) =>
    Array.from(text.matchAll(OFFER_FACT), ([, name, value]) => `${name}=${value}`),
  )
}

export function declaredData(document: Document): string[] {
  return jsonLdTexts(document).map(withoutPassingValues)
}

/** What the scripts of a page may draw it from: JSON blocks, assigned objects and JSON in attributes. */
export function embeddedData(document: Document): string[] {
  const scripts = elementsNamed(document, 'script')
    .filter((script) => /json/i.test(script.attribs.type ?? '') || HOLDS_DATA.test(ownText(script)))
    .map(ownText)
  const attributes = allElements(document)
    .flatMap(({ attribs }) => Object.values(attribs))
    .filter((value) => DATA_ATTRIBUTE.test(value))
  return [...scripts, ...attributes].map(withoutPassingValues)
}
