import type { ReactNode } from 'react'
import { hasEnded, type Job } from '../../client/index.ts'
import { useJob } from '../job/job-queries.ts'
import { jobLink, jobTitle } from '../jobs/job-facts.ts'
import { Heading } from '../ui/heading.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { Notice } from '../ui/notice.tsx'
import { ReextractForm } from './reextract-form.tsx'

function obstacleOf(job: Job): string | null {
  if (!job.spec.snapshots)
    return 'It kept no copies of its pages, so there is nothing to read. Run it again with the new rules.'
  if (!hasEnded(job)) return `It is still ${job.status}. Wait for it to end, or cancel it.`
  return job.counts.fetched === 0 ? 'It fetched no page, so there is nothing to read.' : null
}

function Reextraction({ job }: { job: Job }): ReactNode {
  const obstacle = obstacleOf(job)
  return (
    <>
      <Heading title="Re-extract" back={{ label: 'The job', link: jobLink(job) }}>
        Read the stored pages of “{jobTitle(job)}” again with other rules, as for a field that was missing or
        wrong.
      </Heading>
      {obstacle ? (
        <Notice tone="warn" title="This job cannot be re-extracted">
          {obstacle}
        </Notice>
      ) : (
        <ReextractForm job={job} />
      )}
    </>
  )
}

export function ReextractScreen({ id }: { id: string }): ReactNode {
  return <Loaded query={useJob(id)}>{(job) => <Reextraction job={job} />}</Loaded>
}
