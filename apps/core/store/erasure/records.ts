import { eraseFromAlerts } from '../alerts/outbox.ts'
import type { Database, Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { lockSeriesHosts } from '../records/series-hosts.ts'
import { forgetValues } from '../value-index/write-values.ts'

type SeriesHost = Pick<Row<'SeriesHost'>, 'id' | 'series'>

/** Deletes records with all that was stored of them. Their host must be locked. */
async function deleteRecords(sql: Sql, { id, series }: SeriesHost, ids: string[]): Promise<void> {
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
    [id, ids],
  )
  await eraseFromAlerts(sql, series, ids)
}

/** Fewer than other rows, since each may have a long history. */
const RECORDS_AT_ONCE = 500

interface Position {
  at: Date | string
  id: string
}

/** Walks a host's records in order, and deletes each `r` for which `condition` holds. Its parameters start at $4. */
export async function deleteRecordsWhere(
  database: Database,
  seriesHost: SeriesHost,
  condition: string,
  values: unknown[],
  signal?: AbortSignal,
): Promise<void> {
  let after: Position | undefined = { at: '-infinity', id: seriesHost.id }
  while (after && !signal?.aborted) {
    const { at, id }: Position = after
    after = await database.sqlTransaction(async (sql): Promise<Position | undefined> => {
      await lockSeriesHosts(sql, [seriesHost.id])
      const { rows } = await sql.query<Position & { isPicked: boolean | null }>(
        `SELECT id, first_seen_at AS at, (${condition}) AS "isPicked" FROM (
           SELECT * FROM records WHERE series_host_id = $1 AND (first_seen_at, id) > ($2, $3)
           ORDER BY first_seen_at, id LIMIT ${RECORDS_AT_ONCE}) r
         ORDER BY first_seen_at, id`,
        [seriesHost.id, at, id, ...values],
      )
      await deleteRecords(
        sql,
        seriesHost,
        rows.filter(({ isPicked }) => isPicked).map((row) => row.id),
      )
      return rows[RECORDS_AT_ONCE - 1]
    })
  }
}

function seriesAt({ prisma }: Database, host: string): Promise<SeriesHost[]> {
  return prisma.seriesHost.findMany({ where: { host }, select: { id: true, series: true } })
}

/** A record that ever took its fields from one of the pages goes whole, since its later changes quote those fields. */
export async function eraseRecordsOfPages(database: Database, host: string, urls: string[]): Promise<void> {
  const condition = `r.url_key = ANY($5)
    OR (SELECT true FROM placements WHERE record_id = r.id AND url_key = ANY($5) LIMIT 1)
    OR (SELECT true FROM record_versions WHERE record_id = r.id AND page_url = ANY($4) LIMIT 1)`
  for (const seriesHost of await seriesAt(database, host)) {
    // By URL and not by key, since each page of a search has its entry's URL and a key of its own.
    const known = await database.query<Pick<Row<'SeriesPage'>, 'urlKey'>>(
      'SELECT url_key AS "urlKey" FROM series_pages WHERE series_host_id = $1 AND url = ANY($2)',
      [seriesHost.id, urls],
    )
    const keys = known.rows.map(({ urlKey }) => urlKey)
    if (keys.length === 0) continue
    await deleteRecordsWhere(database, seriesHost, condition, [urls, keys])
    await deletePages(database, seriesHost, 'url_key = ANY($2)', [keys])
  }
}

/** Leaves a page that a run has read again meanwhile, since its records refer to it. */
function deletePages(
  database: Database,
  { id }: SeriesHost,
  condition: string,
  values: unknown[],
): Promise<void> {
  return database.sqlTransaction(async (sql) => {
    await lockSeriesHosts(sql, [id])
    await sql.query(
      `DELETE FROM series_pages p WHERE series_host_id = $1 AND ${condition}
         AND NOT EXISTS (SELECT FROM placements l WHERE l.series_host_id = $1 AND l.url_key = p.url_key)`,
      [id, ...values],
    )
  })
}

export async function eraseRecordsOfHost(database: Database, host: string): Promise<void> {
  for (const seriesHost of await seriesAt(database, host)) {
    await deleteRecordsWhere(database, seriesHost, 'true', [])
    await deletePages(database, seriesHost, 'true', [])
  }
  await database.prisma.seriesHost.updateMany({
    where: { host },
    data: { runs: 0, healthy: {}, warnings: [] },
  })
}
