import type { ReactNode } from 'react'
import type { LoggedRequest } from '../../client/index.ts'
import { Badge, type Tone } from '../ui/badge.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { duration, size } from '../words/numbers.ts'
import { waitWords } from '../words/reasons.ts'
import { moment } from '../words/times.ts'
import { clipped, withoutScheme } from '../words/urls.ts'
import './hosts.css'

export function toneOf({ httpStatus, error }: LoggedRequest): Tone {
  if (error === 'possibly_sent') return 'neutral'
  if (error !== null || httpStatus === null) return 'bad'
  if (httpStatus < 400) return httpStatus < 300 ? 'good' : 'info'
  return httpStatus === 404 || httpStatus === 410 ? 'neutral' : 'bad'
}

export function answerOf({ httpStatus, error }: LoggedRequest): string {
  return [httpStatus, error?.replaceAll('_', ' ')].filter(Boolean).join(' ')
}

const COLUMNS: Column<LoggedRequest>[] = [
  {
    title: 'URL',
    kind: 'wide',
    cell: ({ method, url }) => (method === 'GET' ? '' : `${method} `) + clipped(withoutScheme(url), 120),
  },
  { title: 'Sent', cell: ({ startedAt }) => <span className="quiet nowrap">{moment(startedAt)}</span> },
  {
    title: 'Gap before',
    cell: ({ waitedMs, waitReason }) =>
      waitedMs !== null && (
        <span className="nowrap">
          {duration(waitedMs)} <span className="beneath quiet small">rule: {waitWords(waitReason)}</span>
        </span>
      ),
  },
  {
    title: 'Answer',
    cell: (request) => (
      <div>
        <Badge tone={toneOf(request)}>{answerOf(request)}</Badge>
      </div>
    ),
  },
  { title: 'Took', kind: 'end', cell: ({ durationMs }) => duration(durationMs) },
  { title: 'Size', kind: 'end', cell: ({ bytes }) => size(bytes) },
]

export function RequestsTable({ requests }: { requests: LoggedRequest[] }): ReactNode {
  return <Table label="Requests" columns={COLUMNS} rows={requests} />
}
