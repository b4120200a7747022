import type { QueryConfig } from 'pg'

/**
 * Many rows go to Postgres as one JSON parameter, and times travel as milliseconds since 1970:
 * a Date would drop the microseconds by which pauses are proved.
 */

/** JSON.stringify writes NUL and lone surrogates as escapes, and either would fail the whole batch. */
const UNSTORABLE = /\\(?:\\|u0000|ud[89a-f][0-9a-f]{2})/g

export function toJson(value: unknown): string {
  const text = JSON.stringify(value)
  if (!text.includes('\\u')) return text
  return text.replace(UNSTORABLE, (escape) => (escape === '\\\\' ? escape : '\uFFFD'))
}

/**
 * A JSON column's value for Prisma, whose own conversion blocks for seconds on a long list of URLs.
 * The tag is Prisma's mark for JSON text. Without it, a user's key named `$type` would be taken for a tag.
 */
export function jsonValue(value: object): { toJSON(): unknown } {
  return { toJSON: () => ({ $type: 'Json', value: toJson(value) }) }
}

/** SQL for the timestamp of an expression in milliseconds. */
export function timestamp(milliseconds: string): string {
  return `to_timestamp((${milliseconds})::float8 / 1000)`
}

/** SQL for the milliseconds of a timestamp. */
export function epochMs(column: string): string {
  return `(extract(epoch FROM ${column}) * 1000)::float8`
}

/**
 * Every hot-path statement looks a few rows up by key. On tables that go from empty to a million rows
 * between two ANALYZE runs, the planner would now and then scan them instead.
 */
export const BY_INDEX_ONLY =
  'SET LOCAL enable_seqscan = off; SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off'

/** Sorts by a text key, so that transactions which write the same rows take their locks in one order. */
export function inKeyOrder<Row>(rows: Iterable<Row>, key: (row: Row) => string): Row[] {
  return [...rows].toSorted((a, b) => (key(a) < key(b) ? -1 : 1))
}

/** Counting or writing much outlasts the usual limit on a query. */
export function patient(text: string, values?: unknown[]): QueryConfig & { query_timeout: number } {
  return { text, values, query_timeout: 3_600_000 }
}
