import type { Logger } from 'pino'
import { createBudget, type Budget, type Claim } from '../core/http/budget.ts'
import type { BodyRoom } from '../core/http/spool.ts'
import { MB } from '../core/reading/size.ts'

/**
 * The memory of one request, from its first byte to its commit. To rule out a deadlock, `body` is always
 * taken before `result`, and nothing that holds either waits for a request with the same budgets.
 */
export interface Room extends BodyRoom {
  /** For what is read from the body, where that is larger than the body. */
  result: Claim
  release(): void
}

/** A worker's budgets of memory. Jobs that wait for one take turns. */
export interface Memory {
  room(jobId: string | null): Room
  /** For a browser or a preflight, which must not wait behind crawls. */
  directRoom(jobId: string | null): Room
  /** Runs `work`, which loads a stored body and has it read, once there is room for that body. */
  withStoredBody<Value>(jobId: string | null, bytes: number, work: () => Promise<Value>): Promise<Value>
}

/** Nothing this small waits. The number of lanes bounds how much of it there is. */
export const SMALL_BYTES = 256 * 1024
const WARN_EVERY_MS = 600_000

/** Ordinary pages have a share of their own, beside that of large files. */
export function budgetOf(capacity: number): Budget {
  return createBudget(
    { upTo: SMALL_BYTES, capacity: Infinity },
    { upTo: MB, capacity },
    { upTo: Infinity, capacity },
  )
}

export function createMemory(readThreads: number, halted: AbortSignal, log: Logger): Memory {
  const buffers = budgetOf(16 * MB)
  const stored = budgetOf(16 * MB)
  let warnedAt = -Infinity

  function onDiskError(error: unknown): void {
    if (performance.now() - warnedAt < WARN_EVERY_MS) return
    warnedAt = performance.now()
    log.warn({ err: error }, 'Large bodies cannot wait on disk, so their downloads are paused. Check TMPDIR.')
  }

  function rooms(bodies: Budget, results: Budget): Memory['room'] {
    return (jobId) => {
      const claims = {
        buffer: buffers.claim(),
        body: bodies.claim(jobId, halted),
        result: results.claim(jobId, halted),
      }
      return { ...claims, onDiskError, release: () => Object.values(claims).forEach((one) => one.release()) }
    }
  }

  return {
    room: rooms(budgetOf(Math.max(32, 8 * readThreads) * MB), budgetOf(16 * MB)),
    directRoom: rooms(budgetOf(16 * MB), budgetOf(16 * MB)),
    async withStoredBody(jobId, bytes, work) {
      const claim = stored.claim(jobId, halted)
      await claim.hold(bytes)
      return work().finally(() => claim.release())
    },
  }
}

/**
 * For a value whose size is known only once it is made. If there is no room for it then, it is dropped,
 * and made again when there is. So `make` must change nothing.
 */
export async function makeWithin<Value>(
  claim: Claim,
  make: () => Promise<Value> | Value,
  bytesOf: (value: Value) => number,
): Promise<Value> {
  // In a function of its own, so that nothing refers to a dropped value during the wait.
  async function first(): Promise<{ value: Value } | number> {
    const value = await make()
    const bytes = bytesOf(value)
    return claim.tryHold(bytes) ? { value } : bytes
  }
  const made = await first()
  if (typeof made !== 'number') return made.value
  await claim.hold(made)
  return make()
}
