import type { ReactNode } from 'react'
import type { Job } from '../../client/index.ts'
import { Badge, toneOf } from '../ui/badge.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { counted, whole } from '../words/numbers.ts'
import { reasonTitle } from '../words/reasons.ts'
import { changeCounts } from './change-counts.ts'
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

/** A job's row does not say whether it reached every page, so this speaks only of those that it read. */
function noChanges({ status, reason, warningCount, counts, finishedAt }: Job): string {
  if (!finishedAt) return 'None so far'
  const isWhole = status === 'completed' && !reason && warningCount === 0
  return isWhole && counts.unchanged > 0
    ? `None found in ${counted(counts.fetched, 'page')}`
    : 'Could not tell'
}

function Changes({ job }: { job: Job }): ReactNode {
  if (job.kind === 'reextract') return null
  const found = Object.entries(changeCounts(job)).filter(([, count]) => count > 0)
  if (found.length === 0) return <span className="quiet small">{noChanges(job)}</span>
  return (
    <div className="row">
      {found.map(([kind, count]) => (
        <Badge key={kind} tone={toneOf(kind)}>
          {whole(count)} {kind}
        </Badge>
      ))}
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
