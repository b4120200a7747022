import type { Table } from '../table.ts'
import { slices } from './cells.ts'
import { sheetPath, workbookParts, XML_DECLARATION } from './xlsx-parts.ts'
import { rowXml, SHEET_END, sheetStart } from './xlsx-sheet.ts'
import { ZipWriter } from './zip.ts'

const SLICE_BYTES = 64 * 1024

/** Rows and columns are Excel's limits. The sizes leave a margin under the 4 GiB that a ZIP file can count to. */
export const XLSX_LIMITS = { rows: 1_048_576, columns: 16_384, sheetBytes: 2e9, fileBytes: 4e9 }

function tooLarge(limit: string): Error {
  return new Error(`An Excel file cannot have more than ${limit}. Export less, or use CSV or Parquet.`)
}

/** When a sheet is full, the rows go on in a new one, under the same header. */
export async function* xlsxFile(table: Table, limits = XLSX_LIMITS): AsyncGenerator<Uint8Array> {
  const { columns } = table
  if (columns.length > limits.columns) throw tooLarge(`${limits.columns} columns`)
  const zip = new ZipWriter()
  let sheet = 1
  let lastRow = 1
  await zip.append(sheetPath(sheet), sheetStart(columns))

  for await (const rows of slices(table.batches, SLICE_BYTES)) {
    let xml = ''
    for (const row of rows) {
      if (lastRow === limits.rows || zip.fileSize > limits.sheetBytes) {
        await zip.append(sheetPath(sheet), xml + SHEET_END)
        await zip.append(sheetPath(++sheet), sheetStart(columns))
        xml = ''
        lastRow = 1
      }
      xml += rowXml(columns, row, ++lastRow)
    }
    await zip.append(sheetPath(sheet), xml)
    if (zip.size > limits.fileBytes) throw tooLarge('4 GB')
    yield zip.take()
  }

  await zip.append(sheetPath(sheet), SHEET_END)
  for (const [path, xml] of Object.entries(workbookParts(table.name, sheet))) {
    await zip.append(path, XML_DECLARATION + xml)
  }
  zip.end()
  yield zip.take()
}
