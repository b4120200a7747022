import { hasEnded, type Reason, type SkipCode } from '../../jobs/outcomes.ts'
import { Refusal } from '../../request-error.ts'
import { changeJob } from './change-job.ts'
import { abandonTasks } from '../commit/abandon.ts'
import type { JobAccount, Ledger } from '../commit/job-update.ts'
import { lockJob } from '../commit/lock-jobs.ts'
import type { Store } from '../store.ts'
import type { Sql } from '../db/database.ts'
import { timestamp } from '../db/rows.ts'

/** Has every lane where the job has tasks look again. */
async function nudgeOpenHosts(sql: Sql, ledger: Ledger): Promise<void> {
  const { rows } = await sql.query<{ host: string }>(
    'SELECT host FROM job_hosts WHERE job_id = $1 AND open',
    [ledger.job.id],
  )
  for (const { host } of rows) ledger.nudges.add(host)
}

async function lockUnendedJob(sql: Sql, id: string, verb: string): Promise<Ledger> {
  const ledger = await lockJob(sql, id)
  const { status } = ledger.job
  if (hasEnded(status))
    throw new Refusal('conflict', `The job has ended as ${status}, so it cannot be ${verb}.`)
  return ledger
}

export async function pauseJob(store: Store, id: string): Promise<void> {
  await changeJob(store, async (sql, now) => {
    const ledger = await lockUnendedJob(sql, id, 'paused')
    ledger.job.status = 'paused'
    ledger.job.pausedAt ??= now
    await nudgeOpenHosts(sql, ledger)
    return ledger
  })
}

export async function resumeJob(store: Store, id: string): Promise<void> {
  await changeJob(store, async (sql, now) => {
    const ledger = await lockUnendedJob(sql, id, 'resumed')
    const { job } = ledger
    if (job.pausedAt === null) return ledger
    // Time spent paused does not count against maxDurationSeconds.
    if (job.deadlineAt !== null) job.deadlineAt += now - job.pausedAt
    job.status = job.startedAt === null ? 'queued' : 'running'
    job.pausedAt = null
    await nudgeOpenHosts(sql, ledger)
    return ledger
  })
}

const CANCELLED: Reason<SkipCode> = {
  code: 'cancelled',
  message: 'The job was cancelled before this URL was fetched.',
}
const OUT_OF_TIME: Reason<SkipCode> = {
  code: 'capped',
  message: "The job's maxDurationSeconds ran out before this URL was fetched.",
}

/** Skips all of a job's tasks, a batch to a transaction, for as long as `applies` says so. */
async function drain(
  store: Store,
  id: string,
  reason: Reason<SkipCode>,
  applies: (job: JobAccount, now: number) => boolean,
): Promise<void> {
  const progress = { isDone: false }
  while (!progress.isDone) {
    await changeJob(store, async (sql, now) => {
      const ledger = await lockJob(sql, id)
      const { job } = ledger
      progress.isDone = job.finishedAt !== null || !applies(job, now)
      if (progress.isDone) return ledger
      if (reason.code === 'cancelled') job.status = 'cancelled'
      await nudgeOpenHosts(sql, ledger)
      await abandonTasks(sql, ledger, {}, reason)
      progress.isDone = job.tasks === 0
      return ledger
    })
  }
}

/** Cancelling a job that has ended changes nothing, so that a caller need not race with its end. */
export function cancelJob(store: Store, id: string): Promise<void> {
  return drain(store, id, CANCELLED, () => true)
}

/** Stops the job and hides it. Its rows go later, in small batches. */
export async function deleteJob(store: Store, id: string): Promise<void> {
  await cancelJob(store, id)
  await store.database.pool.query(
    `UPDATE jobs SET deleted_at = ${timestamp('$2')}, idempotency_key = NULL WHERE id = $1`,
    [id, store.clock.now()],
  )
}

/** Ends the jobs whose maxDurationSeconds has passed, and those whose cancelling was cut short. */
export async function stopOverdueJobs(store: Store): Promise<void> {
  const { rows } = await store.database.pool.query<{ id: string; status: string }>(
    `SELECT id, status FROM jobs
     WHERE finished_at IS NULL AND (status = 'cancelled' OR (status = 'running' AND deadline_at <= ${timestamp('$1')}))`,
    [store.clock.now()],
  )
  const isOverdue = (job: JobAccount, now: number): boolean =>
    job.status === 'running' && (job.deadlineAt ?? Infinity) <= now
  for (const { id, status } of rows) {
    await (status === 'cancelled' ? cancelJob(store, id) : drain(store, id, OUT_OF_TIME, isOverdue))
  }
}
