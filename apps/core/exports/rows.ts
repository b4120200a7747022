import { stringify, type Options } from 'csv-stringify/sync'
import type { FieldRecord } from '../reading/extract/rules.ts'
import type { ExportedPage } from '../store/views/exported-pages.ts'

type Row = Record<string, unknown>

/** Without this mark, Excel reads UTF-8 as a local code page. */
const BYTE_ORDER_MARK = '\uFEFF'

/** OWASP's list, with the full-width forms that East Asian spreadsheets also evaluate. */
const STARTS_LIKE_FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/

const CSV: Options = { record_delimiter: 'windows', quoted_match: /[\r\n\t;]/ }

function rowsOf(page: ExportedPage): Row[] {
  const records: FieldRecord[] = JSON.parse(page.records)
  const meta: unknown = page.meta === null ? undefined : JSON.parse(page.meta)
  const fetchedAt = page.fetchedAt?.toISOString() ?? null
  return records.map((record) => ({
    pageUrl: page.url,
    fetchedAt,
    ...record,
    ...(meta !== undefined && { meta }),
  }))
}

function cellOf(value: unknown): string {
  if (value === null || value === undefined) return ''
  if (typeof value !== 'string') return JSON.stringify(value)
  return STARTS_LIKE_FORMULA.test(value) ? `'${value}` : value
}

export async function* jsonLines(batches: AsyncIterable<ExportedPage[]>): AsyncGenerator<string> {
  for await (const pages of batches) {
    const lines = pages.flatMap(rowsOf).map((row) => `${JSON.stringify(row)}\n`)
    if (lines.length > 0) yield lines.join('')
  }
}

/** `columns` are those after `pageUrl` and `fetchedAt`. */
export async function* csvLines(
  batches: AsyncIterable<ExportedPage[]>,
  columns: string[],
): AsyncGenerator<string> {
  const header = ['pageUrl', 'fetchedAt', ...columns]
  yield BYTE_ORDER_MARK + stringify([header.map(cellOf)], CSV)
  for await (const pages of batches) {
    const lines = pages.flatMap(rowsOf).map((row) => header.map((column) => cellOf(row[column])))
    if (lines.length > 0) yield stringify(lines, CSV)
  }
}
