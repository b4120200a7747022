import type { ReactNode } from 'react'
import type { JobStatus } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { BUSY_MS, CALM_MS } from '../service/queries.ts'
import { usePaged } from '../service/use-paged.ts'
import { go, linkTo } from '../shell/route.ts'
import { Card } from '../ui/card.tsx'
import { Chips } from '../ui/chips.tsx'
import { Empty } from '../ui/empty.tsx'
import { Heading } from '../ui/heading.tsx'
import { Icon } from '../ui/icon.tsx'
import { NewLink } from '../ui/new-link.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { Welcome } from '../ui/welcome.tsx'
import { isMoving } from './job-facts.ts'
import { JobsTable } from './jobs-table.tsx'

const STATUSES: Record<string, string> = {
  '': 'All',
  running: 'Running',
  queued: 'Queued',
  paused: 'Paused',
  completed: 'Completed',
  blocked: 'Blocked',
  failed: 'Failed',
  cancelled: 'Cancelled',
}

export function JobsScreen({ query }: { query: URLSearchParams }): ReactNode {
  const status = (query.get('status') || undefined) as JobStatus | undefined
  const series = query.get('series') || undefined
  const paged = usePaged(
    ['jobs', status, series],
    (slice, signal) => api().call('listJobs', { query: { ...slice, status, series }, signal }),
    { poll: ({ items }) => (items.some(isMoving) ? BUSY_MS : CALM_MS) },
  )
  const isNew = !status && !series && paged.query.data?.items.length === 0
  const tools = (
    <>
      <Chips
        label="Status"
        value={status ?? ''}
        options={STATUSES}
        onChange={(chosen) => go(linkTo(['jobs'], { status: chosen, series }))}
      />
      {series && (
        <a className="button" href={linkTo(['jobs'], { status })}>
          Only this series <span className="unseen">(remove the filter)</span>
          <Icon name="close" />
        </a>
      )}
    </>
  )
  return (
    <>
      <Heading title="Jobs" actions={<NewLink what="job" />}>
        {series ? `Runs of the series “${series}”, newest first.` : 'Every crawl, newest first.'}
      </Heading>
      <Card isFlush tools={!isNew && tools}>
        <PagedList
          paged={paged}
          empty={isNew ? <Welcome title="No jobs yet" /> : <Empty title="No job matches this filter" />}
        >
          {(jobs) => <JobsTable jobs={jobs} />}
        </PagedList>
      </Card>
    </>
  )
}
