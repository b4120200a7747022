import { parseStrictJson } from '../../json.ts'
import { type JsonToken, jsonTokens } from './json-tokens.ts'

/** An object or a list. */
export interface Container {
  parent: Container | null
  isList: boolean
  /** The key that it stands under; a list hands its own on to its items. */
  under: string
  key: string
  id: string | null
  /** Its `@type`, or all of them with spaces between. Null if it has none. */
  types: string | null
  /** It or an object around it has a type of schema.org's kind. */
  isStructured: boolean
  /** The `Person` that it is, or is a detail of. */
  person: Container | null
}

export interface Value {
  token: JsonToken
  container: Container | null
  key: string
}

export function contentOf(text: string, { kind, start, end }: JsonToken): string {
  if (kind === 'word') return text.slice(start, end)
  const inner = text.slice(start + 1, end - 1)
  const parsed = inner.includes('\\') ? parseStrictJson(`"${inner}"`) : inner
  return typeof parsed === 'string' ? parsed : inner
}

/** The object that a value or a list's item is a property of. */
export function ownerOf(container: Container | null): Container | null {
  return container?.isList ? container.parent : container
}

function noteTypes(text: string, containers: Container[], values: Value[]): void {
  // schema.org's context lets `type` stand for `@type`. Elsewhere it may be a price's unit, as in per person.
  const aliased = text.includes('schema.org')
  for (const { token, container, key } of values) {
    const owner = ownerOf(container)
    if (!owner) continue
    if (key === '@id') owner.id = contentOf(text, token)
    if (key === '@type' || key === '@context') owner.isStructured = true
    if (key === '@type' || (key === 'type' && aliased))
      owner.types = `${owner.types ?? ''} ${contentOf(text, token)}`
  }
  for (const container of containers) container.isStructured ||= container.parent?.isStructured ?? false
}

export function outline(text: string): { containers: Container[]; values: Value[] } {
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
        types: null,
        isStructured: false,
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
  noteTypes(text, containers, values)
  return { containers, values }
}
