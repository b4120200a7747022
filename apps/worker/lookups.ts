import { LRUCache } from 'lru-cache'
import { batched, type BatchLimits } from '../core/batcher.ts'
import type { Task } from '../core/jobs/task.ts'
import { MB, sizeOf } from '../core/reading/size.ts'
import { loadCacheEntries, type CacheKey, type StoredCacheEntry } from '../core/store/bodies/cache-entries.ts'
import {
  loadRecentSnapshots,
  type RecentKey,
  type RecentSnapshot,
} from '../core/store/bodies/recent-snapshots.ts'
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
  type BaselineVersion,
} from '../core/store/records/baselines.ts'
import { loadWorkingSets, type StoredSet, type WorkingSetKey } from '../core/store/records/working-sets.ts'
import { crawlJobOf, type CrawlJob } from './job-options.ts'

/** What turns read from the database. Turns that ask at the same time share one query. */
export interface Lookups {
  openWork(hosts: string[]): Promise<OpenWork[]>
  tasks(window: TaskWindow): Promise<Task[]>
  /** Without its readings, if they are large. */
  cacheEntry(key: CacheKey): Promise<StoredCacheEntry | null>
  wholeCacheEntry(key: CacheKey): Promise<StoredCacheEntry | null>
  recentSnapshot(key: RecentKey): Promise<RecentSnapshot | null>
  baseline(key: BaselineKey): Promise<Baseline>
  /** The JSON text of a page version's records. Null if it has been erased. */
  versionRecords(version: BaselineVersion): Promise<string | null>
  /** `bytes` is what its records are expected to come to. */
  workingSet(key: WorkingSetKey & { bytes: number }): Promise<StoredSet>
  /** Undefined once the job has been deleted. */
  job(id: string): Promise<CrawlJob | undefined>
}

const MOST_READING_BYTES = 128 * 1024
const JOB_CACHE_BYTES = 32 * MB
const READS = { halves: true }
const SIZED_READS = { ...READS, bytesOf: ({ bytes }: { bytes: number }): number => bytes }

/** `earlyLimits` is for what is asked for well before it is needed. */
export function createLookups(
  db: Db,
  productToken: string,
  limits: BatchLimits,
  earlyLimits: BatchLimits,
): Lookups {
  const jobs = new LRUCache<string, CrawlJob>({
    max: 2000,
    maxSize: JOB_CACHE_BYTES,
    sizeCalculation: ({ spec }) => Math.min(sizeOf(spec), JOB_CACHE_BYTES / 2),
    ignoreFetchAbort: true,
    async fetchMethod(jobId): Promise<CrawlJob | undefined> {
      const job = await loadJob(db, jobId)
      return job ? crawlJobOf(jobId, job.spec, productToken, job) : undefined
    },
  })
  return {
    openWork: batched(
      async (lanes) => {
        const work = await loadOpenWork(db, lanes.flat())
        return lanes.map((hosts) => work.filter(({ host }) => hosts.includes(host)))
      },
      limits,
      READS,
    ),
    tasks: batched((windows) => loadTasks(db, windows), limits, READS),
    cacheEntry: batched((keys) => loadCacheEntries(db, keys, MOST_READING_BYTES), limits, READS),
    wholeCacheEntry: batched((keys) => loadCacheEntries(db, keys), { ...limits, size: 4 }, READS),
    recentSnapshot: batched((keys) => loadRecentSnapshots(db, keys), limits, READS),
    baseline: batched((keys) => loadBaselines(db, keys), earlyLimits, READS),
    versionRecords: batched<BaselineVersion, string | null>(
      (versions) =>
        loadVersionRecords(
          db,
          versions.map(({ id }) => id),
        ),
      limits,
      SIZED_READS,
    ),
    workingSet: batched<WorkingSetKey & { bytes: number }, StoredSet>(
      (keys) => loadWorkingSets(db, keys),
      limits,
      SIZED_READS,
    ),
    job: (id) => jobs.fetch(id),
  }
}
