import { hostOf } from '../../host-name.ts'
import type { Reason } from '../../jobs/outcomes.ts'
import { findsPages, registrableDomain } from '../../jobs/scope.ts'
import { PAGING_NAMES } from '../../reading/query.ts'
import { headersKey, seriesHostId } from '../../records/record.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { toJson } from '../db/rows.ts'

/** What may have hidden a record from a run, the gravest first. */
const GAPS = {
  cancelled: 'The job was cancelled.',
  wall: 'The site put up a wall.',
  capped: 'A cap left URLs out. Raise maxPages, maxPagesPerHost or maxDurationSeconds.',
  unreachable: 'The host or its robots.txt could not be reached.',
  failed_pages: 'Pages failed for another reason than "not found".',
  short_listing: 'A listing was not read to its end.',
  unused_inputs: 'Some combinations of inputs were never started.',
  not_whole: "A page's warnings say that it was not read whole.",
  unread_sitemap: 'A sitemap was not read to its end.',
  unusable_sitemap: 'A sitemap could not be read, in this run or in any before it.',
  skipped_pages:
    'A start URL, a further page of a listing, or a page that earlier runs fetched was skipped. If that is for good, exclude it.',
  nofollow:
    'A listing, or a page whose links earlier runs followed, says nofollow. Give its further pages as urls.',
  next_page_left:
    'The link to a further page of a listing says nofollow. Use paginate, or name the link in follow.',
  too_deep: 'maxDepth left pages out. Raise it, or narrow follow or include.',
  other_host: 'The run was not complete at another host, which may link here.',
}

export type GapCode = keyof typeof GAPS
export const GAP_CODES = Object.keys(GAPS) as GapCode[]

export type JudgedJob = Pick<Row<'Job'>, 'id' | 'series' | 'spec' | 'status' | 'headersKey'>

interface Gap {
  host: string
  code: GapCode
  /** The first page that it is about, with that page's reason. */
  example?: string
}

export function seriesHostIdOf({ series, spec, headersKey: given }: JudgedJob, host: string): string {
  return seriesHostId(series, host, given ?? headersKey(spec.headers))
}

/** SQL for a row of `pages` whose answer was "not found", in whatever form. */
const IS_NOT_FOUND = `(reason_code = 'not_found' OR (reason_code = 'http_error' AND coalesce(http_status, 0) IN (404, 410)))`

/** A further page of a listing, onto which records may have been pushed although no run ever saw it. */
const FURTHER_PAGE = String.raw`[?&/](${PAGING_NAMES})[=/]\d+/?(&|$)`

async function pageGaps(sql: Sql, job: JudgedJob, hosts: string[]): Promise<Gap[]> {
  if (hosts.length === 0) return []
  const ids = Object.fromEntries(hosts.map((host) => [host, seriesHostIdOf(job, host)]))
  const { rows } = await sql.query<Gap>(
    `SELECT DISTINCT ON (host, code) host, code, example FROM (
       SELECT id, host, left(substring(url FROM '//[^/]*(.*)'), 300) || ' (' || reason_code || ')' AS example, CASE
         WHEN reason_code IN ('capped', 'cancelled') THEN reason_code
         WHEN reason_code IN ('wall', 'host_blocked') THEN 'wall'
         WHEN reason_code IN ('host_unavailable', 'robots_unreachable') THEN 'unreachable'
         WHEN outcome = 'failed' THEN CASE WHEN page_number > 1 OR NOT ${IS_NOT_FOUND} THEN 'failed_pages' END
         WHEN depth = 0 OR url ~* $3 OR (SELECT true FROM series_pages
                            WHERE series_host_id = ($2::jsonb->>p.host)::uuid AND url_key = p.url_key) THEN 'skipped_pages'
       END AS code
       FROM pages p WHERE job_id = $1 AND outcome IN ('skipped', 'failed') OFFSET 0
     ) gaps WHERE code IS NOT NULL ORDER BY host, code, id`,
    [job.id, toJson(ids), FURTHER_PAGE],
  )
  return rows
}

/** A sitemap that is gone hides nothing. Nor does one that never was one, or that robots.txt has always closed. */
async function sitemapGaps(sql: Sql, job: JudgedJob): Promise<Gap[]> {
  const { rows } = await sql.query<
    Pick<Row<'JobSitemap'>, 'url' | 'entries' | 'problem'> & { before: number | null }
  >(
    `SELECT url, entries, problem, (
       SELECT max(coalesce(earlier.entries, 0))
       FROM jobs j JOIN job_sitemaps earlier ON earlier.job_id = j.id AND earlier.url_key = s.url_key
       WHERE j.series = $2 AND j.id < $1) AS before
     FROM job_sitemaps s WHERE job_id = $1 AND (problem IS NOT NULL OR entries IS NULL)`,
    [job.id, job.series],
  )
  return rows.flatMap(({ url, entries, problem, before }): Gap[] => {
    const hasListed = Boolean(entries || before)
    if (/ (404|410)\b/.test(problem ?? '')) return []
    if (!hasListed && (entries === 0 || problem?.includes('robots.txt'))) return []
    return [{ host: hostOf(url), code: hasListed || before === null ? 'unread_sitemap' : 'unusable_sitemap' }]
  })
}

type JobHost = Pick<Row<'JobHost'>, 'host' | 'capped' | 'blocked' | 'findings'> & {
  pages: number
  lost: number
}

/** A gap at one host may hide pages of the hosts that it links to or lists. */
function spread(gaps: Gap[], hosts: JobHost[], job: JudgedJob): Gap[] {
  const visited = new Set(hosts.filter(({ pages }) => pages > 0).map(({ host }) => host))
  // A sitemap served from a host with no pages of its own could have listed any host's.
  const everywhere = new Set(
    gaps.filter(({ host, code }) => code.endsWith('sitemap') && !visited.has(host)).map(({ code }) => code),
  )
  const listed = hosts.flatMap(({ host }) => Array.from(everywhere, (code) => ({ host, code })))
  if (job.spec.scope !== 'domain' || !findsPages(job.spec)) return listed
  const domainOf = ({ host }: { host: string }): string => registrableDomain(`http://${host}`)
  const domains = new Set(gaps.map(domainOf))
  return [
    ...listed,
    ...hosts
      .filter((one) => domains.has(domainOf(one)))
      .map(({ host }): Gap => ({ host, code: 'other_host' })),
  ]
}

function reasonOf({ code, example }: Gap): Reason<GapCode> {
  if (code === 'short_listing' && example) return { code, message: example }
  return {
    code,
    message: example && code.endsWith('_pages') ? `${GAPS[code]} The first: ${example}` : GAPS[code],
  }
}

/** The hosts where a crawl with no task left may have missed a record, each with its gravest reason. */
export async function findGaps(sql: Sql, job: JudgedJob): Promise<Map<string, Reason<GapCode>>> {
  const { rows: hosts } = await sql.query<JobHost>(
    `SELECT host, capped, blocked, findings, pending + fetched + skipped + failed AS pages, skipped + failed AS lost
     FROM job_hosts WHERE job_id = $1`,
    [job.id],
  )
  const unstarted = await sql.query<Pick<Row<'JobInputRange'>, 'origin'>>(
    'SELECT DISTINCT origin FROM job_input_ranges WHERE job_id = $1 AND next < stop',
    [job.id],
  )
  const unpaged = await sql.query<Gap>(
    `SELECT DISTINCT host, 'next_page_left' AS code FROM left_links WHERE job_id = $1 AND reason = 'next_page'`,
    [job.id],
  )
  const gaps = [
    ...unpaged.rows,
    ...hosts.flatMap(({ host, capped, blocked, findings }) => {
      const flags = {
        cancelled: job.status === 'cancelled',
        wall: blocked,
        capped,
        too_deep: findings.isTooDeep,
        nofollow: findings.isNofollow,
        not_whole: findings.isNotWhole,
      }
      return Object.entries(flags).flatMap(([code, isSet]) => (isSet ? { host, code: code as GapCode } : []))
    }),
    ...hosts.flatMap(({ host, findings: { shortfall } }): Gap[] =>
      shortfall ? [{ host, code: 'short_listing', example: shortfall.message }] : [],
    ),
    ...unstarted.rows.map(({ origin }): Gap => ({ host: hostOf(origin), code: 'unused_inputs' })),
    ...(await pageGaps(
      sql,
      job,
      hosts.filter(({ lost }) => lost > 0).map(({ host }) => host),
    )),
    ...(await sitemapGaps(sql, job)),
  ]
  const lightestFirst = [...gaps, ...spread(gaps, hosts, job)].toSorted(
    (a, b) => GAP_CODES.indexOf(b.code) - GAP_CODES.indexOf(a.code),
  )
  return new Map(lightestFirst.map((gap) => [gap.host, reasonOf(gap)]))
}
