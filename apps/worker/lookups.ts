import { LRUCache } from 'lru-cache'
import { batched, type BatchLimits } from '../core/batcher.ts'
import type { Task } from '../core/jobs/task.ts'
import { loadCacheEntries, type CacheKey, type StoredCacheEntry } from '../core/store/bodies/cache-entries.ts'
import type { Db } from '../core/store/db/database.ts'
import {
  loadOpenWork,
  loadJob,
  loadTasks,
  type OpenWork,
  type TaskWindow,
} from '../core/store/jobs/open-work.ts'
import {
  loadBaselines,
  loadVersionRecords,
  type Baseline,
  type BaselineKey,
} from '../core/store/records/baselines.ts'
import { loadWorkingSets, type StoredSet, type WorkingSetKey } from '../core/store/records/working-sets.ts'
import { crawlJobOf, type CrawlJob } from './job-options.ts'

/** What turns read from the database. Turns that ask at the same time share one query. */
export interface Lookups {
  openWork(hosts: string[]): Promise<OpenWork[]>
  tasks(window: TaskWindow): Promise<Task[]>
  cacheEntry(key: CacheKey): Promise<StoredCacheEntry | null>
  baseline(key: BaselineKey): Promise<Baseline>
  /** The JSON text of a page version's records. Null if it has been erased. */
  versionRecords(id: string): Promise<string | null>
  workingSet(key: WorkingSetKey): Promise<StoredSet>
  /** Undefined once the job has been deleted. */
  job(id: string): Promise<CrawlJob | undefined>
}

/** `earlyLimits` is for what is asked for well before it is needed. */
export function createLookups(
  db: Db,
  productToken: string,
  limits: BatchLimits,
  earlyLimits: BatchLimits,
): Lookups {
  const jobs = new LRUCache<string, CrawlJob>({
    max: 2000,
    ignoreFetchAbort: true,
    async fetchMethod(jobId): Promise<CrawlJob | undefined> {
      const job = await loadJob(db, jobId)
      return job ? crawlJobOf(jobId, job.spec, productToken, job) : undefined
    },
  })
  return {
    openWork: batched(async (lanes) => {
      const work = await loadOpenWork(db, lanes.flat())
      return lanes.map((hosts) => work.filter(({ host }) => hosts.includes(host)))
    }, limits),
    tasks: batched((windows) => loadTasks(db, windows), limits),
    cacheEntry: batched((keys) => loadCacheEntries(db, keys), limits),
    baseline: batched((keys) => loadBaselines(db, keys), earlyLimits),
    versionRecords: batched((ids) => loadVersionRecords(db, ids), limits),
    workingSet: batched((keys) => loadWorkingSets(db, keys), limits),
    job: (id) => jobs.fetch(id),
  }
}
