import type { ReactNode } from 'react'
import type { Job } from '../../client/index.ts'
import { EraseLink } from '../erasure/erase-link.tsx'
import { useJob } from '../job/job-queries.ts'
import { hasFields, jobLink, jobTitle, keyFieldOf } from '../jobs/job-facts.ts'
import { Heading } from '../ui/heading.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { OutsideLink } from '../ui/outside-link.tsx'
import { readableUrl } from '../words/urls.ts'
import { History } from './history.tsx'
import { Versions } from './versions.tsx'

function PageOfJob({ url, job }: { url: string; job?: Job }): ReactNode {
  return (
    <>
      <Heading
        title={readableUrl(url, 160)}
        back={job && { label: jobTitle(job), link: jobLink(job) }}
        actions={<EraseLink url={url} />}
      >
        <OutsideLink url={url}>Open the live page</OutsideLink>
      </Heading>
      {job && hasFields(job) && <History url={url} series={job.series} keyField={keyFieldOf(job)} />}
      <Versions url={url} />
    </>
  )
}

function WithJob({ url, jobId }: { url: string; jobId: string }): ReactNode {
  const query = useJob(jobId)
  // Versions outlive the job that led here.
  if (query.error) return <PageOfJob url={url} />
  return <Loaded query={query}>{(job) => <PageOfJob url={url} job={job} />}</Loaded>
}

export function PageScreen({ url, jobId }: { url: string; jobId: string }): ReactNode {
  return jobId ? <WithJob url={url} jobId={jobId} /> : <PageOfJob url={url} />
}
