import type { RecordState } from '../../records/record.ts'
import type { Sql } from '../db/database.ts'
import { timestamp } from '../db/rows.ts'
import { LAST_SEEN } from './last-seen.ts'

/** Keeps a transaction to a fraction of a second. */
export const RECORDS_AT_ONCE = 5000

/** A condition in SQL with its parameters, numbered from $1. The hosts that it selects must be locked. */
export interface Selection {
  where: string
  values: unknown[]
}

/**
 * Takes a batch of records off the selected series pages `p`, and says whether that was the last.
 * Those that are then on no page are missing.
 */
export async function vacatePages(sql: Sql, { where, values }: Selection, now: number): Promise<boolean> {
  const { rows } = await sql.query<{ id: string; count: number }>(
    `WITH picked AS MATERIALIZED (
       SELECT l.series_host_id, l.url_key, l.record_id
       FROM series_pages p JOIN placements l USING (series_host_id, url_key) WHERE ${where} LIMIT ${RECORDS_AT_ONCE}
     ), removed AS (
       DELETE FROM placements l USING picked k
       WHERE (l.series_host_id, l.url_key, l.record_id) = (k.series_host_id, k.url_key, k.record_id)
     ), unsettled AS (
       UPDATE series_pages SET digest = NULL WHERE (series_host_id, url_key) IN (
         SELECT series_host_id, url_key FROM placements WHERE record_id IN (SELECT record_id FROM picked))
     )
     UPDATE records r
     SET last_seen_at = ${LAST_SEEN}, rules = coalesce(r.rules, (
       SELECT rules FROM series_pages
       WHERE series_host_id = r.series_host_id AND url_key = r.url_key AND url_key = ANY(vacated.pages)))
     FROM (SELECT record_id, array_agg(url_key) AS pages FROM picked GROUP BY 1) vacated
     WHERE r.id = vacated.record_id RETURNING r.id, cardinality(vacated.pages) AS count`,
    values,
  )
  if (rows.length === 0) return true
  await sql.query(
    `UPDATE records r SET missing = 'absent', missing_since = ${timestamp('$2')}
     WHERE id = ANY($1) AND NOT EXISTS (SELECT FROM placements WHERE record_id = r.id)`,
    [rows.map(({ id }) => id), now],
  )
  return rows.reduce((sum, { count }) => sum + count, 0) < RECORDS_AT_ONCE
}

/** SQL for the missing records `r`, each with the page `p` where it was last. */
export const MISSING_RECORDS = `
  records r JOIN series_pages p ON (p.series_host_id, p.url_key) = (r.series_host_id, r.url_key) AND r.missing IS NOT NULL`

/** Marks a batch of the selected missing records as gone or unwatched, and gives their number. */
export async function retireRecords(
  sql: Sql,
  { where, values }: Selection,
  { state, jobId, at }: { state: Exclude<RecordState, 'present'>; jobId: string | null; at: number },
): Promise<number> {
  const isGone = state === 'gone'
  const job = `$${values.length + 1}::uuid`
  // Another worker's clock may be a little ahead, and a version must not come before the one that it follows.
  const moment = `greatest(${timestamp(`$${values.length + 2}`)}, r.last_seen_at)`
  const { rows } = await sql.query<{ count: number }>(
    `WITH retired AS (
       UPDATE records r
       SET state = '${state}', missing = NULL, missing_since = NULL, doubted_by = NULL, is_indexed = false
           ${isGone ? `, gone_at = ${moment}, changed_at = ${moment}` : ''}
       FROM (SELECT r.id, p.url FROM ${MISSING_RECORDS} WHERE ${where} LIMIT ${RECORDS_AT_ONCE}) picked
       WHERE r.id = picked.id RETURNING r.*, picked.url, ${moment} AS at
     ), versions AS (
       INSERT INTO record_versions (record_id, series_key, series_host_id, job_id, at, previous_seen_at, state, kind,
                                    page_url, url_key, fields)
       SELECT id, series_key, series_host_id, ${job}, at, last_seen_at, state, ${isGone ? `'gone'` : 'NULL'}, url, url_key, fields
       FROM retired
     )
     UPDATE series_hosts h SET present = present - c.count, ${state} = ${state} + c.count
     FROM (SELECT series_host_id, count(*)::int AS count FROM retired GROUP BY 1) c
     WHERE h.id = c.series_host_id RETURNING c.count`,
    [...values, jobId, at],
  )
  return rows.reduce((sum, { count }) => sum + count, 0)
}

/** Makes a batch of the records on the selected series pages `p` unwatched, and says whether that was the last. */
export async function unwatchPages(sql: Sql, pages: Selection, now: number): Promise<boolean> {
  const isVacated = await vacatePages(sql, pages, now)
  const retired = await retireRecords(sql, pages, { state: 'unwatched', jobId: null, at: now })
  return isVacated && retired < RECORDS_AT_ONCE
}
