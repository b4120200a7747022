import type { FieldRecord } from '../../client/index.ts'
import type { Column } from './table.tsx'
import { Value, valueText } from './value.tsx'

const LONG_TEXT = 24

/** A column for each field that any of the rows has. */
export function recordColumns<Row extends { record: FieldRecord }>(rows: Row[]): Column<Row>[] {
  const fields = new Set(rows.flatMap(({ record }) => Object.keys(record)))
  return [...fields].map((field) => {
    const valueOf = ({ record }: Row): FieldRecord[string] | undefined =>
      Object.hasOwn(record, field) ? record[field] : null
    const values = rows.map(valueOf)
    const isNumber = values.some((value) => typeof value === 'number')
    const isLong = values.some((value) => valueText(value).length > LONG_TEXT)
    const kind = isLong ? 'wide' : isNumber ? 'end' : undefined
    return { title: field, kind, cell: (row) => <Value value={valueOf(row)} others={values} /> }
  })
}
