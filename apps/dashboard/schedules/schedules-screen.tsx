import type { ReactNode } from 'react'
import type { ScheduleSummary } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { usePaged } from '../service/use-paged.ts'
import { Card } from '../ui/card.tsx'
import { Heading } from '../ui/heading.tsx'
import { NewLink } from '../ui/new-link.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { Table } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { Welcome } from '../ui/welcome.tsx'
import { scheduleColumns } from './schedule-columns.tsx'
import { pollOf, RunBadge } from './schedule-parts.tsx'

const COLUMNS = scheduleColumns<ScheduleSummary>({
  title: 'Last run',
  cell: ({ lastRun }) =>
    lastRun ? (
      <div className="row">
        <RunBadge run={lastRun} />
        <Time at={lastRun.slot} />
      </div>
    ) : (
      <span className="quiet">Not yet</span>
    ),
})

export function SchedulesScreen(): ReactNode {
  const paged = usePaged(['schedules'], (query, signal) => api().call('listSchedules', { query, signal }), {
    poll: ({ items }) => pollOf(items),
  })
  return (
    <>
      <Heading title="Schedules" actions={<NewLink what="watch" />}>
        Jobs that repeat.
      </Heading>
      <Card isFlush>
        <PagedList paged={paged} empty={<Welcome title="No schedules yet" />}>
          {(schedules) => (
            <Table label="Schedules" columns={COLUMNS} rows={schedules} keyOf={({ id }) => id} />
          )}
        </PagedList>
      </Card>
    </>
  )
}
