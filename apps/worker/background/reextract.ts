import { withCarried } from '../../core/jobs/carried.ts'
import { tallyRecords } from '../../core/jobs/health.ts'
import type { Effect } from '../../core/jobs/task-commit.ts'
import { NO_HOST, type Task } from '../../core/jobs/task.ts'
import { loadStoredPage } from '../../core/store/bodies/snapshots.ts'
import { loadReextractions } from '../../core/store/jobs/open-work.ts'
import type { Crawler } from '../crawler.ts'
import type { CrawlJob } from '../job-options.ts'

const PAGES_AT_ONCE = 32

async function readAgain({ store, reader }: Crawler, job: CrawlJob, task: Task): Promise<Effect> {
  const { snapshotId, lineage } = task.state
  const page = snapshotId ? await loadStoredPage(store.database, snapshotId) : null
  if (!snapshotId || !page) {
    const message =
      'There is no snapshot to read: the page asked not to be archived, or its snapshot was erased.'
    return { kind: 'skipped', reason: { code: 'no_snapshot', message }, httpStatus: null }
  }
  const { rules, carries } = job.optionsFor(task)
  const read = await reader.reread(page, { ...rules, follow: false }, job.id)
  if (read.kind === 'failed')
    return { kind: 'failed', reason: { code: read.code, message: read.message }, httpStatus: null }
  const { records, warnings = [] } = withCarried(read.reading, lineage?.carried)
  const tallies = records ? tallyRecords(rules.extract, records, carries) : {}
  return { kind: 'reextracted', records, snapshotId, warnings, tallies }
}

async function advance(crawler: Crawler, jobId: string): Promise<void> {
  const job = await crawler.lookups.job(jobId)
  if (!job) return
  const tasks = await crawler.lookups.tasks({ jobId, host: NO_HOST, size: PAGES_AT_ONCE })
  await Promise.all(
    tasks.map(async (task) => {
      const effects = [await readAgain(crawler, job, task)]
      await crawler.committer.commit({
        jobId,
        host: NO_HOST,
        fence: null,
        at: crawler.store.clock.now(),
        consumes: task,
        effects,
      })
    }),
  )
}

/** Works through the re-extractions round-robin. Two workers may read one page; only one result counts. */
export async function reextract(crawler: Crawler, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const jobs = await loadReextractions(crawler.store.database)
    if (jobs.length === 0) return
    for (const jobId of jobs) await advance(crawler, jobId)
  }
}
