import type { ReactNode } from 'react'
import { hasEnded, type Job } from '../../client/index.ts'
import { JobActions } from '../jobs/job-actions.tsx'
import { JobBadge } from '../jobs/job-badge.tsx'
import { jobLink, jobTitle } from '../jobs/job-facts.ts'
import { JobProgress } from '../jobs/job-progress.tsx'
import { api } from '../service/client.ts'
import { linkTo } from '../shell/route.ts'
import { ActionButton } from '../ui/action-button.tsx'
import { Card } from '../ui/card.tsx'
import { Heading } from '../ui/heading.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { Time } from '../ui/time.tsx'
import { watchLink } from '../watches/watch-links.ts'
import { JobFigures } from './job-figures.tsx'
import { JobNotices } from './job-notices.tsx'
import { useJob } from './job-queries.ts'
import { JobTabs } from './job-tabs.tsx'

function Actions({ job }: { job: Job }): ReactNode {
  const question = {
    title: `Delete “${jobTitle(job)}”?`,
    consequence:
      'Its pages and its own report are deleted. Its requests stay in the log, and the history of its series stays.',
    confirm: 'Delete the job',
  }
  return (
    <>
      <JobActions job={job} />
      {hasEnded(job) && job.spec.snapshots && job.counts.fetched > 0 && (
        <a className="button" href={jobLink(job, 'reextract')}>
          Read again with other rules
        </a>
      )}
      {hasEnded(job) && (
        <ActionButton
          look="danger"
          question={question}
          run={() => api().call('deleteJob', { path: { id: job.id } })}
          done="The job is deleted."
          leadsTo={() => linkTo(['jobs'])}
        >
          Delete
        </ActionButton>
      )}
    </>
  )
}

function Origin({ job }: { job: Job }): ReactNode {
  return (
    <>
      Started <Time at={job.createdAt} />
      {job.scheduleId && (
        <>
          {' by '}
          <a href={linkTo(['schedules', job.scheduleId])}>its schedule</a>
        </>
      )}
      {job.sourceJobId && (
        <>
          {job.kind === 'retry' ? ' to retry ' : ' from the stored pages of '}
          <a href={jobLink({ id: job.sourceJobId })}>an earlier job</a>
        </>
      )}
      {job.kind !== 'reextract' && !job.isScrape && (
        <>
          {' · '}
          <a href={watchLink(job.series)}>Its watch</a>
        </>
      )}
      {' · '}
      <a href={linkTo(['jobs'], { series: job.series })}>All runs</a>
    </>
  )
}

export function JobScreen({ id, tab }: { id: string; tab?: string }): ReactNode {
  return (
    <Loaded query={useJob(id)}>
      {(job) => (
        <>
          <Heading
            title={jobTitle(job)}
            back={{ label: 'Jobs', link: linkTo(['jobs']) }}
            badge={<JobBadge job={job} />}
            actions={<Actions job={job} />}
          >
            <Origin job={job} />
          </Heading>
          <JobNotices job={job} />
          <Card>
            <JobFigures job={job} />
            <JobProgress job={job} />
          </Card>
          <JobTabs job={job} tab={tab} />
        </>
      )}
    </Loaded>
  )
}
