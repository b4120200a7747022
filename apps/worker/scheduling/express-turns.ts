import { lanesWithScrapes } from '../../core/store/jobs/open-work.ts'
import type { Crawler } from '../crawler.ts'
import { WAKE_AHEAD_MS } from './lease-keeper.ts'

/**
 * Turns for the lanes at which a scrape waits. They skip the queue and have slots of their own, since a backlog
 * of slow hosts can fill both. The lease keeps them apart from the queue's turns.
 */
export interface ExpressTurns {
  /** Starts those that are due. Call it several times a second. */
  start(): Promise<void>
  /** Waits for those under way. */
  ended(): Promise<unknown>
}

const LEAST_SLOTS = 4
/** Of the worker's concurrency, and on top of it. */
const SHARE_OF_SLOTS = 1 / 8

export function createExpressTurns(
  { store, settings, leases }: Crawler,
  turn: (lane: string) => Promise<void>,
): ExpressTurns {
  const slots = Math.max(LEAST_SLOTS, Math.ceil(settings.concurrency * SHARE_OF_SLOTS))
  const running = new Set<Promise<void>>()
  return {
    async start() {
      // An idle worker takes the lane from the queue at once.
      if (leases.count() === 0 || running.size >= slots) return
      const now = store.clock.now()
      const times = { now, dueBefore: now + WAKE_AHEAD_MS }
      for (const lane of await lanesWithScrapes(store.database, times, slots - running.size)) {
        const started = turn(lane).finally(() => running.delete(started))
        running.add(started)
      }
    },
    ended: () => Promise.all(running),
  }
}
