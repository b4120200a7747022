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

function flawOf({ reason, warningCount }: Ending): string | null {
  if (reason) return SHORTFALLS[reason.code] ?? 'Nothing fetched'
  return warningCount ? `Done, with ${counted(warningCount, 'warning')}` : null
}

/** A completed job that missed pages or has warnings is never green. */
export function JobBadge({ job }: { job: Ending }): ReactNode {
  const flaw = job.status === 'completed' && flawOf(job)
  return <span>{flaw ? <Badge tone="warn">{flaw}</Badge> : <StateBadge state={job.status} />}</span>
}
