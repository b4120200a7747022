import type { ReactNode } from 'react'
import type { Job } from '../../client/index.ts'
import { isMoving, jobLink } from '../jobs/job-facts.ts'
import { Notice } from '../ui/notice.tsx'
import { reasonTitle, withoutCalls } from '../words/reasons.ts'
import { useHealth } from './fields-tab.tsx'
import { LongWaits } from './long-waits.tsx'

function Why({ job }: { job: Job }): ReactNode {
  if (!job.reason || job.status === 'cancelled') return null
  const { code, message } = job.reason
  const isOfHosts = code === 'wall' || code === 'capped'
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

/** Why a job is incomplete, and whether its fields are no longer found. */
export function JobNotices({ job }: { job: Job }): ReactNode {
  const [warning, ...others] = useHealth(job).data?.warnings ?? []
  const action = (
    <a className="button" href={jobLink(job, 'fields')}>
      See the fields
    </a>
  )
  return (
    <>
      <Why job={job} />
      {isMoving(job) && <LongWaits job={job} />}
      {warning && (
        <Notice tone="warn" title="The site may have changed its layout" action={action}>
          {warning.message} {others.length > 0 && `See also: ${others.map(({ field }) => field).join(', ')}.`}
        </Notice>
      )}
    </>
  )
}
