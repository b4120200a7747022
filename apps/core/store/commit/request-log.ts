import type { Step } from '../../jobs/task-result.ts'
import type { Sql } from '../db/database.ts'
import { addHosts, lockedHosts, markDue } from '../hosts/mark-due.ts'
import { timestamp, toJson } from '../db/rows.ts'

/** A step that is sent again, because the answer to its commit was lost, is logged once. */
export async function logRequests(sql: Sql, steps: Step[]): Promise<void> {
  const requests = steps.flatMap(({ contact, jobId, host }) =>
    contact && 'id' in contact.request ? { ...contact.request, jobId, host } : [],
  )
  if (requests.length === 0) return
  await sql.query(
    `INSERT INTO requests (id, job_id, host, kind, url, user_agent, started_at, duration_ms, http_status, error, bytes,
                           saved_bytes, waited_ms, wait_reason, required_ms, spacing_ms, hold_ms, robots_id)
     SELECT id, "jobId", host, kind, url, "userAgent", ${timestamp('"startedAt"')}, "durationMs", "httpStatus", error, bytes,
            "savedBytes", "waitedMs", "waitReason", least("requiredMs", 2e9), "spacingMs", "holdMs", "robotsId"
     FROM json_to_recordset($1) AS r(id uuid, "jobId" uuid, host text, kind text, url text, "userAgent" text,
       "startedAt" float8, "durationMs" float8, "httpStatus" int, error text, bytes int, "savedBytes" int, "waitedMs" float8,
       "waitReason" text, "requiredMs" float8, "spacingMs" int, "holdMs" float8, "robotsId" uuid)
     ON CONFLICT DO NOTHING`,
    [toJson(requests)],
  )
}

/**
 * The end of the response, the hold and the wall count whoever reports them, so that a late worker's
 * Retry-After is still kept. The rest is the lease holder's to say.
 */
async function rememberContacts(sql: Sql, steps: Step[]): Promise<void> {
  const rows = steps.flatMap(({ contact, host, fence }) => {
    if (!contact) return []
    const { request, hold, wall, memory, pause } = contact
    const endedAt = request.startedAt + request.durationMs
    return {
      host,
      fence,
      endedAt,
      until: hold?.until,
      why: hold?.reason,
      wall,
      memory,
      ms: pause.ms,
      reason: pause.reason,
    }
  })
  const isHolder = 'h.fence = c.fence'
  await sql.query(
    `WITH locked AS MATERIALIZED (${lockedHosts('host = ANY($1)')})
     UPDATE hosts h
     SET last_response_at = greatest(h.last_response_at, ${timestamp('c."endedAt"')}),
         hold_until = greatest(h.hold_until, ${timestamp('c.until')}),
         hold_reason = CASE WHEN ${timestamp('c.until')} > coalesce(h.hold_until, '-infinity') THEN c.why ELSE h.hold_reason END,
         blocked_at = CASE WHEN c.wall IS NULL THEN h.blocked_at ELSE ${timestamp('c."endedAt"')} END,
         wall = coalesce(c.wall, h.wall),
         memory = CASE WHEN ${isHolder} THEN c.memory ELSE h.memory END,
         pause_ms = CASE WHEN ${isHolder} THEN least(c.ms, 2e9) ELSE h.pause_ms END,
         pause_reason = CASE WHEN ${isHolder} THEN c.reason ELSE h.pause_reason END,
         due_at = CASE WHEN ${isHolder} THEN h.due_at ELSE least(h.due_at, ${timestamp('c."endedAt"')}) END
     FROM json_to_recordset($2) AS c(host text, fence int, "endedAt" float8, until float8, why text, wall json,
                                     memory json, ms float8, reason text)
     WHERE h.host = ANY(ARRAY(SELECT host FROM locked)) AND h.host = c.host`,
    [rows.map(({ host }) => host), toJson(rows)],
  )
}

/** Splits steps into rounds in which no host comes twice, since one UPDATE changes a row only once. */
function inRounds(steps: Step[]): Step[][] {
  const rounds: Step[][] = []
  const seen = new Map<string, number>()
  for (const step of steps) {
    const round = seen.get(step.host) ?? 0
    seen.set(step.host, round + 1)
    ;(rounds[round] ??= []).push(step)
  }
  return rounds
}

/** The last thing that a commit does, so that hosts stay locked only briefly. Gives the lanes to wake. */
export async function updateHosts(
  sql: Sql,
  steps: Step[],
  dueHosts: string[],
  now: number,
): Promise<string[]> {
  const contacted = steps.filter((step) => step.contact)
  if (dueHosts.length > 0) {
    await addHosts(sql, dueHosts)
    await sql.query(`SELECT count(*) FROM (${lockedHosts('host = ANY($1)')}) locked`, [
      [...dueHosts, ...contacted.map((step) => step.host)],
    ])
  }
  for (const round of inRounds(contacted)) await rememberContacts(sql, round)
  return markDue(sql, dueHosts, now)
}
