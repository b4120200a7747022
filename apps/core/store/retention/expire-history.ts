import { hasBackfills } from '../backfill/progress.ts'
import type { Database, Sql } from '../db/database.ts'
import { timestamp } from '../db/rows.ts'
import { deletePickedRecords } from '../erasure/records.ts'
import type { Store } from '../store.ts'
import { inBatches } from './batches.ts'

export const DAY_MS = 86_400_000

/** From the last pass's cut-off to this one's. What had ended before it has been seen to. */
interface Period {
  from: number
  before: number
}

/** Hands `work` the rows whose `time` lies in the period, a batch at a time, in the order of an index. */
async function walk<Columns extends object>(
  sql: Sql,
  { table, time, columns }: { table: string; time: string; columns: string },
  { from, before }: Period,
  work: (rows: (Columns & { id: string })[]) => Promise<void>,
  signal?: AbortSignal,
): Promise<void> {
  // The form that the indexes have.
  const age = `${time} AT TIME ZONE 'UTC'`
  let last: { id: string; moment: string } | undefined
  await inBatches(async (take) => {
    const { rows } = await sql.query<Columns & { id: string; moment: string }>(
      `SELECT id, (${age})::text AS moment, ${columns} FROM ${table} v
       WHERE ${time} IS NOT NULL AND ${age} < $1 AND ${last ? `(${age}, id) > ($2, $3)` : `${age} >= $2`}
       ORDER BY ${age}, id LIMIT ${take}`,
      [new Date(before).toISOString(), ...(last ? [last.moment, last.id] : [new Date(from).toISOString()])],
    )
    if (rows.length > 0) await work(rows)
    last = rows.at(-1)
    return rows.length
  }, signal)
}

interface PassedVersion {
  recordId: string
  seriesHostId: string
  isOver: boolean
}

const RECORD_VERSIONS = {
  table: 'record_versions',
  time: 'at',
  columns: `record_id AS "recordId", series_host_id AS "seriesHostId", state <> 'present' AS "isOver"`,
}

const LONG_OVER = `SELECT id FROM records r
  WHERE id = ANY($2) AND series_host_id = $1 AND state <> 'present'
    AND (SELECT max(at) FROM record_versions WHERE record_id = r.id) < ${timestamp('$3')}`

/** The version that was in force at the cut-off stays, unless the record was gone or unwatched by then. */
async function expireRecords(database: Database, versions: PassedVersion[], before: number): Promise<void> {
  await database.query(
    `WITH indexed AS (DELETE FROM record_values WHERE record_id = ANY($1) AND until < ${timestamp('$2')})
     DELETE FROM record_versions WHERE id = ANY(ARRAY(
       SELECT old.id FROM unnest($1::uuid[]) record, LATERAL (
         SELECT id FROM record_versions WHERE record_id = record AND at < ${timestamp('$2')}
         ORDER BY at DESC, id DESC OFFSET 1) old))`,
    [[...new Set(versions.map(({ recordId }) => recordId))], before],
  )
  const over = versions.filter(({ isOver }) => isOver)
  for (const host of new Set(over.map(({ seriesHostId }) => seriesHostId))) {
    const ids = over.flatMap(({ seriesHostId, recordId }) => (seriesHostId === host ? recordId : []))
    await deletePickedRecords(database, host, [LONG_OVER], [ids, before])
  }
}

/** Deletes those of the page versions that had ended by the cut-off, unless a job's page still shows them. */
export async function expirePageVersions(sql: Sql, ids: string[], before: number): Promise<void> {
  const cutOff = timestamp('$2')
  await sql.query(
    `DELETE FROM states s WHERE id = ANY($1) AND last_seen_at < ${cutOff}
       AND (SELECT true FROM pages WHERE state_id = s.id LIMIT 1) IS NULL
       AND (gone_at < ${cutOff} OR (
         SELECT true FROM states later
         WHERE later.key = s.key AND later.first_seen_at > s.first_seen_at AND later.first_seen_at < ${cutOff}
           AND coalesce(later.variant = s.variant, true) ORDER BY later.first_seen_at LIMIT 1))`,
    [ids, before],
  )
}

/** A page version ends when the next begins, or when its page goes. */
const PAGE_ENDINGS = [
  {
    table: 'states',
    time: 'first_seen_at',
    columns: `(SELECT id FROM states
               WHERE key = v.key AND first_seen_at < v.first_seen_at AND coalesce(variant = v.variant, true)
               ORDER BY first_seen_at DESC LIMIT 1) AS ended`,
  },
  { table: 'states', time: 'gone_at', columns: 'id AS ended' },
]

/**
 * Deletes the versions that ended more than `days` ago, and the records that have been gone or unwatched for as long.
 * It gives how far it got. Given that as `from`, the next pass reads only what has grown old since.
 */
export async function expireHistory(
  { database, clock }: Store,
  days: number,
  signal?: AbortSignal,
  from: number = 0,
): Promise<number> {
  if (await hasBackfills(database)) return from
  const before = Math.floor(clock.now()) - days * DAY_MS
  const period = { from, before }
  await walk<PassedVersion>(
    database,
    RECORD_VERSIONS,
    period,
    (rows) => expireRecords(database, rows, before),
    signal,
  )
  const expireEnded = (rows: { ended: string | null }[]): Promise<void> =>
    expirePageVersions(
      database,
      rows.flatMap(({ ended }) => ended ?? []),
      before,
    )
  for (const endings of PAGE_ENDINGS) await walk(database, endings, period, expireEnded, signal)
  return signal?.aborted ? from : before
}
