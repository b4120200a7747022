import { setTimeout as wait } from 'node:timers/promises'
import { wantHost, type LeasedHost } from '../../core/store/hosts/leases.ts'
import type { Crawler } from '../crawler.ts'
import type { Lease } from './lease-keeper.ts'
import { loadQueues, nextQueue } from './round-robin.ts'
import { nextRequestAt } from '../pipeline/wait.ts'

export interface Waiter {
  crawler: Crawler
  /** No request starts after this time. */
  deadline: number
  signal?: AbortSignal
}

/** Turns leave a host free this long for a direct fetch, which asks again well before. */
const WANTED_MS = 1500
const ASK_AGAIN_MS = { first: 20, longest: 250 }
/** How long a direct fetch waits for a turn that is due and does not come. */
const TURN_OVERDUE_MS = 2000

/** The last direct fetch in each host's queue. Only the first one polls the database. */
const lines = new WeakMap<Crawler, Map<string, Promise<unknown>>>()

/** Runs `work` once everything queued before it under `key` has ended. */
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

/** Polls with backoff. It waits for other workers, so it uses real time and not the service's clock. */
async function poll<T>(
  { crawler, deadline, signal }: Waiter,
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

function takeLease(waiter: Waiter, host: string): Promise<Lease | null> {
  const { store, leases } = waiter.crawler
  return poll(waiter, async () => {
    const lane = await wantHost(store.database, host, store.clock.now() + WANTED_MS)
    const lease = await leases.take({ lane, use: 'direct' })
    if (lease?.hosts.has(host)) return lease
    await lease?.release(null)
    return null
  })
}

/** If the lane's last request was a direct fetch and a job is ready there, when that job's request is due. */
async function turnOwedAt(crawler: Crawler, lease: Lease): Promise<number | null> {
  const now = crawler.store.clock.now()
  const queues = await loadQueues(crawler, lease)
  const next = nextQueue(queues, now)
  if (!next) return null
  const { at, lastResponseAt } = nextRequestAt(next.queue)
  const dueAt = Math.max(at, now)
  // Times are stored to the millisecond.
  const wasTurn = queues.some(({ work }) => (work.lastRequestAt ?? 0) >= (lastResponseAt ?? 0) - 2)
  return lastResponseAt === null || wasTurn || next.at > dueAt ? null : dueAt
}

/** Takes the lease, but lets a waiting job send one request first: direct fetches and turns alternate. */
async function takeFairly(waiter: Waiter, host: string): Promise<Lease | null> {
  const { crawler, deadline } = waiter
  const { clock } = crawler.store
  const lease = await takeLease(waiter, host)
  if (!lease) return null
  const owedAt = await turnOwedAt(crawler, lease).catch(() => null)
  // A wait that outlasts the deadline is a hold or the like, which the caller may as well learn of now.
  if (owedAt === null || owedAt + TURN_OVERDUE_MS >= deadline) return lease
  await lease.release(null)
  await poll({ ...waiter, deadline: owedAt + TURN_OVERDUE_MS }, async () => {
    const isNear = owedAt - clock.now() < TURN_OVERDUE_MS
    return isNear && (await turnOwedAt(crawler, lease)) === null ? true : null
  })
  return takeLease(waiter, host)
}

/** Runs `work` under the lease of the host's lane. Null if the deadline or the signal came first. */
export function withDirectLease<T>(
  waiter: Waiter,
  host: string,
  work: (lease: Lease, host: LeasedHost) => Promise<T>,
): Promise<T | null> {
  const line = lines.get(waiter.crawler) ?? new Map<string, Promise<unknown>>()
  lines.set(waiter.crawler, line)
  return inLine(line, host, async () => {
    const lease = await takeFairly(waiter, host)
    if (!lease) return null
    try {
      return await work(lease, lease.hosts.get(host)!)
    } finally {
      await lease.release(null)
    }
  })
}
