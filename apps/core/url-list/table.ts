import { CsvError, parse } from 'csv-parse/sync'
import { columnNames, DELIMITERS } from '../columns.ts'
import {
  hasScheme,
  isMeantAsUrl,
  isUrl,
  isWholeUrl,
  LineError,
  namesUrls,
  NO_URL,
  type Entry,
} from './entries.ts'
import type { ListOptions } from './read.ts'

interface Row {
  line: number
  lastLine: number
  cells: string[]
}

const SAMPLE_ROWS = 200
const MOST_TITLE_ROWS = 30
/** A spreadsheet's link formula, or the ="007" that keeps its text from becoming a number. */
const FORMULA = /^=(?:HYPERLINK\("([^"]*)"(?:[,;].*)?\)|"([^"]*)")$/is
const PLAIN_HEADING = /^(?:url|link)s?$/i
const PICTURE_HEADING = /im(?:a?ge?)|photo|picture|thumb|logo/i

const filled = ({ cells }: Row): number => cells.filter(Boolean).length
const holdsUrl = ({ cells }: Row): boolean => cells.some((cell) => isUrl(cell))
const startsWithHash = ({ cells }: Row): boolean => cells[0]?.startsWith('#') ?? false

/** The rows that hold something. With `most`, only a sample, which may break off. */
function rowsOf(text: string, delimiter: string, most?: number): Row[] {
  // Quoted values stay, and so do "#,url" and "#1001,…", which may be rows.
  const comments = new RegExp(
    `((?:^|[${delimiter}]) ?"[^"]*(?:""[^"]*)*")|^#(?: .*|[^${delimiter}\\n]*)$|^"?sep=.*`,
    'gim',
  )
  const rows: Row[] = []
  try {
    parse(text.replaceAll(comments, '$1'), {
      delimiter,
      record_delimiter: '\n',
      ltrim: delimiter !== '\t',
      relax_quotes: true,
      relax_column_count: true,
      skip_empty_lines: true,
      to: most,
      on_record(record: string[], { lines }) {
        const cells = record.map((cell) => cell.trim().replace(FORMULA, '$1$2'))
        if (cells.some(Boolean))
          rows.push({ line: lines + 1 - record.join('').split('\n').length, lastLine: lines, cells })
        return []
      },
    })
  } catch (error) {
    if (!(error instanceof CsvError)) throw error
    const line = (rows.at(-1)?.line ?? 0) + 1
    if (!most) throw new LineError(line, 'a quote that opens here is never closed. Close it, or remove it')
  }
  return rows
}

/** How well a row would do as the header: 0 if not at all. Titles can look like one, so the widest row wins. */
function headerScore(row: Row, index: number, rows: Row[]): number {
  if (index >= MOST_TITLE_ROWS || filled(row) < 2 || holdsUrl(row)) return 0
  const above = rows.slice(0, index).filter(holdsUrl)
  const below = rows.slice(index + 1).filter(holdsUrl)
  // A title may cite its source, but a row of URLs that is as wide is the list itself.
  if (above.some((other) => filled(other) >= filled(row))) return 0
  const isNamed = row.cells.some(
    (cell, column) => namesUrls(cell) && below.some(({ cells }) => isUrl(cells[column])),
  )
  if (isNamed) return 1000 + filled(row)
  // In another language, it has a word over the first URL, and is as wide as that row.
  const first = below[0]?.cells ?? []
  const fits =
    row.cells[first.findIndex((cell) => isUrl(cell))] && row.cells.length > first.findLastIndex(Boolean)
  const isHeader = fits && first.length > 1 && above.length === 0 && !row.cells.join().includes('://')
  return isHeader ? filled(row) + index / MOST_TITLE_ROWS : 0
}

/** Without a header, something must show that the delimiter is not a part of the URLs. */
function hasColumns(text: string, rows: Row[], delimiter: string, { source }: ListOptions): boolean {
  const data = rows.filter(holdsUrl)
  const wide = data.filter(({ cells }) => cells.length > 1)
  if (wide.length === 0 || PLAIN_HEADING.test(rows[0]?.cells.join() ?? '')) return false
  const isListed = source === 'pasted' ? isWholeUrl : hasScheme
  const hasOnlyUrls = wide.every(({ cells }) => cells.every((cell) => isListed(cell) || !/\w/.test(cell)))
  if (hasOnlyUrls && (data.length === 1 || source === 'pasted')) return false
  if (delimiter === '\t') return true
  if (wide.length < data.length) return false
  const isSetOff = new RegExp(`^[^#\\n]*(?:[${delimiter}][ "]|"[${delimiter}])`, 'm').test(
    text.slice(0, 20_000),
  )
  return source === 'spreadsheet' || isSetOff || wide.some(({ cells }) => !isUrl(cells[0]))
}

function findLayout(text: string, options: ListOptions): { delimiter: string; header?: Row } | undefined {
  const declared = /^"?sep=([\t;,|])/i.exec(text)?.[1]
  const samples = (declared ? [declared] : DELIMITERS).map((delimiter) => ({
    delimiter,
    rows: rowsOf(text, delimiter, SAMPLE_ROWS),
  }))
  const [best] = samples
    .flatMap(({ delimiter, rows }) =>
      rows.map((header, index) => ({ delimiter, header, score: headerScore(header, index, rows) })),
    )
    .toSorted((first, second) => second.score - first.score)
  return best?.score
    ? best
    : samples.find(({ delimiter, rows }) => hasColumns(text, rows, delimiter, options))
}

/** The column that was asked for, or else the one that is left when each hint has narrowed the choice. */
function urlColumn(
  names: string[],
  sample: Row[],
  line: number,
  { column: wanted, source }: ListOptions,
): number {
  if (wanted !== undefined) {
    const byName = names.findIndex((name) => name.toLowerCase() === wanted.trim().toLowerCase())
    const column = byName === -1 ? Number(wanted) - 1 : byName
    if (names[column] !== undefined) return column
    throw new LineError(line, `there is no column "${wanted}". Give --url-column one of: ${names.join(', ')}`)
  }
  const count = (column: number, test: (cell: string) => boolean): number =>
    sample.filter(({ cells }) => test(cells[column] ?? '')).length
  const signs = [
    (column: number) => PLAIN_HEADING.test(names[column] ?? ''),
    (column: number) => !PICTURE_HEADING.test(names[column] ?? ''),
    (column: number) => count(column, hasScheme) > 0,
    (column: number) => count(column, isUrl) > sample.length / 2,
  ]
  let columns = [...names.keys()].filter((column) => count(column, isUrl) > 0)
  for (const sign of signs) if (columns.some(sign)) columns = columns.filter(sign)
  if (columns.length === 1) return columns[0]!
  const choices = columns.map((column) => `"${names[column]}"`)
  const advice =
    source === 'pasted'
      ? 'Name one of them "url" in the first line'
      : `Choose one, as in: --url-column ${choices[0]}`
  throw new LineError(line, `${choices.join(' and ')} all hold URLs. ${advice}`)
}

/** Each row's URL, with its other cells as `meta`. Null if the text has no columns. */
export function readTable(text: string, options: ListOptions): Entry[] | null {
  const layout = findLayout(text, options)
  if (!layout) return null
  const { delimiter, header } = layout
  const { line: headerLine = 0, cells: headings = [] } = header ?? {}
  const rows = rowsOf(text, delimiter).filter(({ cells }) => cells.join() !== headings.join())
  const body = rows.filter(({ line }) => line > headerLine)
  const width = headings.length || body.reduce((most, { cells }) => Math.max(most, cells.length), 0)
  const names = columnNames(headings, width)
  const column = urlColumn(names, body.slice(0, SAMPLE_ROWS), headerLine || (body[0]?.line ?? 1), options)
  const kept = [...names.entries()].filter(
    ([index]) => index !== column && (headings[index] || body.some(({ cells }) => cells[index])),
  )
  // Order numbers such as #1001 fill their column, whereas a # that switches a row off is the exception.
  const isNumbered = body.every(startsWithHash)

  return rows.flatMap((row): Entry | [] => {
    const { line, lastLine, cells } = row
    const leftOut = (why: string): Entry => ({ line, text: cells.filter(Boolean).join(' '), leftOut: why })
    if (line < headerLine) return cells.some(isMeantAsUrl) ? leftOut('it stands above the header') : []
    if (!isNumbered && startsWithHash(row)) return leftOut('it starts with #')
    if (cells.slice(width).some(Boolean) && cells.some(isMeantAsUrl)) {
      const advice = `Put quotes around any value that has ${JSON.stringify(delimiter)} in it`
      const problem = `it has ${cells.length} values, and the header has ${width}. ${advice}`
      return { line, lastLine, text: cells.join(delimiter), problem }
    }
    const url = cells[column] ?? ''
    if (!isMeantAsUrl(url)) return leftOut(NO_URL)
    const meta = Object.fromEntries(kept.map(([index, name]) => [name, cells[index] ?? '']))
    return kept.length === 0 ? { line, lastLine, text: url } : { line, lastLine, text: url, meta }
  })
}
