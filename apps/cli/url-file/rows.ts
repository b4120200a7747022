import { CsvError, parse } from 'csv-parse/sync'
import { LineError } from './cells.ts'

export interface Row {
  line: number
  cells: string[]
}

/** A spreadsheet's link formula, or the ="007" that keeps its text from becoming a number. */
const FORMULA = /^=(?:HYPERLINK\("([^"]*)"(?:[,;].*)?\)|"([^"]*)")$/is

function plain(cell: string): string {
  const [whole, link, text] = FORMULA.exec(cell.trim()) ?? []
  return whole === undefined ? cell.trim() : (link ?? text ?? '')
}

/** Leaves lines inside quotes alone, and also "#,url" and "#1001,…", which may be rows. */
function withoutComments(text: string, delimiter: string): string {
  const quoted = `(?:^|[${delimiter}]) ?"[^"]*(?:""[^"]*)*"`
  const comment = `^#(?: .*|[^${delimiter}\\n]*)$`
  return text.replaceAll(new RegExp(`(${quoted})|${comment}`, 'gm'), '$1')
}

/** The rows that hold something, up to `most` of them. */
export function rowsOf(text: string, delimiter: string, most?: number): Row[] {
  const rows: Row[] = []
  try {
    parse(withoutComments(text, delimiter), {
      delimiter,
      record_delimiter: '\n',
      ltrim: delimiter !== '\t',
      relax_quotes: true,
      relax_column_count: true,
      skip_empty_lines: true,
      to: most,
      on_record(record: string[], { lines }) {
        const breaks = record.join('').split('\n').length - 1
        const cells = record.map(plain)
        if (cells.some(Boolean)) rows.push({ line: lines - breaks, cells })
        return record.slice(0, 0)
      },
    })
  } catch (error) {
    if (!(error instanceof CsvError)) throw error
    // A sample only has to show the file's shape.
    if (most !== undefined) return rows
    throw new LineError(
      (rows.at(-1)?.line ?? 0) + 1,
      'a quote that opens here is never closed. Close it, or take it out',
    )
  }
  return rows
}
