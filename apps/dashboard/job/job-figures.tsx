import type { ReactNode } from 'react'
import type { Job } from '../../client/index.ts'
import { changeCounts } from '../jobs/change-counts.ts'
import { hasFields } from '../jobs/job-facts.ts'
import { Figures } from '../ui/facts.tsx'
import { whole } from '../words/numbers.ts'

function figuresOf(job: Job): Record<string, number> {
  const { fetched, skipped, failed, unchanged } = job.counts
  const pages = { 'Pages fetched': fetched, Skipped: skipped, Failed: failed }
  if (job.kind === 'reextract') return pages
  const counts = changeCounts(job)
  const changes = { New: counts.new, Changed: counts.changed, Gone: counts.gone }
  if (!hasFields(job)) return { ...pages, ...changes, Unchanged: unchanged }
  return {
    ...pages,
    'Records seen': job.records.seen,
    ...changes,
    ...(counts.back > 0 && { Back: counts.back }),
  }
}

export function JobFigures({ job }: { job: Job }): ReactNode {
  return <Figures figures={Object.entries(figuresOf(job)).map(([label, count]) => [label, whole(count)])} />
}
