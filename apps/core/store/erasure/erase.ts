import { hostOf } from '../../host-name.ts'
import { requestKey } from '../../jobs/request.ts'
import type { Store } from '../store.ts'
import type { Database, Db, Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { deleteSnapshots } from '../bodies/snapshots.ts'
import { BATCH, deleteWhere, inBatches } from './batches.ts'
import { eraseRecordsOfHost, eraseRecordsOfPages } from './erase-records.ts'

const HOLDS_DATA = `(state_id IS NOT NULL OR records IS NOT NULL OR snapshot_id IS NOT NULL OR lineage->'carried' IS NOT NULL)`

/** SQL for what hostOf gives for a page's final URL. */
const FINAL_HOST = String.raw`rtrim(substring(final_url FROM '^https?://(?:www\.(?=[^/:]+\.[^/:]))?(\[[^]]*\]|[^/:]+)'), '.')`

/** Empties pages of all that was read from them, and deletes their page versions and their webhook events. */
async function emptyPages(sql: Sql, condition: string, values: unknown[]): Promise<number> {
  const { rows } = await sql.query<{ pages: number }>(
    `WITH picked AS MATERIALIZED (
       SELECT id, job_id, state_id FROM pages WHERE ${condition} AND ${HOLDS_DATA} LIMIT ${BATCH}
     ), emptied AS (
       UPDATE pages SET state_id = NULL, records = NULL, diff = NULL, snapshot_id = NULL,
                       lineage = (lineage::jsonb - 'carried')::json
       WHERE id = ANY(ARRAY(SELECT id FROM picked))
     ), unsent AS (
       DELETE FROM deliveries
       WHERE job_id = ANY(ARRAY(SELECT DISTINCT job_id FROM picked)) AND page_id IN (SELECT id FROM picked)
     ), forgotten AS (
       DELETE FROM states WHERE id = ANY(ARRAY(SELECT state_id FROM picked))
     )
     SELECT count(*)::int AS pages FROM picked`,
    values,
  )
  return rows[0]?.pages ?? 0
}

async function eraseSnapshots(database: Database, condition: string, values: unknown[]): Promise<void> {
  await inBatches(() =>
    database.sqlTransaction(async (sql) => {
      const { rows } = await sql.query<Pick<Row<'Snapshot'>, 'id'>>(
        `SELECT id FROM snapshots WHERE ${condition} LIMIT ${BATCH}`,
        values,
      )
      const ids = rows.map((row) => row.id)
      await deleteSnapshots(sql, ids)
      await inBatches(() => emptyPages(sql, 'snapshot_id = ANY($1)', [ids]))
      return ids.length
    }),
  )
}

/** The jobs that sent a request to the host, or have a page of it. */
async function jobsAt({ prisma }: Db, host: string): Promise<string[]> {
  const rows = await prisma.jobHost.findMany({ where: { host }, select: { jobId: true } })
  return rows.map((row) => row.jobId)
}

/** Where the URL has redirected to: the body made from it is stored under that name. */
async function finalUrlsOf(db: Db, url: string): Promise<string[]> {
  const { rows } = await db.query<Pick<Row<'PageVersion'>, 'url'>>(
    `SELECT final_url AS url FROM states WHERE host = $1 AND url = $2 AND final_url IS NOT NULL
     UNION SELECT final_url FROM pages
     WHERE job_id = ANY($3) AND url_key = $4 AND final_url IS NOT NULL AND ${HOLDS_DATA}`,
    [hostOf(url), url, await jobsAt(db, hostOf(url)), requestKey({ url })],
  )
  return rows.map((row) => row.url)
}

/**
 * Erases what was made of the page versions that `condition` selects, on behalf of the pages that redirected there:
 * those pages' records, and the `diff` of each one's next version, which quotes it.
 */
async function eraseAtSources(database: Database, condition: string, values: unknown[]): Promise<void> {
  const { rows } = await database.query<{ host: string; urls: string[]; successors: string[] }>(
    `SELECT host, array_agg(DISTINCT url) AS urls, array_remove(array_agg((
              SELECT id FROM states later
              WHERE later.key = s.key AND later.first_seen_at > s.first_seen_at AND coalesce(later.variant = s.variant, true)
              ORDER BY first_seen_at LIMIT 1)), NULL) AS successors
     FROM states s WHERE ${condition} GROUP BY host`,
    values,
  )
  for (const { host, urls, successors } of rows) {
    await eraseRecordsOfPages(database, host, urls)
    for (const job of successors.length > 0 ? await jobsAt(database, host) : []) {
      await database.query(
        `WITH emptied AS (
           UPDATE pages SET diff = NULL
           WHERE job_id = $1 AND url = ANY($2) AND state_id = ANY($3) AND diff IS NOT NULL RETURNING id
         )
         DELETE FROM deliveries WHERE job_id = $1 AND page_id IN (SELECT id FROM emptied)`,
        [job, urls, successors],
      )
    }
  }
}

// In both erasures the cache entries go first, so that no 304 brings the records back meanwhile. Only page versions
// say which pages redirected here, so those pages' records go before them, in case the erasure is cut short.

export async function eraseUrl({ database }: Store, asked: string): Promise<void> {
  // The asked URL goes last: if this is cut short, it still leads to the others next time.
  for (const url of [...(await finalUrlsOf(database, asked)), asked]) {
    const host = hostOf(url)
    await deleteWhere(database, 'copies', 'url_key = $1 OR address_key = $1', [requestKey({ url })])
    await eraseAtSources(database, 'final_host = $1 AND final_url = $2', [host, url])
    await eraseSnapshots(database, 'url_key = $1 OR address_key = $1', [requestKey({ url })])
    for (const job of await jobsAt(database, host)) {
      await inBatches(() => emptyPages(database, 'job_id = $1 AND (url = $2 OR final_url = $2)', [job, url]))
    }
    await deleteWhere(
      database,
      'states',
      '(host = $1 AND url = $2) OR (final_host = $1 AND final_url = $2)',
      [host, url],
    )
    await eraseRecordsOfPages(database, host, [url])
  }
}

export async function eraseHost({ database }: Store, host: string): Promise<void> {
  const { rows } = await database.query<Pick<Row<'PageVersion'>, 'url'>>(
    'SELECT DISTINCT final_url AS url FROM states WHERE host = $1 AND final_host <> $1',
    [host],
  )
  const elsewhere = rows.map(({ url }) => requestKey({ url }))
  await deleteWhere(database, 'copies', 'host = $1 OR url_key = ANY($2) OR address_key = ANY($2)', [
    host,
    elsewhere,
  ])
  await eraseAtSources(database, 'final_host = $1 AND host <> $1', [host])
  await eraseSnapshots(database, 'host = $1 OR url_key = ANY($2) OR address_key = ANY($2)', [host, elsewhere])
  for (const job of await jobsAt(database, host)) {
    await inBatches(() =>
      emptyPages(database, `job_id = $1 AND (host = $2 OR ${FINAL_HOST} = $2)`, [job, host]),
    )
  }
  await deleteWhere(database, 'states', 'host = $1 OR final_host = $1', [host])
  await eraseRecordsOfHost(database, host)
}
