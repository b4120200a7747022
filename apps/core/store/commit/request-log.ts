import { hostOf } from '../../host-name.ts'
import { effectsOf, type SentRequest, type TaskCommit } from '../../jobs/task-commit.ts'
import { keyOf } from '../../keys.ts'
import type { RedactionCounts } from '../../reading/reading.ts'
import { withoutFragment } from '../../reading/urls.ts'
import type { Sql } from '../db/database.ts'
import type { InMs, Row } from '../db/models.ts'
import { inKeyOrder, timestamp, toJson } from '../db/rows.ts'
import { ERASED_PATH, eraseEntries } from '../erasure/requests.ts'
import { withoutErased } from '../erasure/under-way.ts'
import { lockedHosts } from '../hosts/mark-due.ts'
import type { Fence } from './accept.ts'

type Entry = Omit<InMs<Row<'Request'>>, 'isRendered'>

function removedBy({ notes }: TaskCommit): Partial<RedactionCounts> {
  return Object.fromEntries(Object.entries(notes?.removed ?? {}).filter(([, count]) => count > 0))
}

function sharedLaneOf({ lane }: SentRequest): Row<'SharedLane'> | null {
  if (!lane || lane.hosts.length < 2) return null
  const hosts = lane.hosts.toSorted()
  return { key: keyOf(lane.name, ...hosts), name: lane.name, hosts }
}

function hostAndKey(url: string | undefined): [host: string | null, key: string | null] {
  return url === undefined ? [null, null] : [hostOf(url), keyOf(withoutFragment(url))]
}

function addressOf({
  logEntry: { url, posted },
  source,
  startUrl,
  isErased = false,
}: SentRequest): Pick<Entry, 'url' | 'posted' | `${'source' | 'start'}${'Host' | 'Key'}` | 'isErased'> {
  const [sourceHost, sourceKey] = hostAndKey(isErased ? undefined : source)
  const [startHost, startKey] = hostAndKey(isErased ? undefined : startUrl)
  const shown = isErased ? { url: new URL(url).origin + ERASED_PATH, posted: posted && [] } : { url, posted }
  return { sourceHost, sourceKey, startHost, startKey, isErased, ...shown }
}

async function saveSharedLanes(sql: Sql, lanes: Row<'SharedLane'>[]): Promise<void> {
  if (lanes.length === 0) return
  await sql.query(
    `INSERT INTO shared_lanes (key, name, hosts)
     SELECT * FROM json_to_recordset($1) AS l(key uuid, name text, hosts text[]) ON CONFLICT DO NOTHING`,
    [toJson(inKeyOrder(lanes, ({ key }) => key))],
  )
}

/**
 * An entry that is sent again, after a failed commit or a lost answer, is logged once.
 * It gets its count of personal data when its result is among those `counted`.
 */
export async function logRequests(sql: Sql, commits: TaskCommit[], counted?: Set<TaskCommit>): Promise<void> {
  const entries = new Map<string, Entry>()
  const lanes: Row<'SharedLane'>[] = []
  for (const commit of commits) {
    const { sent, jobId, host } = commit
    if (!sent) continue
    const lane = sharedLaneOf(sent)
    if (lane) lanes.push(lane)
    const laneKey = lane?.key ?? null
    const removed = counted?.has(commit) ? removedBy(commit) : {}
    entries.set(sent.logEntry.id, { jobId, host, laneKey, removed, ...sent.logEntry, ...addressOf(sent) })
  }
  if (entries.size === 0) return
  await saveSharedLanes(sql, lanes)
  await sql.query(
    `INSERT INTO requests (id, job_id, host, kind, method, posted, url, user_agent, started_at, duration_ms, http_status,
                           error, bytes, saved_bytes, waited_ms, wait_reason, required_ms, spacing_ms, hold_ms, robots_id,
                           lane_key, removed, source_host, source_key, start_host, start_key, is_erased, scrape_use)
     SELECT id, "jobId", host, kind, method, posted, url, "userAgent",
            ${timestamp('"startedAt"')}, "durationMs", "httpStatus", error, bytes,
            "savedBytes", "waitedMs", "waitReason", least("requiredMs", 2e9), "spacingMs", "holdMs", "robotsId",
            "laneKey", removed, "sourceHost", "sourceKey", "startHost", "startKey", "isErased", "scrapeUse"
     FROM json_to_recordset($1) AS r(id uuid, "jobId" uuid, host text, kind text, method text, posted json,
       url text, "userAgent" text,
       "startedAt" float8, "durationMs" float8, "httpStatus" int, error text, bytes int, "savedBytes" int, "waitedMs" float8,
       "waitReason" text, "requiredMs" float8, "spacingMs" int, "holdMs" float8, "robotsId" uuid,
       "laneKey" uuid, removed json, "sourceHost" text, "sourceKey" uuid, "startHost" text, "startKey" uuid,
       "isErased" bool, "scrapeUse" json)
     ON CONFLICT (id) DO UPDATE SET removed = excluded.removed WHERE excluded.removed::text <> '{}'`,
    [toJson([...entries.values()])],
  )
}

/**
 * Logs requests whose results cannot be committed yet. It takes no lock, so it looks for erasures again afterwards:
 * one that it does not see then will find the entries.
 */
export async function logWithoutResults(sql: Sql, commits: TaskCommit[]): Promise<void> {
  if (!commits.some(({ sent }) => sent)) return
  await logRequests(sql, await withoutErased(sql, commits))
  const erased = (await withoutErased(sql, commits)).flatMap(({ sent }) =>
    sent?.isErased ? sent.logEntry.id : [],
  )
  if (erased.length > 0) await eraseEntries(sql, erased)
}

/** A rendered page is read long after its document's request was logged, so that entry is completed now. */
export async function logRenderedPages(sql: Sql, counted: TaskCommit[]): Promise<void> {
  for (const commit of counted) {
    // A render holds no lease.
    const isRendered = commit.fence === null && commit.askedAt !== undefined
    if (!isRendered || effectsOf([commit], 'fetched').length === 0) continue
    await sql.query(
      `UPDATE requests SET is_rendered = true, removed = $4
       WHERE host = $1 AND started_at = ${timestamp('$2')} AND job_id IS NOT DISTINCT FROM $3 AND kind = 'page'`,
      [commit.host, commit.askedAt, commit.jobId, toJson(removedBy(commit))],
    )
  }
}

/**
 * The end of a response counts whoever reports it. Only the lease's holder sets the host's memory and pause.
 * Gives the fences of the hosts that were sent to.
 */
export async function saveHostStates(sql: Sql, commits: TaskCommit[]): Promise<Fence[]> {
  const states = commits.flatMap(({ sent, host, fence }) => {
    if (!sent) return []
    const { logEntry, memory, pause } = sent
    return { host, fence, endedAt: logEntry.startedAt + logEntry.durationMs, memory, ...pause }
  })
  if (states.length === 0) return []
  const isHolder = 'h.fence = s.fence'
  // One UPDATE changes a row only once, so it takes each host's latest response.
  const { rows } = await sql.query<Fence>(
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
     WHERE h.host = ANY(ARRAY(SELECT host FROM locked)) AND h.host = s.host
     RETURNING h.host, h.fence`,
    [states.map(({ host }) => host), toJson(states)],
  )
  return rows
}
