import type { ReactNode } from 'react'
import { hasEnded, type Job } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { ActionButton } from '../ui/action-button.tsx'
import { canRetry, jobLink, jobTitle } from './job-facts.ts'

/** The key is the job's own, so that a second click, also in another tab, leads to the same retry. */
function retry({ id }: Job): Promise<Job> {
  return api().call('retryJob', { path: { id }, headers: { 'idempotency-key': `retry-${id}` } })
}

export function JobActions({ job }: { job: Job }): ReactNode {
  const ofJob = { path: { id: job.id } }
  if (hasEnded(job)) {
    return (
      canRetry(job) && (
        <ActionButton
          run={() => retry(job)}
          leadsTo={jobLink}
          done="This is the job that tries the missed pages again."
        >
          Retry
        </ActionButton>
      )
    )
  }
  const isPaused = job.status === 'paused'
  const question = {
    title: `Cancel “${jobTitle(job)}”?`,
    consequence: 'Pages still to do are skipped. What was fetched stays. A cancelled job cannot be resumed.',
    confirm: 'Cancel the job',
  }
  return (
    <>
      <ActionButton run={() => api().call(isPaused ? 'resumeJob' : 'pauseJob', ofJob)}>
        {isPaused ? 'Resume' : 'Pause'}
      </ActionButton>
      <ActionButton run={() => api().call('cancelJob', ofJob)} question={question}>
        Cancel
      </ActionButton>
    </>
  )
}
