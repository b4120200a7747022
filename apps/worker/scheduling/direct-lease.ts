import { setTimeout as wait } from 'node:timers/promises'
import { wantHost } from '../../core/store/hosts/leases.ts'
import type { Crawler } from '../crawler.ts'
import type { Lease } from './lease-keeper.ts'
import { loadShares, nextShare } from './round-robin.ts'
import { nextSlot } from '../pipeline/wait.ts'

export interface Visitor {
  crawler: Crawler
  /** No request starts after this time. */
  deadline: number
  signal?: AbortSignal
}

/** Turns stand back this long for a visitor, who asks again well before. */
const WANTED_MS = 1500
const ASK_AGAIN_MS = { first: 20, longest: 250 }
/** How long past its slot a visitor waits for a turn that does not come. */
const TURN_OVERDUE_MS = 2000

/** The last visitor in each host's line. Only the first one asks the database. */
const lines = new WeakMap<Crawler, Map<string, Promise<unknown>>>()

/** Runs `work` once all that was lined up under `key` before it has ended. */
export function inLine<T>(
  line: Map<string, Promise<unknown>>,
  key: string,
  work: () => Promise<T>,
): Promise<T> {
  const done = (line.get(key) ?? Promise.resolve()).then(work)
  const leave = (): void => {
    if (line.get(key) === last) line.delete(key)
  }
  const last: Promise<unknown> = done.then(leave, leave)
  line.set(key, last)
  return done
}

/** Asks less and less often. It waits for other workers, so it goes by real time and not by the clock. */
async function poll<T>(
  { crawler, deadline, signal }: Visitor,
  ask: () => Promise<T | null>,
): Promise<T | null> {
  let waitMs = ASK_AGAIN_MS.first
  while (crawler.store.clock.now() < deadline && !signal?.aborted) {
    const answer = await ask()
    if (answer !== null) return answer
    await wait(waitMs, undefined, { signal }).catch(() => {})
    waitMs = Math.min(2 * waitMs, ASK_AGAIN_MS.longest)
  }
  return null
}

function takeLease(visitor: Visitor, host: string): Promise<Lease | null> {
  const { store, leases } = visitor.crawler
  return poll(visitor, async () => {
    const lane = await wantHost(store.database.pool, host, store.clock.now() + WANTED_MS)
    const lease = await leases.take({ lane, use: 'visit' })
    if (lease?.hosts.has(host)) return lease
    await lease?.release(null)
    return null
  })
}

/** If the lane's last request was a visitor's and a job is ready there, the time of that job's slot. */
async function turnOwedAt(crawler: Crawler, lease: Lease): Promise<number | null> {
  const now = crawler.store.clock.now()
  const shares = await loadShares(crawler, lease)
  const next = nextShare(new Set(shares), now)
  if (!next) return null
  const { host, plan } = next.share
  const demands = { floorMs: crawler.settings.minDelayMs, jobMs: plan.spec.delayMs ?? 0, own: null }
  const { at, lastResponseAt } = nextSlot(lease, host, demands, now)
  const slotAt = Math.max(at, now)
  // Times are stored to the millisecond.
  const wasTurn = shares.some(({ work }) => (work.lastRequestAt ?? 0) >= (lastResponseAt ?? 0) - 2)
  return lastResponseAt === null || wasTurn || next.at > slotAt ? null : slotAt
}

/** Takes the lease, but lets a waiting job send one request first: visits and turns alternate. */
async function takeFairly(visitor: Visitor, host: string): Promise<Lease | null> {
  const { crawler, deadline } = visitor
  const { clock } = crawler.store
  const lease = await takeLease(visitor, host)
  if (!lease) return null
  const owedAt = await turnOwedAt(crawler, lease).catch(() => null)
  // A wait that outlasts the deadline is a hold or the like, which the visitor may as well learn of now.
  if (owedAt === null || owedAt + TURN_OVERDUE_MS >= deadline) return lease
  await lease.release(null)
  await poll({ ...visitor, deadline: owedAt + TURN_OVERDUE_MS }, async () => {
    const isNear = owedAt - clock.now() < TURN_OVERDUE_MS
    return isNear && (await turnOwedAt(crawler, lease)) === null ? true : null
  })
  return takeLease(visitor, host)
}

/** Runs `work` under the lease of the host's lane. Null if the deadline or the signal came first. */
export function withVisitLease<T>(
  visitor: Visitor,
  host: string,
  work: (lease: Lease) => Promise<T>,
): Promise<T | null> {
  const line = lines.get(visitor.crawler) ?? new Map<string, Promise<unknown>>()
  lines.set(visitor.crawler, line)
  return inLine(line, host, async () => {
    const lease = await takeFairly(visitor, host)
    if (!lease) return null
    try {
      return await work(lease)
    } finally {
      await lease.release(null)
    }
  })
}
