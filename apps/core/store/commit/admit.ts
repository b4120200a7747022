import { hostOf } from '../../host-name.ts'
import { inSlices } from '../../jobs/in-slices.ts'
import { requestKey, URLS_AT_ONCE, type RequestState } from '../../jobs/request.ts'
import { requestOfRow } from '../../jobs/start-request.ts'
import { effectsOf, type TaskCommit } from '../../jobs/task-commit.ts'
import { sitemapTask } from '../../jobs/task.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { toJson } from '../db/rows.ts'
import { earlierJobs } from '../jobs/earlier-jobs.ts'
import { isPageByKey } from '../jobs/page-by-key.ts'
import type { JobFacts } from './accept.ts'
import { countersAt, addTask, count, countWaitingPage, hasRoom, type JobUpdate } from './job-update.ts'
import { loadHostCounters } from './lock-jobs.ts'
import { insertNewWork } from './save-jobs.ts'

/** The host whose turn will go on after the commit, and so need not be marked as due. */
export function ownHostOf(commit: TaskCommit): string | null {
  return commit.fence === null ? null : commit.host
}

/** Of these keys, those that the job has a page for, with its label. A retry also skips what the jobs before it fetched. */
export async function knownPages(
  sql: Sql,
  job: JobFacts,
  keys: string[],
  withEarlierJobs: boolean = job.kind === 'retry',
): Promise<Map<string, string | null>> {
  const own = `
    SELECT url_key AS key, lineage->>'label' AS label FROM unnest($2::uuid[]) k,
    LATERAL (SELECT url_key, lineage FROM pages WHERE ${isPageByKey('$1', 'k')} LIMIT 1) p`
  const earlier = `
    SELECT url_key, lineage->>'label' FROM (${earlierJobs('$1')}) chain, unnest($2::uuid[]) k,
    LATERAL (SELECT url_key, lineage, outcome FROM pages WHERE job_id = chain.id AND url_key = k LIMIT 1) p
    WHERE p.outcome = 'fetched'`
  const query = withEarlierJobs ? `${own} UNION (${earlier})` : own
  const { rows } = await sql.query<{ key: string; label: string | null }>(query, [job.id, keys])
  return new Map(rows.map(({ key, label }) => [key, label]))
}

/** Notes the hosts where maxDepth left out a page, since records may stand on it. */
export async function noteDepthCuts(sql: Sql, update: JobUpdate, commits: TaskCommit[]): Promise<void> {
  for (const commit of commits) {
    const cut = effectsOf([commit], 'too_deep').flatMap(({ urls }) => urls)
    if (cut.length === 0) continue
    const { findings } = countersAt(update, commit.host)
    if (findings.isTooDeep) continue
    await insertNewWork(sql, [update])
    const keys = await inSlices(cut, URLS_AT_ONCE, (urls) => urls.map((url) => requestKey({ url })))
    const known = await knownPages(sql, update.job, keys)
    if (keys.some((key) => !known.has(key))) findings.isTooDeep = true
  }
}

export interface FoundSitemap extends Pick<RequestState, 'entry' | 'lineage'> {
  url: string
  scope: string[]
  home: string
  ownHost: string | null
}

/** No honest site needs more, and an endless chain of indexes must not make an endless job. */
const SITEMAPS_PER_JOB = 100_000

export async function admitSitemaps(sql: Sql, update: JobUpdate, sitemaps: FoundSitemap[]): Promise<void> {
  if (sitemaps.length === 0) return
  const wanted = await inSlices(sitemaps, URLS_AT_ONCE, (slice) =>
    slice.map(({ url, scope, home, entry, lineage }) => ({
      key: requestKey({ url }),
      url,
      state: { scope, home, entry, lineage },
    })),
  )
  const { rows } = await sql.query<Pick<Row<'JobSitemap'>, 'url'>>(
    `INSERT INTO job_sitemaps (job_id, url_key, url, state)
     SELECT $1, key, url, state FROM json_to_recordset($2) AS s(key uuid, url text, state json)
     WHERE (SELECT count(*) FROM job_sitemaps WHERE job_id = $1) < $3
     ON CONFLICT DO NOTHING RETURNING url`,
    [update.job.id, toJson(wanted), SITEMAPS_PER_JOB],
  )
  const fresh = new Set(rows.map((row) => row.url))
  await loadHostCounters(sql, [[update, Array.from(fresh, hostOf)]])
  for (const { url, ownHost, ...state } of sitemaps) {
    if (fresh.delete(url)) addTask(update, sitemapTask(url, state), ownHost)
  }
}

/** A retry starts with the sitemaps that the jobs before it left unread, and skips the others that they knew. */
export async function withoutEarlierSitemaps(
  sql: Sql,
  { job }: JobUpdate,
  sitemaps: FoundSitemap[],
): Promise<FoundSitemap[]> {
  if (job.kind !== 'retry' || sitemaps.length === 0) return sitemaps
  const { rows } = await sql.query<Pick<Row<'JobSitemap'>, 'url'>>(
    `SELECT url FROM job_sitemaps WHERE job_id = ANY(ARRAY(${earlierJobs('$1')})) AND url_key = ANY($2)`,
    [job.id, sitemaps.map(({ url }) => requestKey({ url }))],
  )
  const known = new Set(rows.map(({ url }) => url))
  return sitemaps.filter(({ url }) => !known.has(url))
}

/** Adds the commits' follow-up tasks, but never a second one for a site file that the job is waiting for. */
export async function admitTasks(
  sql: Sql,
  jobs: { update: JobUpdate; commits: TaskCommit[] }[],
): Promise<void> {
  const added = jobs.flatMap(({ update, commits }) =>
    commits.flatMap((commit) =>
      effectsOf([commit], 'add_task').map(({ task }) => ({ commit, update, task })),
    ),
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
  const { rows } = await sql.query<Pick<Row<'Page'>, 'host' | 'url' | 'depth' | 'lineage'> & { id: string }>(
    `SELECT id, host, url, depth, lineage FROM pages
     WHERE job_id = $1 AND reason_code = 'capped' AND page_number IS NULL AND host <> ALL($2)
       AND (host = ANY($3) OR (SELECT admitted < cap FROM job_hosts w WHERE w.job_id = $1 AND w.host = pages.host))
     ORDER BY id LIMIT $4`,
    [job.id, full.map(({ host }) => host), [...update.hosts.keys()], update.freedSlots],
  )
  await loadHostCounters(sql, [[update, rows.map(({ host }) => host)]])
  const called: { id: string; url: string; state: RequestState }[] = []
  for (const { id, host, ...page } of rows) {
    if (!hasRoom(update, host)) continue
    count(update, host, 'skipped', -1)
    countWaitingPage(update, host)
    update.dueHosts.add(host)
    called.push({ id, ...requestOfRow(job.spec, page) })
  }
  job.reserves -= called.length
  await sql.query(
    `WITH called AS (
       UPDATE pages p SET outcome = 'pending', reason_code = NULL, reason_message = NULL
       FROM json_to_recordset($1) AS c(id bigint, url text, state json) WHERE p.id = c.id
       RETURNING p.job_id, p.host, c.*
     )
     INSERT INTO tasks (job_id, host, kind, rank, url, page_id, state)
     SELECT job_id, host, 'page', id, url, id, state FROM called`,
    [toJson(called)],
  )
  // Some were left out because their host filled up meanwhile; another host's may fit.
  update.freedSlots -= called.length
  if (called.length > 0 && called.length < rows.length) await callUpReserves(sql, update)
}
