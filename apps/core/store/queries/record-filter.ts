import type { RecordState } from '../../records/record.ts'
import { EMPTY, rangesOf, SORTED_BYTES } from '../../records/value-ranges.ts'
import type { Condition, Sort } from '../../records/where.ts'
import type { Parameters } from './parameters.ts'
import { hasText, inValues } from './record-search.ts'
import { ofField, sortable, sortKey } from './sortable.ts'
import { CHANGED_BY_THEN } from './version-times.ts'

export interface RecordFilter {
  /** Undefined for any state. */
  state?: RecordState
  host?: string
  at?: Date
  q?: string
  /** As `q`, and also in the page's URL. */
  search?: string
  where?: Condition[]
  sort?: Sort
}

/** The parts of a query that reads each record `r` and tests it against a filter. */
export interface FilterSql {
  /** To follow `records r`. */
  join: string
  test: string
  /** What the record is sorted by, before the time that it was first seen and its id. */
  sortValue: string
}

/** SQL to follow `records r`, which adds its version `v` at a time and drops a record that had none. */
export function versionAt(time: string): string {
  return `cross join lateral (
    select * from record_versions where record_id = r.id and at <= ${time} order by at desc, id desc limit 1) v`
}

function meets(fields: string, condition: Condition, parameters: Parameters): string {
  const ranges = rangesOf(condition).map(({ low, high }) => ({
    low: parameters.add(low, 'bytea'),
    high: parameters.add(high, 'bytea'),
  }))
  const isInRange = (value: string): string =>
    `(select ${ranges.map(({ low, high }) => `bytes >= ${low} and bytes < ${high}`).join(' or ')}
      from (select ${sortable(value)} as bytes offset 0) compared)`
  const test = ofField(fields, parameters.add(condition.field, 'text'), (value) =>
    condition.value === ''
      ? isInRange(value)
      : `case when jsonb_typeof(${value}) = 'array'
          then exists (select from jsonb_array_elements(${value}) item where ${isInRange('item')})
          else ${isInRange(value)} end`,
  )
  return condition.operator === '!=' ? `not ${test}` : test
}

function sortValueOf({ field, isOwn }: Sort, isPast: boolean, parameters: Parameters): string {
  if (!isOwn) return ofField(isPast ? 'v.fields' : 'r.fields', parameters.add(field, 'text'), sortKey)
  return field === 'host'
    ? `(select substring(convert_to(host, 'UTF8') for ${SORTED_BYTES}) from series_hosts where id = r.series_host_id)`
    : `timestamptz_send(${isPast ? CHANGED_BY_THEN : 'r.changed_at'})`
}

export function filterSql(series: string, filter: RecordFilter, parameters: Parameters): FilterSql {
  const { state, host, at, q, search, where = [], sort } = filter
  const time = at && parameters.add(at, 'timestamptz')
  const known = time ? 'v' : 'r'
  const fields = `${known}.fields`
  const tests = where.map((condition) => meets(fields, condition, parameters))
  if (time) tests.push(`r.first_seen_at <= ${time}`)
  if (state) tests.push(`${known}.state = ${parameters.add(state, 'text')}`)
  if (host !== undefined) tests.push(`r.series_host_id = any (array (${hostIds(series, host, parameters)}))`)
  if (q !== undefined) tests.push(inValues(fields, q, parameters))
  if (search !== undefined) tests.push(hasText(search, Boolean(time), parameters))
  return {
    join: time ? versionAt(time) : '',
    test: tests.join(' and ') || 'true',
    sortValue: sort ? sortValueOf(sort, Boolean(time), parameters) : `''::bytea`,
  }
}

/** SQL for the ids of a series' hosts, or of one. A host has an id for each set of request headers. */
export function hostIds(series: string, host: string | undefined, parameters: Parameters): string {
  const ofHost = host === undefined ? '' : `and host = ${parameters.add(host, 'text')}`
  return `select id from series_hosts where series = ${parameters.add(series, 'text')} ${ofHost}`
}

export const EMPTY_SQL = `decode('${EMPTY.toString('hex')}', 'hex')`

/** SQL that orders rows with the columns `value`, `first_seen_at` and `id`. Empty values come last both ways. */
export function orderOf(sort: Sort | undefined, table: string): string {
  const [value, time, id] = ['value', 'first_seen_at', 'id'].map((column) => `${table}.${column}`)
  if (!sort) return `${time}, ${id}`
  if (!sort.isDescending) return `${value}, ${time}, ${id}`
  return `${value} = ${EMPTY_SQL}, ${value} desc, ${time} desc, ${id} desc`
}
