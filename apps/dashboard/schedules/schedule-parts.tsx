import type { ReactNode } from 'react'
import type { ScheduleRun, ScheduleSummary } from '../../client/index.ts'
import { isMoving, jobLink } from '../jobs/job-facts.ts'
import { api } from '../service/client.ts'
import { BUSY_MS, CALM_MS } from '../service/queries.ts'
import { ActionButton } from '../ui/action-button.tsx'
import { StateBadge } from '../ui/badge.tsx'
import { Time } from '../ui/time.tsx'

export function scheduleTitle({ name, id }: ScheduleSummary): string {
  return name ?? `Schedule ${id.slice(-8)}`
}

export function pollOf(schedules: ScheduleSummary[]): number {
  const isRunning = schedules.some(
    ({ lastRun }) => lastRun?.jobStatus && isMoving({ status: lastRun.jobStatus }),
  )
  return isRunning ? BUSY_MS * 2 : CALM_MS
}

export function NextRun({ schedule: { paused, nextRunAt } }: { schedule: ScheduleSummary }): ReactNode {
  if (paused) return <span>Paused</span>
  return nextRunAt ? <Time at={nextRunAt} /> : <span>None due</span>
}

export function RunBadge({ run }: { run: ScheduleRun }): ReactNode {
  return <StateBadge state={run.jobStatus ?? (run.outcome === 'started' ? 'deleted' : run.outcome)} />
}

export function ScheduleActions({ schedule: { id, paused } }: { schedule: ScheduleSummary }): ReactNode {
  return (
    <>
      <ActionButton run={() => api().call('runSchedule', { path: { id } })} leadsTo={jobLink}>
        Run now
      </ActionButton>
      <ActionButton run={() => api().call('updateSchedule', { path: { id }, body: { paused: !paused } })}>
        {paused ? 'Resume' : 'Pause'}
      </ActionButton>
    </>
  )
}
