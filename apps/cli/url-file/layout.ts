import { hasScheme, isUrl, namesUrls } from './cells.ts'
import { rowsOf, type Row } from './rows.ts'

export interface Layout {
  delimiter: string
  header: Row | undefined
  /** The first rows below the header. */
  sample: Row[]
}

const DELIMITERS = ['\t', ';', ',', '|']
const SAMPLE_ROWS = 200
const MOST_TITLE_ROWS = 30

function filled({ cells }: Row): number {
  return cells.filter(Boolean).length
}

function holdsUrl({ cells }: Row): boolean {
  return cells.some(isUrl)
}

/** A row that names a column of URLs, with URLs below that name. Titles may name them too, so the widest wins. */
function namingRow(rows: Row[]): Row | undefined {
  const candidates = rows.slice(0, MOST_TITLE_ROWS).filter((row, index) => {
    const above = rows.slice(0, index).filter(holdsUrl)
    // A title may cite its source, but a run of URLs is the list itself.
    if (filled(row) < 2 || holdsUrl(row) || above.some((other) => filled(other) >= filled(row))) return false
    const below = rows.slice(index + 1)
    return row.cells.some(
      (cell, column) => namesUrls(cell) && below.some(({ cells }) => isUrl(cells[column] ?? '')),
    )
  })
  return candidates.toSorted((first, second) => filled(second) - filled(first))[0]
}

/** A header in any language stands above the first URL, has a word over it, and is as wide as its row. */
function fittingRow(rows: Row[]): Row | undefined {
  const first = rows.find(holdsUrl)
  if (!first) return undefined
  const column = first.cells.findIndex(isUrl)
  const fitting = rows
    .slice(0, rows.indexOf(first))
    .filter(
      (row) =>
        filled(row) >= 2 && row.cells[column] && row.cells.length >= first.cells.findLastIndex(Boolean) + 1,
    )
    .filter((row) => first.cells.length > 1 && !row.cells.some((cell) => cell.includes('://')))
  return fitting.toReversed().toSorted((one, other) => filled(other) - filled(one))[0]
}

/** Without a header, something must show that the delimiter is not a part of the URLs. */
function hasColumns(text: string, rows: Row[], delimiter: string, isSpreadsheet: boolean): boolean {
  const data = rows.filter(holdsUrl)
  const wide = data.filter(({ cells }) => cells.length > 1)
  if (wide.length === 0) return false
  // One line of several URLs is a list.
  if (data.length === 1 && wide[0]?.cells.filter(Boolean).every(hasScheme)) return false
  if (delimiter === '\t') return true
  if (wide.length < data.length) return false
  const startsOtherwise = wide.some(({ cells }) => !isUrl(cells[0] ?? ''))
  const isSetOff = new RegExp(`^[^#\\n]*(?:[${delimiter}][ "]|"[${delimiter}])`, 'm').test(
    text.slice(0, 20_000),
  )
  return isSpreadsheet || startsOtherwise || isSetOff
}

/** How the file's columns are laid out, or undefined for a plain list. */
export function layoutOf(text: string, isSpreadsheet: boolean): Layout | undefined {
  const declared = /^"?sep=([\t;,|])/i.exec(text)?.[1]
  const parses = (declared ? [declared] : DELIMITERS).map((delimiter) => ({
    delimiter,
    rows: rowsOf(text, delimiter, SAMPLE_ROWS).slice(declared ? 1 : 0),
  }))
  for (const findHeader of [namingRow, fittingRow]) {
    const [best] = parses
      .flatMap(({ delimiter, rows }) => {
        const header = findHeader(rows)
        return header ? [{ delimiter, header, sample: rows.slice(rows.indexOf(header) + 1) }] : []
      })
      .toSorted((first, second) => filled(second.header) - filled(first.header))
    if (best) return best
  }
  const headless = parses.find(({ delimiter, rows }) => {
    const isOneColumn = rows[0]?.cells.length === 1 && /^(?:url|link)s?$/i.test(rows[0].cells[0] ?? '')
    return !isOneColumn && hasColumns(text, rows, delimiter, isSpreadsheet)
  })
  return headless && { delimiter: headless.delimiter, header: undefined, sample: headless.rows }
}
