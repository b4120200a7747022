import type { ReactNode } from 'react'
import type { PeriodReport } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { useLoad } from '../service/queries.ts'
import { linkTo, useRoute } from '../shell/route.ts'
import { Card } from '../ui/card.tsx'
import { Downloads } from '../ui/downloads.tsx'
import { LastError } from '../ui/form-errors.tsx'
import { Heading } from '../ui/heading.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { useSettled } from '../ui/use-settled.ts'
import { FormError } from '../words/errors.ts'
import { refusalOf } from '../words/refusal.ts'
import { Breaches } from './breaches.tsx'
import { Coverage } from './coverage.tsx'
import { HostInPeriodCard } from './host-in-period.tsx'
import { HostsTable } from './hosts-table.tsx'
import { Printable } from './printable.tsx'
import { LABELS, ReportFilters } from './report-filters.tsx'
import { scopeIn, type Scope } from './report-scope.ts'
import { Verdict } from './verdict.tsx'

const FORMATS = ['html', 'json'] as const

function reportLink(address: URLSearchParams, changes: Scope = {}, form?: 'print'): string {
  return linkTo(form ? ['report', form] : ['report'], { ...Object.fromEntries(address), ...changes })
}

interface Props {
  report: PeriodReport
  scope: Scope
  address: URLSearchParams
}

function Report({ report, scope, address }: Props): ReactNode {
  const { host, hosts, nextAfter } = report
  const files = (
    <div className="row">
      <Downloads
        formats={FORMATS}
        path="/report"
        query={scope}
        load={(format) => api().raw('getPeriodReport', { query: { ...scope, format } })}
      />
      <a className="button" href={reportLink(address, {}, 'print')}>
        Printable report
      </a>
    </div>
  )
  const isPart = !host && Boolean(scope.after ?? nextAfter)
  return (
    <>
      <Verdict report={report} action={files} />
      <Breaches report={report} />
      {host ? (
        hosts.map(
          (one) => one.requests + one.possiblySentCount > 0 && <HostInPeriodCard key={host} host={one} />,
        )
      ) : (
        <HostsTable hosts={hosts} linkOf={(name) => reportLink(address, { host: name, after: undefined })} />
      )}
      {isPart && (
        <div className="row">
          {scope.after && (
            <a className="button" href={reportLink(address, { after: undefined })}>
              Report on the first hosts
            </a>
          )}
          {nextAfter && (
            <a className="button" href={reportLink(address, { after: nextAfter })}>
              Report on the next hosts
            </a>
          )}
        </div>
      )}
      <Coverage report={report} />
    </>
  )
}

function orderProblem({ from = '', to }: Scope): FormError | null {
  const isSwapped = to !== undefined && from.slice(0, 10) > to.slice(0, 10)
  return isSwapped ? new FormError({ label: LABELS.to }, '“To” is earlier than “From”.') : null
}

function FilteredReport({ address }: { address: URLSearchParams }): ReactNode {
  const typed = scopeIn(address, Date.now())
  const settled = useSettled(JSON.stringify(typed))
  const scope = JSON.parse(settled) as Scope
  const swapped = orderProblem(scope)
  // The report reads the whole request log, so it is not polled.
  const query = useLoad(
    ['period report', scope],
    (signal) => api().call('getPeriodReport', { query: scope, signal }),
    {
      enabled: !swapped,
    },
  )
  const refusal = swapped ?? refusalOf(query.error, LABELS)
  return (
    <>
      <Heading title="Conduct report">
        How all jobs behaved at each host, from the log of what was sent.
      </Heading>
      <Card>
        <LastError value={refusal}>
          <ReportFilters address={address} scope={typed} />
        </LastError>
      </Card>
      {!refusal && (
        <Loaded query={query}>
          {(report) => <Report report={report} scope={scope} address={address} />}
        </Loaded>
      )}
    </>
  )
}

export function ReportScreen(): ReactNode {
  const { segments, query: address } = useRoute()
  if (segments[1] !== 'print') return <FilteredReport address={address} />
  const query = { ...scopeIn(address, Date.now()), format: 'html' } as const
  return (
    <Printable
      fileName="conduct-report.html"
      load={(signal) => api().raw('getPeriodReport', { query, signal })}
      back={{ label: 'Back to the report', link: reportLink(address) }}
    />
  )
}
