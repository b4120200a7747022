import { ERASED } from '../../jobs/outcomes.ts'
import { deleteSnapshots } from '../bodies/snapshots.ts'
import { isInSet, type UrlSet } from '../by-url.ts'
import type { Database, Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { toJson } from '../db/rows.ts'
import { lockSeriesHosts } from '../records/series-hosts.ts'
import { inBatches } from '../retention/batches.ts'
import { erasedLineage, markTasksErased, type WaitingPage } from './under-way.ts'

/** A page's own warnings may quote it, so they go too. */
const EMPTY = `state_id = NULL, records = NULL, diff = NULL,
  warnings = CASE WHEN outcome = 'fetched' THEN '${toJson([ERASED]).replaceAll(`'`, `''`)}'::json END`

/** Changes the pages that `condition` selects, so that it no longer does, and deletes their webhook events and left links. */
function updatePages(sql: Sql, changes: string, condition: string, values: unknown[]): Promise<void> {
  return inBatches(async (take) => {
    const { rows } = await sql.query<{ pages: number }>(
      `WITH changed AS (
         UPDATE pages SET ${changes} WHERE id = ANY(ARRAY(SELECT id FROM pages WHERE ${condition} LIMIT ${take})) RETURNING id
       ), unsent AS (DELETE FROM deliveries WHERE page_id = ANY(ARRAY(SELECT id FROM changed))),
       unlisted AS (DELETE FROM left_links WHERE page_id = ANY(ARRAY(SELECT id FROM changed)))
       SELECT count(*)::int AS pages FROM changed`,
      values,
    )
    return rows[0]!.pages
  })
}

/**
 * Deletes the rows that `pick` gives, a batch at a time. The pages that show them are emptied first, so that the
 * transaction is short, and again inside it, for those that were written meanwhile.
 */
function eraseShown(
  database: Database,
  pick: (take: number) => Promise<{ rows: { id: string }[] }>,
  emptyPages: (sql: Sql, ids: string[]) => Promise<void>,
  deleteRows: (sql: Sql, ids: string[]) => Promise<void>,
): Promise<void> {
  return inBatches(async (take) => {
    const ids = (await pick(take)).rows.map(({ id }) => id)
    if (ids.length === 0) return 0
    await emptyPages(database, ids)
    await database.sqlTransaction(async (sql) => {
      await deleteRows(sql, ids)
      await emptyPages(sql, ids)
    })
    return ids.length
  })
}

export function eraseSnapshots(database: Database, { host, urls }: UrlSet): Promise<void> {
  return eraseShown(
    database,
    (take) => database.query(`SELECT id FROM snapshots s WHERE ${isInSet('s')} LIMIT ${take}`, [host, urls]),
    (sql, ids) => updatePages(sql, `${EMPTY}, snapshot_id = NULL`, 'snapshot_id = ANY($1)', [ids]),
    deleteSnapshots,
  )
}

/** Raising the revision makes a comparison with one of them stale, whose `diff` would quote it. */
async function deleteVersions(sql: Sql, ids: string[]): Promise<void> {
  const { rows } = await sql.query<Pick<Row<'SeriesHost'>, 'id'>>(
    'SELECT id FROM series_hosts WHERE (series, host) IN (SELECT series, host FROM states WHERE id = ANY($1))',
    [ids],
  )
  await lockSeriesHosts(
    sql,
    rows.map(({ id }) => id),
  )
  await sql.query('DELETE FROM states WHERE id = ANY($1)', [ids])
}

function eraseVersionsWhere(database: Database, condition: string, values: unknown[]): Promise<void> {
  return eraseShown(
    database,
    (take) => database.query(`SELECT id FROM states s WHERE ${condition} LIMIT ${take}`, values),
    (sql, ids) => updatePages(sql, EMPTY, 'state_id = ANY($1)', [ids]),
    deleteVersions,
  )
}

/** Erases the URLs' page versions, in every series or in one. */
export function eraseVersions(database: Database, { host, urls }: UrlSet, series?: string): Promise<void> {
  return eraseVersionsWhere(database, `${isInSet('s')} AND ($3::text IS NULL OR series = $3)`, [
    host,
    urls,
    series,
  ])
}

/**
 * Erases the versions that pages read from these sources, and each `diff` that may quote them. After a redirect a page
 * keeps its versions from elsewhere. A further page of a listing keeps none, since they do not say which URLs gave them.
 */
export async function eraseVersionsFrom(database: Database, sources: Row<'PageSource'>[]): Promise<void> {
  const keys = sources.map(({ key }) => key)
  const finalUrls = sources.map(({ finalUrl }) => finalUrl)
  const further = sources.flatMap(({ key, url, finalUrl }) => (url === finalUrl ? key : []))
  await eraseVersionsWhere(database, 'key = ANY($1) AND (final_url = ANY($2) OR key = ANY($3))', [
    keys,
    finalUrls,
    further,
  ])
  const isOfPages = 'state_id = ANY(ARRAY(SELECT id FROM states WHERE key = ANY($1)))'
  await updatePages(database, EMPTY, `${isOfPages} AND final_url = ANY($2)`, [keys, finalUrls])
  await updatePages(database, 'diff = NULL', `${isOfPages} AND diff IS NOT NULL`, [keys])
}

/** SQL for whether the job of the page `p` is of the series $3, or a re-extraction that may be. */
const IS_OF_SERIES = `(
  SELECT j.series = $3 OR j.kind = 'reextract' AND coalesce(source.series = $3 OR source.kind = 'reextract', true)
  FROM jobs j LEFT JOIN jobs source ON source.id = j.source_job_id WHERE j.id = p.job_id)`

/** Removes the fields that were carried to the URLs' pages, in all jobs or in those of a series with their re-extractions. */
export function eraseCarried(database: Database, { host, urls }: UrlSet, series?: string): Promise<void> {
  return inBatches(async (take) => {
    const { rows } = await database.query<WaitingPage & Pick<Row<'Page'>, 'outcome'>>(
      `SELECT id, job_id AS "jobId", outcome FROM pages p
       WHERE ${isInSet('p')} AND lineage->'carried' IS NOT NULL
         AND ($3::text IS NULL OR ${IS_OF_SERIES})
       LIMIT ${take}`,
      [host, urls, series],
    )
    await markTasksErased(
      database,
      rows.filter(({ outcome }) => outcome === 'pending'),
    )
    await updatePages(
      database,
      `${EMPTY}, lineage = ${erasedLineage('lineage')}::json`,
      `id = ANY($1) AND lineage->'carried' IS NOT NULL`,
      [rows.map(({ id }) => id)],
    )
    return rows.length
  })
}
