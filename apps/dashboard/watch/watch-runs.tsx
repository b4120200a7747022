import type { ReactNode } from 'react'
import type { Series } from '../../client/index.ts'
import { isMoving } from '../jobs/job-facts.ts'
import { JobsTable } from '../jobs/jobs-table.tsx'
import { api } from '../service/client.ts'
import { BUSY_MS, CALM_MS } from '../service/queries.ts'
import { usePaged } from '../service/use-paged.ts'
import { Card } from '../ui/card.tsx'
import { Empty } from '../ui/empty.tsx'
import { PagedList } from '../ui/paged-list.tsx'

export function WatchRuns({ series: { series, scheduleCount } }: { series: Series }): ReactNode {
  const paged = usePaged(
    ['watch runs', series],
    (slice, signal) => api().call('listJobs', { query: { ...slice, series }, signal }),
    {
      poll: ({ items }) => (items.some(isMoving) ? BUSY_MS : CALM_MS),
    },
  )
  const empty = (
    <Empty icon="clock" title="No runs">
      {scheduleCount > 0 && 'Choose “Run now” to see results straight away.'}
    </Empty>
  )
  return (
    <Card isFlush>
      <PagedList paged={paged} empty={empty}>
        {(jobs) => <JobsTable jobs={jobs} />}
      </PagedList>
    </Card>
  )
}
