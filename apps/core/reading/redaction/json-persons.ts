import { decodeHTML, escapeUTF8 } from 'entities'
import { parseStrictJson } from '../../json.ts'
import { applyEdits, type Edit, PERSON_MARK, type Removal } from './edits.ts'
import { type JsonToken, jsonTokens } from './json-tokens.ts'

const PERSON_TYPE = /(?:^|[/:#])(?:Person|Patient)\/?$/i
/** What a person sells is not personal data. */
export const WARES = new Set(['makesOffer', 'hasOfferCatalog'])

const MAY_HAVE_PERSON = /type\\*["'&”][^{}<>]{1,200}?(?:person|patient)\b/i
const KEPT_KEYS = new Set(['@type', 'type', '@context'])
const SCRIPT_EDGE = /<(\/?)script\b[^<>]*>/gi
const JSON_ATTRIBUTE = /=(?:"[{[][^"]*"|'[{[][^']*')/g
const MAX_STRING_NESTING = 3

/** An object or a list. */
interface Container {
  parent: Container | null
  isList: boolean
  /** The key that it stands under; a list hands its own on to its items. */
  under: string
  key: string
  id: string | null
  typed: boolean
  /** The `Person` that it is, or is a detail of. */
  person: Container | null
}

interface Value {
  token: JsonToken
  container: Container | null
  key: string
}

/** For a list of types, as `itemtype` and `typeof` hold. */
export function namesPerson(types: string): boolean {
  return types.split(/[\s,]+/).some((type) => PERSON_TYPE.test(type))
}

function contentOf(text: string, { kind, start, end }: JsonToken): string {
  if (kind === 'word') return text.slice(start, end)
  const inner = text.slice(start + 1, end - 1)
  const parsed = inner.includes('\\') ? parseStrictJson(`"${inner}"`) : inner
  return typeof parsed === 'string' ? parsed : inner
}

function outline(text: string): { containers: Container[]; values: Value[] } {
  const containers: Container[] = []
  const values: Value[] = []
  const stack: Container[] = []
  let previous: JsonToken | undefined

  for (const token of jsonTokens(text)) {
    const open = stack.at(-1) ?? null
    const key = open?.key ?? ''
    if (token.kind === '{' || token.kind === '[') {
      const isList = token.kind === '['
      const opened = {
        parent: open,
        isList,
        under: key,
        key: isList ? key : '',
        id: null,
        typed: false,
        person: null,
      }
      containers.push(opened)
      stack.push(opened)
    } else if (token.kind === '}' || token.kind === ']') {
      stack.pop()
    } else if (token.kind === ':') {
      if (open && previous && values.at(-1)?.token === previous)
        open.key = contentOf(text, values.pop()!.token)
    } else if (token.kind !== ',') {
      values.push({ token, container: open, key })
    }
    previous = token
  }
  return { containers, values }
}

/** `@type` may come after the details, and other objects may share a person's `@id`: hence two passes. */
function markPersons(text: string, containers: Container[], values: Value[]): void {
  // schema.org's context lets `type` stand for `@type`. Elsewhere it may be a price's unit, as in per person.
  const aliased = text.includes('schema.org')
  for (const { token, container, key } of values) {
    const owner = container?.isList ? container.parent : container
    if (!owner) continue
    if (key === '@id') owner.id = contentOf(text, token)
    if (key !== '@type' && !(key === 'type' && aliased)) continue
    owner.typed = true
    if (namesPerson(contentOf(text, token))) owner.person = owner
  }
  const byId = new Map(
    containers.filter(({ id, person }) => id && person).map((person) => [person.id, person]),
  )
  for (const container of containers) {
    const inherited =
      WARES.has(container.under) || KEPT_KEYS.has(container.under) ? null : container.parent?.person
    // Templates give one `@id` to different things, so a type of its own outranks the `@id`.
    container.person ??= (container.typed ? null : byId.get(container.id)) ?? inherited ?? null
  }
}

/** Overwrites the values in each schema.org `Person`, and nothing else, so that JSON stays valid. */
export function redactJsonPersons(text: string, nesting = 0): Removal {
  if (!MAY_HAVE_PERSON.test(text)) return { text, count: 0 }
  const { containers, values } = outline(text)
  markPersons(text, containers, values)

  const edits: Edit[] = []
  const persons = new Set<Container>()
  let nested = 0
  for (const { token, container, key } of values) {
    const { start, end } = token
    const source = text.slice(start, end)
    if (container?.person && !KEPT_KEYS.has(key)) {
      if (source.slice(1, -1) === PERSON_MARK || /^(?:null|true|false|""|'')$/.test(source)) continue
      const quote = source.startsWith("'") ? "'" : '"'
      edits.push({ start, end, text: quote + PERSON_MARK + quote })
      persons.add(container.person)
    } else if (token.kind === 'string' && nesting < MAX_STRING_NESTING && MAY_HAVE_PERSON.test(source)) {
      // Frameworks hand a page's JSON-LD to their scripts once more, inside a string.
      const inner = redactJsonPersons(contentOf(text, token), nesting + 1)
      if (inner.count > 0)
        edits.push({ start, end, text: JSON.stringify(inner.text).replaceAll('</', '<\\/') })
      nested += inner.count
    }
  }
  return { text: applyEdits(text, edits), count: persons.size + nested }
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

function redactPossiblyEscaped(source: string): Removal {
  // Structured data pasted from a word processor is read, so it must be redacted too.
  const plain = redactJsonPersons(source.includes('“@type”') ? source.replace(/[“”]/g, '"') : source)
  if (plain.count === 0) plain.text = source
  if (plain.count > 0 || !source.includes('&') || !MAY_HAVE_PERSON.test(source)) return plain
  const { text, count } = redactJsonPersons(decodeHTML(source))
  return count > 0 ? { text: escapeUTF8(text), count } : plain
}

/** The same for the JSON in a page's scripts and attributes, which a template may have HTML-escaped. */
export function redactEmbeddedPersons(html: string): Removal {
  if (!MAY_HAVE_PERSON.test(html)) return { text: html, count: 0 }
  let count = 0
  const redact = (source: string): string => {
    const removal = redactPossiblyEscaped(source)
    count += removal.count
    return removal.text
  }
  const edits = [...embeddedJson(html)].map(({ start, end }) => ({
    start,
    end,
    text: redact(html.slice(start, end)),
  }))
  const text = applyEdits(html, edits).replace(
    JSON_ATTRIBUTE,
    (attribute) => attribute.slice(0, 2) + redact(attribute.slice(2, -1)) + attribute.slice(-1),
  )
  return { text, count }
}
