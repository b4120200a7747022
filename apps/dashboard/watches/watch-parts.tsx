import type { ReactNode } from 'react'
import type { Series } from '../../client/index.ts'
import { isMoving } from '../jobs/job-facts.ts'
import { NextRun } from '../schedules/next-run.tsx'
import { BUSY_MS, CALM_MS } from '../service/queries.ts'
import { Badge, toneOf } from '../ui/badge.tsx'
import { counted, whole } from '../words/numbers.ts'
import { changeCounts, findingOf, isFirstRun, nextDue, stateOf } from './watch-facts.ts'

export function pollOfWatches(watches: Series[]): number {
  const busyMs = watches.length > 1 ? BUSY_MS * 2 : BUSY_MS
  return watches.some(({ lastRun }) => lastRun && isMoving(lastRun)) ? busyMs : CALM_MS
}

export function WatchBadge({ watch }: { watch: Series }): ReactNode {
  const { tone, words } = stateOf(watch)
  return <Badge tone={tone}>{words}</Badge>
}

/** What the last run found, or why it cannot say. */
export function LastFinding({ watch }: { watch: Series }): ReactNode {
  const { lastRun, fields } = watch
  const counts = lastRun && !isFirstRun(watch) ? changeCounts(watch, lastRun) : []
  const finding = findingOf(watch)
  return (
    <div className="row">
      {counts.map(([kind, count]) => (
        <Badge key={kind} tone={toneOf(kind)}>
          {fields.length > 0 ? whole(count) : counted(count, 'page')} {kind}
        </Badge>
      ))}
      {finding && <span className="quiet">{finding}</span>}
    </div>
  )
}

export function WatchNextRun({ watch }: { watch: Series }): ReactNode {
  const schedule = nextDue(watch)
  return schedule ? <NextRun schedule={schedule} /> : <span className="quiet">No schedule</span>
}
