import { Readable } from 'node:stream'
import type { Change } from '../jobs/outcomes.ts'
import { fieldNamesOf } from '../jobs/site-options.ts'
import type { Db } from '../store/db/database.ts'
import { exportedPages, hasMeta } from '../store/queries/exported-pages.ts'
import type { JobView } from '../store/queries/jobs.ts'
import type { ExportFormat } from './formats.ts'
import { csvLines, jsonLines } from './rows.ts'
import { warcRecords } from './warc.ts'

async function* chunksOf(
  db: Db,
  job: JobView,
  format: ExportFormat,
  change?: Change,
): AsyncGenerator<string | Buffer> {
  const batches = exportedPages(db, job.id, change)
  if (format === 'jsonl') return yield* jsonLines(batches)
  if (format === 'warc') return yield* warcRecords(db, job, batches)
  yield* csvLines(batches, fieldNamesOf(job.spec), await hasMeta(db, job.id))
}

/** The next batch is read only once the last has been taken, so a slow reader costs no memory. */
export function exportJob(db: Db, job: JobView, format: ExportFormat, change?: Change): Readable {
  return Readable.from(chunksOf(db, job, format, change), { objectMode: false })
}
