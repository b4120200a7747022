import type { ReactNode } from 'react'
import type { RecordChange } from '../../client/index.ts'
import { StateBadge } from '../ui/badge.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { recordLink } from '../watches/watch-links.ts'
import { counted } from '../words/numbers.ts'
import { clipped } from '../words/urls.ts'
import { changeName, glimpse, percentOf } from './change-words.ts'
import { BeforeAndAfter, FieldChangeLine } from './field-change.tsx'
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
    { title: 'Values', kind: 'wide', cell: (change) => <Details change={change} /> },
    { title: 'Found', kind: 'end', cell: ({ at }) => <Time at={at} /> },
  ]
  return <Table label="Changes" columns={columns} rows={changes} />
}

/** A change in one line. Of several fields it shows a number, since that is usually the price. */
export function ChangeLine({ series, change }: OneChange): ReactNode {
  const { kind, diff } = change
  const entry = diff.find(({ after }) => typeof after === 'number') ?? diff[0]
  return (
    <div className="change-line">
      <RecordName series={series} change={change} />
      {kind !== 'changed' && <StateBadge state={kind} />}
      {entry && (
        <span>
          <span className="quiet">{entry.field}</span>{' '}
          <BeforeAndAfter entry={entry} percent={percentOf(entry, change)} />
        </span>
      )}
      {diff.length > 1 && <span className="quiet small">and {counted(diff.length - 1, 'more field')}</span>}
    </div>
  )
}
