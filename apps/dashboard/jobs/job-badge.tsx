import type { ReactNode } from 'react'
import type { Job } from '../../client/index.ts'
import { StateBadge } from '../ui/badge.tsx'

/** A completed job that missed pages shows as capped or partial, never in green. */
export function JobBadge({ job: { status, reason } }: { job: Job }): ReactNode {
  return (
    <span>
      <StateBadge state={status === 'completed' && reason ? reason.code : status} />
    </span>
  )
}
