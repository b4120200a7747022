import { setTimeout as wait } from 'node:timers/promises'
import { batched } from '../../core/batcher.ts'
import type { Store } from '../../core/store/store.ts'
import {
  LEASE_MS,
  recalledHosts,
  releaseLeases,
  renewLeases,
  takeLeases,
  type LeasedHost,
  type LeaseClaim,
  type Release,
} from '../../core/store/hosts/leases.ts'
import { lookupLimits } from '../batch-limits.ts'
import { RETRY_MS } from '../committer.ts'

export interface Lease {
  fence: number
  /** The lane's hosts. The holder keeps their state up to date as it goes. */
  hosts: Map<string, LeasedHost>
  /** Call it just before each request: it is the only way that a frozen process learns that it lost the lease. */
  holds(): boolean
  /** Aborts when the lease can no longer be relied on. A request under way must stop. */
  lost: AbortSignal
  /** Aborts when the holder should let go after the request under way. */
  recalled: AbortSignal
  /** `dueAt` is when the lane next needs a turn; null if the holder knows of no work. */
  release(dueAt: number | null): Promise<void>
}

export interface LeaseKeeper {
  take(claim: LeaseClaim): Promise<Lease | null>
  /** The leases held now. */
  count(): number
  /** Renews the leases, and recalls those whose hosts were marked as due. Call it a few times a second. */
  tend(): Promise<void>
  /** Gives up the leases that have run out. It needs no database, so it works while `tend` hangs. */
  expire(): void
  /** Recalls every lease, including those taken later. */
  recallAll(): void
  /** Also stops the requests under way. */
  loseAll(): void
}

interface Holding {
  claim: LeaseClaim
  hosts: LeasedHost[]
  /** From before the statement that took or renewed the lease was sent. */
  since: number
  sinceByWallClock: number
  lost: AbortController
  recalled: AbortController
}

/** A turn is woken this long before it is due, and sleeps the rest, so that it starts on time. */
export const WAKE_AHEAD_MS = 2000
const RENEW_AFTER_MS = LEASE_MS / 4
/** The holder stops this long before anyone else may start. */
const TRUSTED_MS = LEASE_MS - 2000

function lose(holding: Holding): void {
  holding.lost.abort()
  holding.recalled.abort()
}

function releaseOf(
  leased: LeasedHost,
  ending: Pick<Release, 'dueAt' | 'renewedAt' | 'hasLoggedAll'>,
): Release {
  const { host, fence, latency, lastResponseAt, holdUntil, holdReason } = leased
  return { host, fence, latency, lastResponseAt, holdUntil, holdReason, ...ending }
}

export function createLeaseKeeper({ database, queue, clock }: Store): LeaseKeeper {
  const holdings = new Set<Holding>()
  const limits = lookupLimits(() => holdings.size)
  let isClosing = false
  let isHalted = false

  const takeMany = batched(async (claims: LeaseClaim[]) => {
    const taken = { since: clock.now(), sinceByWallClock: Date.now() }
    const lanes = await takeLeases(database, claims, taken.since)
    return lanes.map((hosts) => hosts && { hosts, ...taken })
  }, limits)

  const releaseMany = batched(async (lanes: Release[][]) => {
    const now = clock.now()
    void queue.wake(await releaseLeases(database, lanes.flat(), now, now + WAKE_AHEAD_MS))
    return lanes.map(() => undefined)
  }, limits)

  function holds({ lost, since, sinceByWallClock }: Holding): boolean {
    // The monotonic clock stands still while a machine sleeps; the time of day does not.
    return (
      !lost.signal.aborted && clock.now() - since < TRUSTED_MS && Date.now() - sinceByWallClock < TRUSTED_MS
    )
  }

  /** A turn tries until this works: a lease left to run out would idle its lane, and count as a URL's interruption. */
  async function release(holding: Holding, dueAt: number | null): Promise<void> {
    holdings.delete(holding)
    lose(holding)
    const ending = { dueAt, renewedAt: holding.since, hasLoggedAll: !isHalted }
    for (;;) {
      try {
        return await releaseMany(holding.hosts.map((host) => releaseOf(host, ending)))
      } catch (error) {
        if (isClosing || holding.claim.use === 'direct') throw error
        await wait(RETRY_MS)
      }
    }
  }

  async function take(claim: LeaseClaim): Promise<Lease | null> {
    const taken = await takeMany(claim)
    if (!taken) return null
    const holding = { claim, ...taken, lost: new AbortController(), recalled: new AbortController() }
    holdings.add(holding)
    if (isClosing) holding.recalled.abort()
    return {
      fence: taken.hosts[0]?.fence ?? 0,
      hosts: new Map(taken.hosts.map((host) => [host.host, host])),
      holds: () => holds(holding),
      lost: holding.lost.signal,
      recalled: holding.recalled.signal,
      release: (dueAt) => release(holding, dueAt),
    }
  }

  async function renew(): Promise<void> {
    const held = [...holdings].filter(holds)
    const sent = { since: clock.now(), sinceByWallClock: Date.now() }
    if (!held.some(({ since }) => sent.since - since > RENEW_AFTER_MS)) return
    const renewed = await renewLeases(
      database,
      held.flatMap(({ hosts }) => hosts),
      sent.since,
    )
    const fences = new Map(renewed.map(({ host, fence }) => [host, fence]))
    for (const holding of held) {
      if (holding.hosts.every(({ host, fence }) => fences.get(host) === fence)) Object.assign(holding, sent)
      else lose(holding)
    }
  }

  async function tend(): Promise<void> {
    await renew()
    const turns = [...holdings].filter(({ claim }) => claim.use === 'turn')
    if (turns.length === 0) return
    const wanted = new Set(await recalledHosts(database))
    for (const { hosts, recalled } of turns) {
      if (hosts.some(({ host }) => wanted.has(host))) recalled.abort()
    }
  }

  return {
    take,
    count: () => holdings.size,
    tend,
    expire: () => [...holdings].filter((holding) => !holds(holding)).forEach(lose),
    recallAll() {
      isClosing = true
      for (const { recalled } of holdings) recalled.abort()
    },
    loseAll() {
      isClosing = isHalted = true
      holdings.forEach(lose)
    },
  }
}
