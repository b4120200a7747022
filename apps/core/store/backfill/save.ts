import type { Finding } from '../../jobs/task-commit.ts'
import type { RecordWrites } from '../../records/working-set.ts'
import { countRecords } from '../commit/job-update.ts'
import { lockJobs } from '../commit/lock-jobs.ts'
import type { Db, Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { BY_INDEX_ONLY, toJson } from '../db/rows.ts'
import { saveRecordWrites } from '../records/save-records.ts'
import { claimRevisions } from '../records/series-hosts.ts'
import { saveSeriesPages, type SeenPage } from '../records/series-pages.ts'
import type { Store } from '../store.ts'
import type { Backfill } from './progress.ts'

export interface Converted {
  seriesHost: Finding['seriesHost']
  writes: RecordWrites | null
  pages: SeenPage[]
}

export interface BackfillStep {
  backfill: Backfill
  /** The page versions that it converts. */
  versionIds: string[]
  converted: Converted[]
}

/** Enough records to know how often each field is filled. */
const HEALTH_SAMPLE = 10_000

export async function loadSeriesHosts(
  { prisma }: Db,
  { series, host }: Backfill,
): Promise<Finding['seriesHost'][]> {
  const select = { id: true, series: true, host: true, headers: true, revision: true }
  return (await prisma.seriesHost.findMany({ where: { series, host }, select })) as Finding['seriesHost'][]
}

/** A batch of a host's missing records, after the id `after`. */
export async function missingRecordIds(
  sql: Sql,
  seriesHostId: string,
  after: string,
  most: number,
): Promise<string[]> {
  const { rows } = await sql.query<Pick<Row<'SeriesRecord'>, 'id'>>(
    `SELECT id FROM records WHERE series_host_id = $1 AND missing IS NOT NULL AND id > $2 ORDER BY id LIMIT $3`,
    [seriesHostId, after, most],
  )
  return rows.map(({ id }) => id)
}

/** False if another worker has done the step, or an erasure has come between. It then writes no record. */
export function saveBackfillStep(
  { database }: Store,
  { backfill, versionIds, converted }: BackfillStep,
): Promise<boolean> {
  return database.sqlTransaction(async (sql) => {
    await sql.query(BY_INDEX_ONLY)
    const changes = converted.flatMap(({ writes }) => Object.entries(writes?.changes ?? {}))
    const updates = await lockJobs(
      sql,
      changes.map(([jobId]) => jobId),
    )
    const place = [backfill.host, backfill.series, backfill.after]
    const current = await sql.query(
      'SELECT FROM backfills WHERE host = $1 AND series = $2 AND after IS NOT DISTINCT FROM $3 FOR UPDATE',
      place,
    )
    const kept = await sql.query('SELECT FROM states WHERE id = ANY($1) FOR KEY SHARE', [versionIds])
    if (current.rows.length === 0 || kept.rows.length < versionIds.length) return false
    if (
      (
        await claimRevisions(
          sql,
          converted.map((one) => ({ ...one, change: null })),
        )
      ).size > 0
    )
      return false

    await saveRecordWrites(
      sql,
      converted.flatMap(({ seriesHost: { id, series }, writes }) =>
        writes ? { seriesHostId: id, series, snapshotId: null, writes } : [],
      ),
    )
    await saveSeriesPages(
      sql,
      converted.flatMap(({ pages }) => pages),
    )
    for (const [jobId, counts] of changes) {
      const update = updates.get(jobId)
      if (update) countRecords(update, counts)
    }
    await sql.query(
      'UPDATE jobs j SET records = c.records FROM json_to_recordset($1) AS c(id uuid, records json) WHERE j.id = c.id',
      [toJson(Array.from(updates.values(), ({ job: { id, records } }) => ({ id, records })))],
    )
    await sql.query('UPDATE backfills SET after = coalesce($4, $3::uuid) WHERE host = $1 AND series = $2', [
      ...place,
      versionIds.at(-1),
    ])
    return true
  })
}

/** Takes the records as they are for the last healthy run, so that the next run is judged against something. */
export async function finishBackfill(sql: Sql, { host, series }: Backfill): Promise<void> {
  await sql.query(
    `WITH done AS (DELETE FROM backfills WHERE host = $1 AND series = $2 RETURNING host, series)
     UPDATE series_hosts h SET runs = 1, healthy = coalesce((
       SELECT json_object_agg(field, json_build_object('filled', filled, 'empty', total - filled, 'outOfRange', 0))
       FROM (SELECT f.key AS field, count(*) AS total, count(*) FILTER (WHERE f.value::text NOT IN ('null', '[]')) AS filled
             FROM (SELECT fields FROM records WHERE series_host_id = h.id AND state = 'present' LIMIT ${HEALTH_SAMPLE}) r,
                  json_each(r.fields) f
             GROUP BY f.key) tallies), '{}')
     FROM done WHERE (h.host, h.series) = (done.host, done.series)`,
    [host, series],
  )
}
