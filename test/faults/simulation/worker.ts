import { pino } from 'pino'
import { readPager, submitForm } from '../../../apps/core/reading/threads/navigation.ts'
import { readPage } from '../../../apps/core/reading/threads/operations.ts'
import type { Reader } from '../../../apps/core/reading/threads/reader.ts'
import { COMPARISONS } from '../../../apps/core/records/operations.ts'
import { repeat } from '../../../apps/core/repeat.ts'
import { stopOverdueJobs } from '../../../apps/core/store/jobs/job-control.ts'
import { isOutage } from '../../../apps/core/store/db/outage.ts'
import { sweep } from '../../../apps/worker/background/sweep.ts'
import { createCrawler, type Crawler } from '../../../apps/worker/crawler.ts'
import type { LeaseKeeper } from '../../../apps/worker/scheduling/lease-keeper.ts'
import { crawlJobOf } from '../../../apps/worker/job-options.ts'
import { runTurn } from '../../../apps/worker/scheduling/turn.ts'
import { pageHandler } from '../../../apps/worker/handlers/page.ts'
import { fetchDirectly } from '../../../apps/worker/scheduling/direct-fetch.ts'
import { broken, carelessQueue, databaseOver } from './links.ts'
import { actorNamed, type Actor } from './timeline.ts'
import { jobInputFor, SETTINGS, UNLISTED, type World } from './world.ts'

/** Where a fault can be aimed: a turn's sleep, a request just sent, its answer, and either side of a commit. */
export const MOMENTS = ['pause', 'request', 'answer', 'refusal', 'commit', 'committed'] as const
export type Moment = (typeof MOMENTS)[number]

export interface Spell {
  kind: 'dead' | 'frozen' | 'cut off' | 'outage'
  from: number
  until: number
}

export interface SimulatedWorker extends Actor {
  isStopping: boolean
  /** The times in which it could not reach the database. */
  spells: Spell[]
  /** Makes it miss the answer to its next statement or transaction. */
  losesAnswerTo?: 'statement' | 'transaction'
  reach(moment: Moment): void
  leaseOn(host: string): { leasedAt: number; isDirect: boolean }
  startTurn(lane: string): void
  startDirectFetch(url: string): void
  /** Ends as it would on SIGTERM. */
  stop(): void
}

/** Background tasks run less often than in the service, since idle queries are most of a run's cost. */
const SWEEP_EVERY_MS = [2000, 6000] as const
const DEADLINES_EVERY_MS = 30_000
const GRACE_MS = 8000

/** The real crawler, turns and sweeper of one process, on the simulated web, queue and database line. */
export function startWorker(world: World): SimulatedWorker {
  const { timeline, dice, web, workers, traps, errors } = world
  const leases = new Map<string, ReturnType<SimulatedWorker['leaseOn']>>()
  const underWay = new Set<Promise<unknown>>()
  const stopped = new AbortController()
  let crawler: Crawler

  function report(error: unknown) {
    if (!isOutage(error)) errors.push(String(error))
  }

  function track(work: Promise<unknown>) {
    const tracked = work.catch(report).finally(() => underWay.delete(tracked))
    underWay.add(tracked)
  }

  const worker: SimulatedWorker = {
    ...actorNamed(`worker ${workers.length + 1}`),
    isStopping: false,
    spells: [...world.outages],
    reach(moment) {
      const index = traps.findIndex((trap) => trap.moment === moment)
      if (index >= 0) traps.splice(index, 1)[0]!.spring(worker)
    },
    leaseOn: (host) => leases.get(host)!,
    startTurn(lane) {
      if (!worker.isStopping) track(runTurn(crawler, lane))
    },
    startDirectFetch(url) {
      const job = crawlJobOf(null, jobInputFor({ urls: [url], maxAttempts: 1 }).spec, SETTINGS.productToken)
      const deadline = timeline.clock.now() + 10_000
      track(
        fetchDirectly(
          { crawler, job, deadline },
          { kind: 'page', method: 'GET', url, state: {} },
          pageHandler,
        ),
      )
    },
    stop() {
      worker.isStopping = true
      stopped.abort()
      crawler.leases.recallAll()
      timeline.after(GRACE_MS, worker, () => crawler.halt())
      void Promise.all(underWay).then(() => (worker.isDead = true))
    },
  }

  const database = databaseOver(
    {
      errorFor(statement) {
        const now = timeline.clock.now()
        if (world.rejections.some(({ statements, until }) => until > now && statements.test(statement)))
          return Object.assign(new Error(UNLISTED), { code: 'XX000' })
        const isDown = worker.spells.some(({ kind, until }) => kind !== 'frozen' && until > now)
        return isDown ? broken() : undefined
      },
      losesAnswer(isTransaction) {
        if (worker.losesAnswerTo !== (isTransaction ? 'transaction' : 'statement')) return false
        worker.losesAnswerTo = undefined
        return true
      },
      onTransaction: (stage) => worker.reach(stage),
    },
    world,
  )

  function watched(keeper: LeaseKeeper): LeaseKeeper {
    return {
      ...keeper,
      async take(claim) {
        const leasedAt = timeline.clock.now()
        const lease = await keeper.take(claim)
        for (const [name, host] of lease?.hosts ?? []) {
          leases.set(name, { leasedAt, isDirect: claim.use === 'direct' })
          if (host.isTakenOver) world.tally.takeovers++
        }
        return lease && world.wrapLease(lease)
      },
    }
  }

  function boot() {
    const clock = {
      now: timeline.clock.now,
      sleep(ms: number, signal?: AbortSignal) {
        worker.reach('pause')
        return timeline.clock.sleep(ms, signal)
      },
    }
    const store = { database, queue: carelessQueue(world), clock }
    const read: Reader['read'] = (page, rules, options) =>
      timeline.clock.sleep(dice.between(1, 30)).then(() => readPage(page, rules, options))
    const reader = {
      read,
      queuedMs: () => 0,
      compare: async (name, input) => COMPARISONS[name](input),
      submitForm: async (page, step) => submitForm(page, step),
      readPager: async (page, paginate, options) => readPager(page, paginate, options),
    } as Reader
    const log = pino({ level: 'error' }, { write: (line) => void errors.push(line) })
    const fetcher = web.fetcherOf(worker)
    const real = createCrawler({
      store,
      settings: SETTINGS,
      reader,
      log,
      fetcher,
    })
    crawler = { ...real, leases: watched(real.leases), measureLag: () => () => 0 }
    void repeat(dice.between(...SWEEP_EVERY_MS), stopped.signal, () => sweep(store), report)
    void repeat(DEADLINES_EVERY_MS, stopped.signal, () => stopOverdueJobs(store), report)
  }

  workers.push(worker)
  timeline.after(0, worker, boot)
  return worker
}
