import { useState, type ReactNode } from 'react'
import { hasEnded, pagesLeft, type Job } from '../../client/index.ts'
import { Meter } from '../ui/meter.tsx'
import { counted, duration, whole } from '../words/numbers.ts'
import { pagesDone } from './job-facts.ts'
import { timeLeftMs, withSighting, type Sighting } from './time-left.ts'

function useTimeLeft(job: Job): number | null {
  const [sightings, setSightings] = useState<Sighting[]>([])
  const now = Date.now()
  const isRunning = job.status === 'running'
  if (!isRunning && sightings.length > 0) setSightings([])
  if (!isRunning || !job.startedAt) return null
  const latest = withSighting(sightings, { at: now, done: pagesDone(job) })
  if (latest !== sightings) setSightings(latest)
  return timeLeftMs(latest, Date.parse(job.startedAt), pagesLeft(job), now)
}

function timeWords({ spec, startedAt, finishedAt }: Job, leftMs: number | null): string {
  if (startedAt && finishedAt) return ` in ${duration(Date.parse(finishedAt) - Date.parse(startedAt))}`
  if (leftMs === null) return ''
  const canGrow = spec.follow !== false || spec.sitemaps !== false || spec.paginate
  return ` · ${canGrow ? 'at least' : 'about'} ${duration(Math.ceil(leftMs / 1000) * 1000)} left`
}

export function JobProgress({ job }: { job: Job }): ReactNode {
  const leftMs = useTimeLeft(job)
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
      <span className="quiet small">{share + counted(total, 'page') + timeWords(job, leftMs)}</span>
    </div>
  )
}
