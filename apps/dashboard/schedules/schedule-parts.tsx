import type { ReactNode } from 'react'
import type { ScheduleRun, ScheduleSummary } from '../../client/index.ts'
import { isMoving } from '../jobs/job-facts.ts'
import { BUSY_MS, CALM_MS } from '../service/queries.ts'
import { Badge, StateBadge } from '../ui/badge.tsx'

export function scheduleTitle({ name, id }: Pick<ScheduleSummary, 'name' | 'id'>): string {
  return name ?? `Schedule ${id.slice(-8)}`
}

export function pollOf(schedules: ScheduleSummary[]): number {
  const isRunning = schedules.some(
    ({ lastRun }) => lastRun?.jobStatus && isMoving({ status: lastRun.jobStatus }),
  )
  return isRunning ? BUSY_MS * 2 : CALM_MS
}

export function RunBadge({ run }: { run: ScheduleRun }): ReactNode {
  // A run says only that its job ended, and not whether it was whole, so it is not shown in green.
  if (run.jobStatus === 'completed') return <Badge tone="neutral">Finished</Badge>
  return <StateBadge state={run.jobStatus ?? (run.outcome === 'started' ? 'deleted' : run.outcome)} />
}
