import { eraseFromAlerts } from '../alerts/outbox.ts'
import { isAmong, type UrlSet } from '../by-url.ts'
import type { Database, Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { lockSeriesHosts } from '../records/series-hosts.ts'
import { inBatches } from '../retention/batches.ts'
import { forgetValues } from '../value-index/write-values.ts'

/** Deletes records with all that was stored of them. Their host must be locked. */
async function deleteRecords(sql: Sql, seriesHostId: string, ids: string[]): Promise<void> {
  if (ids.length === 0) return
  await forgetValues(sql, ids)
  await sql.query(
    `WITH versions AS (DELETE FROM record_versions WHERE record_id = ANY($2)),
     unplaced AS (DELETE FROM placements WHERE record_id = ANY($2) RETURNING url_key),
     unsettled AS (
       UPDATE series_pages SET digest = NULL WHERE series_host_id = $1 AND url_key IN (SELECT url_key FROM unplaced)
     ), deleted AS (DELETE FROM records WHERE id = ANY($2) RETURNING state)
     UPDATE series_hosts SET present = present - (SELECT count(*) FROM deleted WHERE state = 'present'),
                             gone = gone - (SELECT count(*) FROM deleted WHERE state = 'gone'),
                             unwatched = unwatched - (SELECT count(*) FROM deleted WHERE state = 'unwatched')
     WHERE id = $1`,
    [seriesHostId, ids],
  )
  await eraseFromAlerts(sql, ids)
}

/** Deletes a host's records for as long as one of the queries `picks` gives an `id`. The host is $1 in them. */
export async function deletePickedRecords(
  database: Database,
  seriesHostId: string,
  picks: string[],
  values: unknown[] = [],
): Promise<void> {
  await inBatches((take) =>
    database.sqlTransaction(async (sql) => {
      await lockSeriesHosts(sql, [seriesHostId])
      const query = picks.map((pick) => `(${pick} LIMIT ${take})`).join(' UNION ALL ')
      const { rows } = await sql.query<Pick<Row<'SeriesRecord'>, 'id'>>(query, [seriesHostId, ...values])
      await deleteRecords(sql, seriesHostId, [...new Set(rows.map(({ id }) => id))])
      return rows.length
    }),
  )
}

/** Leaves a page that a run has read again meanwhile, since its records refer to it. With `keys` null, all others go. */
function deletePages(database: Database, seriesHostId: string, keys: string[] | null): Promise<void> {
  return database.sqlTransaction(async (sql) => {
    await lockSeriesHosts(sql, [seriesHostId])
    await sql.query(
      `DELETE FROM series_pages p WHERE series_host_id = $1 AND ($2::uuid[] IS NULL OR url_key = ANY($2))
         AND (SELECT true FROM placements WHERE series_host_id = $1 AND url_key = p.url_key LIMIT 1) IS NULL`,
      [seriesHostId, keys],
    )
  })
}

/** A record that ever took its fields from one of the pages goes whole, since its later changes quote those fields. */
export const OF_PAGES = [
  'SELECT record_id AS id FROM placements WHERE series_host_id = $1 AND url_key = ANY($3)',
  'SELECT record_id FROM record_versions WHERE series_host_id = $1 AND url_key = ANY($3)',
  `SELECT record_id FROM record_versions WHERE series_host_id = $1 AND url_key IS NULL AND ${isAmong('page_url', '$2')}`,
  'SELECT id FROM records WHERE series_host_id = $1 AND missing IS NOT NULL AND url_key = ANY($3)',
]

async function eraseOfPages(
  database: Database,
  seriesHostId: string,
  urls: string[],
  keys: string[],
): Promise<void> {
  await deletePickedRecords(database, seriesHostId, OF_PAGES, [urls, keys])
  await deletePages(database, seriesHostId, keys)
}

async function eraseHostRecords(database: Database, host: string): Promise<void> {
  const { seriesHost } = database.prisma
  for (const { id } of await seriesHost.findMany({ where: { host }, select: { id: true } })) {
    await deletePickedRecords(database, id, ['SELECT id FROM records WHERE series_host_id = $1'])
    await deletePages(database, id, null)
  }
  await seriesHost.updateMany({ where: { host }, data: { runs: 0, healthy: {}, warnings: [] } })
}

/** Erases the records of the URLs' pages, in every series or in one. */
export async function eraseRecords(
  database: Database,
  { host, urls }: UrlSet,
  series?: string,
): Promise<void> {
  if (!urls) return eraseHostRecords(database, host)
  // By URL and not by key, since each page of a search has its entry's URL and a key of its own.
  const { rows } = await database.query<{ id: string; keys: string[] }>(
    `SELECT series_host_id AS id, array_agg(url_key::text) AS keys FROM series_pages p
     WHERE ${isAmong('url', '$1')}
       AND ($2::text IS NULL OR (SELECT series = $2 FROM series_hosts WHERE id = p.series_host_id))
     GROUP BY 1`,
    [urls, series],
  )
  for (const { id, keys } of rows) await eraseOfPages(database, id, urls, keys)
}

/** Erases the records of these very pages, and not those of other pages that have the same URLs. */
export async function eraseRecordsByKey(database: Database, pages: Row<'PageSource'>[]): Promise<void> {
  const seriesHosts = await database.prisma.seriesHost.findMany({
    where: { OR: pages.map(({ series, host }) => ({ series, host })) },
    select: { id: true, series: true, host: true },
  })
  for (const { id, series, host } of seriesHosts) {
    const own = pages.filter((page) => page.series === series && page.host === host)
    await eraseOfPages(
      database,
      id,
      own.map(({ url }) => url),
      own.map(({ pageKey }) => pageKey),
    )
  }
}
