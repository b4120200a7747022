const POLL_MS = 100
/** A call that has waited long is not made much longer by a slow poll. */
const SHARE_OF_WAIT = 1 / 25

interface Waiter {
  jobId: string
  release(): void
}

/** Resolves when the job has ended or is gone, when the time is up, or when `signal` aborts. */
export type WaitForJob = (jobId: string, ms: number, signal: AbortSignal) => Promise<void>

/**
 * Workers may be other processes, so the end of a job is found by polling. All waiters share one
 * query, and nothing is polled while nobody waits.
 */
export function jobWaiters(
  unfinishedAmong: (ids: string[]) => Promise<string[]>,
  shortestPollMs: number = POLL_MS,
): WaitForJob {
  const waiters = new Set<Waiter>()
  let isPolling = false
  let timer: NodeJS.Timeout | undefined
  let dueAt = Infinity
  let newestAt = 0

  function pollSoon(): void {
    if (isPolling || waiters.size === 0) return
    const now = performance.now()
    const ms = Math.min(Math.max((now - newestAt) * SHARE_OF_WAIT, shortestPollMs), POLL_MS)
    if (now + ms >= dueAt) return
    dueAt = now + ms
    clearTimeout(timer)
    timer = setTimeout(() => void poll(), ms).unref()
  }

  async function poll(): Promise<void> {
    isPolling = true
    dueAt = Infinity
    const asked = [...waiters]
    const ids = [...new Set(asked.map((waiter) => waiter.jobId))]
    // After a failure all waiters are released, and each gets the error from its own query.
    const unfinished = new Set(ids.length > 0 ? await unfinishedAmong(ids).catch(() => []) : [])
    for (const waiter of asked) if (!unfinished.has(waiter.jobId)) waiter.release()
    isPolling = false
    pollSoon()
  }

  return (jobId, ms, signal) =>
    new Promise((resolve) => {
      const waiter = { jobId, release }
      const overdue = setTimeout(release, ms)

      function release(): void {
        clearTimeout(overdue)
        signal.removeEventListener('abort', release)
        waiters.delete(waiter)
        resolve()
      }

      waiters.add(waiter)
      newestAt = performance.now()
      signal.addEventListener('abort', release)
      if (signal.aborted) release()
      pollSoon()
    })
}
