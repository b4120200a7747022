import { isTag, type Document, type Element } from 'domhandler'
import { selectAll, selectOne, selectorProblem } from '../html/select.ts'
import { attemptsOf, PRESETS, type Attempt } from './fields.ts'
import { flattened, jsonValues } from './json-path.ts'
import { once } from './once.ts'
import { entryPage, openPage, type ExtractSource, type Page, type Scope } from './page.ts'
import { readJobPosting } from './presets/job-posting.ts'
import { readProduct } from './presets/product.ts'
import type { ExtractRules, FieldRecord, FieldValue } from './rules.ts'
import { schemaValues } from './structured-data/schema-path.ts'
import {
  firstOf,
  fromAttribute,
  fromDeclared,
  fromElement,
  fromSchemaValue,
  type Scalar,
} from './values/values.ts'

export type { ExtractSource }

type Reader = (scope: Scope) => Scalar[]

const PRESET_READERS: Record<keyof typeof PRESETS, (page: Page) => FieldRecord> = {
  product: readProduct,
  jobPosting: readJobPosting,
}

function isFound(value: Scalar | null): value is Scalar {
  return value !== null
}

function matches(css: string, all: boolean, root: Document | Element): Element[] {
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

function readerFor(attempt: Attempt, page: Page): Reader {
  const { css = ':scope', attr, schema, meta, json, type, all } = attempt
  // These two belong to the page, and are the same for each of its records.
  if (schema !== undefined) return once(() => readSchema(schema, attempt, page))
  if (meta !== undefined)
    return once(() =>
      page
        .meta(meta)
        .map((text) => fromSchemaValue(text, type, page))
        .filter(isFound),
    )
  return (scope) => {
    if (json !== undefined) {
      const values = scope.kind === 'json' ? flattened(jsonValues(scope.root, json)) : []
      return values.map((value) => fromDeclared(value, type, page)).filter(isFound)
    }
    const elements = scope.kind === 'html' ? matches(css, all, scope.root) : []
    return elements
      .map((element) => (attr ? fromAttribute(element, attr, type, page) : fromElement(element, type, page)))
      .filter(isFound)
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

function scopesOf(source: ExtractSource, each: string | undefined): Scope[] {
  if (source.kind === 'json') {
    const roots =
      each === undefined
        ? [source.value]
        : jsonValues(source.value, each)
            .flat()
            .filter((root) => root !== null && root !== undefined)
    return roots.map((root) => ({ kind: 'json', root }))
  }
  if (each === undefined) return [{ kind: 'html', root: source.document }]
  // A job that expects JSON may be answered with HTML, and its path need not be a selector.
  return selectorProblem(each) ? [] : selectAll(each, source.document).map((root) => ({ kind: 'html', root }))
}

/** The records of one page, for rules that `extractProblem` has passed. Without `each` there is exactly one. */
export function extractRecords(source: ExtractSource, rules: ExtractRules): FieldRecord[] {
  const page = openPage(source, rules.locale)
  const readPreset = rules.preset && PRESET_READERS[rules.preset]
  const fields = Object.entries(rules.fields ?? {}).map(
    ([name, rule]) => [name, fieldReader(attemptsOf(rule), page)] as const,
  )
  return scopesOf(source, rules.each).map((scope) => {
    const record: FieldRecord = readPreset?.(rules.each === undefined ? page : entryPage(page, scope)) ?? {}
    for (const [name, read] of fields) record[name] = read(scope)
    return record
  })
}
