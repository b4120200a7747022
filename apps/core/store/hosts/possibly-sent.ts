import { POSSIBLY_SENT } from '../../jobs/task-commit.ts'
import { LONGEST_LANE_DELAY_MS } from '../../politeness/pace.ts'
import type { Sql } from '../db/database.ts'
import { timestamp, toJson } from '../db/rows.ts'
import { erasedUrl } from '../erasure/requests.ts'

/** SQL for the end of an entry's id, which names the lease that ran out so that its holder can find the entry. */
function leaseTag(lease: string): string {
  return `left(md5(${lease}.host || ' ' || ${lease}.fence), 12)`
}

/** SQL for keyOf. */
function key(text: string): string {
  return `left(encode(sha256(convert_to(${text}, 'UTF8')), 'hex'), 32)::uuid`
}

/** SQL for hostOf. */
function hostIn(url: string): string {
  return `regexp_replace(split_part(${url}, '/', 3), '^www[.](?=.*[.][^:])|[.]?(:[0-9]+)?$', '', 'g')`
}

/** The URL of the task's start entry, unless the task is for a found link. */
const START_URL = `CASE WHEN coalesce(state->>'depth', '0') = '0' OR state->'search'->'resume' IS NOT NULL
  THEN split_part(state->'lineage'->'start'->>'url', '#', 1) END`

/** Whether the task's URL, or one that led to it, was erased while the request may have been under way. */
const IS_ERASED = `(t.source IS NOT NULL AND t.state->'lineage'->'isErased' IS NOT NULL) OR (
  SELECT true FROM erasures
  WHERE key IN (${['t.url', 'x.host', 't.source', 'p.host', 't.start', 'p.start_host'].map(key).join(', ')})
    AND at > coalesce(x.last_response_at, j.created_at) LIMIT 1) IS NOT NULL`

/** When the job's own spacing let it ask for its next page at the host. */
const READY_AT = `w.last_page_at + interval '1 ms' * greatest(w.spread_ms,
  CASE WHEN (j.spec->>'delayMs')::float8 > ${LONGEST_LANE_DELAY_MS} THEN (j.spec->>'delayMs')::float8 END)`

/**
 * SQL that logs the task that was next at each host of a lease that ran out. It cannot go by lane, since hosts may have
 * joined or left it meanwhile. `expired` has the hosts' rows as their last holder left them, and `id` is a new UUID.
 * It runs in the statement that takes the lease over, so the entry is there before the last holder can learn that it
 * has lost the lease.
 */
export function logPossiblySent(expired: string, id: string): string {
  return `
    INSERT INTO requests (id, job_id, host, kind, method, url, user_agent, started_at, duration_ms, error, bytes,
                          wait_reason, required_ms, is_erased, source_host, source_key, start_host, start_key)
    SELECT DISTINCT ON (x.host) (left(${id}::text, 24) || ${leaseTag('x')})::uuid, w.job_id, x.host, t.kind,
           CASE WHEN t.state->'post' IS NULL THEN 'GET' ELSE 'POST' END,
           CASE WHEN e.is_erased THEN ${erasedUrl('t.url')} ELSE t.url END, '', x.lease_until,
           0, '${POSSIBLY_SENT}', 0, 'takeover', 0, e.is_erased,
           CASE WHEN NOT e.is_erased THEN p.host END, CASE WHEN NOT e.is_erased THEN ${key('t.source')} END,
           CASE WHEN NOT e.is_erased THEN p.start_host END, CASE WHEN NOT e.is_erased THEN ${key('t.start')} END
    FROM (${expired}) x,
    LATERAL (SELECT * FROM job_hosts WHERE host = x.host AND open OFFSET 0) w,
    LATERAL (SELECT spec, created_at, paused_at FROM jobs WHERE id = w.job_id LIMIT 1) j,
    LATERAL (SELECT kind, split_part(url, '#', 1) AS url, split_part(state->>'source', '#', 1) AS source,
                    ${START_URL} AS start, state, page_id
             FROM tasks WHERE job_id = w.job_id AND host = x.host ORDER BY rank, id LIMIT 1) t,
    LATERAL (SELECT (SELECT host FROM pages WHERE id = t.page_id AND t.source IS NOT NULL) AS host,
                    ${hostIn('t.start')} AS start_host) p,
    LATERAL (SELECT ${IS_ERASED} AS is_erased OFFSET 0) e
    WHERE t.kind <> 'inputs' AND j.created_at < x.lease_until AND coalesce(j.paused_at > x.last_response_at, true)
    ORDER BY x.host, (w.busy_until IS NOT NULL OR ${READY_AT} > x.lease_until) IS TRUE,
             coalesce(w.last_request_at, j.created_at)`
}

/** For a holder that comes back after a takeover. It has logged all that it sent, so the doubt is over. */
export async function withdrawPossiblySent(
  sql: Sql,
  leases: { host: string; fence: number; renewedAt: number }[],
): Promise<void> {
  if (leases.length === 0) return
  await sql.query(
    `DELETE FROM requests r USING json_to_recordset($1) AS l(host text, fence int, "renewedAt" float8)
     WHERE r.host = l.host AND r.started_at >= ${timestamp('l."renewedAt"')}
       AND r.error = '${POSSIBLY_SENT}' AND right(r.id::text, 12) = ${leaseTag('l')}`,
    [toJson(leases)],
  )
}
