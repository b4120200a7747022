import { hostOf } from '../../host-name.ts'
import { pageVersionKey, requestKey, type RequestIdentity } from '../../jobs/request.ts'
import type { Finding } from '../../jobs/task-commit.ts'
import type { Sql } from '../db/database.ts'
import type { InMs, Row } from '../db/models.ts'
import { epochMs, timestamp, toJson } from '../db/rows.ts'

export interface BaselineKey extends RequestIdentity {
  series: string
  seriesHostId: string
  variant: string
}

export type BaselineVersion = Pick<
  InMs<Row<'PageVersion'>>,
  'id' | 'basis' | 'variant' | 'finalUrl' | 'firstSeenAt' | 'lastSeenAt' | 'goneAt'
> & { count: number; bytes: number }

/** What a series knows of a URL, short of its records. */
export interface Baseline extends Pick<Row<'SeriesHost'>, 'revision' | 'runs'> {
  /** The latest in the variant asked for, or else in any. */
  version: BaselineVersion | null
  page: Pick<Row<'SeriesPage'>, 'digest'> | null
}

export async function loadBaselines(sql: Sql, keys: BaselineKey[]): Promise<Baseline[]> {
  const wanted = keys.map((key, index) => ({
    index,
    key: pageVersionKey(key.series, key),
    urlKey: requestKey(key),
    host: key.seriesHostId,
    variant: key.variant,
  }))
  const latest = (condition: string): string =>
    `(SELECT * FROM states WHERE key = w.key AND ${condition} ORDER BY first_seen_at DESC LIMIT 1)`
  // One statement, so that all of it is as of the revision that it gives.
  const { rows } = await sql.query<Baseline>(
    `SELECT coalesce(h.revision, 0) AS revision, coalesce(h.runs, 0) AS runs,
       (SELECT json_build_object('digest', digest) FROM series_pages
        WHERE series_host_id = w.host AND url_key = w."urlKey") AS page,
       (SELECT to_json(found) FROM (
          SELECT id, basis, variant, final_url AS "finalUrl", ${epochMs('gone_at')} AS "goneAt",
                 ${epochMs('first_seen_at')} AS "firstSeenAt", ${epochMs('last_seen_at')} AS "lastSeenAt",
                 coalesce((basis->>'count')::int, json_array_length(records)) AS count,
                 octet_length(records::text) AS bytes
          FROM (${latest('coalesce(variant, w.variant) = w.variant')} UNION ALL ${latest('true')} LIMIT 1) s
        ) found) AS version
     FROM json_to_recordset($1) AS w(index int, key uuid, "urlKey" uuid, host uuid, variant uuid)
     LEFT JOIN LATERAL (SELECT * FROM series_hosts WHERE id = w.host LIMIT 1) h ON true
     ORDER BY w.index`,
    [toJson(wanted)],
  )
  return rows
}

/** As JSON text, which only a reading thread parses. Null for a version that has been erased. */
export async function loadVersionRecords(sql: Sql, ids: string[]): Promise<(string | null)[]> {
  const { rows } = await sql.query<{ records: string | null }>(
    `SELECT (SELECT records::text FROM states WHERE id = w.id) AS records
     FROM unnest($1::uuid[]) WITH ORDINALITY AS w(id, index) ORDER BY index`,
    [ids],
  )
  return rows.map(({ records }) => records)
}

export type SeenVersion = NonNullable<Finding['version']> & RequestIdentity & { series: string }

/** Adds the new versions, and extends the others. */
export async function savePageVersions(sql: Sql, versions: SeenVersion[]): Promise<void> {
  if (versions.length === 0) return
  const rows = versions.map((version) => ({
    key: pageVersionKey(version.series, version),
    host: hostOf(version.url),
    finalHost: version.finalUrl && hostOf(version.finalUrl),
    ...version,
  }))
  await sql.query(
    `WITH given AS MATERIALIZED (
       SELECT * FROM json_to_recordset($1) AS s(
         id uuid, key uuid, series text, url text, host text, "finalUrl" text, "finalHost" text, variant uuid,
         records text, basis json, "firstSeenAt" float8, "lastSeenAt" float8, "goneAt" float8)
     ), extended AS (
       UPDATE states s
       SET basis = g.basis, variant = g.variant, final_url = g."finalUrl", final_host = g."finalHost",
           last_seen_at = ${timestamp('g."lastSeenAt"')}, gone_at = ${timestamp('g."goneAt"')}
       FROM given g WHERE s.id = g.id AND g.records IS NULL
     )
     INSERT INTO states (id, key, series, url, host, final_url, final_host, variant, records, basis, first_seen_at, last_seen_at)
     SELECT id, key, series, url, host, "finalUrl", "finalHost", variant, records::json, basis,
            ${timestamp('"firstSeenAt"')}, ${timestamp('"lastSeenAt"')}
     FROM given WHERE records IS NOT NULL`,
    [toJson(rows)],
  )
}
