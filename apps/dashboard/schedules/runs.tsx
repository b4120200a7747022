import type { ReactNode } from 'react'
import type { ScheduleRun } from '../../client/index.ts'
import { isMoving, jobLink } from '../jobs/job-facts.ts'
import { api } from '../service/client.ts'
import { BUSY_MS, CALM_MS } from '../service/queries.ts'
import { usePaged } from '../service/use-paged.ts'
import { Card } from '../ui/card.tsx'
import { Empty } from '../ui/empty.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { moment } from '../words/times.ts'
import { RunBadge } from './schedule-parts.tsx'

function Result({ run: { jobId, message } }: { run: ScheduleRun }): ReactNode {
  if (!jobId) return <span className="quiet">{message}</span>
  return (
    <span>
      <a href={jobLink({ id: jobId })}>Open the job</a> ·{' '}
      <a href={jobLink({ id: jobId }, 'changes')}>See its changes</a>
    </span>
  )
}

const COLUMNS: Column<ScheduleRun>[] = [
  { title: 'Due', cell: ({ slot }) => moment(slot) },
  {
    title: 'Outcome',
    cell: (run) => (
      <div>
        <RunBadge run={run} />
      </div>
    ),
  },
  { title: 'Result', kind: 'wide', cell: (run) => <Result run={run} /> },
]

export function Runs({ id }: { id: string }): ReactNode {
  const paged = usePaged(
    ['runs', id],
    (query, signal) => api().call('listScheduleRuns', { path: { id }, query, signal }),
    {
      poll: ({ items }) =>
        items.some(({ jobStatus: status }) => status && isMoving({ status })) ? BUSY_MS : CALM_MS,
    },
  )
  return (
    <Card isFlush title="Past runs">
      <PagedList
        paged={paged}
        empty={
          <Empty icon="clock" title="It has not run yet">
            Choose “Run now” to see results straight away.
          </Empty>
        }
      >
        {(runs) => <Table label="Past runs" columns={COLUMNS} rows={runs} />}
      </PagedList>
    </Card>
  )
}
