import type { RecordRules } from '../../records/sighting.ts'
import type { Sql } from '../db/database.ts'
import { epochMs, toJson } from '../db/rows.ts'

export interface WorkingSetKey {
  seriesHostId: string
  /** The pages that were seen. Every record on them is loaded, unless `isByIdOnly`. */
  urlKeys: string[]
  isByIdOnly?: boolean
  /** More records to load, as a Postgres array. */
  ids: string
  /** Today's rules, if it is to say where other rules read a record. */
  rules?: RecordRules
}

export interface StoredSet {
  /** For `openWorkingSet`. It stays text, which only a reading thread parses. */
  rows: string
  /** Other pages where other rules last read some of the records, and when. */
  readElsewhere: { url: string; urlKey: string; at: number }[] | null
}

/** A record in a sidebar stands on every page of its site, and a few of them tell as much as all. */
const PLACEMENTS_PER_RECORD = 20
/** Each costs the reading of a snapshot. */
const PAGES_TO_REREAD = 5

/** Each subquery with OFFSET or LIMIT stays a look-up by key, whatever the statistics say. */
const WORKING_SET = `
  WITH here AS MATERIALIZED (
    SELECT l.* FROM unnest(w."urlKeys") k,
    LATERAL (SELECT * FROM placements WHERE series_host_id = w."seriesHostId" AND url_key = k OFFSET 0) l
    WHERE w."isByIdOnly" IS NOT TRUE
    UNION ALL
    SELECT l.* FROM unnest(w.ids::uuid[]) id,
    LATERAL (SELECT * FROM placements WHERE record_id = id AND series_host_id = w."seriesHostId" AND url_key = ANY(w."urlKeys") OFFSET 0) l
    WHERE w."isByIdOnly"
  ), known AS MATERIALIZED (
    SELECT r.* FROM (SELECT unnest(w.ids::uuid[]) AS id UNION SELECT record_id FROM here) wanted,
    LATERAL (SELECT * FROM records WHERE id = wanted.id LIMIT 1) r
  ), placed AS MATERIALIZED (
    SELECT * FROM here UNION ALL
    SELECT l.* FROM known, LATERAL (
      SELECT * FROM placements WHERE record_id = known.id AND url_key <> ALL(w."urlKeys") LIMIT ${PLACEMENTS_PER_RECORD}) l
  ), seen AS MATERIALIZED (
    SELECT p.* FROM (SELECT unnest(w."urlKeys") AS k UNION SELECT url_key FROM known UNION SELECT url_key FROM placed) keys,
    LATERAL (SELECT * FROM series_pages WHERE series_host_id = w."seriesHostId" AND url_key = k LIMIT 1) p
  )
  SELECT json_build_object(
    'pages', ARRAY(SELECT to_json(p) FROM (
      SELECT url_key AS "urlKey", url, rules, ${epochMs('last_seen_at')} AS "lastSeenAt" FROM seen) p),
    'hasOtherPages', EXISTS (
      SELECT FROM series_pages WHERE series_host_id = w."seriesHostId" AND url_key <> ALL(w."urlKeys") AND rules->>'identity' <> 'none'),
    'placements', ARRAY(SELECT to_json(l) FROM (
      SELECT url_key AS "urlKey", record_id AS "recordId", position, digest, is_ambiguous AS "isAmbiguous" FROM placed) l),
    'records', ARRAY(SELECT to_json(r) FROM (
      SELECT id, key, url_key AS "urlKey", fields, digest, rules, state, missing,
             ${epochMs('missing_since')} AS "missingSince", ${epochMs('first_seen_at')} AS "firstSeenAt",
             ${epochMs('last_seen_at')} AS "lastSeenAt", ${epochMs('changed_at')} AS "changedAt",
             ${epochMs('gone_at')} AS "goneAt"
      FROM known) r)
  )::text AS rows, (
    SELECT json_agg(e) FROM (
      SELECT DISTINCT p.url, p.url_key AS "urlKey", ${epochMs('CASE WHEN r.rules IS NULL THEN p.last_seen_at ELSE r.last_seen_at END')} AS at
      FROM known r JOIN seen p USING (url_key)
      WHERE r.key IS NOT NULL AND (r.url_key <> ALL(w."urlKeys") OR r.rules IS NOT NULL)
        AND coalesce(r.rules, p.rules)::jsonb <> w.rules
      LIMIT ${PAGES_TO_REREAD}) e
  ) AS "readElsewhere"`

export async function loadWorkingSets(sql: Sql, keys: WorkingSetKey[]): Promise<StoredSet[]> {
  const { rows } = await sql.query<StoredSet>(
    `SELECT s.* FROM json_to_recordset($1) AS w(index int, "seriesHostId" uuid, "urlKeys" uuid[], ids text, rules jsonb, "isByIdOnly" bool),
     LATERAL (${WORKING_SET}) s ORDER BY w.index`,
    [toJson(keys.map((key, index) => ({ index, ...key })))],
  )
  return rows
}
