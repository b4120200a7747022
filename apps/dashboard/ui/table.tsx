import type { ReactNode } from 'react'
import { ariaSort, SortButton, SortSelect, type Sorting } from './sorting.tsx'

export interface Column<Row> {
  title: string
  cell: (row: Row) => ReactNode
  /** `end` aligns numbers, `wide` wraps long text, and `actions` has a title only for screen readers. */
  kind?: 'end' | 'wide' | 'actions'
  /** What the table's `sorting` calls it. */
  sortKey?: string
}

export interface TableProps<Row> {
  label: string
  columns: Column<Row>[]
  rows: Row[]
  /** Needed where a row holds state, such as an open dialog, and the list can shift under it. */
  keyOf?: (row: Row) => string
  sorting?: Sorting
}

/** On a phone each row becomes a small list. */
export function Table<Row>({ label, columns, rows, keyOf, sorting }: TableProps<Row>): ReactNode {
  const classOf = ({ kind }: Column<Row>): string | undefined => (kind === 'actions' ? 'end' : kind)
  function titleOf({ title, kind, sortKey }: Column<Row>): ReactNode {
    if (sorting && sortKey) return <SortButton sorting={sorting} sortKey={sortKey} title={title} />
    return kind === 'actions' ? <span className="unseen">{title}</span> : title
  }
  return (
    <div className="table" role="group" aria-label={label} tabIndex={0}>
      {sorting && <SortSelect sorting={sorting} columns={columns} />}
      <table className="stacked">
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th
                key={index}
                scope="col"
                className={classOf(column)}
                aria-sort={ariaSort(sorting, column.sortKey)}
              >
                {titleOf(column)}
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
