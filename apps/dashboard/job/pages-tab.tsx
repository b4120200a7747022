import { type ReactNode } from 'react'
import type { Job, Page } from '../../client/index.ts'
import { hasFields } from '../jobs/job-facts.ts'
import { searched } from '../records/filters.ts'
import { useChoice, useParam } from '../shell/route.ts'
import { StateBadge } from '../ui/badge.tsx'
import { Card } from '../ui/card.tsx'
import { Chips } from '../ui/chips.tsx'
import { Empty } from '../ui/empty.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { SearchBox } from '../ui/search-box.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { useSettled } from '../ui/use-settled.ts'
import { pageReasonTitle, reasonTitle } from '../words/reasons.ts'
import { Exports } from './exports.tsx'
import { usePages } from './job-queries.ts'
import { Landing, PageLink } from './page-link.tsx'

const LONGEST_SEARCH = 500
const OUTCOMES = {
  all: 'All',
  fetched: 'Fetched',
  pending: 'Pending',
  skipped: 'Skipped',
  failed: 'Failed',
  warned: 'With warnings',
}

/** What tells apart the pages of a search, which share their URL. */
function placeOf({ inputs, pageNumber, pagingEnd }: Page): string {
  const values = Object.entries(inputs ?? {}).map(([name, value]) => `${name} ${value}`)
  const number = pagingEnd ? `page ${pageNumber}, the last` : (pageNumber ?? 1) > 1 && `page ${pageNumber}`
  return [...values, number].filter(Boolean).join(', ')
}

function columnsOf(jobId: string): Column<Page>[] {
  return [
    {
      title: 'Page',
      kind: 'wide',
      cell: (page) => (
        <div>
          <PageLink url={page.url} jobId={jobId} /> <span className="quiet small">{placeOf(page)}</span>
          <Landing page={page} />
        </div>
      ),
    },
    {
      title: 'Outcome',
      cell: ({ outcome, reason, httpStatus, warnings }) => (
        <div className="row">
          <StateBadge state={outcome} />
          {reason && <span className="quiet small">{pageReasonTitle({ reason, httpStatus })}</span>}
          {warnings.map(({ code, message }) => (
            <span key={code} className="warn toned small" title={message}>
              {reasonTitle(code)}
            </span>
          ))}
        </div>
      ),
    },
    {
      title: 'Change',
      cell: ({ change }) =>
        change && (
          <div>
            <StateBadge state={change} />
          </div>
        ),
    },
    { title: 'Status', kind: 'end', cell: ({ httpStatus }) => httpStatus },
    { title: 'Fetched', kind: 'end', cell: ({ fetchedAt }) => fetchedAt && <Time at={fetchedAt} /> },
  ]
}

export function PagesTab({ job }: { job: Job }): ReactNode {
  const [outcome, setOutcome] = useChoice('outcome', OUTCOMES)
  const [typed, setTyped] = useParam('q')
  const q = searched(useSettled(typed), LONGEST_SEARCH)
  const paged = usePages(
    job,
    outcome === 'warned' ? { only: outcome, q } : { outcome: outcome === 'all' ? undefined : outcome, q },
  )
  const tools = (
    <>
      <Chips label="Outcome" value={outcome} options={OUTCOMES} onChange={setOutcome} />
      <div className="row">
        <SearchBox label="Find a URL or a part of one" value={typed} onChange={setTyped} />
        {!hasFields(job) && <Exports job={job} />}
      </div>
    </>
  )
  return (
    <Card isFlush tools={tools}>
      <PagedList paged={paged} empty={<Empty title="No page matches" />}>
        {(pages) => <Table label="Pages" columns={columnsOf(job.id)} rows={pages} />}
      </PagedList>
    </Card>
  )
}
