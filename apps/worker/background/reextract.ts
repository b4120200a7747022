import { blamesItem } from '../../core/failed-batches.ts'
import { withCarried } from '../../core/jobs/carried.ts'
import { tallyRecords } from '../../core/jobs/health.ts'
import type { Effect, TaskCommit } from '../../core/jobs/task-commit.ts'
import type { FailureCode, Reason } from '../../core/jobs/outcomes.ts'
import { NO_HOST, type Task } from '../../core/jobs/task.ts'
import { carriesTooMuch, sizeOf, TOO_MANY_RECORDS } from '../../core/reading/size.ts'
import { bodySizeOf } from '../../core/store/bodies/bodies.ts'
import { loadStoredPage } from '../../core/store/bodies/snapshots.ts'
import { loadReextractions } from '../../core/store/jobs/open-work.ts'
import type { Crawler } from '../crawler.ts'
import type { CrawlJob } from '../job-options.ts'
import { makeWithin, type Room } from '../memory.ts'
import { OWN_FAULT } from '../pipeline/handle.ts'
import { commitOrFail } from '../scheduling/commit-result.ts'

const PAGES_AT_ONCE = 32
const READ_TRIES = 3

function failed({ code, message }: Reason<FailureCode>): Effect {
  return { kind: 'failed', reason: { code, message }, httpStatus: null }
}

async function readAgain({ store, reader }: Crawler, job: CrawlJob, task: Task): Promise<Effect> {
  const { snapshotId, lineage, redirected } = task.state
  const page = snapshotId ? await loadStoredPage(store.database, snapshotId) : null
  if (!snapshotId || !page) {
    const message =
      'There is no snapshot to read: the page asked not to be archived, or its snapshot was erased.'
    return { kind: 'skipped', reason: { code: 'no_snapshot', message }, httpStatus: null }
  }
  if (redirected?.isAnother)
    return { kind: 'reextracted', records: null, snapshotId, warnings: [redirected.warning], tallies: {} }
  const { rules, carries } = job.optionsFor(task)
  const read = await reader.reread(page, { ...rules, follow: false }, job.id)
  if (read.kind === 'failed') return failed(read)
  if (carriesTooMuch(read.reading.records, lineage?.carried))
    return failed({ code: 'too_complex', message: TOO_MANY_RECORDS })
  const { records, warnings = [] } = withCarried(read.reading, lineage?.carried)
  const tallies = records ? tallyRecords(rules.extract, records, carries) : {}
  const all = redirected ? [redirected.warning, ...warnings] : warnings
  return { kind: 'reextracted', records, snapshotId, warnings: all, tallies }
}

async function readWithin(crawler: Crawler, job: CrawlJob, task: Task, room: Room): Promise<Effect> {
  const { database } = crawler.store
  const { snapshotId } = task.state
  for (let tries = 1; ; tries++) {
    try {
      await room.body.hold((snapshotId && (await bodySizeOf(database, snapshotId))) || 0)
      return await makeWithin(room.result, () => readAgain(crawler, job, task), sizeOf)
    } catch (error) {
      room.release()
      if (crawler.halted.aborted || !(await blamesItem(database, error))) throw error
      if (tries < READ_TRIES) continue
      crawler.log.error({ err: error, jobId: job.id }, 'A snapshot could not be read again.')
      return failed(OWN_FAULT)
    }
  }
}

async function reextractPage(crawler: Crawler, job: CrawlJob, task: Task, room: Room): Promise<void> {
  const effects = [await readWithin(crawler, job, task, room)]
  room.body.release()
  const at = crawler.store.clock.now()
  const commit: TaskCommit = { jobId: job.id, host: NO_HOST, fence: null, at, consumes: task, effects }
  await commitOrFail(crawler, commit, (reason, error) => {
    crawler.log.error({ err: error, jobId: job.id }, 'A re-extracted page could not be stored.')
    return { ...commit, effects: [failed(reason)] }
  })
}

async function advance(crawler: Crawler, jobId: string): Promise<void> {
  const job = await crawler.lookups.job(jobId)
  if (!job) return
  const tasks = await crawler.lookups.tasks({ jobId, host: NO_HOST, size: PAGES_AT_ONCE })
  const pages = tasks.map((task) => {
    const room = crawler.memory.room(jobId)
    return reextractPage(crawler, job, task, room).finally(() => room.release())
  })
  // All must have ended before the next round takes the same tasks.
  await Promise.allSettled(pages)
  await Promise.all(pages)
}

/**
 * Works through the re-extractions round-robin. Two workers may read one page; only one result counts.
 * A job that fails is left for the next time, so that it holds up no other.
 */
export async function reextract(crawler: Crawler, signal: AbortSignal): Promise<void> {
  const failures = new Map<string, unknown>()
  while (!signal.aborted) {
    const jobs = (await loadReextractions(crawler.store.database)).filter((id) => !failures.has(id))
    if (jobs.length === 0) break
    for (const jobId of jobs)
      await advance(crawler, jobId).catch((error: unknown) => failures.set(jobId, error))
  }
  for (const error of failures.values()) throw error
}
