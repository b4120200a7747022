import type { ReactNode } from 'react'
import type { Job } from '../../client/index.ts'
import { Badge, StateBadge } from '../ui/badge.tsx'
import { counted } from '../words/numbers.ts'

interface Ending {
  status: Job['status']
  reason?: { code: string } | null
  warningCount?: number | null
}

const SHORTFALLS: Record<string, string> = { partial: 'Partial', capped: 'Capped', incomplete: 'Incomplete' }

/** A completed job that missed pages or has warnings is never green. */
export function JobBadge({ job: { status, reason, warningCount } }: { job: Ending }): ReactNode {
  if (status !== 'completed' || !(reason || warningCount)) {
    return (
      <span>
        <StateBadge state={status} />
      </span>
    )
  }
  const words = reason
    ? (SHORTFALLS[reason.code] ?? 'Nothing fetched')
    : counted(warningCount ?? 0, 'warning')
  return (
    <span>
      <Badge tone="warn">{reason ? words : `Done, with ${words}`}</Badge>
    </span>
  )
}
