import type { ReactNode } from 'react'
import type { Job, JobHost, JobWait } from '../../client/index.ts'
import { Pause } from '../hosts/pause.tsx'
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
import { resultsKey, useWaits, whileMoving } from './job-queries.ts'

type Row = JobHost & { wait: JobWait | undefined }

function HostCell({ row: { host, blocked, capped, trouble, wait } }: { row: Row }): ReactNode {
  return (
    <>
      <div className="row">
        <a href={linkTo(['hosts', host])}>{host}</a>
        {blocked && <StateBadge state="blocked" />}
        {capped && <StateBadge state="capped" />}
      </div>
      {wait?.reason && <p className="quiet small">{wait.reason.message}</p>}
      {trouble && <p className="quiet small">Latest trouble: {withoutCalls(trouble.message)}</p>}
    </>
  )
}

const COLUMNS: Column<Row>[] = [
  { title: 'Host', kind: 'wide', cell: (row) => <HostCell row={row} /> },
  ...(['fetched', 'pending', 'skipped', 'failed'] as const).map((outcome): Column<Row> => ({
    title: sentenceCase(outcome),
    kind: 'end',
    cell: ({ counts }) => whole(counts[outcome]),
  })),
]

const PAUSE: Column<Row> = { title: 'Pause', kind: 'end', cell: ({ wait }) => wait && <Pause of={wait} /> }

export function HostsTab({ job }: { job: Job }): ReactNode {
  const paged = usePaged(
    resultsKey(job, 'hosts'),
    (query, signal) => api().call('listJobHosts', { path: { id: job.id }, query, signal }),
    whileMoving(job),
  )
  const waits = new Map(useWaits(job).hosts.map((wait) => [wait.host, wait]))
  const columns = waits.size > 0 ? [...COLUMNS, PAUSE] : COLUMNS
  return (
    <Card isFlush title="Hosts" note="Open a host to see its requests, set its policy or lift a block.">
      <PagedList paged={paged} empty={<Empty icon="globe" title="No hosts" />}>
        {(hosts) => (
          <Table
            label="Hosts"
            columns={columns}
            rows={hosts.map((row) => ({ ...row, wait: waits.get(row.host) }))}
          />
        )}
      </PagedList>
    </Card>
  )
}
