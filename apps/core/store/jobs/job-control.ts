import { eachDespiteFailures } from '../../each-despite-failures.ts'
import { hasEnded, type Reason, type SkipCode } from '../../jobs/outcomes.ts'
import { RequestError } from '../../request-error.ts'
import { changeJob } from './change-job.ts'
import { abandonTasks } from '../commit/abandon.ts'
import type { LockedJob, JobUpdate } from '../commit/job-update.ts'
import { lockJob } from '../commit/lock-jobs.ts'
import type { Store } from '../store.ts'
import type { Db } from '../db/database.ts'
import { writeLongLists } from './long-lists.ts'

/** Marks every host where the job has tasks as due, so that its lane sees the change. */
async function markOpenHostsDue(db: Db, update: JobUpdate): Promise<void> {
  const rows = await db.prisma.jobHost.findMany({
    where: { jobId: update.job.id, open: true },
    select: { host: true },
  })
  for (const { host } of rows) update.dueHosts.add(host)
}

async function lockUnendedJob(db: Db, id: string, verb: string): Promise<JobUpdate> {
  const update = await lockJob(db, id)
  const { status } = update.job
  if (hasEnded(status))
    throw new RequestError('conflict', `The job has ended as ${status}, so it cannot be ${verb}.`)
  return update
}

export async function pauseJob(store: Store, id: string): Promise<void> {
  await changeJob(store, async (db, now) => {
    const update = await lockUnendedJob(db, id, 'paused')
    update.job.status = 'paused'
    update.job.pausedAt ??= now
    await markOpenHostsDue(db, update)
    return update
  })
}

export async function resumeJob(store: Store, id: string): Promise<void> {
  await changeJob(store, async (db, now) => {
    const update = await lockUnendedJob(db, id, 'resumed')
    const { job } = update
    if (job.pausedAt === null) return update
    // Time spent paused does not count against maxDurationSeconds.
    if (job.deadlineAt !== null) job.deadlineAt += now - job.pausedAt
    job.status = job.startedAt === null ? 'queued' : 'running'
    job.pausedAt = null
    await markOpenHostsDue(db, update)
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

/** Skips all of a job's tasks and ends it, a batch to a transaction, for as long as `applies` says so. */
async function drain(
  store: Store,
  id: string,
  reason: Reason<SkipCode>,
  applies: (job: LockedJob, now: number) => boolean,
): Promise<void> {
  await writeLongLists(store, id)
  const progress = { isDone: false }
  while (!progress.isDone) {
    await changeJob(store, async (db, now) => {
      const update = await lockJob(db, id)
      const { job } = update
      progress.isDone = job.finishedAt !== null || !applies(job, now)
      if (progress.isDone) return update
      if (reason.code === 'cancelled' && job.settledHost === null) job.status = 'cancelled'
      await markOpenHostsDue(db, update)
      await abandonTasks(db, update, {}, reason)
      update.isAlone = true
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
  const data = { deletedAt: new Date(store.clock.now()), idempotencyKey: null }
  await store.database.prisma.job.updateMany({ where: { id }, data })
}

/** Ends the jobs whose maxDurationSeconds has passed, and those whose cancelling was cut short. */
export async function stopOverdueJobs(store: Store): Promise<void> {
  const rows = await store.database.prisma.job.findMany({
    where: {
      finishedAt: null,
      OR: [{ status: 'cancelled' }, { status: 'running', deadlineAt: { lte: new Date(store.clock.now()) } }],
    },
    select: { id: true, status: true },
  })
  const isOverdue = (job: LockedJob, now: number): boolean =>
    job.status === 'running' && (job.deadlineAt ?? Infinity) <= now
  await eachDespiteFailures(rows, ({ id, status }) =>
    status === 'cancelled' ? cancelJob(store, id) : drain(store, id, OUT_OF_TIME, isOverdue),
  )
}

/** Ends the jobs whose tasks are done, but that their last commit could not settle: they are large, or their series was busy. */
export async function finishLargeJobs(store: Store, signal?: AbortSignal): Promise<void> {
  // A job that fails is left for the next time, so that it holds up no other.
  const failures = new Map<string, unknown>()
  while (!signal?.aborted) {
    const where = { finishedAt: null, deletedAt: null, tasks: 0, id: { notIn: [...failures.keys()] } }
    const jobs = await store.database.prisma.job.findMany({ where, select: { id: true } })
    if (jobs.length === 0) break
    for (const { id } of jobs) {
      const settling = changeJob(store, async (db) => ({ ...(await lockJob(db, id)), isAlone: true }))
      await settling.catch((error: unknown) => failures.set(id, error))
    }
  }
  for (const error of failures.values()) throw error
}
