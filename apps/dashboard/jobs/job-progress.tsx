import { useEffect, useState, type ReactNode } from 'react'
import { hasEnded, pagesLeft, type Estimate, type Job } from '../../client/index.ts'
import { Meter } from '../ui/meter.tsx'
import { counted, duration, whole } from '../words/numbers.ts'
import { pagesDone } from './job-facts.ts'
import { timeLeftWords } from './time-left.ts'

/** It counts down by itself, since a job that waits does not change. */
function TimeLeft({ estimate }: { estimate: Estimate }): ReactNode {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000)
    return () => clearInterval(timer)
  }, [])
  const words = timeLeftWords(estimate, now)
  return words && ` · ${words}`
}

function timeTaken({ startedAt, finishedAt }: Job): string {
  return startedAt && finishedAt ? ` in ${duration(Date.parse(finishedAt) - Date.parse(startedAt))}` : ''
}

export function JobProgress({ job }: { job: Job }): ReactNode {
  const { fetched, skipped, failed } = job.counts
  const total = pagesDone(job) + pagesLeft(job)
  const share = hasEnded(job) ? '' : `${whole(pagesDone(job))} of `
  return (
    <div className="stack tight">
      <Meter
        label="Pages done"
        total={total}
        parts={[
          ['good', fetched],
          ['neutral', skipped],
          ['bad', failed],
        ]}
      />
      <span className="quiet small">
        {share + counted(total, 'page') + timeTaken(job)}
        {job.estimate && <TimeLeft estimate={job.estimate} />}
      </span>
    </div>
  )
}
