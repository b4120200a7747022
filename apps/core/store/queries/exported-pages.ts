import type { Change } from '../../jobs/outcomes.ts'
import type { Db } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { getJob } from './jobs.ts'
import { ofJobAfter } from './listing.ts'
import { RECORDS_OF_PAGE } from './pages.ts'

export interface ExportedPage extends Pick<Row<'Page'>, 'url' | 'snapshotId'> {
  id: string
  /** ISO 8601. */
  fetchedAt: string | null
  /** As JSON text, which also tells a `meta` of null from none. */
  meta: string | null
  records: string
}

const MOST_PAGES = 250
const BATCH_CHARACTERS = 40_000

/**
 * A job's fetched pages in batches. Each is a query of its own, so that a slow reader holds no
 * connection, and is sized by the last, since a page may have one record or thousands.
 * A batch is emptied when the next is asked for.
 */
export async function* exportedPages(db: Db, jobId: string, change?: Change): AsyncGenerator<ExportedPage[]> {
  let after = '0'
  let take = 10
  for (;;) {
    const { rows } = await db.query<ExportedPage>(
      `select p.id::text, p.url, p.snapshot_id as "snapshotId",
         to_char(p.fetched_at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') as "fetchedAt",
         p.meta::text, ${RECORDS_OF_PAGE}::text as records
       from pages p
       where ${ofJobAfter('p')} and p.outcome = 'fetched' and ($3::text is null or p.change = $3)
       order by p.job_id, p.id limit $4`,
      [jobId, after, change, take],
    )
    const last = rows.at(-1)
    if (!last) break
    yield rows
    const size = rows.reduce((sum, page) => sum + page.records.length + (page.meta?.length ?? 0), 0)
    take = Math.min(Math.ceil((rows.length * BATCH_CHARACTERS) / size), take * 4, MOST_PAGES)
    after = last.id
    // Left in the driver's spent result, the rows survive until a full collection and treble the peak.
    rows.length = 0
  }
  // A job deleted meanwhile loses its rows. The export must then fail rather than look complete.
  await getJob(db, jobId)
}

export async function hasMeta(db: Db, jobId: string): Promise<boolean> {
  const { rows } = await db.query<{ found: boolean }>(
    `select exists (select from pages where job_id = $1 and meta is not null) as found`,
    [jobId],
  )
  return rows[0]?.found ?? false
}
