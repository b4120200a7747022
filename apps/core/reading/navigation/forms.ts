import { type AnyNode, type Document, type Element, isComment, isTag } from 'domhandler'
import { allElements, elementsNamed, nextNode } from '../html/elements.ts'
import { parseFully } from '../html/full-parser.ts'
import { parseQuickly } from '../html/quick/parse.ts'
import { selectOne } from '../html/select.ts'
import { baseUrlOf } from '../links.ts'
import { outputCharset } from './encoding.ts'

export interface Form {
  element: Element
  /** Its inputs, selects, textareas and buttons, in document order. */
  controls: Element[]
  /** Its controls and all other elements between its tags. */
  contents: Set<Element>
}

export interface FormPage {
  document: Document
  url: string
  baseUrl: string
  charset: string
  forms: Form[]
  /** Each control's `<label>`. */
  labels: Map<Element, Element>
}

const CONTROLS = new Set(['input', 'select', 'textarea', 'button'])
/** An end tag inside one of these closes no form. */
const OPAQUE = new Set('script style textarea title noscript noframes noembed iframe xmp template'.split(' '))

/** The element and its ancestors, nearest first. */
export function lineage(element: Element): Element[] {
  const line: Element[] = []
  for (let at: AnyNode | null = element; at && isTag(at); at = at.parent) line.push(at)
  return line
}

/** The offsets of the `</form>` tags that the parser saw as tags. */
function formEnds(text: string, document: Document): number[] {
  const isQuoted = new Uint8Array(text.length)
  for (let node: AnyNode | null = document.children[0] ?? null; node; node = nextNode(node, document, true)) {
    const whole = node.sourceCodeLocation
    if (!whole || !(isTag(node) || isComment(node))) continue
    const range = isTag(node) && !OPAQUE.has(node.name) ? node.sourceCodeLocation?.startTag : whole
    if (range) isQuoted.fill(1, range.startOffset, range.endOffset)
  }
  return [...text.matchAll(/<\/form[\s/>]/gi)].map(({ index }) => index).filter((index) => !isQuoted[index])
}

/**
 * A control belongs to the form whose tags it stands between, even where the tree has it outside that form, as
 * when `<form>` sits between the rows of a table. This replays the parser's "form element pointer".
 */
function formsByPosition(text: string, document: Document): Map<Element, Element> {
  const ends = formEnds(text, document)
  const placed = allElements(document).filter((element) => element.sourceCodeLocation)
  const offset = (element: Element): number => element.sourceCodeLocation!.startOffset
  const owners = new Map<Element, Element>()
  let open: Element | null = null
  let passed = 0
  for (const element of placed.sort((one, other) => offset(one) - offset(other))) {
    for (; (ends[passed] ?? Infinity) < offset(element); passed++) open = null
    if (element.name === 'form') open = element
    else if (open) owners.set(element, open)
  }
  return owners
}

function enclosingForms(document: Document): Map<AnyNode | null, Element> {
  const nearest = new Map<AnyNode | null, Element>()
  for (const element of allElements(document)) {
    const { parent } = element
    const found = parent && isTag(parent) && parent.name === 'form' ? parent : nearest.get(parent)
    if (found) nearest.set(element, found)
  }
  return nearest
}

function labelsOf(document: Document, byId: Map<string, Element>): Map<Element, Element> {
  const labels = new Map<Element, Element>()
  for (const label of elementsNamed(document, 'label').toReversed()) {
    const control = label.attribs.for
      ? byId.get(label.attribs.for)
      : selectOne('input:not([type=hidden]), select, textarea', label)
    if (control) labels.set(control, label)
  }
  return labels
}

/** Whether no form ends before its end tag, as far as any control shows. Then the tree says what each one holds. */
function hasOrderlyForms(document: Document): boolean {
  const around = enclosingForms(document)
  const elements = allElements(document)
  return elements
    .slice(elements.findIndex(({ name }) => name === 'form'))
    .every((element) =>
      element.name === 'form' ? !around.has(element) : !CONTROLS.has(element.name) || around.has(element),
    )
}

export function readForms(text: string, url: string, charset: string): FormPage {
  // Parsing with positions takes many times the time and memory.
  const quick = parseQuickly(text)
  const document = quick && hasOrderlyForms(quick) ? quick : parseFully(text, { positions: true })
  const forms = new Map<Element | undefined, Form>(
    elementsNamed(document, 'form').map((element) => [
      element,
      { element, controls: [], contents: new Set() },
    ]),
  )
  const byId = new Map<string, Element>()
  for (const element of allElements(document).toReversed()) {
    if (element.attribs.id) byId.set(element.attribs.id, element)
  }

  const byPosition = document === quick ? null : formsByPosition(text, document)
  const byAncestor = enclosingForms(document)
  for (const element of allElements(document)) {
    const isControl = CONTROLS.has(element.name)
    const named = isControl ? element.attribs.form : undefined
    const form = forms.get(
      named === undefined ? (byPosition?.get(element) ?? byAncestor.get(element)) : byId.get(named),
    )
    form?.contents.add(element)
    if (isControl) form?.controls.push(element)
  }
  return {
    document,
    url,
    baseUrl: baseUrlOf(document, url),
    charset: outputCharset(charset),
    forms: [...forms.values()],
    labels: labelsOf(document, byId),
  }
}

/** The form that the element is, or belongs to. */
export function formOf(page: FormPage, element: Element): Form | undefined {
  return (
    page.forms.find((form) => form.element === element) ??
    page.forms.find((form) => form.contents.has(element))
  )
}
