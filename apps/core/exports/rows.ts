import { stringify } from 'csv-stringify/sync'
import type { FieldRecord } from '../reading/extract/rules.ts'
import type { ExportedPage } from '../store/queries/exported-pages.ts'
import { CSV, csvHeader } from './csv.ts'

type Batches = AsyncIterable<ExportedPage[]>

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

export async function* csvLines(
  batches: Batches,
  fields: string[],
  withMeta: boolean,
): AsyncGenerator<string> {
  yield csvHeader(['pageUrl', 'fetchedAt', ...fields, ...(withMeta ? ['meta'] : [])])
  yield* chunks(batches, (page) => {
    const records: FieldRecord[] = JSON.parse(page.records)
    const meta: unknown[] = withMeta ? [JSON.parse(page.meta ?? 'null')] : []
    return stringify(
      records.map((record) => [page.url, page.fetchedAt, ...fields.map((field) => record[field]), ...meta]),
      CSV,
    )
  })
}
