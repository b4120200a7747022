import {
  LEFT_REASONS,
  MOST_LEFT_LINKS,
  OPEN_STATUSES,
  type Change,
  type JobStatus,
  type LeftReason,
  type Outcome,
  type Reason,
} from '../../jobs/outcomes.ts'
import { NO_RECORDS, type RecordCounts } from '../../records/record.ts'
import { RequestError } from '../../request-error.ts'
import type { Estimate } from '../../waits/estimate.ts'
import type { Db } from '../db/database.ts'
import type { Job } from '../db/generated/client.ts'
import { typed, type Row } from '../db/models.ts'
import { findGaps } from '../runs/gaps.ts'
import {
  BY_ID,
  BY_NAME,
  foundById,
  listed,
  listedWithinBytes,
  withinBytes,
  type Listing,
  type Sized,
  type Slice,
} from './listing.ts'

export interface JobView
  extends
    Pick<Row<'Job'>, 'id' | 'name' | 'series' | 'kind' | 'sourceJobId' | 'scheduleId' | 'status' | 'reason'>,
    Pick<Row<'Job'>, 'createdAt' | 'startedAt' | 'finishedAt' | 'spec' | 'warningCount' | 'isScrape'> {
  counts: Record<Outcome | Change, number>
  records: RecordCounts
  /** Null until `jobOutlooks` has worked it out. */
  estimate: Estimate | null
  inputs: Record<'total' | 'started', number>
  linksLeft: { total: number; isLowerBound: boolean; reasons: Record<LeftReason, number> }
}

export const SCRAPE_FILTERS = ['exclude', 'include', 'only'] as const

export interface JobFilter {
  status?: JobStatus
  scheduleId?: string
  series?: string
  scrapes?: (typeof SCRAPE_FILTERS)[number]
  host?: string
  /** The jobs that existed and had not ended at some time between these. */
  from?: Date
  to?: Date
}

export interface JobHostView extends Pick<Row<'JobHost'>, 'host' | 'capped' | 'blocked' | 'trouble'> {
  counts: Record<Outcome, number>
  complete: boolean
  incompleteBecause: Reason<string> | null
}

export type SitemapView = Pick<Row<'JobSitemap'>, 'url' | 'entries' | 'problem'>

function linksLeftOf({ linksLeft }: Row<'Job'>): JobView['linksLeft'] {
  const counts = Object.values(linksLeft)
  const reasons = Object.fromEntries(LEFT_REASONS.map((reason) => [reason, linksLeft[reason] ?? 0]))
  return {
    total: counts.reduce((sum, count) => sum + count, 0),
    isLowerBound: counts.includes(MOST_LEFT_LINKS),
    reasons: reasons as Record<LeftReason, number>,
  }
}

/** The counts are kept on the job's own row, so that reading a job costs the same at any size. */
function viewOf(row: Job): JobView {
  const job = typed('Job', row)
  const { id, name, series, kind, sourceJobId, scheduleId, status, reason } = job
  const {
    pending,
    fetched,
    skipped,
    failed,
    changed,
    unchanged,
    gone,
    createdAt,
    startedAt,
    finishedAt,
    spec,
  } = job
  const counts = { pending, fetched, skipped, failed, new: job.new, changed, unchanged, gone }
  return {
    id,
    name,
    series,
    kind,
    isScrape: job.isScrape,
    sourceJobId,
    scheduleId,
    status,
    reason,
    counts,
    records: { ...NO_RECORDS, ...job.records },
    estimate: null,
    inputs: { total: job.inputsTotal, started: job.inputsStarted },
    linksLeft: linksLeftOf(job),
    warningCount: job.warningCount,
    createdAt,
    startedAt,
    finishedAt,
    spec,
  }
}

function findJob({ prisma }: Db, id: string): Promise<Job> {
  return foundById('job', id, () => prisma.job.findFirst({ where: { id, deletedAt: null } }))
}

export async function getJob(db: Db, id: string): Promise<JobView> {
  return viewOf(await findJob(db, id))
}

export async function getJobRow(db: Db, id: string): Promise<Row<'Job'>> {
  return typed('Job', await findJob(db, id))
}

export async function listJobs(db: Db, query: JobFilter & Slice): Promise<Listing<JobView>> {
  const {
    status,
    scheduleId,
    series,
    host,
    from,
    to,
    scrapes = series === undefined ? 'exclude' : 'include',
  } = query
  const isScrape = scrapes === 'include' ? null : scrapes === 'only'
  if (scheduleId !== undefined && !BY_ID.test(scheduleId)) {
    throw new RequestError('invalid', 'scheduleId must be the id of a schedule, which is a UUID.')
  }
  const { items, nextCursor } = await listedWithinBytes(query, BY_ID, async (after, take) => {
    const { rows } = await db.query<Sized<Pick<Row<'Job'>, 'id'>>>(
      withinBytes(`select id, id as position, octet_length(concat(spec, health, warnings)) as bytes from jobs
        where deleted_at is null and ($1::text is null or status = $1) and ($2::uuid is null or schedule_id = $2)
          and ($3::text is null or series = $3) and ($4::uuid is null or id < $4) and ($6::bool is null or is_scrape = $6)
          and ($7::text is null or id in (select job_id from job_hosts where host = $7))
          and ($8::timestamptz is null or coalesce(finished_at >= $8, true)) and ($9::timestamptz is null or created_at <= $9)
        order by id desc limit $5`),
      [status, scheduleId, series, after, take, isScrape, host, from, to],
    )
    return rows
  })
  const where = { id: { in: items.map(({ id }) => id) } }
  return { items: (await db.prisma.job.findMany({ where, orderBy: { id: 'desc' } })).map(viewOf), nextCursor }
}

export async function unfinishedAmong({ prisma }: Db, ids: string[]): Promise<string[]> {
  const where = { id: { in: ids }, deletedAt: null, status: { in: [...OPEN_STATUSES] } }
  const jobs = await prisma.job.findMany({ where, select: { id: true } })
  return jobs.map(({ id }) => id)
}

function gapEverywhere({ kind, finishedAt }: Row<'Job'>): Reason<string> | null {
  if (kind !== 'crawl')
    return { code: kind, message: 'A retry or a re-extraction does not set out to see everything.' }
  return finishedAt ? null : { code: 'running', message: 'The job has not ended.' }
}

export function listJobHosts(db: Db, job: Row<'Job'>, slice: Slice): Promise<Listing<JobHostView>> {
  return listed(slice, BY_NAME, async (after = '', take) => {
    const rows = await db.prisma.jobHost.findMany({
      where: { jobId: job.id, host: { gt: after } },
      orderBy: { host: 'asc' },
      take,
    })
    const everywhere = gapEverywhere(job)
    // A job of format 1 has no gaps stored.
    const gaps = everywhere || job.settledHost !== null ? null : await findGaps(db, job)
    return rows.map((row) => {
      const { host, pending, fetched, skipped, failed, capped, blocked, trouble, gap } = typed('JobHost', row)
      const incompleteBecause = everywhere ?? gaps?.get(host) ?? gap
      const counts = { pending, fetched, skipped, failed }
      return {
        host,
        counts,
        capped,
        blocked,
        trouble,
        complete: !incompleteBecause,
        incompleteBecause,
        position: host,
      }
    })
  })
}

export function listSitemaps({ prisma }: Db, jobId: string, slice: Slice): Promise<Listing<SitemapView>> {
  return listed(slice, BY_ID, async (after, take) => {
    const rows = await prisma.jobSitemap.findMany({
      where: { jobId, urlKey: { gt: after } },
      orderBy: { urlKey: 'asc' },
      omit: { state: true },
      take,
    })
    return rows.map(({ url, entries, problem, urlKey }) => ({ url, entries, problem, position: urlKey }))
  })
}
