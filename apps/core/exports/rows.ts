import type { FieldRecord } from '../reading/extract/rules.ts'
import type { ExportedPage } from '../store/queries/exported-pages.ts'

type Batches = AsyncIterable<ExportedPage[]>

/** Without this mark, Excel reads UTF-8 as a local code page. */
const BYTE_ORDER_MARK = '\uFEFF'

/** OWASP's list, with the full-width forms that East Asian spreadsheets also evaluate. */
const STARTS_LIKE_FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/

/** RFC 4180's characters, and the separators that a spreadsheet may guess instead of the comma. */
const NEEDS_QUOTES = /[",\r\n\t;]/

async function* chunks(batches: Batches, linesOf: (page: ExportedPage) => string): AsyncGenerator<string> {
  for await (const pages of batches) {
    const chunk = pages.map(linesOf).join('')
    if (chunk !== '') yield chunk
  }
}

/** Joined as text: in an object, a field named "2024" would move ahead of `pageUrl`. */
function jsonLinesOf(page: ExportedPage): string {
  const records: FieldRecord[] = JSON.parse(page.records)
  const head = `{"pageUrl":${JSON.stringify(page.url)},"fetchedAt":${JSON.stringify(page.fetchedAt)}`
  const tail = page.meta === null ? '}\n' : `,"meta":${JSON.stringify(JSON.parse(page.meta))}}\n`
  return records
    .map((record) => JSON.stringify(record).slice(1, -1))
    .map((fields) => `${head}${fields && ','}${fields}${tail}`)
    .join('')
}

export function jsonLines(batches: Batches): AsyncGenerator<string> {
  return chunks(batches, jsonLinesOf)
}

function cellOf(value: unknown): string {
  if (value === null || value === undefined) return ''
  const isText = typeof value === 'string'
  const plain = isText ? value : JSON.stringify(value)
  const cell = isText && STARTS_LIKE_FORMULA.test(plain) ? `'${plain}` : plain
  return NEEDS_QUOTES.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell
}

function csvLine(values: unknown[]): string {
  return `${values.map(cellOf).join(',')}\r\n`
}

export async function* csvLines(
  batches: Batches,
  fields: string[],
  withMeta: boolean,
): AsyncGenerator<string> {
  yield BYTE_ORDER_MARK + csvLine(['pageUrl', 'fetchedAt', ...fields, ...(withMeta ? ['meta'] : [])])
  yield* chunks(batches, (page) => {
    const records: FieldRecord[] = JSON.parse(page.records)
    const meta: unknown[] = withMeta ? [JSON.parse(page.meta ?? 'null')] : []
    return records
      .map((record) => csvLine([page.url, page.fetchedAt, ...fields.map((field) => record[field]), ...meta]))
      .join('')
  })
}
