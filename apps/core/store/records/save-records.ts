import { seriesKey } from '../../records/record.ts'
import type { RecordWrites } from '../../records/working-set.ts'
import type { Sql } from '../db/database.ts'
import { timestamp, toJson } from '../db/rows.ts'

export interface HostWrites {
  series: string
  seriesHostId: string
  /** For the versions that name none. */
  snapshotId: string | null
  /** The page that was compared. Missing where the writes come from many. */
  urlKey?: string
  writes: RecordWrites
}

type List = Exclude<keyof RecordWrites, 'states' | 'changes' | 'isProvisional'>

/** SQL for the rows `w` of a list, each beside its host `h`. */
function rowsOf(columns: string): string {
  return `json_to_recordset($1) AS h(id uuid, series uuid, snapshot uuid, page uuid, rows json), json_to_recordset(h.rows) AS w(${columns})`
}

const RECORD = `id uuid, key json, "urlKey" uuid, fields json, digest uuid, rules json, state text, missing text,
  "missingSince" float8, "firstSeenAt" float8, "lastSeenAt" float8, "changedAt" float8, "goneAt" float8`
const RECORD_COLUMNS =
  'key, url_key, fields, digest, rules, state, missing, missing_since, last_seen_at, changed_at, gone_at'
const RECORD_VALUES = `w.key, w."urlKey", w.fields, w.digest, w.rules, w.state, w.missing, ${timestamp('w."missingSince"')},
  ${timestamp('w."lastSeenAt"')}, ${timestamp('w."changedAt"')}, ${timestamp('w."goneAt"')}`

/** In the order in which they run. */
const STATEMENTS: Record<List, string> = {
  added: `
    INSERT INTO records (id, series_key, series_host_id, first_seen_at, ${RECORD_COLUMNS})
    SELECT w.id, h.series, h.id, ${timestamp('w."firstSeenAt"')}, ${RECORD_VALUES} FROM ${rowsOf(RECORD)}`,
  updated: `
    UPDATE records r SET (${RECORD_COLUMNS}) = (${RECORD_VALUES}), doubted_by = NULL, is_indexed = false
    FROM ${rowsOf(RECORD)} WHERE r.id = w.id`,
  removed: `
    WITH removed AS (
      DELETE FROM placements l USING ${rowsOf('"urlKey" uuid, "recordId" uuid')}
      WHERE (l.series_host_id, l.url_key, l.record_id) = (h.id, w."urlKey", w."recordId")
      RETURNING l.series_host_id, l.url_key
    )
    UPDATE series_pages SET digest = NULL WHERE (series_host_id, url_key) IN (SELECT * FROM removed)`,
  placed: `
    INSERT INTO placements (series_host_id, url_key, record_id, position, digest, is_ambiguous)
    SELECT h.id, w.* FROM ${rowsOf('"urlKey" uuid, "recordId" uuid, position int, digest uuid, "isAmbiguous" bool')}
    ON CONFLICT (series_host_id, url_key, record_id) DO UPDATE
    SET position = excluded.position, digest = excluded.digest, is_ambiguous = excluded.is_ambiguous`,
  unsettled: `
    UPDATE series_pages SET digest = NULL
    WHERE digest IS NOT NULL AND (series_host_id, url_key) IN (
      SELECT l.series_host_id, l.url_key FROM ${rowsOf('"recordId" uuid')}, placements l WHERE l.record_id = w."recordId")`,
  versions: `
    INSERT INTO record_versions (record_id, series_key, series_host_id, job_id, at, previous_seen_at, state, kind,
                                 is_initial, page_url, fields, diff, snapshot_id, url_key)
    SELECT "recordId", h.series, h.id, "jobId", ${timestamp('at')}, ${timestamp('"previousSeenAt"')}, state, kind,
           coalesce("isInitial", false), "pageUrl", fields, diff, CASE WHEN "isOnPage" THEN h.snapshot ELSE "snapshotId" END,
           CASE WHEN "isOnPage" OR h.page IS NULL THEN h.page ELSE (SELECT url_key FROM records WHERE id = "recordId") END
    FROM ${rowsOf(`"recordId" uuid, "jobId" uuid, at float8, "previousSeenAt" float8, state text, kind text,
                   "isInitial" bool, "pageUrl" text, fields json, diff json, "snapshotId" uuid, "isOnPage" bool`)}`,
}

/** Writes what comparisons found. Their hosts must be locked. */
export async function saveRecordWrites(sql: Sql, hosts: HostWrites[]): Promise<void> {
  // Joined as text, so that this thread never parses the rows.
  const heads = hosts.map(({ seriesHostId: id, series, snapshotId: snapshot, urlKey: page }) =>
    JSON.stringify({ id, series: seriesKey(series), snapshot, page }).slice(0, -1),
  )
  for (const [list, statement] of Object.entries(STATEMENTS) as [List, string][]) {
    const parts = hosts.flatMap(({ writes }, index) =>
      writes[list] === '[]' ? [] : `${heads[index]},"rows":${writes[list]}}`,
    )
    if (parts.length > 0) await sql.query(statement, [`[${parts.join()}]`])
  }
  const counts = hosts
    .filter(({ writes }) => Object.values(writes.states).some(Boolean))
    .map(({ seriesHostId: id, writes }) => ({ id, ...writes.states }))
  if (counts.length === 0) return
  await sql.query(
    `UPDATE series_hosts h
     SET present = h.present + c.present, gone = h.gone + c.gone, unwatched = h.unwatched + c.unwatched
     FROM json_to_recordset($1) AS c(id uuid, present int, gone int, unwatched int) WHERE h.id = c.id`,
    [toJson(counts)],
  )
}
