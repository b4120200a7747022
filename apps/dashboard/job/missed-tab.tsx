import type { ReactNode } from 'react'
import { hasEnded, type Job, type Page } from '../../client/index.ts'
import { Card } from '../ui/card.tsx'
import { Empty } from '../ui/empty.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { pageReasonTitle, withoutCalls } from '../words/reasons.ts'
import { usePages } from './job-queries.ts'
import { LeftLinks } from './left-links.tsx'
import { PageLink } from './page-link.tsx'

const HEADINGS = {
  failed: { title: 'Failed', note: 'Requested, without success.' },
  skipped: { title: 'Skipped', note: 'Skipped on purpose.' },
}

function Why({ page: { reason, httpStatus } }: { page: Page }): ReactNode {
  if (!reason) return null
  return (
    <div>
      <strong>{pageReasonTitle({ reason, httpStatus })}</strong>
      <p className="quiet">{withoutCalls(reason.message)}</p>
    </div>
  )
}

function MissedPages({ job, outcome }: { job: Job; outcome: 'failed' | 'skipped' }): ReactNode {
  const paged = usePages(job, { outcome })
  const columns: Column<Page>[] = [
    { title: 'Page', kind: 'wide', cell: ({ url }) => <PageLink url={url} jobId={job.id} /> },
    { title: 'Why', kind: 'wide', cell: (page) => <Why page={page} /> },
  ]
  return (
    <Card isFlush {...HEADINGS[outcome]}>
      <PagedList paged={paged} empty={null}>
        {(pages) => <Table label={`${HEADINGS[outcome].title} pages`} columns={columns} rows={pages} />}
      </PagedList>
    </Card>
  )
}

export function MissedTab({ job }: { job: Job }): ReactNode {
  const outcomes = (['failed', 'skipped'] as const).filter((outcome) => job.counts[outcome] > 0)
  return (
    <>
      {outcomes.map((outcome) => (
        <MissedPages key={outcome} job={job} outcome={outcome} />
      ))}
      {outcomes.length === 0 && (
        <Card isFlush>
          <Empty
            icon="check"
            title={`No page was skipped, and none failed${hasEnded(job) ? '' : ' so far'}`}
          />
        </Card>
      )}
      {job.linksLeft.total > 0 && <LeftLinks job={job} />}
    </>
  )
}
