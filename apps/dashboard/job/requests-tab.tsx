import type { ReactNode } from 'react'
import type { Job } from '../../client/index.ts'
import { RequestsTable } from '../hosts/requests-table.tsx'
import { api } from '../service/client.ts'
import { usePaged } from '../service/use-paged.ts'
import { Card } from '../ui/card.tsx'
import { Empty } from '../ui/empty.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { resultsKey, whileMoving } from './job-queries.ts'

export function RequestsTab({ job }: { job: Job }): ReactNode {
  const paged = usePaged(
    resultsKey(job, 'requests'),
    (query, signal) => api().call('listJobRequests', { path: { id: job.id }, query, signal }),
    whileMoving(job),
  )
  return (
    <Card isFlush title="Requests" note="Everything sent for this job, oldest first.">
      <PagedList paged={paged} empty={<Empty title="Nothing has been sent" />}>
        {(requests) => <RequestsTable requests={requests} />}
      </PagedList>
    </Card>
  )
}
