import { Fragment, type ReactNode } from 'react'
import type { HostInPeriod, Use } from '../../client/index.ts'
import { jobLink, jobTitle } from '../jobs/job-facts.ts'
import type { Fact } from '../ui/facts.tsx'
import { counted } from '../words/numbers.ts'
import { HostCard } from './host-card.tsx'

function purposeWords({ purpose, personalData, legalBasis, requests }: Use): string {
  const sent = counted(requests, 'request')
  if (purpose === null) return `${sent} with no job on record, as for a site check`
  return personalData === 'keep'
    ? `${sent} for ${purpose}, with personal data kept. Legal basis: ${legalBasis ?? 'others than those above'}`
    : `${sent} for ${purpose}, with personal data removed where recognised`
}

function Jobs({ use: { jobs, hasMoreJobs, scrapes } }: { use: Use }): ReactNode {
  const parts = [
    ...jobs.map((job) =>
      job.isDeleted ? (
        `${jobTitle(job)} (deleted)`
      ) : (
        <a key={job.id} href={jobLink(job)}>
          {jobTitle(job)}
        </a>
      ),
    ),
    hasMoreJobs && 'more jobs',
    scrapes > 0 && counted(scrapes, 'scrape'),
  ].filter(Boolean)
  return (
    <p className="quiet small">
      {parts.map((part, index) => (
        <Fragment key={index}>
          {index > 0 && ' · '}
          {part}
        </Fragment>
      ))}
    </p>
  )
}

export function HostInPeriodCard({ host }: { host: HostInPeriod }): ReactNode {
  const earlier = host.robotsCount - host.robots.length
  const uses = host.uses.map((use): Fact => [
    'Purpose',
    <>
      <p>{purposeWords(use)}</p>
      <Jobs use={use} />
    </>,
  ])
  const versions: Fact = ['Not listed', earlier > 0 && `${counted(earlier, 'earlier version')} of robots.txt`]
  return <HostCard host={host} moreFacts={[...uses, versions]} />
}
