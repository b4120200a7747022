import type { SchemaElement } from 'hyparquet-writer'
import type { Cell, Column, Table } from '../table.ts'
import { cellText, slices } from './cells.ts'
import { withUniqueNames } from './column-names.ts'
import { PagedParquet } from './paged-parquet.ts'

type StoredType = Exclude<Column['type'], 'mixed'>

interface StoredColumn {
  name: string
  type: StoredType
  valueOf: (row: Cell[]) => string | number | boolean | bigint | null
}

const PAGE_BYTES = 256 * 1024
const ROW_GROUP_BYTES = 4 * 1024 * 1024

const ELEMENTS: Record<StoredType, Omit<SchemaElement, 'name'>> = {
  text: { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } },
  number: { type: 'DOUBLE' },
  boolean: { type: 'BOOLEAN' },
  time: {
    type: 'INT64',
    converted_type: 'TIMESTAMP_MILLIS',
    logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: true, unit: 'MILLIS' },
  },
}

function storedValue(cell: Cell, { name, type }: Column): string | number | boolean | bigint | null {
  if (cell === null) return null
  if (type === 'text' || type === 'mixed') return cellText(cell)
  if (type === 'number' && typeof cell === 'number') return cell
  if (type === 'boolean' && typeof cell === 'boolean') return cell
  if (type === 'time' && cell instanceof Date) return BigInt(cell.getTime())
  throw new Error(`The column "${name}" has a value that is not a ${type}, which Parquet cannot hold there.`)
}

/**
 * A Parquet column has one type, and few readers know VARIANT. So a mixed column `before` is stored as
 * text, and its numbers once more in `beforeNumber`, after the table's own columns.
 */
function storedColumns(columns: Column[]): StoredColumn[] {
  const own = columns.map((column, index): StoredColumn => ({
    name: column.name,
    type: column.type === 'mixed' ? 'text' : column.type,
    valueOf: (row) => storedValue(row[index] ?? null, column),
  }))
  const numbers = columns.flatMap((column, index): StoredColumn[] => {
    if (column.type !== 'mixed') return []
    const valueOf = (row: Cell[]): number | null => (typeof row[index] === 'number' ? row[index] : null)
    return [{ name: `${column.name}Number`, type: 'number', valueOf }]
  })
  return withUniqueNames([...own, ...numbers])
}

function schemaOf(columns: StoredColumn[]): SchemaElement[] {
  return [
    { name: 'root', num_children: columns.length },
    ...columns.map(({ name, type }): SchemaElement => ({
      name,
      repetition_type: 'OPTIONAL',
      ...ELEMENTS[type],
    })),
  ]
}

export async function* parquetFile(table: Table): AsyncGenerator<Uint8Array> {
  const columns = storedColumns(table.columns)
  const file = new PagedParquet(schemaOf(columns))
  for await (const rows of slices(table.batches, PAGE_BYTES)) {
    file.addPages(columns.map(({ name, valueOf }) => ({ name, data: rows.map(valueOf) })))
    if (file.heldBytes >= ROW_GROUP_BYTES) yield* file.endRowGroup()
  }
  yield* file.end()
}
