import { RECORD_STATES } from '../../records/record.ts'
import {
  ANY_VALUE,
  asSorted,
  candidatesFor,
  intersection,
  isOneValue,
  only,
  textBytes,
  type Range,
} from '../../records/value-ranges.ts'
import type { Sql } from '../db/database.ts'
import { Parameters } from '../queries/parameters.ts'
import type { RecordFilter } from '../queries/record-filter.ts'
import type { KnownSeries } from '../queries/series.ts'
import { fieldKey, HOST_FIELD, STATE_FIELD } from './field-key.ts'

/** The entries of one field among which every indexed record that passes a filter is found, once. */
export interface Term {
  field: string
  key: string
  ranges: Range[]
}

export interface CountedTerm extends Term {
  /** Infinity if there were too many to count. */
  entries: number
}

/** The state's term comes first, and is always there. */
export function termsOf(series: KnownSeries, { state, host, where = [], sort }: RecordFilter): Term[] {
  const states = state ? [state] : RECORD_STATES.toSorted()
  const byField = new Map([[STATE_FIELD, states.map((each) => only(textBytes(each)))]])
  if (host !== undefined) byField.set(HOST_FIELD, [only(textBytes(host))])
  if (sort && series.indexedFields.includes(sort.field)) byField.set(sort.field, ANY_VALUE)
  for (const condition of where.filter(({ field }) => series.indexedFields.includes(field))) {
    byField.set(
      condition.field,
      intersection(byField.get(condition.field) ?? ANY_VALUE, candidatesFor(condition)),
    )
  }
  return [...byField].map(([field, ranges]) => ({
    field,
    key: fieldKey(series.name, field),
    ranges: asSorted(ranges),
  }))
}

/** SQL for a range's entries that hold now, or at a time. */
export function entriesIn(key: string, range: Range, at: Date | undefined, parameters: Parameters): string {
  const low = parameters.add(range.low, 'bytea')
  const inRange = isOneValue(range)
    ? `value = ${low}`
    : `value >= ${low} and value < ${parameters.add(range.high, 'bytea')}`
  const entries = `select record_id as id, first_seen_at, value from record_values
    where field_key = ${parameters.add(key, 'uuid')} and ${inRange}`
  if (!at) return `${entries} and until is null`
  const time = parameters.add(at, 'timestamptz')
  return `${entries} and first_seen_at <= ${time} and since <= ${time} and coalesce(until > ${time}, true)`
}

export function entriesOf({ key, ranges }: Term, at: Date | undefined, parameters: Parameters): string {
  const parts = ranges.map((range) => entriesIn(key, range, at, parameters))
  return (
    parts.join(' union all ') || 'select record_id as id, first_seen_at, value from record_values where false'
  )
}

/** Counts each term's entries up to its limit. The planner's statistics mix all fields, and cannot tell. */
export async function counted(
  sql: Sql,
  terms: Term[],
  at: Date | undefined,
  limitOf: (term: Term) => number,
): Promise<CountedTerm[]> {
  const parameters = new Parameters()
  const counts = terms.map((term) => {
    const entries = `select from (${entriesOf(term, at, parameters)}) e limit ${limitOf(term)}`
    return `(select nullif(count(*)::int, ${limitOf(term)}) from (${entries}) e)`
  })
  const { rows } = await sql.query<{ counts: (number | null)[] }>(
    `select array[${counts.join()}] as counts`,
    parameters.values,
  )
  return terms.map((term, index) => ({ ...term, entries: rows[0]?.counts[index] ?? Infinity }))
}
