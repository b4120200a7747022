import { LineError, NO_URL, hasScheme, isMeantAsUrl, isUrl, type Entry } from './cells.ts'
import type { Layout } from './layout.ts'
import { rowsOf, type Row } from './rows.ts'

const PLAIN_HEADING = /^(?:url|link)s?$/i
const PICTURE_HEADING = /im(?:a?ge?)|photo|picture|thumb|logo/i

function namesOf(headings: string[], width: number): string[] {
  const names = new Set<string>()
  for (let index = 0; index < width; index++) {
    let name = headings[index]?.replaceAll(/\s+/g, ' ') || `column${index + 1}`
    while (names.has(name)) name += `_${index + 1}`
    names.add(name)
  }
  return [...names]
}

function chosenColumn(names: string[], wanted: string, line: number): number {
  const byName = names.findIndex((name) => name.toLowerCase() === wanted.trim().toLowerCase())
  const column = byName === -1 ? Number(wanted) - 1 : byName
  if (names[column] !== undefined) return column
  throw new LineError(line, `there is no column "${wanted}". Give --url-column one of: ${names.join(', ')}`)
}

/** Narrows the columns that hold URLs by one sign after another, until one is left. */
function urlColumn(names: string[], sample: Row[], line: number): number {
  const holds = (column: number, test: (cell: string) => boolean): boolean =>
    sample.some(({ cells }) => test(cells[column] ?? ''))
  const signs = [
    (column: number) => PLAIN_HEADING.test(names[column] ?? ''),
    (column: number) => !PICTURE_HEADING.test(names[column] ?? ''),
    (column: number) => holds(column, hasScheme),
    (column: number) => sample.filter(({ cells }) => isUrl(cells[column] ?? '')).length > sample.length / 2,
  ]
  let columns = [...names.keys()].filter((column) => holds(column, isUrl))
  for (const sign of signs) {
    if (columns.some(sign)) columns = columns.filter(sign)
  }
  const [only, ...others] = columns
  if (only !== undefined && others.length === 0) return only
  const choices = columns.map((column) => `"${names[column]}"`)
  throw new LineError(
    line,
    `${choices.join(' and ')} all hold URLs. Choose one, as in: --url-column ${choices[0]}`,
  )
}

function startsWithHash({ cells }: Row): boolean {
  return cells[0]?.startsWith('#') ?? false
}

function asAside({ line, cells }: Row, aside: string): Entry {
  return { line, text: cells.filter(Boolean).join(' '), aside }
}

/** Each row's URL, with its other cells as `meta`. */
export function readTable(text: string, { delimiter, header, sample }: Layout, wanted?: string): Entry[] {
  const rows = rowsOf(text, delimiter).filter(({ cells }) => !/^sep=/i.test(cells[0] ?? ''))
  const headings = header?.cells ?? []
  const headerLine = header?.line ?? 0
  const body = rows.filter(({ line, cells }) => line > headerLine && cells.join() !== headings.join())
  const width = header?.cells.length ?? body.reduce((most, { cells }) => Math.max(most, cells.length), 0)
  const names = namesOf(headings, width)
  const firstLine = header?.line ?? sample[0]?.line ?? 1
  const column =
    wanted === undefined ? urlColumn(names, sample, firstLine) : chosenColumn(names, wanted, firstLine)
  const kept = [...names.entries()].filter(
    ([index]) => index !== column && (headings[index] || body.some(({ cells }) => cells[index])),
  )

  // Order numbers such as #1001 fill their column, whereas a # that switches a row off is the exception.
  const isNumbered = body.every(startsWithHash)

  function entryOf(row: Row): Entry {
    if (!isNumbered && startsWithHash(row)) return asAside(row, 'it starts with #')
    const { line, cells } = row
    const url = cells[column] ?? ''
    if (cells.slice(width).some(Boolean) && cells.some(isMeantAsUrl)) {
      const advice = `Put quotes round any value that has ${JSON.stringify(delimiter)} in it`
      throw new LineError(line, `it has ${cells.length} values, and the header has ${width}. ${advice}`)
    }
    if (!isUrl(url) && !isMeantAsUrl(url)) return asAside(row, NO_URL)
    const meta = Object.fromEntries(kept.map(([index, name]) => [name, cells[index] ?? '']))
    return kept.length === 0 ? { line, text: url } : { line, text: url, meta }
  }

  const titles = rows
    .filter(({ line }) => line < headerLine)
    .map((row) => asAside(row, 'it stands above the header'))
  return [...titles.filter((title) => isMeantAsUrl(title.text)), ...body.map(entryOf)]
}
