import type { ReactNode } from 'react'
import type { RecordChange } from '../../client/index.ts'
import { fieldTitle } from '../records/record-words.ts'
import { Badge, StateBadge } from '../ui/badge.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { recordLink } from '../watches/watch-links.ts'
import { counted } from '../words/numbers.ts'
import { clipped } from '../words/urls.ts'
import { changeName, glimpse, leadingEntries, percentOf } from './change-words.ts'
import { BeforeAndAfter, FieldChangeLine } from './field-change.tsx'
import { RedirectNote } from './redirect-note.tsx'
import './changes.css'

interface OneChange {
  series: string
  change: RecordChange
}

function RecordName({ series, change }: OneChange): ReactNode {
  return (
    <a className="name" href={recordLink(series, change.recordId)}>
      {clipped(changeName(change), 120)}
    </a>
  )
}

function Details({ change }: { change: RecordChange }): ReactNode {
  if (change.diff.length === 0) return <span className="quiet">{glimpse(change)}</span>
  return change.diff.map((entry) => (
    <FieldChangeLine key={entry.field} entry={entry} percent={percentOf(entry, change)} />
  ))
}

export function ChangesTable({ series, changes }: { series: string; changes: RecordChange[] }): ReactNode {
  const columns: Column<RecordChange>[] = [
    {
      title: 'Record',
      kind: 'wide',
      cell: (change) => (
        <div>
          <RecordName series={series} change={change} />
          <p className="quiet small">{change.host}</p>
        </div>
      ),
    },
    {
      title: 'Kind',
      cell: ({ kind }) => (
        <div>
          <StateBadge state={kind} />
        </div>
      ),
    },
    {
      title: 'Values',
      kind: 'wide',
      cell: (change) => (
        <>
          <Details change={change} />
          <RedirectNote change={change} />
        </>
      ),
    },
    { title: 'Found', kind: 'end', cell: ({ at }) => <Time at={at} /> },
  ]
  return <Table label="Changes" columns={columns} rows={changes} />
}

export function ChangeLine({ series, change, showsHost }: OneChange & { showsHost: boolean }): ReactNode {
  const { kind, diff, redirect } = change
  const shown = leadingEntries(change)
  const rest = diff.length - shown.length
  return (
    <div className="change-line">
      <RecordName series={series} change={change} />
      {kind !== 'changed' && <StateBadge state={kind} />}
      {redirect && (
        <Badge tone="warn">{redirect.to === change.pageUrl ? 'Redirect ended' : 'Redirected'}</Badge>
      )}
      {shown.map((entry) => (
        <span key={entry.field}>
          <span className="quiet">{fieldTitle(entry.field)}</span>{' '}
          <BeforeAndAfter entry={entry} percent={percentOf(entry, change)} />
        </span>
      ))}
      {rest > 0 && <span className="quiet small">and {counted(rest, 'more field')}</span>}
      {showsHost && <span className="quiet">at {change.host}</span>}
    </div>
  )
}
