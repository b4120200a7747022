import { setMaxListeners } from 'node:events'
import type { Logger } from 'pino'
import { createFetcher, type Fetcher } from '../core/http/fetcher.ts'
import type { Reader } from '../core/reading/threads/reader.ts'
import { repeat } from '../core/repeat.ts'
import type { Settings } from '../core/settings.ts'
import type { Store } from '../core/store/store.ts'
import { createBackfiller, type Backfiller } from './background/backfill.ts'
import { commitLimits, lookupLimits } from './batch-limits.ts'
import { createLagMeter, type LagMeter } from './pipeline/lag-meter.ts'
import { createLeaseKeeper, type LeaseKeeper } from './scheduling/lease-keeper.ts'
import { createLookups, type Lookups } from './lookups.ts'
import { createMemory, type Memory } from './memory.ts'
import { createCommitter, type Committer } from './committer.ts'
import { createSiteFiles, type SiteFiles } from './site-file-cache.ts'

export interface CrawlerParts {
  store: Store
  settings: Settings
  reader: Reader
  log: Logger
  /** For tests, which name their own hosts. */
  fetcher?: Fetcher
}

/** All that a process needs to send requests politely, shared by its turns and its direct fetches. */
export interface Crawler extends Required<CrawlerParts> {
  leases: LeaseKeeper
  lookups: Lookups
  memory: Memory
  siteFiles: SiteFiles
  committer: Committer
  backfiller: Backfiller
  measureLag: LagMeter
  /** Aborted by `halt`. */
  halted: AbortSignal
  /** Stops the requests under way, and stops waiting for a database that is unreachable. */
  halt(): void
  close(): Promise<void>
}

const TEND_EVERY_MS = 250

export function createCrawler(parts: CrawlerParts): Crawler {
  const { store, settings, log, fetcher = createFetcher(settings) } = parts
  const { database } = store
  const halted = new AbortController()
  setMaxListeners(0, halted.signal)
  const closed = new AbortController()
  const leases = createLeaseKeeper(store)
  const lanes = (): number => leases.count()
  const warn = (error: unknown): void => log.debug({ err: error }, 'Leases could not be renewed.')
  const tending = [
    repeat(TEND_EVERY_MS, closed.signal, () => leases.tend(), warn),
    repeat(TEND_EVERY_MS, closed.signal, () => leases.expire(), warn),
  ]

  function halt(): void {
    halted.abort()
    leases.loseAll()
  }

  return {
    ...parts,
    fetcher,
    leases,
    lookups: createLookups(database, settings.productToken, lookupLimits(lanes), commitLimits(lanes)),
    memory: createMemory(settings.readThreads, halted.signal, log),
    siteFiles: createSiteFiles(database, store.clock, settings.productToken, lookupLimits(lanes)),
    committer: createCommitter(
      store,
      halted.signal,
      log,
      commitLimits(lanes, () => parts.reader.queuedMs()),
    ),
    backfiller: createBackfiller(parts),
    measureLag: createLagMeter(),
    halted: halted.signal,
    halt,
    async close(): Promise<void> {
      halt()
      closed.abort()
      await Promise.all([...tending, fetcher.close()])
    },
  }
}
