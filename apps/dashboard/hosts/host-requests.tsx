import type { ReactNode } from 'react'
import type { LoggedRequest } from '../../client/index.ts'
import { Chart } from '../charts/chart.tsx'
import { rangeOf } from '../charts/scale.ts'
import { api } from '../service/client.ts'
import { usePaged } from '../service/use-paged.ts'
import { Card } from '../ui/card.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { counted, duration } from '../words/numbers.ts'
import { answerOf, RequestsTable, toneOf } from './requests-table.tsx'

const THINNEST_BAR = 3

/** A bar is as wide as its request lasted, so the gaps between bars are the pauses. */
function Timeline({ requests }: { requests: LoggedRequest[] }): ReactNode {
  const bars = requests.map((request) => {
    const start = Date.parse(request.startedAt)
    return { request, start, end: start + request.durationMs }
  })
  const times = rangeOf(bars.flatMap(({ start, end }) => [start, end]))
  return (
    <Chart
      label={`A timeline of ${counted(bars.length, 'request')}, which the table below lists`}
      times={times}
      values={[0, Math.max(4, ...requests.map(({ durationMs }) => durationMs))]}
      format={duration}
      legend={[
        ['good', 'Answered'],
        ['info', 'Unchanged or redirected'],
        ['neutral', 'Not found or possibly sent'],
        ['bad', 'Refused or failed'],
        ['warn', 'Hold (shaded)'],
      ]}
    >
      {({ x, y, top, bottom }) =>
        bars.map(({ request, start, end }, index) => {
          const height = Math.max(bottom - y(request.durationMs), THINNEST_BAR)
          const holdEnd = Math.min(end + (request.holdMs ?? 0), times[1])
          return (
            <g key={index}>
              {holdEnd > end && (
                <rect className="hold" x={x(end)} y={top} width={x(holdEnd) - x(end)} height={bottom - top} />
              )}
              <rect
                className={`bar ${toneOf(request)}`}
                x={x(start)}
                y={bottom - height}
                width={Math.max(x(end) - x(start), THINNEST_BAR)}
                height={height}
                rx="1"
              >
                <title>{`${answerOf(request)} in ${duration(request.durationMs)}: ${request.url}`}</title>
              </rect>
            </g>
          )
        })
      }
    </Chart>
  )
}

export function HostRequests({ host, poll }: { host: string; poll: () => number }): ReactNode {
  const paged = usePaged(
    ['host requests', host],
    (query, signal) => api().call('listHostRequests', { path: { host }, query, signal }),
    { poll },
  )
  return (
    <Card
      title="Requests"
      note="From every job. A bar’s height is how long the answer took. A gap is a pause, or a time with no work."
    >
      <PagedList paged={paged} empty={<p className="quiet">The log has no request to this host.</p>}>
        {(requests) => (
          <>
            <Timeline requests={requests} />
            <details>
              <summary>List these {counted(requests.length, 'request')}</summary>
              <RequestsTable requests={requests} />
            </details>
          </>
        )}
      </PagedList>
    </Card>
  )
}
