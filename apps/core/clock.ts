import { setTimeout as wait } from 'node:timers/promises'

/** Time as the service sees it. It is passed in everywhere, so that tests can move it. */
export interface Clock {
  /** Milliseconds since 1970, with a fraction. */
  now(): number
  /** Resolves when `now()` has moved on by `ms`, or as soon as `signal` aborts. Never rejects. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>
}

/** Timers overflow at 24.8 days and then fire at once, so a long sleep is made of short ones. */
const LONGEST_TIMER_MS = 3_600_000

/** A clock that does not follow this machine's time of day, but runs steadily from `offset()`. */
export function steadyClock(offset: () => number = () => performance.timeOrigin): Clock {
  return {
    now: () => offset() + performance.now(),
    async sleep(ms, signal) {
      const end = performance.now() + ms
      // A timer can fire a little early, and a pause must never be short.
      for (let left = ms; left > 0 && !signal?.aborted; left = end - performance.now()) {
        await wait(Math.min(Math.ceil(left), LONGEST_TIMER_MS), undefined, { signal }).catch(() => {})
      }
    },
  }
}
