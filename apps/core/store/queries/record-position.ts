import { keyOf } from '../../keys.ts'
import { EMPTY, SORTED_BYTES } from '../../records/value-ranges.ts'
import type { Sort } from '../../records/where.ts'
import { timeOfMicros, timePosition, UUID } from './listing.ts'
import type { Parameters } from './parameters.ts'
import { EMPTY_SQL } from './record-filter.ts'

/** A record's place in a list. */
export interface Position {
  micros: string
  id: string
  value: Buffer
}

/** A position names its order, since it would mean another place in any other. */
function orderName(sort: Sort | undefined): string {
  return keyOf(JSON.stringify([sort?.field, sort?.isDescending])).slice(0, 8)
}

export function positionForm(sort: Sort | undefined): RegExp {
  return new RegExp(`^${orderName(sort)} \\d{1,16} ${UUID} (?:[0-9a-f]{2}){0,${SORTED_BYTES}}$`)
}

export function positionSql(sort: Sort | undefined, table: string): string {
  const timeAndId = timePosition(`${table}.first_seen_at`, `${table}.id`)
  return `'${orderName(sort)} ' || ${timeAndId} || ' ' || encode(${table}.value, 'hex')`
}

export function readPosition(text: string): Position {
  const [, micros = '', id = '', value = ''] = text.split(' ')
  return { micros, id, value: Buffer.from(value, 'hex') }
}

/** SQL for the time and id of a position, to be compared as part of a row. */
export function timeAndId({ micros, id }: Position, parameters: Parameters): string {
  return `${timeOfMicros(parameters.add(micros, 'bigint'))}, ${parameters.add(id, 'uuid')}`
}

/** SQL for the rows that follow a position, given the columns `value`, `first_seen_at` and `id`. */
export function follows(after: Position | undefined, sort: Sort | undefined, parameters: Parameters): string {
  if (!after) return 'true'
  if (!sort) return `(first_seen_at, id) > (${timeAndId(after, parameters)})`
  const position = `(${parameters.add(after.value, 'bytea')}, ${timeAndId(after, parameters)})`
  if (!sort.isDescending) return `(value, first_seen_at, id) > ${position}`
  return `((value, first_seen_at, id) < ${position} ${after.value.equals(EMPTY) ? 'and' : 'or'} value = ${EMPTY_SQL})`
}
