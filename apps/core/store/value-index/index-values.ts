import { LRUCache } from 'lru-cache'
import { blamesItem, shrinking } from '../../failed-batches.ts'
import { seriesKey } from '../../records/record.ts'
import type { Database, Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { BY_INDEX_ONLY, toJson } from '../db/rows.ts'
import { writeValues } from './write-values.ts'

/** A series with fewer records is quick enough to read in full. */
const LARGE_SERIES = 5000
/** A commit that changes one of a batch's records waits for that batch. */
const BATCH_MS = 200
const LEAST_RECORDS = 100
const MOST_RECORDS = 2000
/** Marking records as not indexed is that much cheaper than indexing one. */
const RESETS_PER_RECORD = 5
/** After this long, other series have their turn. */
const TURN_MS = 5000

/** The ids of records that failed alone. Queries scan a record that is not indexed, so they stay exact. */
const leftOut = new LRUCache<string, true>({ max: 1000, ttl: 3_600_000 })

const NEXT_RECORDS = `select id from records where series_key = $1 and not is_indexed and id <> all ($3::uuid[])
  order by first_seen_at, id limit $2 for update skip locked`

const INDEXED = `from records where is_indexed and series_host_id in (select id from series_hosts where series = $1)`

async function nextRecords(sql: Sql, series: string, take: number): Promise<string[]> {
  const values = [seriesKey(series), take, [...leftOut.keys()]]
  const { rows } = await sql.query<Pick<Row<'SeriesRecord'>, 'id'>>(NEXT_RECORDS, values)
  return rows.map(({ id }) => id)
}

/** A new field is empty in the records indexed so far, and they have no row that says so. All are done again. */
async function startOver(sql: Sql, series: string, fields: string[], take: number): Promise<boolean> {
  const { rows: reset } = await sql.query(
    `update records set is_indexed = false
     where id = any (array (select id ${INDEXED} limit $2 for update skip locked)) returning id`,
    [series, take * RESETS_PER_RECORD],
  )
  if (reset.length > 0) return true
  const { rows: done } = await sql.query(
    `update series set indexed_fields = $2 where name = $1 and not exists (select ${INDEXED}) returning name`,
    [series, toJson(fields)],
  )
  return done.length > 0
}

/** Indexes up to `take` of a series' records, and says whether there may be more to do. */
export function indexBatch(database: Database, series: string, take: number): Promise<boolean> {
  return database.sqlTransaction(async (sql) => {
    const { rows: locks } = await sql.query<{ isLocked: boolean }>(
      `select pg_try_advisory_xact_lock(hashtextextended('value index ' || $1, 0)) as "isLocked"`,
      [series],
    )
    if (!locks[0]?.isLocked) return false
    const { rows: found } = await sql.query<Pick<Row<'Series'>, 'fields' | 'indexedFields'>>(
      'select fields, indexed_fields as "indexedFields" from series where name = $1',
      [series],
    )
    if (!found[0]) return false
    const { fields, indexedFields } = found[0]
    const allFields = [...new Set([...indexedFields, ...fields])]
    if (allFields.length > indexedFields.length) return startOver(sql, series, allFields, take)

    await sql.query(`${BY_INDEX_ONLY}; SET LOCAL enable_bitmapscan = off`)
    const ids = await nextRecords(sql, series, take)
    if (ids.length > 0) await writeValues(sql, series, indexedFields, ids)
    return ids.length === take
  })
}

/** Says whether there may be more to do. Batches are sized by the last, since a record may have many versions. */
async function takeTurn(database: Database, series: string, signal: AbortSignal): Promise<boolean> {
  const end = performance.now() + TURN_MS
  let take = LEAST_RECORDS
  while (!signal.aborted && performance.now() < end) {
    const started = performance.now()
    if (!(await shrinking(take, (size) => indexBatch(database, series, (take = size))))) return false
    const growth = Math.min(BATCH_MS / (performance.now() - started), 4)
    take = Math.min(Math.max(Math.ceil(take * growth), LEAST_RECORDS), MOST_RECORDS)
  }
  return true
}

/** Brings the value index of every large series up to date. A series that fails is left for the next time. */
export async function indexValues(database: Database, signal: AbortSignal): Promise<void> {
  const failures = new Map<string, unknown>()
  let hasMore = true
  while (hasMore && !signal.aborted) {
    hasMore = false
    const { rows } = await database.query<Pick<Row<'SeriesHost'>, 'series'>>(
      'select series from series_hosts group by series having sum(present + gone + unwatched) >= $1',
      [LARGE_SERIES],
    )
    for (const { series } of rows.filter((row) => !failures.has(row.series))) {
      try {
        if (await takeTurn(database, series, signal)) hasMore = true
      } catch (error) {
        if (!(await blamesItem(database, error))) throw error
        failures.set(series, error)
        for (const id of await nextRecords(database, series, 1)) leftOut.set(id, true)
      }
    }
  }
  for (const error of failures.values()) throw error
}
