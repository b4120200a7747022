import type { ReactNode } from 'react'
import type { Job } from '../../client/index.ts'
import { isMoving, jobLink } from '../jobs/job-facts.ts'
import { Notice } from '../ui/notice.tsx'
import { Warnings } from '../watch/warnings.tsx'
import { counted } from '../words/numbers.ts'
import { reasonTitle, withoutCalls } from '../words/reasons.ts'
import { useHealth } from './fields-tab.tsx'
import { LongWaits } from './long-waits.tsx'

function Why({ job }: { job: Job }): ReactNode {
  if (!job.reason || job.status === 'cancelled') return null
  const { code, message } = job.reason
  const isOfHosts = code === 'wall' || code === 'capped' || code === 'incomplete'
  const action = (
    <a className="button" href={jobLink(job, isOfHosts ? 'hosts' : 'missed')}>
      {isOfHosts ? 'See the hosts' : 'See the pages'}
    </a>
  )
  return (
    <Notice tone={job.status === 'completed' ? 'warn' : 'bad'} title={reasonTitle(code)} action={action}>
      {withoutCalls(message)}
    </Notice>
  )
}

/** In a completed job with no reason, every failed page is one that the site does not have. */
function NotThere({ job }: { job: Job }): ReactNode {
  const { failed } = job.counts
  if (job.status !== 'completed' || job.reason || failed === 0) return null
  const action = (
    <a className="button" href={jobLink(job, 'missed')}>
      See the pages
    </a>
  )
  return (
    <Notice tone="neutral" title={`${counted(failed, 'page is', 'pages are')} not there`} action={action}>
      The site says “not found”, as it does for a withdrawn product or a broken link.
    </Notice>
  )
}

/** Why a job is incomplete, and what its health warns of. */
export function JobNotices({ job }: { job: Job }): ReactNode {
  const warnings = useHealth(job).data?.warnings ?? []
  return (
    <>
      <Why job={job} />
      <NotThere job={job} />
      {isMoving(job) && <LongWaits job={job} />}
      <Warnings
        series={job.series}
        job={job}
        warnings={warnings}
        total={Math.max(job.warningCount, warnings.length)}
      />
    </>
  )
}
