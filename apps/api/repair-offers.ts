import { LRUCache } from 'lru-cache'
import type { HealthWarning } from '../core/jobs/health.ts'
import { noSuggestion, type RepairOffer } from '../core/jobs/repair-offer.ts'
import { once } from '../core/reading/extract/once.ts'
import type { Reader } from '../core/reading/threads/reader.ts'
import type { Db } from '../core/store/db/database.ts'
import { lastErasure, lastRunsAt } from '../core/store/queries/last-good-values.ts'
import type { SeriesView } from '../core/store/queries/series.ts'
import type { JudgedJob } from '../core/store/runs/gaps.ts'
import { findRepairOffer } from './find-repair.ts'

/** Adds to each `field_empty` warning a rule that repairs it, or the reason why there is none. */
export interface RepairOffers {
  forJob(job: JudgedJob, warnings: HealthWarning[]): Promise<HealthWarning[]>
  forSeries(series: SeriesView[]): Promise<SeriesView[]>
}

type Finder = (host: string, field: string) => Promise<RepairOffer>
type Offering = (subject: string[], warnings: HealthWarning[], find: Finder) => Promise<HealthWarning[]>

const OFFERS_KEPT = 2000
const KEPT_MS = 10 * 60_000
/** One call starts no further search after this many, or after this long. */
const SEARCHES_PER_CALL = 20
const SEARCHING_MS = 5000
const SEARCHES_AT_ONCE = 4

/** Offers are worked out when they are read, so that a run's commit does not wait for them. */
export function createRepairOffers(db: Db, reader: Reader): RepairOffers {
  const offers = new LRUCache<string, Promise<RepairOffer>>({ max: OFFERS_KEPT, ttl: KEPT_MS })
  let running = 0

  function start(key: string, search: Promise<RepairOffer>): void {
    running++
    offers.set(key, search)
    void search.catch(() => offers.delete(key)).finally(() => running--)
  }

  /** For one call, whose warnings share its limits. */
  function offering(): Offering {
    const deadline = performance.now() + SEARCHING_MS
    // Nothing that was worked out from an erased page is given out again.
    const erasure = once(() => lastErasure(db))
    let started = 0
    async function offerFor(
      subject: string[],
      host: string,
      field: string,
      find: Finder,
    ): Promise<RepairOffer> {
      const key = JSON.stringify([...subject, host, field, await erasure()])
      const mayStart =
        started < SEARCHES_PER_CALL && running < SEARCHES_AT_ONCE && performance.now() < deadline
      if (!offers.has(key) && mayStart) {
        started++
        start(key, find(host, field))
      }
      return offers.get(key) ?? noSuggestion('not_tried')
    }
    return async (subject, warnings, find) => {
      const offered: HealthWarning[] = []
      for (const warning of warnings) {
        const { code, host, field } = warning
        const isRepairable = code === 'field_empty' && host !== null
        offered.push(isRepairable ? { ...warning, ...(await offerFor(subject, host, field, find)) } : warning)
      }
      return offered
    }
  }

  /** The latest run may have been of another watch in the series, or of a few pages only. */
  async function findInSeries(series: string, host: string, field: string): Promise<RepairOffer> {
    let first: RepairOffer | undefined
    for (const job of await lastRunsAt(db, series, host)) {
      const offer = await findRepairOffer(db, reader, job, host, field)
      if ('suggestion' in offer || offer.noSuggestion.code !== 'too_few') return offer
      first ??= offer
    }
    return first ?? noSuggestion('no_snapshots')
  }

  return {
    forJob: (job, warnings) =>
      offering()([job.id], warnings, (host, field) => findRepairOffer(db, reader, job, host, field)),
    async forSeries(all) {
      const offer = offering()
      const offered: SeriesView[] = []
      for (const view of all) {
        const { series, lastRun } = view
        const subject = [series, lastRun?.id ?? '', String(lastRun?.finishedAt)]
        const warnings = await offer(subject, view.warnings, (host, field) =>
          findInSeries(series, host, field),
        )
        offered.push({ ...view, warnings })
      }
      return offered
    },
  }
}
