import type { Finding } from '../../jobs/task-commit.ts'
import { keyOf } from '../../keys.ts'
import type { Sql } from '../db/database.ts'
import type { InMs, Row } from '../db/models.ts'
import { timestamp, toJson } from '../db/rows.ts'

export type SeenPage = NonNullable<Finding['page']> &
  Pick<InMs<Row<'SeriesPage'>>, 'seriesHostId' | 'urlKey' | 'url' | 'lastSeenAt'> & {
    jobId: string | null
    isScheduled?: boolean
  }

/**
 * A page keeps its start entry, reach and meta, so that a one-off job does not take it from its watch. A schedule's
 * run replaces them, as does the second run in a row that comes by another way.
 */
const IS_TAKEN_OVER = `excluded.entry_key IS NOT NULL AND (
  p.entry_key IS NULL OR p.reach IS NULL OR excluded.last_route IS NULL OR excluded.last_route = p.last_route
  OR (excluded.entry_key, excluded.reach) = (p.entry_key, p.reach))`

const TAKEN_OVER = ['entry_key', 'reach', 'meta']
  .map((column) => `${column} = CASE WHEN ${IS_TAKEN_OVER} THEN excluded.${column} ELSE p.${column} END`)
  .join(', ')

export async function saveSeriesPages(sql: Sql, pages: SeenPage[]): Promise<void> {
  if (pages.length === 0) return
  const rows = pages.map((page) => ({
    route: page.isScheduled ? null : keyOf(page.entryKey ?? '', page.reach ?? ''),
    ...page,
  }))
  await sql.query(
    `INSERT INTO series_pages AS p (series_host_id, url_key, url, entry_key, reach, last_route, rules, digest, last_seen_at, meta)
     SELECT "seriesHostId", "urlKey", url, "entryKey", reach, route, rules, digest, ${timestamp('"lastSeenAt"')},
            (SELECT meta FROM pages WHERE job_id = s."jobId" AND url_key = s."metaKey")
     FROM json_to_recordset($1) AS s("seriesHostId" uuid, "urlKey" uuid, url text, "entryKey" uuid, reach uuid, route uuid,
                                     rules json, digest uuid, "lastSeenAt" float8, "jobId" uuid, "metaKey" uuid)
     ON CONFLICT (series_host_id, url_key) DO UPDATE
     SET ${TAKEN_OVER}, last_route = excluded.last_route, rules = excluded.rules, digest = excluded.digest,
         last_seen_at = excluded.last_seen_at`,
    [toJson(rows)],
  )
}
