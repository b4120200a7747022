import type { ReactNode } from 'react'
import type { Series, SeriesSchedule } from '../../client/index.ts'
import { timetableWords } from '../schedules/timing.ts'
import { linkTo } from '../shell/route.ts'
import { Card } from '../ui/card.tsx'
import { Empty } from '../ui/empty.tsx'
import { Notice } from '../ui/notice.tsx'
import { counted, whole } from '../words/numbers.ts'
import { ScheduleAlerts } from './schedule-alerts.tsx'
import { SentAlerts } from './sent-alerts.tsx'

function noteOf(schedule: SeriesSchedule): string {
  const pause = schedule.paused ? ' · Paused, so only a run that you start can fire them' : ''
  return `${timetableWords(schedule)} · ${counted(schedule.urlCount, 'URL')}${pause}`
}

function NoSchedule(): ReactNode {
  const create = (
    <a className="button" href={linkTo(['new', 'schedule'])}>
      New watch
    </a>
  )
  return (
    <Card isFlush>
      <Empty icon="clock" title="This watch has no schedule" actions={create}>
        Alerts are kept with a schedule. To give this watch one, make a new watch with the same name.
      </Empty>
    </Card>
  )
}

export function WatchAlerts({ series: { series, schedules, scheduleCount } }: { series: Series }): ReactNode {
  return (
    <>
      {scheduleCount === 0 && <NoSchedule />}
      {schedules.map((schedule, index) => (
        <Card
          key={schedule.id}
          title={scheduleCount === 1 ? 'Alerts' : `Alerts of schedule ${index + 1}`}
          note={noteOf(schedule)}
        >
          <ScheduleAlerts id={schedule.id} series={series} />
        </Card>
      ))}
      {scheduleCount > schedules.length && (
        <Notice tone="info">
          These are {schedules.length} of its {whole(scheduleCount)} schedules. Edit the others under{' '}
          <a href={linkTo(['schedules'])}>Schedules</a>.
        </Notice>
      )}
      <SentAlerts series={series} />
    </>
  )
}
