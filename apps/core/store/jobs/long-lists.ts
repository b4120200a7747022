import { eachDespiteFailures } from '../../each-despite-failures.ts'
import { hostOf } from '../../host-name.ts'
import { findsPages } from '../../jobs/scope.ts'
import type { JobSpec, StartUrl } from '../../jobs/spec.ts'
import { listTask, NO_HOST, type TaskState } from '../../jobs/task.ts'
import {
  addPage,
  addTask,
  count,
  countersAt,
  hostCap,
  startPage,
  type JobUpdate,
} from '../commit/job-update.ts'
import { loadHostCounters, lockJob } from '../commit/lock-jobs.ts'
import type { Db } from '../db/database.ts'
import type { Store } from '../store.ts'
import { changeJob } from './change-job.ts'

/** Their rows take about a tenth of a second to write. */
const URLS_AT_ONCE = 2000

/** A found link must know every start URL, and a cap must know which of them fit. */
function canWait(spec: JobSpec, urls: StartUrl[]): boolean {
  if (findsPages(spec) || urls.length > (spec.maxPages ?? Infinity) || urls.some(({ inputs }) => inputs))
    return false
  const { maxPagesPerHost = Infinity } = spec
  const perHost = new Map<string, number>()
  return (
    urls.length <= maxPagesPerHost ||
    urls
      .map(({ url }) => hostOf(url))
      .every((host) => perHost.set(host, (perHost.get(host) ?? 0) + 1).get(host)! <= maxPagesPerHost)
  )
}

/** Gives the URLs that need their rows now. The rest of a long list is counted as pending, and stored as it came. */
export function deferLongList(update: JobUpdate, urls: StartUrl[]): StartUrl[] {
  if (urls.length <= URLS_AT_ONCE || !canWait(update.job.spec, urls)) return urls
  for (let from = URLS_AT_ONCE; from < urls.length; from += URLS_AT_ONCE)
    addTask(update, listTask(from, urls.slice(from, from + URLS_AT_ONCE)), null)
  update.job.pending += urls.length - URLS_AT_ONCE
  return urls.slice(0, URLS_AT_ONCE)
}

async function writeNextPart(db: Db, jobId: string): Promise<JobUpdate> {
  const update = await lockJob(db, jobId)
  const { job } = update
  const { rows } = await db.query<{ state: TaskState }>(
    `DELETE FROM tasks WHERE id = (SELECT id FROM tasks WHERE job_id = $1 AND host = $2 ORDER BY rank LIMIT 1) RETURNING state`,
    [jobId, NO_HOST],
  )
  const pages = rows.flatMap(({ state }) => state.entries ?? []).map((entry) => startPage(job.spec, entry))
  count(update, NO_HOST, 'tasks', -rows.length)
  job.pending -= pages.length
  await loadHostCounters(db, [[update, pages.map(({ host }) => host)]])
  for (const page of pages) {
    addPage(update, page, null)
    const counters = countersAt(update, page.host)
    counters.cap = hostCap(job.spec, counters.pending + counters.fetched + counters.skipped + counters.failed)
  }
  return update
}

async function jobsWithLists({ database }: Store, jobId: string | null): Promise<string[]> {
  const { rows } = await database.query<{ id: string }>(
    `SELECT id FROM jobs j WHERE finished_at IS NULL AND kind = 'crawl' AND ($1::uuid IS NULL OR id = $1)
       AND (SELECT true FROM tasks WHERE job_id = j.id AND host = $2 LIMIT 1) ORDER BY id`,
    [jobId, NO_HOST],
  )
  return rows.map(({ id }) => id)
}

/** Writes the rows that long lists still lack: a job's, for whoever is about to show or skip its pages, or all jobs'. */
export async function writeLongLists(
  store: Store,
  jobId: string | null,
  signal?: AbortSignal,
): Promise<void> {
  while (!signal?.aborted) {
    const jobs = await jobsWithLists(store, jobId)
    if (jobs.length === 0) return
    await eachDespiteFailures(jobs, (id) => changeJob(store, (db) => writeNextPart(db, id)))
  }
}
