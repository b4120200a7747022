import type { BatchLimits } from '../core/batcher.ts'

/**
 * A trip to the database costs about as much as ten of its rows. The more lanes a worker has, the longer each
 * waits to be served anyway, and so the longer they can wait for one another at no cost in pace.
 */
function gathering(size: number, msPerLane: number, longestMs: number, lanes: () => number): BatchLimits {
  return { size, everyMs: () => Math.min(lanes() * msPerLane, longestMs) }
}

/**
 * A commit is some thirty trips, so it waits longer, and longer still while pages queue for the reading threads.
 * It never waits for more than half the lanes, so the rest keep the threads busy.
 */
export function commitLimits(lanes: () => number, queuedMs: () => number = () => 0): BatchLimits {
  const limits = gathering(200, 0.7, 150, lanes)
  const everyMs = (): number => Math.max(limits.everyMs(), Math.min(queuedMs() / 2, 300))
  return { ...limits, everyMs, enough: () => lanes() / 2 }
}

export function lookupLimits(lanes: () => number): BatchLimits {
  return gathering(256, 0.1, 40, lanes)
}
