import { useState, type ReactNode } from 'react'
import type { FieldRecord, State } from '../../client/index.ts'
import { FieldChart } from '../charts/field-chart.tsx'
import { api } from '../service/client.ts'
import { usePaged } from '../service/use-paged.ts'
import { Card } from '../ui/card.tsx'
import { Empty } from '../ui/empty.tsx'
import { Select } from '../ui/fields.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { recordColumns } from '../ui/record-columns.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { valueText } from '../ui/value.tsx'
import { moment } from '../words/times.ts'
import { clipped } from '../words/urls.ts'

type Period = State & { record: FieldRecord }

const STATES_AT_A_TIME = 200
const MOST_CHOICES = 1000

const WHEN: Column<Period>[] = [
  { title: 'First seen', cell: ({ firstSeenAt }) => <span className="nowrap">{moment(firstSeenAt)}</span> },
  {
    title: 'Last seen',
    cell: ({ lastSeenAt, goneAt }) => (
      <span className="nowrap">
        {moment(lastSeenAt)}
        {goneAt && ', then gone'}
      </span>
    ),
  },
]

/** A listing has many records, and one of them is followed through time: by its key, or else by its position. */
function States({ states, keyField }: { states: State[]; keyField?: string }): ReactNode {
  const nameOf = (record: FieldRecord, index: number): string =>
    keyField ? `${keyField} ${valueText(record[keyField])}` : `Record ${index + 1}`
  const names = [...new Set(states.flatMap(({ records }) => records.map(nameOf)))].slice(0, MOST_CHOICES)
  const [chosen, setChosen] = useState('')
  const name = names.includes(chosen) ? chosen : (names[0] ?? '')
  const periods = states.map((state) => ({
    ...state,
    record: state.records.find((record, index) => nameOf(record, index) === name) ?? {},
  }))
  const charted = periods.map(({ record, firstSeenAt, lastSeenAt }, index) => ({
    record,
    from: firstSeenAt,
    to: lastSeenAt,
    isApart: Boolean(periods[index + 1]?.goneAt),
  }))
  return (
    <>
      {names.length > 1 && (
        <div className="inputs few">
          <Select
            label="Record"
            value={name}
            options={Object.fromEntries(names.map((each) => [each, clipped(each, 80)]))}
            onChange={setChosen}
          />
        </div>
      )}
      <FieldChart periods={charted.toReversed()} />
      <Table<Period> label="History" columns={[...WHEN, ...recordColumns<Period>(periods)]} rows={periods} />
    </>
  )
}

export function History({
  url,
  series,
  keyField,
}: {
  url: string
  series: string
  keyField?: string
}): ReactNode {
  const paged = usePaged(['history', series, url], ({ cursor }, signal) =>
    api().call('listHistory', { path: { series }, query: { url, cursor, limit: STATES_AT_A_TIME }, signal }),
  )
  return (
    <Card title="History" note="Each version of its fields.">
      <PagedList paged={paged} empty={<Empty icon="clock" title="No history in this series" />}>
        {(states) => <States states={states} keyField={keyField} />}
      </PagedList>
    </Card>
  )
}
