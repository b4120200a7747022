import type { TaskCommit } from '../../jobs/task-commit.ts'
import type { Sql } from '../db/database.ts'
import { timestamp, toJson } from '../db/rows.ts'
import { lockedHosts } from '../hosts/mark-due.ts'

/**
 * An entry that is sent again, after a failed commit or a lost answer, is logged once.
 * The last request of a deleted job stays in the host's log, with no job.
 */
export async function logRequests(sql: Sql, commits: TaskCommit[]): Promise<void> {
  const entries = commits.flatMap(({ sent, jobId, host }) => (sent ? { ...sent.logEntry, jobId, host } : []))
  if (entries.length === 0) return
  await sql.query(
    `INSERT INTO requests (id, job_id, host, kind, method, posted, url, user_agent, started_at, duration_ms, http_status,
                           error, bytes, saved_bytes, waited_ms, wait_reason, required_ms, spacing_ms, hold_ms, robots_id)
     SELECT id, (SELECT id FROM jobs WHERE id = r."jobId" AND deleted_at IS NULL), host, kind, method, posted, url, "userAgent",
            ${timestamp('"startedAt"')}, "durationMs", "httpStatus", error, bytes,
            "savedBytes", "waitedMs", "waitReason", least("requiredMs", 2e9), "spacingMs", "holdMs", "robotsId"
     FROM json_to_recordset($1) AS r(id uuid, "jobId" uuid, host text, kind text, method text, posted json,
       url text, "userAgent" text,
       "startedAt" float8, "durationMs" float8, "httpStatus" int, error text, bytes int, "savedBytes" int, "waitedMs" float8,
       "waitReason" text, "requiredMs" float8, "spacingMs" int, "holdMs" float8, "robotsId" uuid)
     ON CONFLICT DO NOTHING`,
    [toJson(entries)],
  )
}

/** The end of a response counts whoever reports it. Only the lease's holder sets the host's memory and pause. */
export async function saveHostStates(sql: Sql, commits: TaskCommit[]): Promise<void> {
  const states = commits.flatMap(({ sent, host, fence }) => {
    if (!sent) return []
    const { logEntry, memory, pause } = sent
    return { host, fence, endedAt: logEntry.startedAt + logEntry.durationMs, memory, ...pause }
  })
  if (states.length === 0) return
  const isHolder = 'h.fence = s.fence'
  // One UPDATE changes a row only once, so it takes each host's latest response.
  await sql.query(
    `WITH locked AS MATERIALIZED (${lockedHosts('host = ANY($1)')})
     UPDATE hosts h
     SET last_response_at = greatest(h.last_response_at, ${timestamp('s."endedAt"')}),
         memory = CASE WHEN ${isHolder} THEN s.memory ELSE h.memory END,
         pause_ms = CASE WHEN ${isHolder} THEN least(s.ms, 2e9) ELSE h.pause_ms END,
         pause_reason = CASE WHEN ${isHolder} THEN s.reason ELSE h.pause_reason END,
         due_at = CASE WHEN ${isHolder} THEN h.due_at ELSE least(h.due_at, ${timestamp('s."endedAt"')}) END
     FROM (SELECT DISTINCT ON (host) *
           FROM json_to_recordset($2) AS r(host text, fence int, "endedAt" float8, memory json, ms float8, reason text)
           ORDER BY host, "endedAt" DESC) s
     WHERE h.host = ANY(ARRAY(SELECT host FROM locked)) AND h.host = s.host`,
    [states.map(({ host }) => host), toJson(states)],
  )
}
