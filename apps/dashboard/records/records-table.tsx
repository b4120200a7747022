import type { ReactNode } from 'react'
import type { Series } from '../../client/index.ts'
import { useParam } from '../shell/route.ts'
import { OutsideLink } from '../ui/outside-link.tsx'
import { columnKind } from '../ui/record-columns.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { readableUrl } from '../words/urls.ts'
import { allColumns, chartedField, fieldIn } from './column-choice.ts'
import { isOld, NameCell, TrendCell } from './record-cells.tsx'
import { fieldOf, fieldTitle, nameField } from './record-words.ts'
import type { RecordRow } from './use-records.ts'
import { FieldCell } from './values.tsx'

type Untitled = Omit<Column<RecordRow>, 'title'>

const OWN_COLUMNS: Record<string, Untitled> = {
  host: {
    sortKey: 'host',
    cell: ({ host }) => (
      <span className="quiet nowrap host" title={host}>
        {host}
      </span>
    ),
  },
  pageUrl: {
    kind: 'wide',
    cell: ({ pageUrl }) => <OutsideLink url={pageUrl}>{readableUrl(pageUrl)}</OutsideLink>,
  },
  lastSeenAt: { kind: 'end', cell: ({ lastSeenAt }) => <Time at={lastSeenAt} /> },
  changedAt: { kind: 'end', sortKey: 'changedAt', cell: ({ changedAt }) => <Time at={changedAt} /> },
}

function columnOfField(field: string, records: RecordRow[]): Untitled {
  const values = records.map(({ fields }) => fieldOf(fields, field))
  return {
    sortKey: field,
    kind: columnKind(values),
    cell: (record) => (
      <div className={isOld(record) ? 'old' : undefined}>
        <FieldCell field={field} fields={record.fields} others={values} />
      </div>
    ),
  }
}

interface Props {
  series: Series
  records: RecordRow[]
  shown: string[]
}

export function RecordsTable({ series: { series, fields }, records, shown }: Props): ReactNode {
  const [sort, setSort] = useParam('sort')
  const charted = chartedField(fields, records)
  const naming = nameField(fields)

  function columnOf(id: string): Untitled {
    const field = fieldIn(id)
    if (field !== undefined) return columnOfField(field, records)
    if (id === 'trend') return { cell: (record) => <TrendCell field={charted!} record={record} /> }
    // The API would sort by the field of that name.
    return fields.includes(id) ? { ...OWN_COLUMNS[id]!, sortKey: undefined } : OWN_COLUMNS[id]!
  }

  const name: Column<RecordRow> = {
    title: naming ? fieldTitle(naming) : 'Record',
    kind: 'wide',
    sortKey: naming,
    cell: (record) => <NameCell series={series} record={record} />,
  }
  const others = [...allColumns(fields, charted)]
    .filter(([id]) => shown.includes(id))
    .map(([id, title]) => ({ title, ...columnOf(id) }))
  return (
    <Table
      label="Records"
      columns={[name, ...others]}
      rows={records}
      keyOf={({ id }) => id}
      sorting={{ value: sort, onChange: setSort }}
    />
  )
}
