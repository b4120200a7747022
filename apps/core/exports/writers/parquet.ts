import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer'
import type { Cell, Column, Table } from '../table.ts'
import { cellText, slices } from './cells.ts'
import { withUniqueNames } from './column-names.ts'

type StoredType = Exclude<Column['type'], 'mixed'>

interface StoredColumn {
  name: string
  type: StoredType
  valueOf: (row: Cell[]) => string | number | bigint | null
}

/** A row group is encoded in one go, which limits its size. Each one adds to the footer, which is held to the end. */
const ROW_GROUP_BYTES = 4 * 1024 * 1024

const ELEMENTS: Record<StoredType, Omit<SchemaElement, 'name'>> = {
  text: { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } },
  number: { type: 'DOUBLE' },
  time: {
    type: 'INT64',
    converted_type: 'TIMESTAMP_MILLIS',
    logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: true, unit: 'MILLIS' },
  },
}

function storedValue(cell: Cell, { name, type }: Column): string | number | bigint | null {
  if (cell === null) return null
  if (type === 'text' || type === 'mixed') return cellText(cell)
  if (type === 'number' && typeof cell === 'number') return cell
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

/** Empties the buffer. Its `offset` goes on counting, so positions in the footer stay right. */
function take(bytes: ByteWriter): Uint8Array {
  const written = bytes.getBytes().slice()
  bytes.index = 0
  return written
}

export async function* parquetFile(table: Table): AsyncGenerator<Uint8Array> {
  const columns = storedColumns(table.columns)
  const bytes = new ByteWriter()
  const file = new ParquetWriter({ writer: bytes, schema: schemaOf(columns) })
  for await (const rows of slices(table.batches, ROW_GROUP_BYTES)) {
    const columnData = columns.map(({ name, type, valueOf }) => ({
      name,
      data: rows.map(valueOf),
      offsetIndex: false,
      // The library would hold each group's least and greatest text, however long, until the footer.
      statistics: type !== 'text',
    }))
    await file.write({ columnData, rowGroupSize: rows.length })
    yield take(bytes)
  }
  await file.finish()
  yield take(bytes)
}
