import { eachDespiteFailures } from '../../each-despite-failures.ts'
import type { Settings } from '../../settings.ts'
import type { Store } from '../store.ts'
import type { Sql } from '../db/database.ts'
import { removeRetiredBases } from '../bodies/deltas/retired-bases.ts'
import { deleteSnapshots } from '../bodies/snapshots.ts'
import { deleteWhere, inBatches } from './batches.ts'
import { DAY_MS, expirePageVersions } from './expire-history.ts'
import { expireRequests, hasRequests } from './expire-requests.ts'
import { JOB_USE } from '../queries/logged-jobs.ts'
import type { Row } from '../db/models.ts'
import { timestamp } from '../db/rows.ts'

type Retention = Partial<Pick<Settings, 'retainHistoryDays'>>

/** No page of any job shows the snapshot. */
const UNUSED = `(SELECT true FROM pages WHERE snapshot_id = s.id LIMIT 1) IS NULL`

/**
 * Of these snapshots and those before them, the ones that a later one has replaced and no page shows. A snapshot
 * that was still its URL's latest when its own jobs expired is found here when the job that replaced it does.
 */
async function supersededUpTo(sql: Sql, ids: string[]): Promise<string[]> {
  const { rows } = await sql.query<Pick<Row<'Snapshot'>, 'id'>>(
    `SELECT DISTINCT s.id FROM snapshots shown, LATERAL (
       SELECT * FROM snapshots WHERE url_key = shown.url_key AND variant = shown.variant AND first_seen_at <= shown.first_seen_at
       ORDER BY first_seen_at DESC LIMIT 2) s
     WHERE shown.id = ANY($1) AND ${UNUSED} AND (
       SELECT true FROM snapshots WHERE url_key = s.url_key AND variant = s.variant AND first_seen_at > s.first_seen_at LIMIT 1)`,
    [ids],
  )
  return rows.map(({ id }) => id)
}

/** What a job's pages showed is looked at as they go, so that nothing has to search for it later. */
function purgePages(
  { database, clock }: Store,
  job: Pick<Row<'Job'>, 'id' | 'expired'>,
  historyDays: number | undefined,
  take: number,
): Promise<number> {
  return database.sqlTransaction(async (sql) => {
    // Two workers at once would each leave a snapshot that only the other's pages still showed.
    await sql.query(`SELECT pg_advisory_xact_lock(hashtextextended('purge', 0))`)
    const { rows } = await sql.query<Pick<Row<'Page'>, 'snapshotId' | 'stateId'>>(
      `DELETE FROM pages WHERE id = ANY(ARRAY(SELECT id FROM pages WHERE job_id = $1 LIMIT ${take}))
       RETURNING snapshot_id AS "snapshotId", state_id AS "stateId"`,
      [job.id],
    )
    const snapshots = rows.flatMap((row) => row.snapshotId ?? [])
    await deleteSnapshots(sql, job.expired ? await supersededUpTo(sql, snapshots) : snapshots, UNUSED)
    const versions = rows.flatMap((row) => row.stateId ?? [])
    if (historyDays !== undefined) await expirePageVersions(sql, versions, clock.now() - historyDays * DAY_MS)
    return rows.length
  })
}

/** The job's requests stay in the log, so what they were for stays too. Its last request may not be logged yet. */
async function replaceJobRow(sql: Sql, id: string): Promise<void> {
  await sql.query(
    `WITH gone AS (DELETE FROM jobs WHERE id = $1 RETURNING *)
     INSERT INTO deleted_jobs (id, name, purpose, personal_data, legal_basis, finished_at)
     SELECT id, name, ${JOB_USE}, coalesce(finished_at, deleted_at) FROM gone
     WHERE NOT expired OR ${hasRequests('$1')}`,
    [id],
  )
}

/** Removes the rows of deleted jobs, except their requests. The job's own row goes last, so a purge that is cut short goes on later. */
export async function purgeDeletedJobs(
  store: Store,
  { retainHistoryDays }: Retention = {},
  signal?: AbortSignal,
): Promise<void> {
  const { database } = store
  const jobs = await database.prisma.job.findMany({
    where: { deletedAt: { not: null } },
    orderBy: [{ deletedAt: 'asc' }, { id: 'asc' }],
    take: 1000,
    select: { id: true, expired: true },
  })
  await eachDespiteFailures(jobs, async (job) => {
    await inBatches(async (take) => {
      const count = await purgePages(store, job, retainHistoryDays, take)
      await removeRetiredBases(database, signal)
      return count
    }, signal)
    for (const table of [
      'deliveries',
      'job_sitemaps',
      'left_links',
      'job_entries',
      'job_input_ranges',
      'job_hosts',
    ]) {
      await deleteWhere(database, table, 'job_id = $1', [job.id], signal)
    }
    if (signal?.aborted) return
    await replaceJobRow(database, job.id)
  })
  // An erasure that was cut short may have left some.
  await removeRetiredBases(database, signal)
}

/**
 * Deletes what is older than `days`, and leaves the jobs' rows to the purge. A URL's latest snapshot and validators, every series' history,
 * and a job whose webhook or alerts are still to be sent all stay.
 */
export async function applyRetention(store: Store, days: number, signal?: AbortSignal): Promise<void> {
  const { database } = store
  const now = store.clock.now()
  const before = now - days * DAY_MS
  const cutOff = timestamp('$1')
  await database.query(
    `UPDATE jobs j SET deleted_at = ${timestamp('$2')}, expired = true, idempotency_key = NULL
     WHERE finished_at < ${cutOff} AND deleted_at IS NULL
       AND NOT EXISTS (SELECT FROM deliveries WHERE job_id = j.id AND status = 'pending')
       AND NOT EXISTS (SELECT FROM pending_alerts WHERE job_id = j.id)`,
    [before, now],
  )
  await expireRequests(database, before, signal)
  const isOldAlert = `job_id IS NULL AND status <> 'pending' AND created_at < ${cutOff}`
  await deleteWhere(database, 'deliveries', isOldAlert, [before], signal)
  const isOldRun = `schedule_id = ANY(ARRAY(SELECT id FROM schedules)) AND slot < ${cutOff}`
  await deleteWhere(database, 'schedule_runs', isOldRun, [before], signal)
}
