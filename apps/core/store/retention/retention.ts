import type { Store } from '../store.ts'
import type { Database } from '../db/database.ts'
import { deleteSnapshots } from '../bodies/snapshots.ts'
import { BATCH, deleteWhere, inBatches } from './batches.ts'
import type { Row } from '../db/models.ts'
import { timestamp } from '../db/rows.ts'

/** No page of any job shows the snapshot. */
const UNUSED = `(SELECT true FROM pages WHERE snapshot_id = s.id LIMIT 1) IS NULL`

async function purgePages(database: Database, job: Pick<Row<'Job'>, 'id' | 'expired'>): Promise<number> {
  return database.sqlTransaction(async (sql) => {
    const { rows } = await sql.query<Pick<Row<'Page'>, 'snapshotId'>>(
      `DELETE FROM pages WHERE id = ANY(ARRAY(SELECT id FROM pages WHERE job_id = $1 LIMIT ${BATCH}))
       RETURNING snapshot_id AS "snapshotId"`,
      [job.id],
    )
    if (!job.expired)
      await deleteSnapshots(
        sql,
        rows.flatMap((row) => row.snapshotId ?? []),
        UNUSED,
      )
    return rows.length
  })
}

/** Removes the rows of deleted jobs. The job's own row goes last, so a purge that is cut short goes on later. */
export async function purgeDeletedJobs({ database }: Store, signal?: AbortSignal): Promise<void> {
  const jobs = await database.prisma.job.findMany({
    where: { deletedAt: { not: null } },
    orderBy: { deletedAt: 'asc' },
    take: 1000,
    select: { id: true, expired: true },
  })
  for (const job of jobs) {
    await inBatches(() => purgePages(database, job), signal)
    for (const table of [
      'deliveries',
      'requests',
      'job_sitemaps',
      'job_entries',
      'job_input_ranges',
      'job_hosts',
    ]) {
      await deleteWhere(database, table, 'job_id = $1', [job.id], signal)
    }
    if (signal?.aborted) return
    await database.prisma.job.deleteMany({ where: { id: job.id } })
  }
}

async function expireSnapshots(database: Database, before: number, signal?: AbortSignal): Promise<void> {
  const isSuperseded = `(SELECT true FROM snapshots later WHERE later.url_key = s.url_key AND later.variant = s.variant
                         AND later.first_seen_at > s.first_seen_at LIMIT 1)`
  let after = '00000000-0000-0000-0000-000000000000'
  await inBatches(async () => {
    // Walks the table by id, so that no statement is long however few snapshots qualify.
    const { rows } = await database.query<Pick<Row<'Snapshot'>, 'id'> & { isOld: boolean | null }>(
      `SELECT id, last_seen_at < ${timestamp('$2')} AND ${isSuperseded} AS "isOld"
       FROM snapshots s WHERE id > $1 ORDER BY id LIMIT ${BATCH}`,
      [after, before],
    )
    after = rows.at(-1)?.id ?? after
    const ids = rows.filter((row) => row.isOld).map((row) => row.id)
    if (ids.length > 0) await database.sqlTransaction((sql) => deleteSnapshots(sql, ids, UNUSED))
    return rows.length
  }, signal)
}

/**
 * Deletes what is older than `days`. A URL's latest snapshot and validators, every series' history,
 * and a job whose webhook or alerts are still to be sent all stay.
 */
export async function applyRetention(store: Store, days: number, signal?: AbortSignal): Promise<void> {
  const { database } = store
  const now = store.clock.now()
  const before = now - days * 86_400_000
  const cutOff = timestamp('$1')
  await database.query(
    `UPDATE jobs j SET deleted_at = ${timestamp('$2')}, expired = true, idempotency_key = NULL
     WHERE finished_at < ${cutOff} AND deleted_at IS NULL
       AND NOT EXISTS (SELECT FROM deliveries WHERE job_id = j.id AND status = 'pending')
       AND NOT EXISTS (SELECT FROM pending_alerts WHERE job_id = j.id)`,
    [before, now],
  )
  await purgeDeletedJobs(store, signal)
  await deleteWhere(database, 'requests', `job_id IS NULL AND started_at < ${cutOff}`, [before], signal)
  const isOldAlert = `job_id IS NULL AND status <> 'pending' AND created_at < ${cutOff}`
  await deleteWhere(database, 'deliveries', isOldAlert, [before], signal)
  await deleteWhere(database, 'schedule_runs', `slot < ${cutOff}`, [before], signal)
  await expireSnapshots(database, before, signal)
}
