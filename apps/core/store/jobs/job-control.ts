import { hasEnded, type Reason, type SkipCode } from '../../jobs/outcomes.ts'
import { RequestError } from '../../request-error.ts'
import { changeJob } from './change-job.ts'
import { abandonTasks } from '../commit/abandon.ts'
import type { LockedJob, JobUpdate } from '../commit/job-update.ts'
import { lockJob } from '../commit/lock-jobs.ts'
import type { Store } from '../store.ts'
import type { Sql } from '../db/database.ts'
import { timestamp } from '../db/rows.ts'

/** Has every lane where the job has tasks look again. */
async function markOpenHostsDue(sql: Sql, update: JobUpdate): Promise<void> {
  const { rows } = await sql.query<{ host: string }>(
    'SELECT host FROM job_hosts WHERE job_id = $1 AND open',
    [update.job.id],
  )
  for (const { host } of rows) update.dueHosts.add(host)
}

async function lockUnendedJob(sql: Sql, id: string, verb: string): Promise<JobUpdate> {
  const update = await lockJob(sql, id)
  const { status } = update.job
  if (hasEnded(status))
    throw new RequestError('conflict', `The job has ended as ${status}, so it cannot be ${verb}.`)
  return update
}

export async function pauseJob(store: Store, id: string): Promise<void> {
  await changeJob(store, async (sql, now) => {
    const update = await lockUnendedJob(sql, id, 'paused')
    update.job.status = 'paused'
    update.job.pausedAt ??= now
    await markOpenHostsDue(sql, update)
    return update
  })
}

export async function resumeJob(store: Store, id: string): Promise<void> {
  await changeJob(store, async (sql, now) => {
    const update = await lockUnendedJob(sql, id, 'resumed')
    const { job } = update
    if (job.pausedAt === null) return update
    // Time spent paused does not count against maxDurationSeconds.
    if (job.deadlineAt !== null) job.deadlineAt += now - job.pausedAt
    job.status = job.startedAt === null ? 'queued' : 'running'
    job.pausedAt = null
    await markOpenHostsDue(sql, update)
    return update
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
  applies: (job: LockedJob, now: number) => boolean,
): Promise<void> {
  const progress = { isDone: false }
  while (!progress.isDone) {
    await changeJob(store, async (sql, now) => {
      const update = await lockJob(sql, id)
      const { job } = update
      progress.isDone = job.finishedAt !== null || !applies(job, now)
      if (progress.isDone) return update
      if (reason.code === 'cancelled') job.status = 'cancelled'
      await markOpenHostsDue(sql, update)
      await abandonTasks(sql, update, {}, reason)
      progress.isDone = job.tasks === 0
      return update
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
  const isOverdue = (job: LockedJob, now: number): boolean =>
    job.status === 'running' && (job.deadlineAt ?? Infinity) <= now
  for (const { id, status } of rows) {
    await (status === 'cancelled' ? cancelJob(store, id) : drain(store, id, OUT_OF_TIME, isOverdue))
  }
}
