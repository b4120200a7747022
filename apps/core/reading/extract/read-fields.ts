import { isTag, type Element } from 'domhandler'
import { storable } from '../formats/body.ts'
import { selectAll, selectOne } from '../html/select.ts'
import { sizeGuard, TOO_MANY_RECORDS } from '../size.ts'
import { embeddedJson } from './embedded-json.ts'
import { attemptsOf, type Attempt } from './fields.ts'
import { flattened, jsonValues } from './json-path.ts'
import { once } from './once.ts'
import type { Page, Scope } from './page.ts'
import { compilePattern, picks } from './pattern.ts'
import type { FieldRecord, FieldRule, FieldValue } from './rules.ts'
import { pageScope, parentScope, textOf } from './scopes.ts'
import { schemaValues } from './structured-data/schema-path.ts'
import {
  firstOf,
  fromAttribute,
  fromCell,
  fromDeclared,
  fromElement,
  fromSchemaValue,
  fromWords,
  WORDED_ATTRIBUTES,
  type Scalar,
} from './values/values.ts'

type Reader = (scope: Scope) => Scalar[]

function isFound(value: Scalar | null): value is Scalar {
  return value !== null
}

function matches(css: string, all: boolean, scope: Scope): Element[] {
  if (scope.kind === 'json') return []
  const { root } = scope
  if (css === ':scope') return isTag(root) ? [root] : root.children.filter(isTag)
  if (all) return selectAll(css, root)
  const first = selectOne(css, root)
  return first ? [first] : []
}

function readSchema(path: string, { type, all }: Attempt, page: Page): Scalar[] {
  for (const values of schemaValues(page, path, all)) {
    const found = (
      all ? values.map((value) => fromSchemaValue(value, type, page)) : [firstOf(values, type, page)]
    ).filter(isFound)
    if (found.length > 0) return found
  }
  return []
}

function readJson(path: string, { css, attr, type, all }: Attempt, page: Page, scope: Scope): Scalar[] {
  const convert = page.source.kind === 'json' && page.source.isTable ? fromCell : fromDeclared
  const read = (root: unknown): Scalar[] =>
    flattened(jsonValues(root, path))
      .map((value) => convert(value, type, page))
      .filter(isFound)
  if (css === undefined) return scope.kind === 'json' ? read(scope.root) : []
  const found: Scalar[][] = []
  // A page has many scripts, and often nothing but the path tells which one is meant.
  for (const element of matches(css, true, scope)) {
    const values = read(embeddedJson(element, attr, page))
    if (!all && values.length > 0) return values
    found.push(values)
  }
  return found.flat()
}

function sourceReader(attempt: Attempt, page: Page): Reader {
  const { css = ':scope', attr, schema, meta, json, input, type, all } = attempt
  // These three belong to the page, and are the same for each of its records.
  if (schema !== undefined) return once(() => readSchema(schema, attempt, page))
  if (meta !== undefined)
    return once(() =>
      page
        .meta(meta)
        .map((text) => fromSchemaValue(text, type, page))
        .filter(isFound),
    )
  if (input !== undefined) {
    const { inputs = {} } = page.source
    const values = Object.hasOwn(inputs, input) ? flattened([inputs[input]]) : []
    return once(() => values.map((value) => fromDeclared(value, type, page)).filter(isFound))
  }
  if (json !== undefined) return (scope) => readJson(json, attempt, page, scope)
  const read = (element: Element): Scalar | null =>
    attr ? fromAttribute(element, attr, type, page) : fromElement(element, type, page)
  return (scope) => {
    const elements = matches(css, all, scope)
    if (elements.length <= 1) return elements.map(read).filter(isFound)
    // Nested matches each repeat the text inside them, so one field alone can be far larger than the page.
    const counted = sizeGuard(TOO_MANY_RECORDS)
    return elements.map((element) => counted(read(element))).filter(isFound)
  }
}

/** A text that a pattern searches. In one written for machines, "1.250" has a decimal point in any language. */
interface Searched {
  text: string
  isWorded: boolean
}

function searchedTexts(attempt: Attempt, page: Page): (scope: Scope) => Searched[] {
  const { css, attr, schema, meta, json, input } = attempt
  const { source } = page
  if ((attr ?? schema ?? meta ?? json ?? input) !== undefined) {
    const read = sourceReader({ ...attempt, type: 'text', all: attempt.all || schema === undefined }, page)
    const isWorded = attr === undefined || json !== undefined || WORDED_ATTRIBUTES.has(attr)
    return (scope) => read(scope).map((value) => ({ text: String(value), isWorded }))
  }
  if (css === undefined) return (scope) => [{ text: textOf(scope, source), isWorded: source.kind === 'html' }]
  return (scope) =>
    matches(css, true, scope).map((root) => ({
      text: textOf({ kind: 'html', root }, source),
      isWorded: root.name !== 'script',
    }))
}

function patternReader(pattern: RegExp, attempt: Attempt, page: Page): Reader {
  const textsIn = searchedTexts(attempt, page)
  const isTable = page.source.kind === 'json' && page.source.isTable
  return (scope) => {
    const found: Scalar[] = []
    for (const { text, isWorded } of textsIn(scope)) {
      const convert = isTable ? fromCell : isWorded ? fromWords : fromDeclared
      for (const picked of picks(pattern, text)) {
        const value = convert(picked, attempt.type, page)
        if (value === null) continue
        if (!attempt.all) return [value]
        found.push(value)
      }
    }
    return found
  }
}

function readerFor(attempt: Attempt, page: Page): Reader {
  const { pattern, from } = attempt
  const read =
    pattern === undefined
      ? sourceReader(attempt, page)
      : patternReader(compilePattern(pattern), attempt, page)
  if (from === undefined) return read
  if (from === 'page') return once(() => read(pageScope(page.source)))
  // Many matches share a parent, which is searched once.
  const byParent = new Map<unknown, Scalar[]>()
  return (scope) => {
    const parent = parentScope(scope)
    const found = byParent.get(parent.root) ?? read(parent)
    byParent.set(parent.root, found)
    return found
  }
}

function fieldReader(attempts: Attempt[], page: Page): (scope: Scope) => FieldValue {
  const readers = attempts.map((attempt) => ({ read: readerFor(attempt, page), all: attempt.all }))
  return (scope) => {
    for (const { read, all } of readers) {
      const found = read(scope)
      if (found[0] !== undefined) return all ? found : found[0]
    }
    return attempts[0]?.all ? [] : null
  }
}

/** Reads these fields in any scope of one page. */
export function fieldsReader(
  fields: Record<string, string | FieldRule>,
  page: Page,
): (scope: Scope) => FieldRecord {
  const readers = Object.entries(fields).map(
    ([name, rule]) => [name, fieldReader(attemptsOf(rule), page)] as const,
  )
  return (scope) => Object.fromEntries(readers.map(([name, read]) => [name, read(scope)]))
}

function storableValue(value: FieldValue): FieldValue {
  if (Array.isArray(value)) return value.map((item) => (typeof item === 'string' ? storable(item) : item))
  return typeof value === 'string' ? storable(value) : value
}

export function storableRecord(record: FieldRecord): FieldRecord {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, storableValue(value)]))
}
