import { pagesLeft, type Estimate, type Job } from '../../client/index.ts'

export interface Progress {
  show(job: Job): void
  clear(): void
}

const BAR_WIDTH = 20
const ERASE_LINE = '\r\u001B[K'

function inUnits(seconds: number): string {
  if (seconds < 120) return `${seconds} s`
  const minutes = Math.round(seconds / 60)
  return minutes < 120 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`
}

function timeLeft({ endsAt, isLowerBound }: Estimate, now: number): string | false {
  const seconds = Math.round((Date.parse(endsAt) - now) / 1000)
  return seconds > 0 && `${isLowerBound ? 'at least' : 'about'} ${inUnits(seconds)} left`
}

export function progressLine(
  job: Pick<Job, 'status' | 'counts' | 'inputs' | 'estimate'>,
  now: number,
): string {
  const { status, counts, estimate } = job
  const left = pagesLeft(job)
  const done = counts.fetched + counts.skipped + counts.failed
  const total = done + left
  const filled = total === 0 ? 0 : Math.floor((BAR_WIDTH * done) / total)
  const parts = [
    `${done}/${total} pages`,
    counts.skipped > 0 && `${counts.skipped} skipped`,
    counts.failed > 0 && `${counts.failed} failed`,
    status !== 'running' && status,
    estimate && timeLeft(estimate, now),
  ]
  return `${'█'.repeat(filled).padEnd(BAR_WIDTH, '░')} ${parts.filter(Boolean).join(', ')}`
}

/** Draws only on a terminal, which keeps logs free of escape sequences. */
export function progressBar(stream: NodeJS.WriteStream, terminalType: string | undefined): Progress {
  if (!stream.isTTY || terminalType === 'dumb') return { show() {}, clear() {} }
  return {
    show(job) {
      const line = progressLine(job, Date.now())
      // A line that wraps could not be erased.
      stream.write(ERASE_LINE + line.slice(0, (stream.columns || 80) - 1))
    },
    clear: () => void stream.write(ERASE_LINE),
  }
}
