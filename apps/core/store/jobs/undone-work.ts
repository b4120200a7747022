import { hostOf } from '../../host-name.ts'
import { inSlices } from '../../jobs/in-slices.ts'
import { scopeName } from '../../jobs/scope.ts'
import { requestOfRow, submits } from '../../jobs/start-request.ts'
import type { FoundSitemap } from '../commit/admit.ts'
import { newPage, type LockedJob, type NewPage } from '../commit/job-update.ts'
import type { Db } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { withEarlierJobs } from './earlier-jobs.ts'
import { SCOPES_PER_SITEMAP, type OpenEntry } from './start-pages.ts'

/** What an ended job has left for a retry. What a cap left out stays out. */
export interface UndoneWork {
  pages: NewPage[]
  entries: OpenEntry[]
  sitemaps: FoundSitemap[]
}

const ROWS_AT_ONCE = 2000

interface UndonePage extends Pick<Row<'Page'>, 'url' | 'depth' | 'lineage' | 'entryKey'> {
  /** As text, which tells a `meta` of null from none. */
  meta: string | null
  entryMeta: string | null
  /** The start URL that led to it, and where that redirected. */
  entryUrls: string[]
  /** Set instead if a sitemap that the job names led to it. */
  sitemapScope: string[] | null
}

/** A further page, or a link that depends on a search's results, is reached only by way of its entry. */
function retriedPage({ spec }: LockedJob, page: UndonePage): NewPage {
  const start = page.lineage?.start
  const isOfRow = page.depth === 1 || page.lineage?.label !== undefined
  if (page.depth === 0 || (start && isOfRow && submits(start))) {
    const meta = page.entryMeta ?? page.meta ?? undefined
    return { ...newPage(requestOfRow(spec, { ...page, depth: 0 })), meta }
  }
  const { url, state } = requestOfRow(spec, page)
  const scope = page.sitemapScope ?? [...new Set([url, ...page.entryUrls].map((one) => scopeName(one, spec)))]
  return newPage({ url, state: { ...state, scope, entry: page.entryKey ?? undefined } })
}

/** The last page of a listing that stopped short stands for that listing. */
async function undonePages(db: Db, job: LockedJob): Promise<NewPage[]> {
  const { rows } = await db.query<UndonePage>(
    `WITH tries AS MATERIALIZED (SELECT unnest(${withEarlierJobs('$1')}) AS job_id)
     SELECT p.url, p.depth, p.lineage, p.meta::text, p.entry_key AS "entryKey", e.meta::text AS "entryMeta",
            array_remove(ARRAY[e.url, e.final_url], NULL) AS "entryUrls", s.state->'scope' AS "sitemapScope"
     FROM pages p
     LEFT JOIN LATERAL (SELECT url, final_url, meta FROM tries JOIN pages USING (job_id) WHERE url_key = p.entry_key
                        ORDER BY outcome = 'fetched' DESC, job_id DESC LIMIT 1) e ON true
     LEFT JOIN LATERAL (SELECT state FROM tries JOIN job_sitemaps USING (job_id)
                        WHERE url_key = p.entry_key LIMIT 1) s ON true
     WHERE p.job_id = $1 AND (
       p.outcome = 'failed' OR p.reason_code IN ('host_blocked', 'host_unavailable', 'robots_unreachable', 'cancelled')
       OR p.paging_end->>'code' = 'error_answer' OR p.paging_end->'isShort' IS NOT NULL)
     ORDER BY p.id`,
    [job.id],
  )
  const pages = await inSlices(rows, ROWS_AT_ONCE, (slice) => slice.map((row) => retriedPage(job, row)))
  return [...new Map(pages.map((page) => [page.urlKey, page])).values()]
}

/** The combinations that a wall, an outage or a cancellation kept the job from. */
async function undoneInputs(db: Db, job: LockedJob): Promise<OpenEntry[]> {
  if (job.inputsStarted === job.inputsTotal) return []
  const { rows } = await db.query<OpenEntry>(
    `SELECT entry, ranges FROM job_entries JOIN (
       SELECT position, json_agg(json_build_object('origin', origin, 'next', next, 'stop', stop)) AS ranges
       FROM job_input_ranges WHERE job_id = $1 AND next < stop GROUP BY position) open USING (position)
     WHERE job_id = $1 ORDER BY position`,
    [job.id],
  )
  const hosts = await db.prisma.jobHost.findMany({
    where: { jobId: job.id, capped: false },
    select: { host: true, blocked: true, trouble: true },
  })
  const isCancelled = job.status === 'cancelled'
  const stopped = new Set(
    hosts.flatMap(({ host, blocked, trouble }) => (isCancelled || blocked || trouble ? host : [])),
  )
  return rows
    .map(({ entry, ranges }) => ({
      entry,
      ranges: ranges.filter(({ origin }) => stopped.has(hostOf(origin))),
    }))
    .filter(({ ranges }) => ranges.length > 0)
}

type UnreadSitemap = Pick<Row<'JobSitemap'>, 'url' | 'entries' | 'problem' | 'state'>

// A sitemap's row has the message of its problem, and no code.
const WAS_CAPPED = /^The job's max/
const IS_MISSING_OR_CLOSED = / answered (404|410)\b|\/robots\.txt (closes it|answered)/

function mayHidePages({ entries, problem }: UnreadSitemap): boolean {
  return entries !== 0 && !IS_MISSING_OR_CLOSED.test(problem ?? '')
}

/** Earlier jobs count too, since the retries of older releases did not take over their source's sitemaps. */
async function unreadSitemaps(db: Db, job: LockedJob): Promise<UnreadSitemap[]> {
  const { rows } = await db.query<UnreadSitemap>(
    `SELECT * FROM (
       SELECT DISTINCT ON (url_key) url, entries, problem, state FROM job_sitemaps
       WHERE job_id = ANY(${withEarlierJobs('$1')}) ORDER BY url_key, job_id DESC
     ) latest WHERE entries IS NULL OR problem IS NOT NULL ORDER BY url`,
    [job.id],
  )
  return rows.filter(({ problem }) => !WAS_CAPPED.test(problem ?? ''))
}

/** For the rows of older releases, which have no state: it is worked out again from the job's start pages. */
async function sitemapsByStartPages(
  db: Db,
  { id, spec }: LockedJob,
  urls: string[],
): Promise<FoundSitemap[]> {
  if (urls.length === 0) return []
  const { rows } = await db.query<Pick<Row<'Page'>, 'url' | 'urlKey' | 'lineage'> & { landed: string }>(
    `SELECT DISTINCT ON (host, split_part(final_url, '/', 3))
            url, url_key AS "urlKey", lineage, coalesce(final_url, url) AS landed
     FROM pages WHERE job_id = ANY(${withEarlierJobs('$1')}) AND depth = 0 AND page_number IS NULL
     ORDER BY host, split_part(final_url, '/', 3), id`,
    [id],
  )
  const starts = new Map(rows.map((start) => [hostOf(start.landed), start]))
  const isGiven = Array.isArray(spec.sitemaps)
  return urls.map((url) => {
    const start = starts.get(hostOf(url)) ?? (rows.length === 1 ? rows[0] : undefined)
    const sites = start && !isGiven ? [start] : rows.slice(0, SCOPES_PER_SITEMAP)
    const places = [...(isGiven ? [url] : []), ...sites.flatMap((site) => [site.url, site.landed])]
    const scope = [...new Set(places.map((place) => scopeName(place, spec)))]
    const sitemap = { url, scope, home: hostOf((start ?? rows[0])?.landed ?? url), ownHost: null }
    if (isGiven || !start) return sitemap
    const { inputs, meta } = start.lineage ?? {}
    return { ...sitemap, entry: start.urlKey, lineage: { inputs, meta } }
  })
}

/** Null if there is nothing to retry. A sitemap that was missing or closed is no cause for a retry, but is part of one. */
export async function undoneWork(db: Db, job: LockedJob): Promise<UndoneWork | null> {
  const pages = await undonePages(db, job)
  const entries = await undoneInputs(db, job)
  const unread = await unreadSitemaps(db, job)
  if (pages.length + entries.length === 0 && !unread.some(mayHidePages)) return null
  const stored = unread.flatMap(({ url, state }): FoundSitemap[] =>
    state ? [{ url, scope: [], home: hostOf(url), ...state, ownHost: null }] : [],
  )
  const stateless = unread.flatMap(({ url, state }) => (state ? [] : url))
  return { pages, entries, sitemaps: [...stored, ...(await sitemapsByStartPages(db, job, stateless))] }
}
