import type { FieldRecord, FieldValue } from '../../client/index.ts'
import type { Column } from './table.tsx'
import { Value, valueText } from './value.tsx'

const LONG_TEXT = 24

export function columnKind(values: (FieldValue | undefined)[]): Column<unknown>['kind'] {
  if (values.some((value) => valueText(value).length > LONG_TEXT)) return 'wide'
  return values.some((value) => typeof value === 'number') ? 'end' : undefined
}

/** A column for each field that any of the rows has. */
export function recordColumns<Row extends { record: FieldRecord }>(rows: Row[]): Column<Row>[] {
  const fields = new Set(rows.flatMap(({ record }) => Object.keys(record)))
  return [...fields].map((field) => {
    const valueOf = ({ record }: Row): FieldRecord[string] | undefined =>
      Object.hasOwn(record, field) ? record[field] : null
    const values = rows.map(valueOf)
    return {
      title: field,
      kind: columnKind(values),
      cell: (row) => <Value value={valueOf(row)} others={values} />,
    }
  })
}
