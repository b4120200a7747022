import { RequestError } from '../../request-error.ts'
import type { Database } from '../db/database.ts'

export const DEFAULT_LIMIT = 100

/** The part of a list that a caller asks for. */
export interface Slice {
  limit?: number
  cursor?: string
}

export interface Listing<Item> {
  items: Item[]
  nextCursor: string | null
}

/** A row with its position in the order of its list. */
export type Placed<Item> = Item & { position: string }

export const UUID = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}'

/** The forms of a position. A cursor is checked against one, so that Postgres can always cast it. */
export const BY_ID = new RegExp(`^${UUID}$`, 'i')
export const BY_NUMBER = /^\d{1,15}$/
export const BY_NAME = /^[!-~]+$/
export const BY_TIME = new RegExp(`^\\d{1,16} ${UUID}$`)
export const BY_TIME_AND_NUMBER = /^\d{1,16} \d{1,15}$/

/** SQL for a position of the form BY_TIME. It counts microseconds, which a Date would round away. */
export function timePosition(time: string, id: string): string {
  return `(extract(epoch from ${time}) * 1000000)::bigint || ' ' || ${id}`
}

export function timeOfMicros(micros: string): string {
  return `timestamptz 'epoch' + ${micros} * interval '1 microsecond'`
}

/** SQL for the rows that follow such a position, given as `parameter`, in a list with the newest first. */
export function olderThan(time: string, id: string, parameter: string, idType = 'uuid'): string {
  const moment = timeOfMicros(`split_part(${parameter}, ' ', 1)::bigint`)
  return `(${parameter}::text is null or (${time}, ${id}) < (${moment}, split_part(${parameter}, ' ', 2)::${idType}))`
}

function positionOf(cursor: string | undefined, form: RegExp): string | undefined {
  if (cursor === undefined || cursor === '') return undefined
  const position = Buffer.from(cursor, 'base64url').toString()
  if (form.test(position)) return position
  throw new RequestError(
    'invalid',
    'cursor is not from this list. Send its nextCursor unchanged, or leave it out.',
  )
}

function withoutPosition<Row extends { position: string }>(row: Row): Omit<Row, 'position'> {
  const { position: _, ...item } = row
  return item
}

/** A slice ends with the row that takes it past this size. */
const SLICE_BYTES = 4_000_000

function cursorAt(position: string): string {
  return Buffer.from(position).toString('base64url')
}

/**
 * For lists whose rows each have a bounded size. It reads one row more than was asked for, so that the last slice
 * has no cursor.
 */
export async function listed<Row extends { position: string }>(
  slice: Slice,
  form: RegExp,
  read: (after: string | undefined, take: number) => Promise<Row[]>,
): Promise<Listing<Omit<Row, 'position'>>> {
  const limit = slice.limit ?? DEFAULT_LIMIT
  const rows = await read(positionOf(slice.cursor, form), limit + 1)
  let bytes = 0
  const kept = rows.slice(0, limit).filter((row) => {
    if (bytes >= SLICE_BYTES) return false
    bytes += JSON.stringify(row).length
    return true
  })
  const last = kept.length < rows.length ? kept.at(-1) : undefined
  return { items: kept.map(withoutPosition), nextCursor: last ? cursorAt(last.position) : null }
}

/** The most that an export reads at a time. */
export const BATCH_BYTES = 100_000
export const BATCH_ROWS = 200

/** A row with the size of its long columns, and the size of the rows before it. */
export type Sized<Item> = Placed<Item> & { bytes: number; bytesBefore: number; rowsOver: unknown }

/**
 * SQL for the rows of the ordered query `rows`, which has a column `bytes`, as far as they fit into one slice.
 * Postgres knows that a count only grows, and so stops there rather than measure the rows after them.
 */
export function withinBytes(rows: string, most = SLICE_BYTES): string {
  return `select * from (
      select *, count(*) filter (where "bytesBefore" >= ${most}) over (rows unbounded preceding) as "rowsOver" from (
        select *, coalesce(sum(bytes) over (rows between unbounded preceding and 1 preceding), 0)::float8 as "bytesBefore"
        from (${rows}) ordered) summed) counted
    where "rowsOver" < 1`
}

function withoutSizes<Item extends object>(row: Sized<Item>): Item {
  const { position: _position, bytes: _bytes, bytesBefore: _bytesBefore, rowsOver: _rowsOver, ...item } = row
  return item as Item
}

/** As `listed`, for rows of any size, read through `withinBytes`. Large rows make a slice shorter. */
export async function listedWithinBytes<Item extends object>(
  slice: Slice,
  form: RegExp,
  read: (after: string | undefined, take: number) => Promise<Sized<Item>[]>,
): Promise<Listing<Item>> {
  const limit = slice.limit ?? DEFAULT_LIMIT
  const rows = await read(positionOf(slice.cursor, form), limit + 1)
  const kept = rows.slice(0, limit)
  const last = kept.at(-1)
  const goesOn = last && (rows.length > limit || last.bytesBefore + last.bytes >= SLICE_BYTES)
  return {
    items: kept.map(withoutSizes),
    nextCursor: goesOn ? cursorAt(last.position) : null,
  }
}

/**
 * SQL for a job's rows ($1) past an id ($2), to be ordered by job and id. With `job_id = $1` the
 * planner may walk the primary key through every other job's rows; a range leaves it only the right index.
 */
export function ofJobAfter(table: string): string {
  return `(${table}.job_id, ${table}.id) > ($1, $2) and ${table}.job_id <= $1`
}

/** Runs a query whose index gives its order. Expecting few rows, the planner would read and sort a URL's whole history. */
export function inIndexOrder<Row extends object>(
  database: Database,
  text: string,
  values: unknown[],
): Promise<Row[]> {
  return database.sqlTransaction(async (sql) => {
    await sql.query('SET LOCAL enable_sort = off')
    return (await sql.query<Row>(text, values)).rows
  })
}

export const LOWEST_ID = '00000000-0000-0000-0000-000000000000'

/** What `find` gives for an id, or a 404. A malformed id also gives a 404. */
export async function foundById<Found>(
  thing: string,
  id: string,
  find: () => Promise<Found | null | undefined>,
): Promise<Found> {
  const found = BY_ID.test(id) ? await find() : null
  if (found) return found
  throw new RequestError('not_found', `There is no ${thing} with the id ${JSON.stringify(id.slice(0, 60))}.`)
}
