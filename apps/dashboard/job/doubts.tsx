import type { UseQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { hasEnded, type Job, type JobDoubts, type Reason } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { BUSY_MS, useLoad } from '../service/queries.ts'
import { Empty } from '../ui/empty.tsx'
import { Notice } from '../ui/notice.tsx'
import { withoutCalls } from '../words/reasons.ts'
import { resultsKey } from './job-queries.ts'

/** These come with the kind of run, and are no fault. */
const EXPECTED = ['running', 'retry', 'reextract', 'first_run', 'no_earlier_run', 'all_new']

export function useDoubts(job: Job): UseQueryResult<JobDoubts> {
  return useLoad(
    resultsKey(job, 'doubts'),
    (signal) => api().call('getJobDoubts', { path: { id: job.id }, signal }),
    // A cancelled job takes a moment to end, and its status does not change when it does.
    { poll: ({ changes }) => job.status === 'cancelled' && changes[0]?.code === 'running' && BUSY_MS },
  )
}

export function DoubtNotice({ doubts }: { doubts: Reason[] }): ReactNode {
  if (doubts.length === 0) return null
  if (doubts.every(({ code }) => EXPECTED.includes(code)))
    return <Notice tone="info">{doubts.map(({ message }) => message).join(' ')}</Notice>
  return (
    <Notice tone="warn" title="This run may have missed something">
      <ul className="doubts">
        {doubts.map(({ message }) => (
          <li key={message}>{withoutCalls(message)}</li>
        ))}
      </ul>
    </Notice>
  )
}

/** An empty list says `sure` only if the run could tell. */
export function NoneFound({ job, doubts, sure }: { job: Job; doubts: Reason[]; sure: string }): ReactNode {
  if (doubts.length === 0) return <Empty icon="check" title={sure} />
  if (!hasEnded(job)) return <Empty icon="clock" title="None so far" />
  return <Empty icon="info" title="None found, but this run could not tell for sure" />
}
