import type { ReactNode } from 'react'
import type { ConductReport, HostConduct, Job } from '../../client/index.ts'
import { jobLink } from '../jobs/job-facts.ts'
import { Breaches } from '../report/breaches.tsx'
import { HostCard } from '../report/host-card.tsx'
import { useShown } from '../report/use-shown.tsx'
import { Verdict } from '../report/verdict.tsx'
import { api } from '../service/client.ts'
import { useLoad } from '../service/queries.ts'
import { linkTo } from '../shell/route.ts'
import type { Fact } from '../ui/facts.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { counted, whole } from '../words/numbers.ts'
import { resultsKey } from './job-queries.ts'

function jobFactsOf({ closedByRobots, logins, rightsReserved, terms, licence }: HostConduct): Fact[] {
  return [
    [
      'Skipped',
      `${counted(closedByRobots, 'page')} closed by robots.txt, ${whole(logins)} behind a login, ${whole(rightsReserved)} with reserved rights`,
    ],
    ['Terms', terms ? `Reviewed: the site ${terms.verdict} crawling` : 'No review recorded'],
    ['Licence', licence],
  ]
}

function Conduct({ report }: { report: ConductReport }): ReactNode {
  const { jobId, purpose, personalData, legalBasis } = report
  const worstFirst = report.hosts.toSorted((a, b) => b.breachCount - a.breachCount)
  const [hosts, more] = useShown('hosts', worstFirst, 20)
  const print = (
    <a className="button" href={jobLink({ id: jobId }, 'print')}>
      Printable report
    </a>
  )
  return (
    <>
      <Verdict report={report} action={print}>
        Purpose: {purpose}.{' '}
        {personalData === 'keep'
          ? `Personal data is kept, on this basis: ${legalBasis}`
          : 'Personal data is removed before storage, where recognised.'}
      </Verdict>
      <Breaches report={report} />
      {hosts.map((host) => (
        <HostCard
          key={host.host}
          host={host}
          moreFacts={jobFactsOf(host)}
          tools={<a href={linkTo(['report'], { host: host.host, period: 'all' })}>All jobs at this host</a>}
        />
      ))}
      {more}
    </>
  )
}

export function ConductTab({ job }: { job: Job }): ReactNode {
  // The report reads the whole request log, so it is not polled.
  const query = useLoad(
    resultsKey(job, 'report'),
    (signal) => api().call('getReport', { path: { id: job.id }, signal }),
    { isFixed: job.finishedAt !== null },
  )
  return <Loaded query={query}>{(report) => <Conduct report={report} />}</Loaded>
}
