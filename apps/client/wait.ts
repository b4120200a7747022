import { TreadlightError } from './error.ts'
import type { Job } from './openapi.ts'

export interface WaitOptions {
  /** Called with the job at first, then whenever its status or counts have changed, about once a second. */
  onProgress?: (job: Job) => void
  /** Called with every answer, about once a second: the `estimate` can change while the counts do not. */
  onPoll?: (job: Job) => void
  signal?: AbortSignal
  /** How long the service may be unreachable, as in a restart, before the wait fails. Default: five minutes. */
  maxOutageMs?: number
}

/** Under the minute after which proxies commonly drop a silent connection. */
const LONG_POLL_SECONDS = 30
const SHORTEST_ROUND_MS = 100
const LONGEST_RETRY_MS = 5000

export function hasEnded(job: Pick<Job, 'finishedAt'>): boolean {
  return job.finishedAt !== null
}

/** The pages that a job is known to have left: those pending, and one for each combination of inputs not yet started. */
export function pagesLeft({ status, counts, inputs }: Pick<Job, 'status' | 'counts' | 'inputs'>): number {
  const isOpen = status === 'queued' || status === 'running' || status === 'paused'
  return counts.pending + (isOpen ? inputs.total - inputs.started : 0)
}

function isOutage(error: unknown): boolean {
  return (
    error instanceof TreadlightError && (error.status === 0 || error.status === 429 || error.status >= 500)
  )
}

function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, ms)
    signal?.addEventListener('abort', wake)
    if (signal?.aborted) wake()
    function wake(): void {
      clearTimeout(timer)
      signal?.removeEventListener('abort', wake)
      resolve()
    }
  })
}

async function throughOutage(read: () => Promise<Job>, options: WaitOptions): Promise<Job> {
  const { signal, maxOutageMs = 300_000 } = options
  let unreachableSince: number | undefined
  for (let retryMs = SHORTEST_ROUND_MS; ; retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS)) {
    signal?.throwIfAborted()
    try {
      return await read()
    } catch (error) {
      unreachableSince ??= Date.now()
      if (!isOutage(error) || Date.now() - unreachableSince >= maxOutageMs) throw error
    }
    await sleep(retryMs, signal)
  }
}

export async function waitUntilEnded(
  read: (waitSeconds: number) => Promise<Job>,
  options: WaitOptions,
): Promise<Job> {
  const { onProgress, onPoll, signal } = options
  const pollSeconds = onProgress || onPoll ? 1 : LONG_POLL_SECONDS
  let reported = ''
  for (let wait = 0; ; wait = pollSeconds) {
    const askedAt = Date.now()
    const job = await throughOutage(() => read(wait), options)
    onPoll?.(job)
    const progress = JSON.stringify([job.status, job.counts])
    if (progress !== reported) onProgress?.(job)
    reported = progress
    if (hasEnded(job)) return job
    // A service that is shutting down answers long polls at once.
    if (wait > 0 && Date.now() - askedAt < SHORTEST_ROUND_MS) await sleep(SHORTEST_ROUND_MS, signal)
  }
}
