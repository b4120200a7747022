import { useState, type ReactNode } from 'react'
import type { ConductReport, Job } from '../../client/index.ts'
import { jobLink } from '../jobs/job-facts.ts'
import { api } from '../service/client.ts'
import { useLoad } from '../service/queries.ts'
import { Loaded } from '../ui/loaded.tsx'
import { Notice } from '../ui/notice.tsx'
import { counted } from '../words/numbers.ts'
import { HostConductCard } from './host-conduct-card.tsx'
import { resultsKey } from './job-queries.ts'

const HOSTS_AT_A_TIME = 20

function Verdict({ report }: { report: ConductReport }): ReactNode {
  const { breachCount, requests, hosts, personalData, legalBasis, purpose } = report
  const breaches = breachCount === 0 ? 'No breach' : counted(breachCount, 'breach', 'breaches')
  const unchecked = hosts.reduce((sum, host) => sum + host.uncheckedRequests, 0)
  const action = (
    <a className="button" href={jobLink({ id: report.jobId }, 'print')}>
      Printable report
    </a>
  )
  return (
    <Notice
      tone={breachCount === 0 ? 'good' : 'bad'}
      title={`${breaches} in ${counted(requests, 'request')} to ${counted(hosts.length, 'host')}`}
      action={action}
    >
      Checked against the request log.{' '}
      {unchecked > 0 && `${counted(unchecked, 'request')} could not be checked against robots.txt. `}
      Purpose: {purpose}.{' '}
      {personalData === 'keep'
        ? `Personal data is kept, on this basis: ${legalBasis}`
        : 'Personal data is removed before storage, where recognised.'}
    </Notice>
  )
}

export function ConductTab({ job }: { job: Job }): ReactNode {
  const [shown, setShown] = useState(HOSTS_AT_A_TIME)
  // The report reads the whole request log, so it is not polled.
  const query = useLoad(
    resultsKey(job, 'report'),
    (signal) => api().call('getReport', { path: { id: job.id }, signal }),
    { isFixed: job.finishedAt !== null },
  )
  return (
    <Loaded query={query}>
      {(report) => (
        <>
          <Verdict report={report} />
          {report.warnings.map(({ code, message }) => (
            <Notice key={code} tone="warn" title="The report is not whole">
              {message}
            </Notice>
          ))}
          {report.hosts
            .toSorted((a, b) => b.breachCount - a.breachCount)
            .slice(0, shown)
            .map((host) => (
              <HostConductCard key={host.host} conduct={host} />
            ))}
          {report.hosts.length > shown && (
            <button type="button" className="button" onClick={() => setShown(shown + HOSTS_AT_A_TIME)}>
              Show more hosts
            </button>
          )}
        </>
      )}
    </Loaded>
  )
}
