import { pagesLeft, type Job } from '../../client/index.ts'

export interface Progress {
  show(job: Job): void
  clear(): void
}

const BAR_WIDTH = 20
const ERASE_LINE = '\r\u001B[K'

function roughly(ms: number): string {
  const seconds = Math.ceil(ms / 1000)
  if (seconds < 120) return `${seconds} s`
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`
}

export function progressLine(job: Pick<Job, 'status' | 'counts' | 'inputs'>, elapsedMs: number): string {
  const { status, counts } = job
  const left = pagesLeft(job)
  const done = counts.fetched + counts.skipped + counts.failed
  const total = done + left
  const filled = total === 0 ? 0 : Math.floor((BAR_WIDTH * done) / total)
  const requested = counts.fetched + counts.failed
  const canEstimate = status === 'running' && requested >= 3 && left > 0
  const parts = [
    `${done}/${total} pages`,
    counts.skipped > 0 && `${counts.skipped} skipped`,
    counts.failed > 0 && `${counts.failed} failed`,
    status !== 'running' && status,
    canEstimate && `about ${roughly((elapsedMs / requested) * left)} left`,
  ]
  return `${'█'.repeat(filled).padEnd(BAR_WIDTH, '░')} ${parts.filter(Boolean).join(', ')}`
}

/** Draws only on a terminal, which keeps logs free of escape sequences. */
export function progressBar(stream: NodeJS.WriteStream, terminalType: string | undefined): Progress {
  if (!stream.isTTY || terminalType === 'dumb') return { show() {}, clear() {} }
  const startedAt = performance.now()
  return {
    show(job) {
      const line = progressLine(job, performance.now() - startedAt)
      // A line that wraps could not be erased.
      stream.write(ERASE_LINE + line.slice(0, (stream.columns || 80) - 1))
    },
    clear: () => void stream.write(ERASE_LINE),
  }
}
