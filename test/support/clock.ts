import { setImmediate as nextTick } from 'node:timers/promises'

/** Runs as time does, but skips whatever is slept, and can be moved on by hand. */
export function skippingClock(start = Date.now()) {
  let offset = start - performance.now()
  const now = () => offset + performance.now()
  const advanceTo = (time: number) => void (offset += Math.max(0, time - now()))
  return {
    now,
    advanceTo,
    advance: (ms: number) => advanceTo(now() + ms),
    async sleep(ms: number, signal?: AbortSignal) {
      const end = now() + ms
      await nextTick()
      if (!signal?.aborted) advanceTo(end)
    },
  }
}
