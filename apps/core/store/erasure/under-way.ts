import { hostOf } from '../../host-name.ts'
import { ERASED, OPEN_STATUSES } from '../../jobs/outcomes.ts'
import { sourceOf, type RequestState } from '../../jobs/request.ts'
import type { Effect, TaskCommit } from '../../jobs/task-commit.ts'
import { keyOf } from '../../keys.ts'
import { isInSet, type UrlSet } from '../by-url.ts'
import type { Database, Sql } from '../db/database.ts'
import type { InMs, Row } from '../db/models.ts'
import { epochMs, timestamp } from '../db/rows.ts'
import type { Store } from '../store.ts'

// Work that began before an erasure must not store afterwards what the erasure removed. Its page still ends as
// fetched, with nothing kept and a warning, just as if it had ended a moment sooner and been erased.

const ERASURE_LOCK = 72707370

/** Every commit starts with this, so that an erasure can wait for the commits under way. */
export const SHARE_ERASURE_LOCK = `SELECT pg_advisory_xact_lock_shared(${ERASURE_LOCK})`

/** Far longer than a result waits to be stored. */
const KEPT_MS = 7 * 86_400_000

/** Every commit either ended before `work`, or sees what it wrote. */
function betweenCommits(database: Database, work: (sql: Sql) => Promise<unknown>): Promise<unknown> {
  return database.sqlTransaction(async (sql) => {
    await sql.query(`SELECT pg_advisory_xact_lock(${ERASURE_LOCK})`)
    return work(sql)
  })
}

/** SQL for the JSON `lineage` without carried fields, and marked as erased. */
export function erasedLineage(lineage: string): string {
  return `((coalesce((${lineage})::jsonb, '{}') - 'carried') || '{"isErased": true}')`
}

export interface WaitingPage {
  jobId: string
  id: string
}

/** The tasks get new ids, so a worker that has loaded one as it was cannot commit a result for it. */
export async function markTasksErased(database: Database, pages: WaitingPage[]): Promise<void> {
  if (pages.length === 0) return
  await betweenCommits(database, (sql) =>
    sql.query(
      `UPDATE tasks SET id = DEFAULT, state = jsonb_set(state::jsonb, '{lineage}', ${erasedLineage(`state->'lineage'`)})::json
       WHERE job_id = ANY($1) AND page_id = ANY($2)`,
      [[...new Set(pages.map(({ jobId }) => jobId))], pages.map(({ id }) => id)],
    ),
  )
}

/** Keeps out the answers to requests that have been sent for these URLs, and to the rest of their redirects. */
export async function stopWorkUnderWay({ database, clock }: Store, { host, urls }: UrlSet): Promise<void> {
  await betweenCommits(database, (sql) =>
    sql.query(
      `INSERT INTO erasures (key, at) SELECT DISTINCT unnest($1::uuid[]), ${timestamp('$2')}
       ON CONFLICT (key) DO UPDATE SET at = excluded.at`,
      [(urls ?? [host]).map((name) => keyOf(name)), clock.now()],
    ),
  )
  // A job's report needs the erasures since the job was made, to leave their URLs out.
  await database.query(
    `DELETE FROM erasures WHERE at < least(${timestamp('$1')}, (SELECT created_at FROM jobs ORDER BY id LIMIT 1))`,
    [clock.now() - KEPT_MS],
  )
  const { rows } = await database.query<WaitingPage>(
    `SELECT t.job_id AS "jobId", t.page_id AS id
     FROM jobs j, LATERAL (SELECT * FROM tasks WHERE job_id = j.id AND state->'hops' IS NOT NULL OFFSET 0) t
     WHERE j.status = ANY($3) AND (SELECT true FROM job_hosts WHERE job_id = j.id AND host = $1)
       AND (SELECT ${isInSet('p')} FROM pages p WHERE p.id = t.page_id)`,
    [host, urls, OPEN_STATUSES],
  )
  await markTasksErased(database, rows)
}

function markedErased<State extends RequestState>(state: State): State {
  return { ...state, lineage: { ...state.lineage, carried: undefined, isErased: true } }
}

function withoutContent(effect: Effect): Effect[] {
  switch (effect.kind) {
    case 'fetched':
      return [{ ...effect, records: null, snapshot: null, warnings: [ERASED] }]
    case 'save_cache_entry':
    case 'leave_links':
      return []
    case 'add_task': {
      const { task } = effect
      return [
        task.kind === 'page' && task.state.hops
          ? { ...effect, task: { ...task, state: markedErased(task.state) } }
          : effect,
      ]
    }
    case 'add_pages': {
      const carrying = effect.urls.flatMap((link) => (link.carried ? { ...link, carried: undefined } : []))
      return [
        { ...effect, urls: carrying, state: markedErased(effect.state) },
        { ...effect, urls: effect.urls.filter(({ carried }) => !carried) },
      ]
    }
    default:
      return [effect]
  }
}

/** The commits in their order, each without what was erased after its request began. */
export async function withoutErased(sql: Sql, commits: TaskCommit[]): Promise<TaskCommit[]> {
  const startOf = ({ sent, askedAt, at }: TaskCommit): number => sent?.logEntry.startedAt ?? askedAt ?? at
  const { rows } = await sql.query<InMs<Row<'Erasure'>>>(
    `SELECT key, ${epochMs('at')} AS at FROM erasures WHERE at > ${timestamp('$1')}`,
    [Math.min(...commits.map(startOf))],
  )
  const erasedAt = new Map(rows.map(({ key, at }) => [key, at]))
  const wasErased = (commit: TaskCommit, urls: string[]): boolean =>
    rows.length > 0 &&
    urls
      .flatMap((url) => [url, hostOf(url)])
      .some((name) => (erasedAt.get(keyOf(name)) ?? -Infinity) > startOf(commit))

  return commits.map((commit) => {
    const { consumes: task, sent } = commit
    const isMarked = task?.state.lineage?.isErased === true
    const urls = task ? [task.url, sourceOf(task)] : []
    let kept = commit
    if (isMarked || wasErased(commit, urls))
      kept = { ...kept, finding: undefined, effects: commit.effects.flatMap(withoutContent) }
    if (!sent) return kept
    // A marked task that is still at its own URL has lost only what was carried to it.
    const isUrlErased =
      (isMarked && sent.source !== undefined) ||
      wasErased(commit, [...urls, sent.logEntry.url, sent.source ?? [], sent.startUrl ?? []].flat())
    return isUrlErased ? { ...kept, sent: { ...sent, isErased: true } } : kept
  })
}
