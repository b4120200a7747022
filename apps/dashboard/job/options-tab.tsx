import type { ReactNode } from 'react'
import type { Delivery, Job } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { CALM_MS } from '../service/queries.ts'
import { usePaged } from '../service/use-paged.ts'
import { StateBadge } from '../ui/badge.tsx'
import { Card } from '../ui/card.tsx'
import { CopyButton } from '../ui/copy-button.tsx'
import { Empty } from '../ui/empty.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { resultsKey } from './job-queries.ts'

const COLUMNS: Column<Delivery>[] = [
  { title: 'Event', cell: ({ type }) => <code>{type}</code> },
  {
    title: 'Status',
    cell: ({ status }) => (
      <div>
        <StateBadge state={status} />
      </div>
    ),
  },
  {
    title: 'Last answer',
    kind: 'wide',
    cell: ({ attempts }) => attempts.at(-1)?.error ?? attempts.at(-1)?.httpStatus,
  },
  { title: 'Attempts', kind: 'end', cell: ({ attempts }) => attempts.length },
  {
    title: 'Next attempt',
    kind: 'end',
    cell: ({ nextAttemptAt }) => nextAttemptAt && <Time at={nextAttemptAt} />,
  },
]

function Deliveries({ job }: { job: Job }): ReactNode {
  const paged = usePaged(
    resultsKey(job, 'deliveries'),
    (query, signal) => api().call('listDeliveries', { path: { id: job.id }, query, signal }),
    { poll: () => CALM_MS },
  )
  return (
    <Card isFlush title="Webhook deliveries">
      <PagedList paged={paged} empty={<Empty title="No events yet" />}>
        {(deliveries) => <Table label="Deliveries" columns={COLUMNS} rows={deliveries} />}
      </PagedList>
    </Card>
  )
}

export function OptionsTab({ job }: { job: Job }): ReactNode {
  const json = JSON.stringify(job.spec, null, 2)
  return (
    <>
      {(job.spec.webhook ?? job.spec.alerts) && <Deliveries job={job} />}
      <Card
        title="Options"
        note={`What job ${job.id} ran with, defaults included.`}
        tools={<CopyButton text={json}>Copy</CopyButton>}
      >
        <pre>{json}</pre>
      </Card>
    </>
  )
}
