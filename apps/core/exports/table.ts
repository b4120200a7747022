import { Readable } from 'node:stream'
import type { FieldValue } from '../reading/extract/rules.ts'
import type { TableFormat } from './formats.ts'
import { withUniqueNames } from './writers/column-names.ts'
import { csvFile, jsonlFile } from './writers/lines.ts'
import { parquetFile } from './writers/parquet.ts'
import { xlsxFile } from './writers/xlsx.ts'

export { TABLE_FILES, TABLE_FORMATS, type TableFormat } from './formats.ts'

export interface Column {
  name: string
  /**
   * A `number`, `boolean` or `time` column holds only such values and nulls: Parquet has no place for
   * anything else. A column that holds values of several types is `mixed`.
   */
  type: 'text' | 'number' | 'boolean' | 'time' | 'mixed'
}

/** Lists and objects are written as JSON. */
export type Cell = FieldValue | Date | object

export interface Table {
  name: string
  columns: Column[]
  batches: AsyncIterable<Cell[][]>
}

const WRITERS: Record<TableFormat, (table: Table) => AsyncGenerator<string | Uint8Array>> = {
  csv: csvFile,
  jsonl: jsonlFile,
  xlsx: xlsxFile,
  parquet: parquetFile,
}

/**
 * Batches are read only as fast as the stream is. Nothing is written before the first one has come, so a
 * query that fails at once can still be answered with an error status.
 */
export function writeTable(table: Table, format: TableFormat): Readable {
  const chunks = WRITERS[format]({ ...table, columns: withUniqueNames(table.columns) })
  return Readable.from(chunks, { objectMode: false })
}
