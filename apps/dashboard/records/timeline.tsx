import type { ReactNode } from 'react'
import type { TimelineEntry } from '../../client/index.ts'
import { glimpse, percentOf } from '../changes/change-words.ts'
import { FieldChangeLine } from '../changes/field-change.tsx'
import { FieldChart } from '../charts/field-chart.tsx'
import { api } from '../service/client.ts'
import { CALM_MS } from '../service/queries.ts'
import { usePaged } from '../service/use-paged.ts'
import { Badge, StateBadge } from '../ui/badge.tsx'
import { Card } from '../ui/card.tsx'
import { Empty } from '../ui/empty.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { moment } from '../words/times.ts'
import { withBreaks } from './readings.ts'
import { fieldOf, fieldTitle } from './record-words.ts'

const VERSIONS_AT_A_TIME = 100

type Version = TimelineEntry & { isApart: boolean; older?: TimelineEntry }

/** A version that is no change of the site has no diff of its own. */
function differences({ kind, diff, fields, older }: Version): TimelineEntry['diff'] {
  if (kind || !older) return diff
  return Object.entries(fields)
    .map(([field, after]) => ({ field, before: fieldOf(older.fields, field), after }))
    .filter(({ before, after }) => JSON.stringify(before) !== JSON.stringify(after))
}

function summaryOf(version: Version): string {
  const { state, kind, older } = version
  if (state === 'gone') return 'It was not on the site.'
  if (state === 'unwatched') return 'It was not looked for.'
  if (older && !kind)
    return older.state === 'present' ? 'Read in a new way, after an edit or an upgrade.' : 'Watched again.'
  if (kind === 'back') return 'Seen again.'
  if (kind === 'changed') return ''
  return glimpse(version)
}

function Details({ version }: { version: Version }): ReactNode {
  const summary = summaryOf(version)
  return (
    <>
      {summary && <p className="quiet">{summary}</p>}
      {differences(version).map((entry) => (
        <FieldChangeLine
          key={entry.field}
          label={fieldTitle(entry.field)}
          entry={entry}
          percent={version.isApart ? null : percentOf(entry, version)}
        />
      ))}
      {version.warning && <p className="warn toned small url">{version.warning.message}</p>}
    </>
  )
}

function KindBadge({ version: { state, kind } }: { version: Version }): ReactNode {
  if (!kind && state === 'present') return <Badge tone="neutral">Read again</Badge>
  return <StateBadge state={kind ?? state} />
}

const COLUMNS: Column<Version>[] = [
  { title: 'From', cell: ({ from }) => <span className="nowrap">{moment(from)}</span> },
  { title: 'Seen until', cell: ({ to }) => to && <span className="nowrap quiet">{moment(to)}</span> },
  {
    title: 'Kind',
    cell: (version) => (
      <div>
        <KindBadge version={version} />
      </div>
    ),
  },
  { title: 'What differed', kind: 'wide', cell: (version) => <Details version={version} /> },
]

/** `entries` are newest first. */
function Versions({ entries, isWhole }: { entries: TimelineEntry[]; isWhole: boolean }): ReactNode {
  const versions = withBreaks(entries.toReversed()).map((entry, index, all) => ({
    ...entry,
    older: all[index - 1],
  }))
  return (
    <>
      {!isWhole && (
        <p className="quiet small">The chart and its figures cover only this part of the history.</p>
      )}
      <FieldChart
        periods={versions.map(({ fields, from, to, isApart }) => ({ record: fields, from, to, isApart }))}
      />
      <Table label="History" columns={COLUMNS} rows={versions.toReversed()} />
    </>
  )
}

export function Timeline({ series, id }: { series: string; id: string }): ReactNode {
  const paged = usePaged(
    ['timeline', series, id],
    ({ cursor }, signal) =>
      api().call('listRecordTimeline', {
        path: { series, id },
        query: { cursor, limit: VERSIONS_AT_A_TIME },
        signal,
      }),
    { poll: () => CALM_MS },
  )
  return (
    <Card title="History">
      <PagedList paged={paged} empty={<Empty icon="clock" title="No version is kept" />}>
        {(entries) => <Versions entries={entries} isWhole={!paged.next && !paged.previous} />}
      </PagedList>
    </Card>
  )
}
