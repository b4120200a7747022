import type { Sql } from '../db/database.ts'
import type { InMs, Row } from '../db/models.ts'
import { epochMs, inKeyOrder, timestamp, toJson } from '../db/rows.ts'

/** One version of an origin's robots.txt or tdmrep.json. */
export type SiteFile = Omit<InMs<Row<'SiteFile'>>, 'firstSeenAt'>

/** The latest version of each file, fresh or not. */
export async function loadSiteFiles(
  sql: Sql,
  wanted: Pick<SiteFile, 'kind' | 'origin'>[],
): Promise<(SiteFile | null)[]> {
  const { rows } = await sql.query<SiteFile>(
    `SELECT f.id, f.kind, f.origin, f.http_status AS "httpStatus", f.verdict, f.sha256, f.text,
            ${epochMs('f.last_seen_at')} AS "lastSeenAt", ${epochMs('f.expires_at')} AS "expiresAt"
     FROM json_to_recordset($1) AS w(kind text, origin text),
     LATERAL (SELECT * FROM site_files WHERE origin = w.origin AND kind = w.kind ORDER BY id DESC LIMIT 1) f`,
    [toJson(wanted)],
  )
  const found = new Map(rows.map((file) => [file.kind + file.origin, file]))
  return wanted.map(({ kind, origin }) => found.get(kind + origin) ?? null)
}

/** A file that has not changed keeps its id, and so only its times are updated. */
export async function saveSiteFiles(sql: Sql, files: SiteFile[]): Promise<void> {
  if (files.length === 0) return
  const distinct = new Map(files.map((file) => [file.id, file])).values()
  await sql.query(
    `INSERT INTO site_files (id, kind, origin, http_status, verdict, sha256, text, first_seen_at, last_seen_at, expires_at)
     SELECT id, kind, origin, "httpStatus", verdict, sha256, text,
            ${timestamp('"lastSeenAt"')}, ${timestamp('"lastSeenAt"')}, ${timestamp('"expiresAt"')}
     FROM json_to_recordset($1) AS f(id uuid, kind text, origin text, "httpStatus" int, verdict text,
                                     sha256 text, text text, "lastSeenAt" float8, "expiresAt" float8)
     ON CONFLICT (id) DO UPDATE SET last_seen_at = excluded.last_seen_at, expires_at = excluded.expires_at`,
    [toJson(inKeyOrder(distinct, (file) => file.id))],
  )
}
