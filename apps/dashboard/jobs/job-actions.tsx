import type { ReactNode } from 'react'
import { hasEnded, type Job } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { ActionButton } from '../ui/action-button.tsx'
import { jobLink, jobTitle } from './job-facts.ts'

function canRetry({ kind, status, reason, counts }: Job): boolean {
  const isCutShort = status !== 'completed' || reason?.code === 'partial' || reason?.code === 'incomplete'
  return kind !== 'reextract' && (counts.failed > 0 || isCutShort)
}

export function JobActions({ job }: { job: Job }): ReactNode {
  const ofJob = { path: { id: job.id } }
  if (hasEnded(job)) {
    return (
      canRetry(job) && (
        <ActionButton
          run={() => api().call('retryJob', ofJob)}
          leadsTo={jobLink}
          done="A new job tries the missed pages again."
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
