import type { ReactNode } from 'react'
import type { Change, Job } from '../../client/index.ts'
import type { ExportFormat } from '../../core/exports/formats.ts'
import { hasFields } from '../jobs/job-facts.ts'
import { api } from '../service/client.ts'
import { Downloads } from '../ui/downloads.tsx'

export function Exports({ job, change }: { job: Job; change?: Change }): ReactNode {
  const formats: ExportFormat[] = hasFields(job) ? ['csv', 'jsonl'] : []
  if (job.spec.snapshots) formats.push('warc')
  return (
    <Downloads
      formats={formats}
      path={`/jobs/${job.id}/export`}
      query={{ change }}
      load={(format) => api().raw('exportJob', { path: { id: job.id }, query: { format, change } })}
    />
  )
}
