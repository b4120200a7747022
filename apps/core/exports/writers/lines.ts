import { stringify } from 'csv-stringify/sync'
import { CSV, csvHeader } from '../csv.ts'
import type { Cell, Table } from '../table.ts'
import { slices } from './cells.ts'

const SLICE_BYTES = 64 * 1024

export async function* csvFile({ columns, batches }: Table): AsyncGenerator<string> {
  let header = csvHeader(columns.map((column) => column.name))
  for await (const rows of slices(batches, SLICE_BYTES)) {
    yield header + stringify(rows, CSV)
    header = ''
  }
  if (header) yield header
}

export async function* jsonlFile({ columns, batches }: Table): AsyncGenerator<string> {
  // Joined as text: in an object, a column named "2024" would move to the front.
  const keys = columns.map((column) => `${JSON.stringify(column.name)}:`)
  const lineOf = (row: Cell[]): string =>
    `{${keys.map((key, index) => key + JSON.stringify(row[index] ?? null)).join(',')}}\n`
  for await (const rows of slices(batches, SLICE_BYTES)) yield rows.map(lineOf).join('')
}
