import { hostOf } from '../../host-name.ts'
import { requestKey } from '../../jobs/request.ts'
import { endsPage, type LastAnswer, type TaskCommit } from '../../jobs/task-commit.ts'
import { isRetryable } from '../../politeness/pace.ts'
import type { Sql } from '../db/database.ts'
import type { InMs, Row } from '../db/models.ts'
import { epochMs, timestamp, toJson } from '../db/rows.ts'

export interface RecentKey {
  url: string
  variant: string
  since: number
}

/** A snapshot that may stand in for a request. */
export interface RecentSnapshot extends Pick<InMs<Row<'Snapshot'>>, 'id' | 'url' | 'charset' | 'lastSeenAt'> {
  hash: string
  size: number
  lastAnswer: LastAnswer
}

/**
 * For each URL, its newest snapshot since then: its own, or the one that it redirected to. A redirect counts only if
 * it was the URL's last answer and is recent itself, which the request log tells.
 */
export async function loadRecentSnapshots(sql: Sql, keys: RecentKey[]): Promise<(RecentSnapshot | null)[]> {
  const wanted = keys.map((key, index) => ({ ...key, index, key: requestKey(key), host: hostOf(key.url) }))
  const { rows } = await sql.query<RecentSnapshot & { index: number }>(
    `SELECT w.index, s.id, s.url, s.charset, s.body_hash AS hash, s.last_answer AS "lastAnswer",
            ${epochMs('s.last_seen_at')} AS "lastSeenAt", (SELECT size FROM bodies WHERE hash = s.body_hash)
     FROM json_to_recordset($1) AS w(index int, key uuid, url text, host text, variant uuid, since float8),
     LATERAL (
       SELECT latest.*
       FROM (SELECT w.key UNION SELECT final_key FROM page_sources WHERE host = w.host AND url_key = w.key) place,
       LATERAL (SELECT * FROM snapshots WHERE url_key = place.key AND variant = w.variant
                ORDER BY first_seen_at DESC LIMIT 1) latest
       WHERE last_seen_at >= ${timestamp('w.since')} AND last_answer IS NOT NULL
         AND (place.key = w.key OR last_answer->>'sourceKey' = w.key::text AND (
           SELECT max(started_at) FROM requests WHERE hashtext(url) = hashtext(w.url) AND url = w.url AND NOT is_erased
         ) BETWEEN ${timestamp('w.since')} AND last_seen_at)
       ORDER BY last_seen_at DESC LIMIT 1) s`,
    [toJson(wanted)],
  )
  const found = new Map(rows.map(({ index, ...snapshot }) => [index, snapshot]))
  return keys.map((_key, index) => found.get(index) ?? null)
}

/** Whether the site has said something of the page that no snapshot holds, such as a 404 or a reservation. */
function outdates({ consumes, effects, sent }: TaskCommit): boolean {
  const ending = effects.find(endsPage)
  if (consumes?.kind !== 'page' || ending?.kind === 'reextracted') return false
  if (ending?.kind === 'fetched' && (ending.snapshot || ending.storedAt)) return false
  const status = ending ? ending.httpStatus : sent?.logEntry.httpStatus
  return typeof status === 'number' && !isRetryable(status)
}

/** Stops the snapshots that these answers have outdated from standing in for a request. */
export async function outdateSnapshots(sql: Sql, commits: TaskCommit[]): Promise<void> {
  const keys = commits.filter(outdates).map(({ consumes }) => requestKey({ url: consumes!.url }))
  if (keys.length === 0) return
  await sql.query(
    'UPDATE snapshots SET last_answer = NULL WHERE url_key = ANY($1) AND last_answer IS NOT NULL',
    [keys],
  )
}
