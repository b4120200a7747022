import type { ReactNode } from 'react'
import type { SeriesSchedule } from '../../client/index.ts'
import { Time } from '../ui/time.tsx'
import { moment } from '../words/times.ts'

type Timed = Pick<SeriesSchedule, 'paused' | 'nextRunAt' | 'cron' | 'timezone'>

function clockIn(time: string, timeZone?: string): string {
  return new Date(time).toLocaleString('en-GB', {
    weekday: 'short',
    hour: '2-digit',
    minute: '2-digit',
    timeZone,
  })
}

/** The time on the schedule's own clock, where that is not the browser's. */
function ownTime(time: string, { cron, timezone }: Timed): string | null {
  if (cron === null) return null
  try {
    const clock = clockIn(time, timezone)
    return clock === clockIn(time) ? null : `${clock} in ${timezone}`
  } catch {
    // The service may know a zone that this browser does not.
    return null
  }
}

export function NextRun({ schedule }: { schedule: Timed }): ReactNode {
  const { paused, nextRunAt } = schedule
  if (paused || !nextRunAt) return <span>{paused ? 'Paused' : 'None due'}</span>
  return (
    <div>
      <Time at={nextRunAt} />
      <p className="quiet small nowrap">{moment(nextRunAt)}</p>
      <p className="quiet small">{ownTime(nextRunAt, schedule)}</p>
    </div>
  )
}
