import { seriesKey } from '../../records/record.ts'
import type { Database, Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { BY_INDEX_ONLY, toJson } from '../db/rows.ts'
import { writeValues } from './write-values.ts'

/** A series with fewer records is quick enough to read in full. */
const LARGE_SERIES = 5000
/** A commit that changes one of a batch's records waits for that batch. */
const BATCH_MS = 200
const MOST_RECORDS = 2000
/** After this long, other series have their turn. */
const TURN_MS = 5000

const INDEXED = `from records where is_indexed and series_host_id in (select id from series_hosts where series = $1)`

/** A new field is empty in the records indexed so far, and they have no row that says so. All are done again. */
async function startOver(sql: Sql, series: string, fields: string[]): Promise<boolean> {
  const { rows: reset } = await sql.query(
    `update records set is_indexed = false
     where id = any (array (select id ${INDEXED} limit 5000 for update skip locked)) returning id`,
    [series],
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
    if (allFields.length > indexedFields.length) return startOver(sql, series, allFields)

    await sql.query(`${BY_INDEX_ONLY}; SET LOCAL enable_bitmapscan = off`)
    const { rows } = await sql.query<Pick<Row<'SeriesRecord'>, 'id'>>(
      `select id from records where series_key = $1 and not is_indexed
       order by first_seen_at, id limit $2 for update skip locked`,
      [seriesKey(series), take],
    )
    const ids = rows.map(({ id }) => id)
    if (ids.length > 0) await writeValues(sql, series, indexedFields, ids)
    return ids.length === take
  })
}

/** Says whether there may be more to do. Batches are sized by the last, since a record may have many versions. */
async function takeTurn(database: Database, series: string, signal: AbortSignal): Promise<boolean> {
  const end = performance.now() + TURN_MS
  let take = 20
  while (!signal.aborted && performance.now() < end) {
    const started = performance.now()
    if (!(await indexBatch(database, series, take))) return false
    const growth = Math.min(BATCH_MS / (performance.now() - started), 4)
    take = Math.min(Math.max(Math.ceil(take * growth), 20), MOST_RECORDS)
  }
  return true
}

/** Brings the value index of every large series up to date. */
export async function indexValues(database: Database, signal: AbortSignal): Promise<void> {
  let hasMore = true
  while (hasMore && !signal.aborted) {
    hasMore = false
    const { rows } = await database.query<Pick<Row<'SeriesHost'>, 'series'>>(
      'select series from series_hosts group by series having sum(present + gone + unwatched) >= $1',
      [LARGE_SERIES],
    )
    for (const { series } of rows) if (await takeTurn(database, series, signal)) hasMore = true
  }
}
