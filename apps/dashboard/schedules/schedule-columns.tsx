import type { SeriesSchedule } from '../../client/index.ts'
import { jobLink } from '../jobs/job-facts.ts'
import { linkTo } from '../shell/route.ts'
import type { Column } from '../ui/table.tsx'
import { watchLink } from '../watches/watch-links.ts'
import { counted } from '../words/numbers.ts'
import { NextRun } from './next-run.tsx'
import { ScheduleActions } from './schedule-actions.tsx'
import { scheduleTitle } from './schedule-parts.tsx'
import { timetableWords } from './timing.ts'

/** A schedule that is listed within its own watch has no `series`. */
type Listed = Omit<SeriesSchedule, 'alertCount'> & { series?: string }

export function scheduleColumns<Row extends Listed>(...others: Column<Row>[]): Column<Row>[] {
  return [
    {
      title: 'Schedule',
      kind: 'wide',
      cell: (schedule) => (
        <div>
          <a className="name" href={linkTo(['schedules', schedule.id])}>
            {scheduleTitle(schedule)}
          </a>
          <p className="quiet small">{counted(schedule.urlCount, 'start URL')}</p>
          {schedule.series && (
            <a className="small" href={watchLink(schedule.series)}>
              Open its watch
            </a>
          )}
        </div>
      ),
    },
    { title: 'When', cell: timetableWords },
    { title: 'Next run', cell: (schedule) => <NextRun schedule={schedule} /> },
    ...others,
    {
      title: 'Actions',
      kind: 'actions',
      cell: (schedule) => (
        <div className="row">
          <ScheduleActions schedule={schedule} runLeadsTo={schedule.series ? jobLink : undefined} />
        </div>
      ),
    },
  ]
}
