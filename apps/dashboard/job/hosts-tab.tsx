import type { ReactNode } from 'react'
import type { Job, JobHost } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { usePaged } from '../service/use-paged.ts'
import { linkTo } from '../shell/route.ts'
import { StateBadge } from '../ui/badge.tsx'
import { Card } from '../ui/card.tsx'
import { Empty } from '../ui/empty.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { whole } from '../words/numbers.ts'
import { sentenceCase, withoutCalls } from '../words/reasons.ts'
import { resultsKey, whileMoving } from './job-queries.ts'

function HostCell({ row: { host, blocked, capped, trouble } }: { row: JobHost }): ReactNode {
  return (
    <>
      <div className="row">
        <a href={linkTo(['hosts', host])}>{host}</a>
        {blocked && <StateBadge state="blocked" />}
        {capped && <StateBadge state="capped" />}
      </div>
      {trouble && <p className="quiet small">{withoutCalls(trouble.message)}</p>}
    </>
  )
}

const COLUMNS: Column<JobHost>[] = [
  { title: 'Host', kind: 'wide', cell: (row) => <HostCell row={row} /> },
  ...(['fetched', 'pending', 'skipped', 'failed'] as const).map((outcome): Column<JobHost> => ({
    title: sentenceCase(outcome),
    kind: 'end',
    cell: ({ counts }) => whole(counts[outcome]),
  })),
]

export function HostsTab({ job }: { job: Job }): ReactNode {
  const paged = usePaged(
    resultsKey(job, 'hosts'),
    (query, signal) => api().call('listJobHosts', { path: { id: job.id }, query, signal }),
    whileMoving(job),
  )
  return (
    <Card isFlush title="Hosts" note="Open a host to see why it waits, or to lift a block.">
      <PagedList paged={paged} empty={<Empty icon="globe" title="No hosts" />}>
        {(hosts) => <Table label="Hosts" columns={COLUMNS} rows={hosts} />}
      </PagedList>
    </Card>
  )
}
