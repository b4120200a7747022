import type { Document, Element } from 'domhandler'
import { decodeHTMLStrict } from 'entities'
import { parseHtml, TooComplex } from '../../html/parse.ts'
import { selectOne } from '../../html/select.ts'
import { foldSpaces, visibleText } from '../../html/text.ts'
import { parseBoolean } from './boolean.ts'
import { parseDate, parseDeclaredDate } from './date.ts'
import type { FieldType } from '../fields.ts'
import { isItem, type Item, type Value } from '../structured-data/item.ts'
import { toMarkdown } from './markdown.ts'
import { parseDeclaredNumber, parseNumber } from './number.ts'
import type { Page } from '../page.ts'
import { numberIn } from './price-text.ts'

import { webUrl } from './web-url.ts'

export type Scalar = string | number | boolean

/** Nested elements hold each other's text, so trying them all would cost depth times size. */
const MOST_TRIED = 50
const MARKUP = /<\/[a-z][a-z\d]*>|<(?:br|p|li|hr|img)\b[^<>]*>/i
/** Attributes that hold words for people; the rest hold values for machines. */
export const WORDED_ATTRIBUTES = new Set(['title', 'alt', 'aria-label', 'placeholder', 'label'])
/** HTML's attributes that are true by being there. */
const FLAG_ATTRIBUTES = new Set(['checked', 'selected', 'disabled', 'required', 'readonly', 'hidden', 'open'])

/** The properties that stand for an item when a path ends at it. */
const STAND_INS: Record<FieldType, string[]> = {
  text: ['name', 'value', 'text', 'url', '@id'],
  markdown: ['text', 'description', 'name'],
  number: ['value', 'price', 'ratingvalue', 'minvalue'],
  date: ['value', 'startdate'],
  url: ['contenturl', 'url', '@id'],
  boolean: ['value'],
}

function cleaned(text: string): string | null {
  return text.replaceAll('\0', '').toWellFormed() || null
}

function asMarkup(text: string): Document | null {
  try {
    return MARKUP.test(text) ? parseHtml(text) : null
  } catch (error) {
    if (error instanceof TooComplex) return null
    throw error
  }
}

/** APIs often give a price as the HTML that shows it. */
function numberInText(text: string, locale: string | null): number | null {
  const markup = asMarkup(text)
  const body = markup && selectOne('body', markup)
  return body ? numberIn(body, locale) : parseDeclaredNumber(decodeHTMLStrict(text), locale)
}

function addressOf(element: Element): string {
  const own = element.attribs.href ?? element.attribs.src ?? element.attribs.content
  if (own !== undefined) return own
  const inner = selectOne('a[href]', element)?.attribs.href ?? selectOne('img[src]', element)?.attribs.src
  const text = inner ?? visibleText(element)
  return inner !== undefined || /^(?:https?:)?\/\S*$/i.test(text) ? text : ''
}

export function fromElement(element: Element, type: FieldType, page: Page): Scalar | null {
  if (element.name === 'meta') return fromAttribute(element, 'content', type, page)
  switch (type) {
    case 'text':
      return cleaned(visibleText(element))
    case 'number':
      return numberIn(element, page.locale())
    case 'date':
      return (
        parseDate(element.attribs.datetime ?? '', page.locale()) ??
        parseDate(visibleText(element), page.locale())
      )
    case 'url':
      return webUrl(addressOf(element), page.baseUrl)
    case 'markdown':
      return cleaned(toMarkdown(element, page))
    case 'boolean':
      return element.name === 'input' && /^(?:checkbox|radio)$/i.test(element.attribs.type ?? '')
        ? element.attribs.checked !== undefined
        : parseBoolean(visibleText(element))
  }
}

export function attributeOf({ attribs }: Element, name: string): string | undefined {
  const key = Object.hasOwn(attribs, name) ? name : name.toLowerCase()
  return Object.hasOwn(attribs, key) ? attribs[key] : undefined
}

export function fromAttribute(element: Element, name: string, type: FieldType, page: Page): Scalar | null {
  const key = name.toLowerCase()
  const written = attributeOf(element, name)
  const value = written ?? ''
  if (type === 'boolean' && FLAG_ATTRIBUTES.has(key) && page.source.kind === 'html' && !page.source.isXml)
    return parseBoolean(value) ?? written !== undefined
  if (type === 'number' && WORDED_ATTRIBUTES.has(key)) return parseNumber(value, page.locale())
  // Of a list of image candidates, the first.
  if (type === 'url' && key.endsWith('srcset'))
    return webUrl(/\S*[^\s,]/.exec(value.slice(0, 4000))?.[0] ?? '', page.baseUrl)
  return fromDeclared(type === 'text' ? foldSpaces(value) : value, type, page)
}

/** A value written for machines: in JSON, an attribute or a `<meta>` tag. */
export function fromDeclared(value: unknown, type: FieldType, page: Page): Scalar | null {
  if (typeof value === 'number' && type === 'number') return Number.isFinite(value) ? value + 0 : null
  if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'boolean') return null
  const text = String(value).trim()
  switch (type) {
    case 'text':
      return cleaned(text)
    case 'number':
      // The page's language is looked up only for what is not plainly a number.
      return /^\d{1,15}(?:\.\d+)?$/.test(text) ? Number(text) : numberInText(text, page.locale())
    case 'date':
      return parseDeclaredDate(text, page.locale())
    case 'url':
      return typeof value === 'string' ? webUrl(text, page.baseUrl) : null
    case 'boolean':
      return parseBoolean(text)
    case 'markdown': {
      const markup = asMarkup(text)
      return cleaned(markup ? toMarkdown(markup, page) : text)
    }
  }
}

/** Text written for people, in which the locale decides what "1.250" is. */
export function fromWords(text: string, type: FieldType, page: Page): Scalar | null {
  return type === 'number' ? parseNumber(text, page.locale()) : fromDeclared(text, type, page)
}

/** A table's cell. With no locale it is read as programs write it, so that "40.416" stays a latitude. */
export function fromCell(value: unknown, type: FieldType, page: Page): Scalar | null {
  return typeof value === 'string' && page.locale() !== null
    ? fromWords(value, type, page)
    : fromDeclared(value, type, page)
}

/** Templates escape JSON-LD strings as if they were HTML, some of them twice, and put markup in them. */
function fromSchemaText(written: string, type: FieldType, page: Page): Scalar | null {
  let text = written
  for (let round = 0; round < 2 && text.includes('&') && !MARKUP.test(text); round++)
    text = decodeHTMLStrict(text)
  if (type !== 'text') return fromDeclared(text, type, page)
  const markup = asMarkup(text)
  return cleaned(markup ? visibleText(markup) : foldSpaces(text))
}

function fromItem(item: Item, type: FieldType, page: Page): Scalar | null {
  for (const key of STAND_INS[type]) {
    const value = key === '@id' ? (item.id ?? undefined) : item.properties.get(key)?.[0]
    if (isItem(value)) continue
    // An `@id` that is a blank node or has a fragment is an internal reference, not a value.
    const isInternal = key === '@id' && typeof value === 'string' && /^_:|#/.test(value)
    const scalar = value === undefined || isInternal ? null : fromSchemaValue(value, type, page)
    if (scalar !== null) return scalar
  }
  return item.element && item.properties.size === 0 ? fromElement(item.element, type, page) : null
}

export function fromSchemaValue(value: Value, type: FieldType, page: Page): Scalar | null {
  if (typeof value === 'string') return fromSchemaText(value, type, page)
  if (typeof value !== 'object') return fromDeclared(value, type, page)
  return isItem(value) ? fromItem(value, type, page) : fromElement(value, type, page)
}

/** The first of the values that can be read as the type. */
export function firstOf(values: Value[], type: FieldType, page: Page): Scalar | null {
  for (const value of values.slice(0, MOST_TRIED)) {
    const scalar = fromSchemaValue(value, type, page)
    if (scalar !== null) return scalar
  }
  return null
}
