import type { ReactNode } from 'react'
import type { Series } from '../../client/index.ts'
import { scheduleColumns } from '../schedules/schedule-columns.tsx'
import { Card } from '../ui/card.tsx'
import { Table } from '../ui/table.tsx'
import { whole } from '../words/numbers.ts'

/** For a watch with several schedules. */
export function WatchSchedules({ watch: { schedules, scheduleCount } }: { watch: Series }): ReactNode {
  const note =
    scheduleCount > schedules.length &&
    `The ${schedules.length} of ${whole(scheduleCount)} that are due soonest.`
  return (
    <Card isFlush title="Schedules" note={note}>
      <Table label="Schedules" columns={scheduleColumns()} rows={schedules} keyOf={({ id }) => id} />
    </Card>
  )
}
