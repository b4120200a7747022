import type { Change, Client, Job, Page } from '../../client/index.ts'
import { csvLines, jsonLines } from '../../core/exports/rows.ts'
import type { ExportedPage } from '../../core/store/queries/exported-pages.ts'
import type { ExportFormat } from '../../core/exports/formats.ts'
import { fieldNamesOf } from '../../core/jobs/site-options.ts'
import { download } from './download.ts'

const PAGE_FIELDS = ['outcome', 'reason', 'httpStatus', 'finalUrl', 'depth', 'change', 'snapshotId'] as const

function asRecord(page: Page): ExportedPage {
  const facts = { ...page, reason: page.reason?.code ?? null }
  return {
    id: '',
    url: page.url,
    fetchedAt: page.fetchedAt,
    snapshotId: page.snapshotId,
    meta: page.meta === null ? null : JSON.stringify(page.meta),
    records: JSON.stringify([Object.fromEntries(PAGE_FIELDS.map((field) => [field, facts[field]]))]),
  }
}

async function* oneByOne(pages: AsyncIterable<Page>): AsyncGenerator<ExportedPage[]> {
  for await (const page of pages) yield [asRecord(page)]
}

/** The job's export. A job with no fields has no records, so it gives a row for each page instead. */
export async function* dataOf(
  client: Client,
  { id, spec }: Job,
  query: { format: ExportFormat; change?: Change },
): AsyncGenerator<string | Uint8Array> {
  if (fieldNamesOf(spec).length > 0 || query.format === 'warc') {
    return yield* download(
      await client.raw('exportJob', { path: { id }, query }),
      `Try again with: treadlight export ${id}`,
    )
  }
  const rows = oneByOne(client.pages(id, { change: query.change }))
  yield* query.format === 'csv' ? csvLines(rows, [...PAGE_FIELDS], true) : jsonLines(rows)
}
