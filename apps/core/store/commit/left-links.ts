import { hostOf } from '../../host-name.ts'
import { inSlices } from '../../jobs/in-slices.ts'
import { MOST_LEFT_LINKS, type LeftReason } from '../../jobs/outcomes.ts'
import { requestKey, URLS_AT_ONCE } from '../../jobs/request.ts'
import { effectsOf, type TaskCommit } from '../../jobs/task-commit.ts'
import type { Sql } from '../db/database.ts'
import { toJson } from '../db/rows.ts'
import { isPageByKey } from '../jobs/page-by-key.ts'
import { seriesHostIdOf } from '../runs/gaps.ts'
import { hasLeftLinks, type JobUpdate } from './job-update.ts'

/** Past the limit, only links to pages that the series knows get a row: the end of the run has to know of those. */
const INSERT = `
  INSERT INTO left_links (job_id, url_key, url, host, reason, page_id)
  SELECT $1, key, url, host, reason, "pageId" FROM (
    SELECT *, row_number() OVER (PARTITION BY reason) AS nth
    FROM json_to_recordset($2) AS l(key uuid, url text, host text, reason text, "pageId" bigint, "seriesHostId" uuid)
    WHERE (SELECT true FROM left_links WHERE job_id = $1 AND url_key = l.key) IS NULL
      AND (SELECT true FROM pages WHERE ${isPageByKey('$1', 'l.key')}) IS NULL
  ) l
  WHERE nth + coalesce(($3::json->>reason)::int, 0) <= ${MOST_LEFT_LINKS}
     OR (SELECT true FROM series_pages WHERE series_host_id = l."seriesHostId" AND url_key = l.key)
  RETURNING reason`

/** A count that has reached the limit stays there, since it stands for "at least". */
function count({ job: { linksLeft } }: JobUpdate, links: { reason: LeftReason }[], by: 1 | -1): void {
  for (const { reason } of links) {
    const before = linksLeft[reason] ?? 0
    if (before < MOST_LEFT_LINKS) linksLeft[reason] = before + by
  }
}

/** Notes each left link once, unless the job has its URL as a page. Call it before the commits' new pages are written. */
export async function saveLeftLinks(sql: Sql, update: JobUpdate, commits: TaskCommit[]): Promise<void> {
  const { job } = update
  const byUrl = new Map<string, { url: string; reason: LeftReason; pageId: string | null }>()
  for (const commit of commits) {
    for (const link of effectsOf([commit], 'leave_links').flatMap(({ links }) => links)) {
      if (!byUrl.has(link.url)) byUrl.set(link.url, { pageId: commit.consumes?.pageId ?? null, ...link })
    }
  }
  if (byUrl.size === 0) return
  const seriesHostIds = new Map<string, string>()
  const links = await inSlices([...byUrl.values()], URLS_AT_ONCE, (slice) =>
    slice.map((link) => {
      const host = hostOf(link.url)
      if (!seriesHostIds.has(host)) seriesHostIds.set(host, seriesHostIdOf(job, host))
      return { host, key: requestKey(link), seriesHostId: seriesHostIds.get(host), ...link }
    }),
  )
  const { rows } = await sql.query<{ reason: LeftReason }>(INSERT, [
    job.id,
    toJson(links),
    toJson(job.linksLeft),
  ])
  count(update, rows, 1)
}

/** A link that one page marks may be a plain one on another. Once its URL is a page of the job, it was not left. */
export async function takeBackLeftLinks(sql: Sql, update: JobUpdate): Promise<void> {
  const { job, newPages } = update
  if (newPages.length === 0 || !hasLeftLinks(job)) return
  const keys = newPages.map(({ url, urlKey, state }) => (state.pageKey ? requestKey({ url }) : urlKey))
  const { rows } = await sql.query<{ reason: LeftReason }>(
    'DELETE FROM left_links WHERE job_id = $1 AND url_key = ANY($2) RETURNING reason',
    [job.id, keys],
  )
  count(update, rows, -1)
}
