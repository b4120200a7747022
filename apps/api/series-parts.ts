import { LRUCache } from 'lru-cache'
import type { Reader } from '../core/reading/threads/reader.ts'
import type { Db } from '../core/store/db/database.ts'
import { typed } from '../core/store/db/models.ts'
import type { ChangeView } from '../core/store/queries/changes.ts'
import { jobDoubts } from '../core/store/queries/doubts.ts'
import { latestChanges } from '../core/store/queries/latest-changes.ts'
import type { SeriesRun } from '../core/store/queries/series-runs.ts'
import type { SeriesView } from '../core/store/queries/series.ts'
import { createRepairOffers } from './repair-offers.ts'

type WholeSeries = SeriesView & { latestChanges?: ChangeView[]; lastRunDoubts?: string[] }

type WithParts = (
  series: SeriesView[],
  asked: { offers?: string; changes?: number },
) => Promise<WholeSeries[]>

const RUNS_KEPT = 5000

/** Adds to each series the parts that cost time, as far as a call asks for them. */
export function createSeriesParts(db: Db, reader: Reader): WithParts {
  const offers = createRepairOffers(db, reader)
  // Finding them reads all of a run's pages, and a list of series is polled.
  const endedRuns = new LRUCache<string, string[]>({ max: RUNS_KEPT })

  async function doubtsOf({ id, finishedAt }: SeriesRun): Promise<string[] | undefined> {
    if (endedRuns.has(id)) return endedRuns.get(id)
    const job = await db.prisma.job.findUnique({ where: { id } })
    if (!job) return undefined
    const codes = new Set((await jobDoubts(db, typed('Job', job))).changes.map(({ code }) => code))
    if (finishedAt) endedRuns.set(id, [...codes])
    return [...codes]
  }

  return async (series, { offers: wanted, changes }) => {
    const views = wanted === 'none' ? series : await offers.forSeries(series)
    if (changes === undefined) return views
    const whole: WholeSeries[] = []
    for (const view of views) {
      whole.push({
        ...view,
        latestChanges: changes > 0 ? await latestChanges(db, view.series, changes) : [],
        lastRunDoubts: view.lastRun ? await doubtsOf(view.lastRun) : undefined,
      })
    }
    return whole
  }
}
