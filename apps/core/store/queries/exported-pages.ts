import type { Change } from '../../jobs/outcomes.ts'
import type { Db } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { getJob } from './jobs.ts'
import { BATCH_BYTES, ofJobAfter, withinBytes } from './listing.ts'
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

/**
 * A job's fetched pages in batches. Each is a query of its own, so that a slow reader holds no
 * connection. A batch is emptied when the next is asked for.
 */
export async function* exportedPages(db: Db, jobId: string, change?: Change): AsyncGenerator<ExportedPage[]> {
  let after = '0'
  for (;;) {
    const { rows } = await db.query<ExportedPage>(
      withinBytes(
        `select p.id::text, p.url, p.snapshot_id as "snapshotId",
         to_char(p.fetched_at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') as "fetchedAt",
         p.meta::text, ${RECORDS_OF_PAGE}::text as records,
         octet_length(concat(${RECORDS_OF_PAGE}, p.meta, p.url)) as bytes
       from pages p
       where ${ofJobAfter('p')} and p.outcome = 'fetched' and ($3::text is null or p.change = $3)
       order by p.job_id, p.id limit ${MOST_PAGES}`,
        BATCH_BYTES,
      ),
      [jobId, after, change],
    )
    const last = rows.at(-1)
    if (!last) break
    yield rows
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
