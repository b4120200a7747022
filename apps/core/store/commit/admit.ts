import { hostOf } from '../../host-name.ts'
import { requestKey } from '../../jobs/request.ts'
import { effectsOf, type TaskCommit } from '../../jobs/task-commit.ts'
import { sitemapTask } from '../../jobs/task.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { toJson } from '../db/rows.ts'
import {
  countersAt,
  addPage,
  addTask,
  count,
  countWaitingPage,
  hasRoom,
  type JobUpdate,
  type NewPage,
} from './job-update.ts'
import { loadHostCounters } from './lock-jobs.ts'
import { insertNewWork } from './save-jobs.ts'

/** A commit whose result counts, with its job's update. */
export interface Accepted {
  commit: TaskCommit
  update: JobUpdate
}

/** The host whose turn will go on after the commit, and so need not be marked as due. */
export function ownHostOf(commit: TaskCommit): string | null {
  return commit.fence === null ? null : commit.host
}

/** The keys that the job has a page for. A retry also skips what the jobs before it fetched. */
async function knownKeys(sql: Sql, { job }: JobUpdate, keys: string[]): Promise<Set<string>> {
  const own =
    'SELECT url_key AS key FROM unnest($2::uuid[]) k, LATERAL (SELECT url_key FROM pages WHERE job_id = $1 AND url_key = k LIMIT 1) p'
  const earlier = `
    WITH RECURSIVE chain AS (
      SELECT source_job_id AS id FROM jobs WHERE id = $1
      UNION SELECT j.source_job_id FROM jobs j JOIN chain USING (id)
    )
    SELECT url_key FROM chain, unnest($2::uuid[]) k,
    LATERAL (SELECT url_key, outcome FROM pages WHERE job_id = chain.id AND url_key = k LIMIT 1) p
    WHERE p.outcome = 'fetched'`
  const query = job.kind === 'retry' ? `${own} UNION (${earlier})` : own
  const { rows } = await sql.query<{ key: string }>(query, [job.id, keys])
  return new Set(rows.map((row) => row.key))
}

/** Gives found URLs their rows, in the order found, until the caps are reached. */
export async function admitPages(sql: Sql, update: JobUpdate, commits: TaskCommit[]): Promise<void> {
  const found = new Map<string, { page: NewPage; ownHost: string | null }>()
  for (const commit of commits) {
    for (const { urls, depth, scope, entry } of effectsOf([commit], 'add_pages')) {
      for (const { url, closed } of urls) {
        if (found.has(url)) continue
        const page = {
          url,
          urlKey: requestKey({ url }),
          host: hostOf(url),
          depth,
          reason: closed ?? undefined,
          state: { depth, scope, entry },
        }
        found.set(url, { page, ownHost: ownHostOf(commit) })
      }
    }
  }
  if (found.size === 0) return
  const known = await knownKeys(
    sql,
    update,
    Array.from(found.values(), ({ page }) => page.urlKey),
  )
  const fresh = [...found.values()].filter(({ page }) => !known.has(page.urlKey))
  await loadHostCounters(sql, [[update, fresh.map(({ page }) => page.host)]])
  for (const { page, ownHost } of fresh) {
    if (hasRoom(update, page.host)) addPage(update, page, ownHost)
    else if (!page.reason) countersAt(update, page.host).capped = true
  }
}

/** Notes the hosts where maxDepth left out a page, since records may stand on it. */
export async function noteDepthCuts(sql: Sql, update: JobUpdate, commits: TaskCommit[]): Promise<void> {
  for (const commit of commits) {
    const [cut] = effectsOf([commit], 'too_deep')
    if (!cut) continue
    const { findings } = countersAt(update, commit.host)
    if (findings.isTooDeep) continue
    await insertNewWork(sql, [update])
    const keys = cut.urls.map((url) => requestKey({ url }))
    const known = await knownKeys(sql, update, keys)
    if (keys.some((key) => !known.has(key))) findings.isTooDeep = true
  }
}

export interface FoundSitemap {
  url: string
  scope: string[]
  home: string
  entry?: string
  ownHost: string | null
}

/** No honest site needs more, and an endless chain of indexes must not make an endless job. */
const SITEMAPS_PER_JOB = 100_000

export async function admitSitemaps(sql: Sql, update: JobUpdate, sitemaps: FoundSitemap[]): Promise<void> {
  if (sitemaps.length === 0) return
  const { rows } = await sql.query<Pick<Row<'JobSitemap'>, 'url'>>(
    `INSERT INTO job_sitemaps (job_id, url_key, url)
     SELECT $1, key, url FROM json_to_recordset($2) AS s(key uuid, url text)
     WHERE (SELECT count(*) FROM job_sitemaps WHERE job_id = $1) < $3
     ON CONFLICT DO NOTHING RETURNING url`,
    [update.job.id, toJson(sitemaps.map(({ url }) => ({ key: requestKey({ url }), url }))), SITEMAPS_PER_JOB],
  )
  const fresh = new Set(rows.map((row) => row.url))
  await loadHostCounters(sql, [[update, Array.from(fresh, hostOf)]])
  for (const { url, ownHost, ...state } of sitemaps) {
    if (fresh.delete(url)) addTask(update, sitemapTask(url, state), ownHost)
  }
}

/** Adds the commits' follow-up tasks, but never a second one for a site file that the job is waiting for. */
export async function admitTasks(sql: Sql, accepted: Accepted[]): Promise<void> {
  const added = accepted.flatMap((one) =>
    effectsOf([one.commit], 'add_task').map(({ task }) => ({ ...one, task })),
  )
  const files = added.flatMap(({ task }) => task.file ?? [])
  const underWay = new Set<string>()
  if (files.length > 0) {
    const { rows } = await sql.query<{ file: string }>('SELECT file FROM tasks WHERE file = ANY($1)', [files])
    for (const { file } of rows) underWay.add(file)
  }
  // A redirect or retry goes before a new task for the same file, which would start its chain again.
  for (const { commit, update, task } of added.toSorted(
    (a, b) => Number(!a.commit.consumes) - Number(!b.commit.consumes),
  )) {
    if (task.file !== null && underWay.has(task.file)) continue
    if (task.file !== null) underWay.add(task.file)
    addTask(update, task, ownHostOf(commit))
  }
}

/** A URL skipped without a request does not count under the caps, so its slot goes to a start URL in reserve. */
export async function callUpReserves(sql: Sql, update: JobUpdate): Promise<void> {
  const { job } = update
  if (job.reserves === 0 || update.freedSlots === 0) return
  const full = [...update.hosts.values()].filter((counters) => counters.admitted >= counters.cap)
  const { rows } = await sql.query<Pick<Row<'Page'>, 'host'> & { id: string }>(
    `SELECT id, host FROM pages
     WHERE job_id = $1 AND reason_code = 'capped' AND host <> ALL($2)
       AND (host = ANY($3) OR (SELECT admitted < cap FROM job_hosts w WHERE w.job_id = $1 AND w.host = pages.host))
     ORDER BY id LIMIT $4`,
    [job.id, full.map(({ host }) => host), [...update.hosts.keys()], update.freedSlots],
  )
  await loadHostCounters(sql, [[update, rows.map(({ host }) => host)]])
  const called: string[] = []
  for (const { id, host } of rows) {
    if (!hasRoom(update, host)) continue
    count(update, host, 'skipped', -1)
    countWaitingPage(update, host)
    update.dueHosts.add(host)
    called.push(id)
  }
  job.reserves -= called.length
  await sql.query(
    `WITH called AS (
       UPDATE pages SET outcome = 'pending', reason_code = NULL, reason_message = NULL WHERE id = ANY($1) RETURNING *
     )
     INSERT INTO tasks (job_id, host, kind, rank, url, page_id, state)
     SELECT job_id, host, 'page', id, url, id, json_build_object('depth', depth) FROM called`,
    [called],
  )
  // Some were left out because their host filled up meanwhile; another host's may fit.
  update.freedSlots -= called.length
  if (called.length > 0 && called.length < rows.length) await callUpReserves(sql, update)
}
