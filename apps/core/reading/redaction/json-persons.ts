import { decodeHTML, escapeUTF8 } from 'entities'
import { applyEdits, type Edit, PERSON_MARK, type Removal } from './edits.ts'
import { type Container, contentOf, outline, ownerOf, type Value } from './json-outline.ts'
import { AUTHOR_PROPERTY, NAME_PROPERTY, type People } from './people.ts'
import { type ScannedText, type Search, search } from './scanned-text.ts'

const PERSON_TYPE = /(?:^|[/:#])(?:Person|Patient)\/?$/i
/** What a person sells is not personal data. */
export const WARES = new Set(['makesOffer', 'hasOfferCatalog'])

const MAY_HAVE_PERSON = search(/type\\*["'&”][^{}<>]{1,200}?(?:person|patient)\b/i, ['type'])
const MAY_BE_STRUCTURED = search(/@type|@context/, ['@'])
const MAY_HAVE_AUTHOR = search(
  /(?:author|creator|reviewer|reviewedBy)(?:\\{0,8}["'”]|&(?:quot|#0?34);)\s{0,9}:/,
  ['author', 'creator', 'review'],
)
const ESCAPED_KEY = /&(?:quot|#0?34);\s{0,9}:/
const KEPT_KEYS = new Set(['@type', 'type', '@context'])
const SCRIPT_EDGE = /<(\/?)script\b[^<>]*>/gi
const JSON_ATTRIBUTE = /=(?:"[{[][^"]*"|'[{[][^']*')/g
const MAX_STRING_NESTING = 3

/** For a list of types, as `itemtype` and `typeof` hold. */
export function namesPerson(types: string): boolean {
  return types.split(/[\s,]+/).some((type) => PERSON_TYPE.test(type))
}

/** `@type` may come after the details, and other objects may share a person's `@id`: hence two passes. */
function markPersons(containers: Container[]): void {
  for (const container of containers) {
    if (container.types !== null && namesPerson(container.types)) container.person = container
  }
  const byId = new Map(
    containers.filter(({ id, person }) => id && person).map((person) => [person.id, person]),
  )
  for (const container of containers) {
    const inherited =
      WARES.has(container.under) || KEPT_KEYS.has(container.under) ? null : container.parent?.person
    // Templates give one `@id` to different things, so a type of its own outranks the `@id`.
    container.person ??= (container.types === null ? byId.get(container.id) : null) ?? inherited ?? null
  }
}

function markFor(source: string): string {
  const quote = source.startsWith("'") ? "'" : '"'
  return quote + PERSON_MARK + quote
}

/** A whole page has been scanned, and a part of one is searched as it is. */
function mayHavePeople(text: ScannedText | string, people: People | undefined): boolean {
  const has = (wanted: Search): boolean =>
    typeof text === 'string' ? wanted.pattern.test(text) : text.has(wanted)
  return has(MAY_HAVE_PERSON) || (people !== undefined && has(MAY_BE_STRUCTURED) && has(MAY_HAVE_AUTHOR))
}

/** An author given as text, or as an object that has a name and no type to speak of. */
function isAuthor({ token, container, key }: Value): boolean {
  const owner = ownerOf(container)
  if (token.kind !== 'string' || !owner?.isStructured) return false
  const isName = (key === 'name' || key === '@value') && /^(?: Thing)?$/.test(owner.types ?? '')
  return AUTHOR_PROPERTY.test(isName ? owner.under : key)
}

function notePersons(text: string, values: Value[], people: People): void {
  const details = new Map<Container, Record<string, string>>()
  const authors = new Set<Container | string>()
  for (const { token, container, key } of values) {
    const owner = ownerOf(container)
    if (owner?.person && AUTHOR_PROPERTY.test(owner.under)) authors.add(owner.id ?? owner)
    // Other things among a person's details have names too, such as their employer.
    if (!owner?.person || owner.id !== owner.person.id || !NAME_PROPERTY.test(key)) continue
    if (owner !== owner.person && owner.id === null) continue
    details.set(owner, { ...details.get(owner), [key]: contentOf(text, token) })
  }
  for (const [owner, properties] of details) people.notePerson(properties, authors.has(owner.id ?? owner))
}

/**
 * Overwrites the values in each schema.org `Person`, and with `people` the authors given as text. Nothing else is
 * edited, so that JSON stays valid.
 */
export function redactJsonPersons(text: string, people?: People, nesting = 0): Removal {
  if (!mayHavePeople(text, people)) return { text, count: 0 }
  const { containers, values } = outline(text)
  markPersons(containers)
  if (people) notePersons(text, values, people)

  const edits: Edit[] = []
  const persons = new Set<Container>()
  let others = 0
  for (const value of values) {
    const { token, container, key } = value
    const { start, end } = token
    const source = text.slice(start, end)
    if (container?.person && !KEPT_KEYS.has(key)) {
      if (source.slice(1, -1) === PERSON_MARK || /^(?:null|true|false|""|'')$/.test(source)) continue
      edits.push({ start, end, text: markFor(source) })
      persons.add(container.person)
    } else if (people && isAuthor(value) && people.takeAuthor(contentOf(text, token))) {
      edits.push({ start, end, text: markFor(source) })
      others++
    } else if (token.kind === 'string' && nesting < MAX_STRING_NESTING && mayHavePeople(source, people)) {
      // Frameworks hand a page's JSON-LD to their scripts once more, inside a string.
      const inner = redactJsonPersons(contentOf(text, token), people, nesting + 1)
      if (inner.count > 0)
        edits.push({ start, end, text: JSON.stringify(inner.text).replaceAll('</', '<\\/') })
      others += inner.count
    }
  }
  return { text: applyEdits(text, edits), count: persons.size + others }
}

function* embeddedJson(html: string): Generator<{ start: number; end: number }> {
  let start: number | null = null
  for (const edge of html.matchAll(SCRIPT_EDGE)) {
    if (edge[1] === '') start ??= edge.index + edge[0].length
    else if (start !== null) {
      yield { start, end: edge.index }
      start = null
    }
  }
  if (start !== null) yield { start, end: html.length }
}

function* jsonAttributes(html: string): Generator<{ start: number; end: number }> {
  for (const { 0: attribute, index } of html.matchAll(JSON_ATTRIBUTE))
    yield { start: index + 2, end: index + attribute.length - 1 }
}

function redactPossiblyEscaped(source: string, people: People | undefined): Removal {
  // Structured data pasted from a word processor is read, so it must be redacted too.
  const plain = redactJsonPersons(source.includes('“@type”') ? source.replace(/[“”]/g, '"') : source, people)
  if (plain.count === 0) plain.text = source
  if (plain.count > 0 || !source.includes('&')) return plain
  if (!MAY_HAVE_PERSON.pattern.test(source) && !(ESCAPED_KEY.test(source) && mayHavePeople(source, people)))
    return plain
  const { text, count } = redactJsonPersons(decodeHTML(source), people)
  return count > 0 ? { text: escapeUTF8(text), count } : plain
}

/** The same for a body that is JSON. */
export function redactPersonsOfJson(page: ScannedText, people?: People): number {
  const { text, count } = redactJsonPersons(page.text, people)
  if (count > 0) page.edit([{ start: 0, end: page.text.length, text }])
  return count
}

/** The same for the JSON in a page's scripts and attributes, which a template may have HTML-escaped. */
export function redactEmbeddedPersons(page: ScannedText, people?: People): number {
  if (!mayHavePeople(page, people)) return 0
  let count = 0
  for (const placesIn of [embeddedJson, jsonAttributes]) {
    const edits: Edit[] = []
    for (const { start, end } of placesIn(page.text)) {
      const removal = redactPossiblyEscaped(page.text.slice(start, end), people)
      if (removal.count > 0) edits.push({ start, end, text: removal.text })
      count += removal.count
    }
    page.edit(edits)
  }
  return count
}
