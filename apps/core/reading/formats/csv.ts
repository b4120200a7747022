import { CsvError, parse } from 'csv-parse/sync'
import { columnNames } from '../../columns.ts'
import type { PageWarning } from '../../jobs/outcomes.ts'
import { findLayout } from './csv-layout.ts'
import { someOf } from './some-of.ts'

interface Row {
  line: number
  cells: string[]
}

const LINE_BREAK = /\r\n?/g
/** Written for Excel, to keep a text such as 007 from becoming a number. */
const TEXT_FORMULA = /^="([^"]*)"$/

function lineBreaksIn(text: string): number {
  return text.includes('\n') ? text.split('\n').length - 1 : 0
}

function brokenQuote(line: number): Error {
  return new Error(`a quote in the row on line ${line} is never closed.`)
}

/** The rows that hold something. */
function readRows(text: string, delimiter: string, firstLine: number): Row[] {
  const options = {
    delimiter,
    record_delimiter: '\n',
    ltrim: delimiter !== '\t',
    // Inch marks and nicknames are rarely escaped.
    relax_quotes: true,
    relax_column_count: true,
  }
  let records: string[][]
  let isCut = false
  try {
    records = parse(text, options)
  } catch (error) {
    if (!(error instanceof CsvError)) throw error
    // The error names the file's last line, so the rows before it are counted instead.
    records = error.records ? parse(text, { ...options, to: Number(error.records) }) : []
    isCut = true
  }

  const rows: Row[] = []
  let line = firstLine
  let searchFrom = 0
  for (const record of records) {
    // The parser keeps the opening quote of a value that was ended, lines later, by another value's quote.
    for (const doubtful of record.filter((cell) => cell.startsWith('"') && cell.includes('\n'))) {
      searchFrom = text.indexOf(`"${doubtful.replaceAll('"', '""')}"`, searchFrom)
      if (searchFrom === -1) throw brokenQuote(line)
    }
    const cells = record.map((cell) => cell.trim().replace(TEXT_FORMULA, '$1'))
    if (cells.some(Boolean)) rows.push({ line, cells })
    line += 1 + lineBreaksIn(record.join(''))
  }
  if (isCut) throw brokenQuote(line)
  return rows
}

function warningsAbout(rows: Row[], problem: string): PageWarning[] {
  const lines = rows.map(({ line }) => line)
  return rows.length > 0 ? [{ code: 'not_whole', message: `${problem}: ${someOf('line', lines)}.` }] : []
}

/** A CSV or TSV file as a list of objects keyed by its header. Every value is text. */
export function parseCsv(source: string, warn?: (warnings: PageWarning[]) => void): unknown {
  // DOS programs end a file with Ctrl-Z.
  const text = source.replace(LINE_BREAK, '\n').replace(/\x1a$/, '')
  const { delimiter, start } = findLayout(text)
  const [header, ...rows] = readRows(text.slice(start), delimiter, 1 + lineBreaksIn(text.slice(0, start)))
  if (!header) return []
  const names = columnNames(header.cells)
  const width = header.cells.findLastIndex(Boolean) + 1

  // Where most rows end in a delimiter, one more empty value does not mean that a row has shifted.
  const isPadded = rows.filter(({ cells }) => cells.length > names.length).length > rows.length / 2
  const isLong = ({ cells }: Row): boolean =>
    cells.length > names.length && (!isPadded || cells.slice(names.length).some(Boolean))
  const short = rows.filter(({ cells }) => cells.length < width)
  const warnings = [
    ...warningsAbout(rows.filter(isLong), 'Rows with more values than the header were left out'),
    ...warningsAbout(short, 'Rows with fewer values than the header were filled from the left'),
  ]
  if (warnings.length > 0) warn?.(warnings)
  return rows
    .filter((row) => !isLong(row))
    .map(({ cells }) => Object.fromEntries(names.slice(0, cells.length).map((name, at) => [name, cells[at]])))
}
