/** Claims of up to `upTo` bytes share `capacity`. With several tiers, small claims never wait for large ones. */
export interface Tier {
  upTo: number
  capacity: number
}

/**
 * One holder's share of a budget. Asking for less than it holds always works. Asking for more gives up what it
 * holds before it waits, so holders never wait for one another in a circle.
 */
export interface Claim {
  /** False, with nothing changed, if it would have to wait. */
  tryHold(bytes: number): boolean
  /** Rejects if the claim is released, asked again or its signal aborts while it waits. */
  hold(bytes: number): Promise<void>
  release(): void
}

export interface Budget {
  /** Owners that wait are served round-robin, so that one's backlog does not hold up the others. */
  claim(owner?: string | null, signal?: AbortSignal): Claim
}

interface Pool extends Tier {
  used: number
  /** By owner, in the order of the round. */
  waiting: Map<unknown, Set<() => void>>
}

function admitWaiting(pool: Pool): void {
  for (const [owner, queue] of pool.waiting) {
    if (pool.used >= pool.capacity) return
    const [admit] = queue
    pool.waiting.delete(owner)
    if (!admit) continue
    if (queue.size > 1) pool.waiting.set(owner, queue)
    admit()
  }
}

/**
 * A claim is granted while its tier is not full, whatever its size. So none is too large ever to be served, and
 * a tier holds less than its capacity plus one claim. `tiers` are in rising order, and the last takes any size.
 */
export function createBudget(...tiers: Tier[]): Budget {
  const pools = tiers.map((tier): Pool => ({ ...tier, used: 0, waiting: new Map() }))
  const poolFor = (bytes: number): Pool => pools.find(({ upTo }) => bytes <= upTo) ?? pools.at(-1)!

  function claim(owner?: string | null, signal?: AbortSignal): Claim {
    let pool = poolFor(0)
    let held = 0
    let stopWaiting: (() => void) | undefined

    function set(to: Pool, bytes: number): void {
      const from = pool
      from.used -= held
      to.used += bytes
      pool = to
      held = bytes
      if (to !== from) admitWaiting(from)
    }

    function tryHold(bytes: number): boolean {
      stopWaiting?.()
      const to = bytes <= held ? pool : poolFor(bytes)
      if (bytes > held && to.used >= to.capacity) return false
      set(to, bytes)
      admitWaiting(to)
      return true
    }

    async function hold(bytes: number): Promise<void> {
      if (bytes > held) tryHold(0)
      if (tryHold(bytes)) return
      signal?.throwIfAborted()
      const to = poolFor(bytes)
      const queue = to.waiting.get(owner) ?? new Set()
      await new Promise<void>((resolve, reject) => {
        function leave(): void {
          stopWaiting = undefined
          signal?.removeEventListener('abort', giveUp)
          queue.delete(admit)
        }
        function admit(): void {
          leave()
          set(to, bytes)
          resolve()
        }
        function giveUp(): void {
          leave()
          reject(new Error('The wait for memory was stopped.'))
        }
        stopWaiting = giveUp
        signal?.addEventListener('abort', giveUp)
        to.waiting.set(owner, queue.add(admit))
      })
    }

    return { tryHold, hold, release: () => void tryHold(0) }
  }

  return { claim }
}
