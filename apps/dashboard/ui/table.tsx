import type { ReactNode } from 'react'

export interface Column<Row> {
  title: string
  cell: (row: Row) => ReactNode
  /** `end` aligns numbers, `wide` wraps long text, and `actions` has a title only for screen readers. */
  kind?: 'end' | 'wide' | 'actions'
}

export interface TableProps<Row> {
  label: string
  columns: Column<Row>[]
  rows: Row[]
  /** Needed where a row holds state, such as an open dialog, and the list can shift under it. */
  keyOf?: (row: Row) => string
}

/** On a phone each row becomes a small list. */
export function Table<Row>({ label, columns, rows, keyOf }: TableProps<Row>): ReactNode {
  const classOf = ({ kind }: Column<Row>): string | undefined => (kind === 'actions' ? 'end' : kind)
  return (
    <div className="table" role="group" aria-label={label} tabIndex={0}>
      <table className="stacked">
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th key={index} scope="col" className={classOf(column)}>
                {column.kind === 'actions' ? <span className="unseen">{column.title}</span> : column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, position) => (
            <tr key={keyOf?.(row) ?? position}>
              {columns.map((column, index) => (
                <td
                  key={index}
                  className={classOf(column)}
                  data-label={column.kind === 'actions' ? undefined : column.title}
                >
                  <div className="stack tight">{column.cell(row)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
