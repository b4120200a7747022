import { hasEnded } from '../../jobs/outcomes.ts'
import { RequestError } from '../../request-error.ts'
import type { Db } from '../db/database.ts'
import { typed, type Row } from '../db/models.ts'
import { findGaps, type GapCode, type JudgedJob } from '../runs/gaps.ts'
import { BY_NUMBER, listed, type Listing, type Placed, type Slice } from './listing.ts'

/** These keep a record from being called gone, but the list says only that no link to a page was found. */
const LIGHT_GAPS = new Set<GapCode>([
  'unusable_sitemap',
  'skipped_pages',
  'nofollow',
  'too_deep',
  'other_host',
])
const RUNS_LOOKED_BACK = 50

/** Hosts where the job may have missed links, so that a URL's absence says nothing. */
async function doubtfulHosts(db: Db, job: JudgedJob): Promise<string[]> {
  return [...(await findGaps(db, job))].filter(([, { code }]) => !LIGHT_GAPS.has(code)).map(([host]) => host)
}

/** Each earlier run with the hosts at which it counts: the last at all (null), and others where all since had gaps. */
async function earlierRuns(
  db: Db,
  job: Row<'Job'>,
  doubtful: string[],
): Promise<{ id: string; hosts: string[] | null }[]> {
  const runs = await db.prisma.job.findMany({
    where: {
      series: job.series,
      id: { lt: job.id },
      kind: 'crawl',
      deletedAt: null,
      finishedAt: { not: null },
    },
    orderBy: { id: 'desc' },
    take: RUNS_LOOKED_BACK,
    select: { id: true, series: true, spec: true, status: true, headersKey: true },
  })
  const counted: { id: string; hosts: string[] | null }[] = []
  let hosts: string[] | null = null
  for (const run of runs) {
    counted.push({ id: run.id, hosts })
    const stillOpen: Set<string> | undefined = counted.length > 1 ? new Set(hosts) : undefined
    hosts = (await doubtfulHosts(db, typed('Job', run))).filter(
      (host) => stillOpen?.has(host) ?? !doubtful.includes(host),
    )
    if (hosts.length === 0) break
  }
  return counted
}

export async function listMissing(db: Db, job: Row<'Job'>, slice: Slice): Promise<Listing<{ url: string }>> {
  if (!hasEnded(job.status)) {
    throw new RequestError(
      'conflict',
      `The job is ${job.status}. What is missing is known once it has ended.`,
    )
  }
  return listed(slice, BY_NUMBER, async (after, take) => {
    // A retry or a re-extraction never set out to cover the series.
    if (job.kind !== 'crawl') return []
    const doubtful = await doubtfulHosts(db, job)
    const { rows } = await db.query<Placed<Pick<Row<'Page'>, 'url'>>>(
      `with runs as materialized (select * from json_to_recordset($1) as r(id uuid, hosts text[]))
       select p.url, p.id::text as position from runs, lateral (
         select * from pages p
         where (p.job_id, p.id) > (runs.id, $2) and p.job_id <= runs.id and p.outcome = 'fetched'
           and p.host <> all($4::text[]) and (runs.hosts is null or p.host = any(runs.hosts))
           and not exists (select from pages met where met.job_id = $3 and met.url_key = p.url_key)
           and not exists (select from runs later join pages met on met.job_id = later.id
                           where later.id > runs.id and met.url_key = p.url_key and met.outcome = 'fetched')
           -- A host that the job never reached may be linked only from a host where it missed pages.
           and (cardinality($4) = 0 or exists (select from job_hosts h where h.job_id = $3 and h.host = p.host))
         order by p.job_id, p.id limit $5
       ) p order by p.id limit $5`,
      [JSON.stringify(await earlierRuns(db, job, doubtful)), after ?? 0, job.id, doubtful, take],
    )
    return rows
  })
}
