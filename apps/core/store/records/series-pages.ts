import type { Finding } from '../../jobs/task-commit.ts'
import type { Sql } from '../db/database.ts'
import type { InMs, Row } from '../db/models.ts'
import { timestamp, toJson } from '../db/rows.ts'

export type SeenPage = NonNullable<Finding['page']> &
  Pick<InMs<Row<'SeriesPage'>>, 'seriesHostId' | 'urlKey' | 'url' | 'lastSeenAt'> & { jobId: string | null }

/** A page whose start entry is not known keeps the one that it had, and that entry's meta. */
export async function saveSeriesPages(sql: Sql, pages: SeenPage[]): Promise<void> {
  if (pages.length === 0) return
  await sql.query(
    `INSERT INTO series_pages AS p (series_host_id, url_key, url, entry_key, reach, rules, digest, last_seen_at, meta)
     SELECT "seriesHostId", "urlKey", url, "entryKey", reach, rules, digest, ${timestamp('"lastSeenAt"')},
            (SELECT meta FROM pages WHERE job_id = s."jobId" AND url_key = s."metaKey")
     FROM json_to_recordset($1) AS s("seriesHostId" uuid, "urlKey" uuid, url text, "entryKey" uuid, reach uuid,
                                     rules json, digest uuid, "lastSeenAt" float8, "jobId" uuid, "metaKey" uuid)
     ON CONFLICT (series_host_id, url_key) DO UPDATE
     SET entry_key = coalesce(excluded.entry_key, p.entry_key), reach = excluded.reach, rules = excluded.rules,
         digest = excluded.digest, last_seen_at = excluded.last_seen_at,
         meta = CASE WHEN excluded.entry_key IS NULL THEN p.meta ELSE excluded.meta END`,
    [toJson(pages)],
  )
}
