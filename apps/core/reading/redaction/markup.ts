import { type AnyNode, type Document, type Element, hasChildren, isDocument, isTag } from 'domhandler'
import { allElements, elementsNamed, markedElements, nextNode } from '../html/elements.ts'
import { parseFully } from '../html/full-parser.ts'
import { type LocatedPart, locatedParts } from '../html/located-parts.ts'
import { parseHtml } from '../html/parse.ts'
import { selectAll } from '../html/select.ts'
import { visibleText } from '../html/text.ts'
import { parseXml } from '../html/xml.ts'
import { type Edit, PERSON_MARK } from './edits.ts'
import { namesPerson, WARES } from './json-persons.ts'
import { AUTHOR_PROPERTY, NAME_PROPERTY, type People } from './people.ts'
import { type ScannedText, search } from './scanned-text.ts'

const MAY_HAVE_PERSON = search(/type(?:of)?\s*=[^<>=]{0,200}?(?:person|patient)\b/i, ['type'])
/** Attributes that hold what an element says, rather than what it is. */
const TELLING_ATTRIBUTE =
  /^(?:content|href|src|srcset|alt|title|value|datetime|aria-label|about|resource|itemid|data(?:-.*)?)$/
const WHOLE_PAGE = new Set(['html', 'body', 'main'])
const LONGEST_BYLINE = 80

export interface Targets {
  selectors: string[]
  persons: boolean
  /** Is told the names that are removed. */
  people?: People
}

export interface MarkupRemoval {
  persons: number
  selected: number
  /** The page's tree, if one was made on the way and still holds. */
  document: Document | null
}

/** A template's content is stored with the page, though no selector reaches it from outside. */
function withTemplates(document: Document): Document[] {
  const roots = [document]
  for (const root of roots) {
    for (const template of elementsNamed(root, 'template'))
      roots.push(...template.children.filter(isDocument))
  }
  return roots
}

function words(value: string | undefined): string[] {
  return value?.trim().split(/\s+/) ?? []
}

function personsIn(document: Document): Element[] {
  const isPerson = ({ attribs }: Element): boolean => namesPerson(attribs.itemtype ?? attribs.typeof ?? '')
  return withTemplates(document).flatMap((root) => markedElements(root).filter(isPerson))
}

function selectedIn(document: Document, selectors: string[]): Element[] {
  const roots = withTemplates(document)
  return [...new Set(selectors.flatMap((selector) => roots.flatMap((root) => selectAll(selector, root))))]
}

function attributeEdits(element: Element): Edit[] {
  const location = element.sourceCodeLocation
  const locations: Record<string, { startOffset: number; endOffset: number }> =
    location && 'attrs' in location ? Object(location.attrs) : {}
  return Object.entries(locations)
    .filter(([name]) => TELLING_ATTRIBUTE.test(name))
    .map(([, place]) => ({ start: place.startOffset, end: place.endOffset, text: '' }))
}

/** Measured by the nodes inside, since the element's own tags may be implied or misplaced. */
function contentEdits(element: Element, text: string, emptied: Set<AnyNode>): Edit[] {
  let start = Infinity
  let end = 0
  const pending: AnyNode[] = [...element.children]
  for (let node = pending.pop(); node; node = pending.pop()) {
    emptied.add(node)
    if (hasChildren(node)) for (const child of node.children) pending.push(child)
    const location = node.sourceCodeLocation
    if (!location) continue
    start = Math.min(start, location.startOffset)
    // Without an end tag, an element's reported range includes the tag that closed it.
    const lastTag = isTag(node)
      ? (node.sourceCodeLocation?.endTag ?? node.sourceCodeLocation?.startTag)
      : null
    end = Math.max(end, (lastTag ?? location).endOffset)
  }
  start = element.sourceCodeLocation?.startTag?.endOffset ?? start
  return start < end ? [{ start, end, text }] : []
}

function isShort(text: string): boolean {
  return text !== '' && text.length <= LONGEST_BYLINE
}

function personEdits(
  person: Element,
  byId: Map<string | undefined, Element>,
  emptied: Set<AnyNode>,
  people: People | undefined,
): Edit[] {
  const properties: Record<string, string> = {}
  const edits: Edit[][] = [attributeEdits(person)]
  let details = 0
  let shown = 0
  const referenced = words(person.attribs.itemref).flatMap((id) => byId.get(id) ?? [])
  for (const root of [person, ...referenced]) {
    let node: AnyNode | null = root === person ? nextNode(root, root, true) : root
    while (node) {
      const names: string[] = isTag(node) ? words(node.attribs.itemprop ?? node.attribs.property) : []
      // An item that is not a property of the person is only nested in their element, as on a seller's page.
      if (isTag(node) && names.length === 0 && (node.attribs.itemtype ?? node.attribs.typeof) !== undefined) {
        shown++
        node = nextNode(node, root, false)
        continue
      }
      const isWares = names.some((name) => WARES.has(name.replace(/^.*[/:]/, '')))
      if (isTag(node) && !isWares && !emptied.has(node)) {
        // A portrait or a link to a profile names the person too, without being marked as a property.
        if (names.length > 0 || !WHOLE_PAGE.has(person.name)) edits.push(attributeEdits(node))
        if (names.length > 0) edits.push(contentEdits(node, PERSON_MARK, emptied))
        const property = names
          .map((name) => name.replace(/^.*[/:]/, ''))
          .find((name) => NAME_PROPERTY.test(name))
        if (property) properties[property] ??= node.attribs.content ?? visibleText(node)
      }
      details += names.length
      if (isTag(node) && names.length > 0 && node.children.length > 0) shown++
      node = nextNode(node, root, names.length === 0)
    }
  }
  // A byline may give the name in a <meta>, and show it beside that unmarked.
  const isByline = (): boolean => details === 0 || isShort(visibleText(person))
  if (shown === 0 && isByline() && !WHOLE_PAGE.has(person.name)) {
    edits.push(contentEdits(person, PERSON_MARK, emptied))
    properties.name ??= person.attribs.content ?? visibleText(person)
  }
  const roles = words(person.attribs.itemprop ?? person.attribs.property)
  people?.notePerson(
    properties,
    roles.some((role) => AUTHOR_PROPERTY.test(role)),
  )
  return edits.flat()
}

/** The edits for each selected element, and for each person, that has something to remove. */
function editsIn(
  { document, offset }: LocatedPart,
  targets: Targets,
): { selected: Edit[][]; persons: Edit[][] } {
  const byId = new Map(allElements(document).map((element) => [element.attribs.id, element]))
  const emptied = new Set<AnyNode>()
  const inPage = ({ start, end, text }: Edit): Edit => ({ start: start + offset, end: end + offset, text })
  const editsOf = (elements: Element[], edit: (element: Element) => Edit[]): Edit[][] =>
    elements
      .map((element) => (emptied.has(element) ? [] : edit(element).map(inPage)))
      .filter((edits) => edits.length > 0)

  const selected = editsOf(selectedIn(document, targets.selectors), (element) => [
    ...attributeEdits(element),
    ...contentEdits(element, '', emptied),
  ])
  const persons = editsOf(targets.persons ? personsIn(document) : [], (person) =>
    personEdits(person, byId, emptied, targets.people),
  )
  return { selected, persons }
}

/** Empties the selected elements, and the properties of each `Person` in microdata or RDFa. */
export function redactHtmlElements(page: ScannedText, targets: Targets): MarkupRemoval {
  const { text } = page
  const seeksPersons = targets.persons && page.has(MAY_HAVE_PERSON)
  if (targets.selectors.length === 0 && !seeksPersons) return { persons: 0, selected: 0, document: null }
  const plain = parseHtml(text)
  const found = seeksPersons ? personsIn(plain) : []
  const selectors = selectedIn(plain, targets.selectors).length > 0 ? targets.selectors : []
  if (found.length === 0 && selectors.length === 0) return { persons: 0, selected: 0, document: plain }

  // A selector, or a reference by id, means something only in the whole page.
  const needsWhole = selectors.length > 0 || found.some(({ attribs }) => attribs.itemref !== undefined)
  const parts = (needsWhole ? null : locatedParts(text, plain, found)) ?? [
    { document: parseFully(text, { positions: true }), offset: 0 },
  ]
  const edits = parts.map((part) => editsIn(part, { ...targets, selectors, persons: seeksPersons }))
  const selected = edits.flatMap((one) => one.selected)
  const persons = edits.flatMap((one) => one.persons)
  page.edit([...selected, ...persons].flat())
  return { persons: persons.length, selected: selected.length, document: null }
}

export function redactXmlElements(page: ScannedText, targets: Targets): MarkupRemoval {
  const { text } = page
  const { selectors } = targets
  const document = selectors.length > 0 ? parseXml(text) : null
  if (!document) return redactHtmlElements(page, targets)
  const edits = selectedIn(document, selectors)
    .map((element) => ({ start: element.startIndex!, end: element.endIndex!, text: '' }))
    .filter(({ start, end }) => start < end)
  page.edit(edits)
  return { persons: 0, selected: edits.length, document: null }
}
