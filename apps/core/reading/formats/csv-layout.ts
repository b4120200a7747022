import { DELIMITERS } from '../../columns.ts'

/** A cell, with the offsets of its source inside any quotes. */
export interface Cell {
  start: number
  end: number
  source: string
}

export interface Layout {
  delimiter: string
  /** The offset of the header's line. */
  start: number
  headings: string[]
}

interface SampleRow {
  start: number
  headings: string[]
  isAfterBlank: boolean
}

/** Excel's first line, which names the delimiter. */
const SEP_LINE = /^"?sep=([\t;,|])"?[\t;,|]*(?:\r\n?|\n|$)/i
const YEAR = /^(?:19|20)\d\d$/
const SAMPLE_ROWS = 50
const SAMPLE_LENGTH = 1_000_000
const MOST_TITLE_ROWS = 10

/**
 * The rows with the offsets of their cells, which csv-parse does not give. Any text has rows, since a broken
 * table must be redacted too: a quote that is not properly closed is ordinary text.
 */
export function* rowsIn(
  text: string,
  delimiter: string,
  from: number = 0,
): Generator<{ start: number; cells: Cell[] }> {
  const rest = `[^${delimiter}\\r\\n]`
  const cell = new RegExp(`( *")([^"]*(?:""[^"]*)*)" *(?!${rest})|(?: *"[^"\\r\\n]*")?${rest}*`, 'y')
  for (let at = from; at < text.length;) {
    const row = { start: at, cells: [] as Cell[] }
    do {
      cell.lastIndex = at
      const [whole, opening = '', source = whole] = cell.exec(text)!
      const start = at + opening.length
      row.cells.push({ start, end: start + source.length, source })
      at += whole.length + 1
    } while (text[at - 1] === delimiter)
    if (text.startsWith('\r\n', at - 1)) at++
    yield row
  }
}

/** The first row, unless it is a title. Titles fill one cell, or are narrower than the header and set off from it. */
function headerAmong(rows: SampleRow[]): SampleRow | undefined {
  const widths = rows.map(({ headings }) => headings.findLastIndex(Boolean) + 1)
  const header = rows.slice(0, MOST_TITLE_ROWS + 1).find(({ headings, isAfterBlank }, index) => {
    const width = widths[index]!
    // A row with a figure in it holds data, as under the header of a single column whose values have commas.
    if (index === 0 || headings.some((cell) => /^[\d.,/-]+$/.test(cell) && !YEAR.test(cell))) return false
    const above = Math.max(...widths.slice(0, index))
    return isAfterBlank ? above < width && above <= 2 : above === 1 && width > 2
  })
  return header ?? rows[0]
}

/** The layout under one delimiter, and the share of rows that are as wide as its header. */
function tryLayout(text: string, delimiter: string, from: number): Layout & { fit: number } {
  const rows: SampleRow[] = []
  let isAfterBlank = false
  for (const { start, cells } of rowsIn(text.slice(0, SAMPLE_LENGTH), delimiter, from)) {
    const headings = cells.map(({ source }) => source.trim())
    const isBlank = !headings.some(Boolean)
    if (!isBlank && rows.push({ start, headings, isAfterBlank }) === SAMPLE_ROWS) break
    isAfterBlank = isBlank
  }
  const { start = from, headings = [] } = headerAmong(rows) ?? {}
  const fitting = rows.filter((row) => row.start >= start && row.headings.length === headings.length)
  return { delimiter, start, headings, fit: headings.length > 1 ? fitting.length / rows.length : 0 }
}

/** The delimiter is the one that gives the most rows the header's width, and then the most columns. */
export function findLayout(text: string): Layout {
  const declared = SEP_LINE.exec(text)
  if (declared) return tryLayout(text, declared[1]!, declared[0].length)
  return DELIMITERS.map((delimiter) => tryLayout(text, delimiter, 0)).toSorted(
    (one, other) => other.fit - one.fit || other.headings.length - one.headings.length,
  )[0]!
}
