import { hostOf } from '../../host-name.ts'
import { hasEnded, OPEN_STATUSES } from '../../jobs/outcomes.ts'
import { RequestError } from '../../request-error.ts'
import type { Db } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import type { JobView } from './jobs.ts'
import { BY_NUMBER, listed, ofJobAfter, type Listing, type Placed, type Slice } from './listing.ts'

/** Pages skipped for these reasons were within the job's reach, and might have had links. */
const HIDING_SKIPS = ['capped', 'cancelled', 'host_blocked', 'host_unavailable', 'robots_unreachable']

async function lastRunBefore({ prisma }: Db, { id, series }: JobView): Promise<string | undefined> {
  const run = await prisma.job.findFirst({
    where: { series, id: { lt: id }, kind: 'crawl', deletedAt: null, status: { notIn: [...OPEN_STATUSES] } },
    orderBy: { id: 'desc' },
    select: { id: true },
  })
  return run?.id
}

const ANSWERED_AS_GONE = String.raw`\s(404|410)\M`

/** A sitemap that is gone hides nothing, nor does one that gave the last run nothing either. */
async function hostsOfUnreadSitemaps(db: Db, jobId: string, lastRun: string): Promise<string[]> {
  const { rows } = await db.query<Pick<Row<'JobSitemap'>, 'url'>>(
    `select url from job_sitemaps s
     where job_id = $1 and case when problem is null then entries is null else problem !~ $3 end
       and not exists (
         select from job_sitemaps where job_id = $2 and url_key = s.url_key and coalesce(entries, 0) = 0
       )`,
    [jobId, lastRun, ANSWERED_AS_GONE],
  )
  return [...new Set(rows.map((row) => hostOf(row.url)))]
}

/** Hosts where the job may have missed links, so that a URL's absence says nothing. */
async function doubtfulHosts(db: Db, jobId: string, lastRun: string): Promise<string[]> {
  const { rows } = await db.query<Pick<Row<'JobHost'>, 'host'>>(
    `with visited as (select * from job_hosts where job_id = $1 and pending + fetched + skipped + failed > 0)
     select host from job_hosts
     where job_id = $1 and (
       capped or blocked or host = any($3)
       -- A sitemap served from a host with no pages of its own could have listed any host's.
       or exists (select unnest($3::text[]) except select host from visited)
     )
     union
     select host from pages
     where job_id = $1 and exists (select from visited where skipped + failed > 0) and (
       reason_code = any($2) or (outcome = 'failed' and coalesce(http_status, 0) not in (404, 410))
     )`,
    [jobId, HIDING_SKIPS, await hostsOfUnreadSitemaps(db, jobId, lastRun)],
  )
  return rows.map((row) => row.host)
}

export async function listMissing(db: Db, job: JobView, slice: Slice): Promise<Listing<{ url: string }>> {
  if (!hasEnded(job.status)) {
    throw new RequestError(
      'conflict',
      `The job is ${job.status}. What is missing is known once it has ended.`,
    )
  }
  return listed(slice, BY_NUMBER, async (after, take) => {
    // A retry or a re-extraction never set out to cover the series.
    const lastRun = job.kind === 'crawl' ? await lastRunBefore(db, job) : undefined
    if (lastRun === undefined) return []
    const doubtful = await doubtfulHosts(db, job.id, lastRun)
    const { rows } = await db.query<Placed<Pick<Row<'Page'>, 'url'>>>(
      `select p.url, p.id::text as position from pages p
       where ${ofJobAfter('p')} and p.outcome = 'fetched' and p.host <> all($4::text[])
         and not exists (select from pages met where met.job_id = $3 and met.url_key = p.url_key)
         -- A host that the job never reached may be linked only from a host where it missed pages.
         and (cardinality($4) = 0 or exists (select from job_hosts h where h.job_id = $3 and h.host = p.host))
       order by p.job_id, p.id limit $5`,
      [lastRun, after ?? 0, job.id, doubtful, take],
    )
    return rows
  })
}
