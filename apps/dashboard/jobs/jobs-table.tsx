import type { ReactNode } from 'react'
import type { Job } from '../../client/index.ts'
import { Badge } from '../ui/badge.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { whole } from '../words/numbers.ts'
import { reasonTitle } from '../words/reasons.ts'
import { JobActions } from './job-actions.tsx'
import { JobBadge } from './job-badge.tsx'
import { jobLink, jobTitle } from './job-facts.ts'
import { JobProgress } from './job-progress.tsx'

const KINDS = { crawl: 'Started', retry: 'Retry, started', reextract: 'Read again' }

function Name({ job }: { job: Job }): ReactNode {
  return (
    <div>
      <a className="name" href={jobLink(job)}>
        {jobTitle(job)}
      </a>
      <p className="quiet small">
        {job.scheduleId ? 'Scheduled, started' : KINDS[job.kind]} <Time at={job.createdAt} />
      </p>
    </div>
  )
}

function Status({ job }: { job: Job }): ReactNode {
  return (
    <div>
      <JobBadge job={job} />
      {job.reason && job.status !== 'cancelled' && (
        <p className="quiet small">{reasonTitle(job.reason.code)}</p>
      )}
    </div>
  )
}

function Changes({ job: { counts } }: { job: Job }): ReactNode {
  const isSame = counts.changed + counts.new + counts.gone === 0
  if (isSame) return counts.unchanged > 0 && <span className="quiet small">No changes</span>
  return (
    <div className="row">
      {counts.changed > 0 && <Badge tone="warn">{whole(counts.changed)} changed</Badge>}
      {counts.new > 0 && <Badge tone="info">{whole(counts.new)} new</Badge>}
      {counts.gone > 0 && <Badge tone="bad">{whole(counts.gone)} gone</Badge>}
    </div>
  )
}

const COLUMNS: Column<Job>[] = [
  { title: 'Job', kind: 'wide', cell: (job) => <Name job={job} /> },
  { title: 'Status', cell: (job) => <Status job={job} /> },
  { title: 'Progress', cell: (job) => <JobProgress job={job} /> },
  { title: 'Changes', cell: (job) => <Changes job={job} /> },
  {
    title: 'Actions',
    kind: 'actions',
    cell: (job) => (
      <div className="row">
        <JobActions job={job} />
      </div>
    ),
  },
]

export function JobsTable({ jobs }: { jobs: Job[] }): ReactNode {
  return <Table label="Jobs" columns={COLUMNS} rows={jobs} keyOf={(job) => job.id} />
}
