import { isTag, isText, type AnyNode, type Document, type Element } from 'domhandler'
import { allElements, descendants } from '../../html/elements.ts'
import { ownText } from '../../html/text.ts'
import { embeddedJson } from '../embedded-json.ts'
import type { Page, Scope } from '../page.ts'
import { isPlainText, textOf } from '../scopes.ts'
import { jsonPlaces, schemaPlaces } from './data-places.ts'
import type { Place } from './place.ts'

const NO_VALUE =
  /^(?:class|style|itemprop|itemtype|itemscope|d|type|role|rel|target|width|height|tabindex|on\w+)$/
const NO_TEXT = new Set(['script', 'style', 'template', 'noscript', 'html', 'head'])

function attributePlaces(element: Element, page: Page): Place[] {
  return Object.entries(element.attribs).flatMap(([attr, text]): Place[] => {
    if (NO_VALUE.test(attr) || !/^[\w:.-]{1,100}$/.test(attr)) return []
    const place: Place = { kind: 'attribute', text, source: { attr }, element, names: attr }
    return /^\s*[{[]/.test(text) ? jsonPlaces(embeddedJson(element, attr, page), place) : [place]
  })
}

function scriptPlaces(element: Element, page: Page): Place[] {
  const place: Place = { kind: 'source', text: ownText(element), source: {}, element, names: '' }
  return [place, ...jsonPlaces(embeddedJson(element, undefined, page), place)]
}

function metaPlace({ attribs }: Element): Place[] {
  const meta = (attribs.property ?? attribs.name ?? attribs.itemprop)?.trim().split(/\s/)[0]
  return meta && attribs.content
    ? [{ kind: 'meta', text: attribs.content, source: { meta }, names: meta }]
    : []
}

/** The length of each element's text, found in one pass so that large containers need not be read. */
function textLengths(elements: readonly Element[]): Map<AnyNode, number> {
  const lengths = new Map<AnyNode, number>()
  for (const element of elements.toReversed()) {
    const parts = element.children.map((node) => (isText(node) ? node.data.trim().length : lengths.get(node)))
    lengths.set(
      element,
      NO_TEXT.has(element.name) ? 0 : parts.reduce<number>((sum, part = 0) => sum + part, 0),
    )
  }
  return lengths
}

function markupPlaces(root: Document | Element, page: Page, longest: number): Place[] {
  const elements = isTag(root) ? [root, ...descendants(root)] : allElements(root)
  const lengths = textLengths(elements)
  return elements.flatMap((element): Place[] => {
    if (element.name === 'script') return scriptPlaces(element, page)
    if (element.name === 'meta' && !isTag(root)) return metaPlace(element)
    const length = lengths.get(element) ?? 0
    const isRead = length === 0 ? element.name === 'input' : length <= longest || /\S/.test(ownText(element))
    const text = isRead ? textOf({ kind: 'html', root: element }, page.source) : null
    const shown: Place[] = text === null ? [] : [{ kind: 'shown', text, source: {}, element, names: '' }]
    return [...shown, ...attributePlaces(element, page)]
  })
}

/** Every place in a page or in one entry of a listing. `length` is that of the longest value that will be looked for. */
export function placesIn(scope: Scope, page: Page, length: number): Place[] {
  const whole: Place = { kind: 'source', text: '', source: {}, names: '' }
  if (scope.kind === 'json') return jsonPlaces(scope.root, whole)
  if (isPlainText(scope.root)) return [{ ...whole, text: textOf(scope, page.source) }]
  const declared = isTag(scope.root) ? [] : schemaPlaces(page)
  return [...declared, ...markupPlaces(scope.root, page, length + 150)]
}
