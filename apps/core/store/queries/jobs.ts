import type { FieldTallies } from '../../jobs/health.ts'
import type { Change, JobStatus, Outcome, Reason } from '../../jobs/outcomes.ts'
import type { JobSpec } from '../../jobs/spec.ts'
import { RequestError } from '../../request-error.ts'
import type { Sql } from '../db/database.ts'
import { BY_ID, BY_NAME, listed, type Listing, type Placed, type Slice } from './listing.ts'

export interface JobView {
  id: string
  name: string | null
  series: string
  kind: 'crawl' | 'retry' | 'reextract'
  sourceJobId: string | null
  scheduleId: string | null
  status: JobStatus
  reason: Reason<string> | null
  counts: Record<Outcome | Change, number>
  createdAt: Date
  startedAt: Date | null
  finishedAt: Date | null
  spec: JobSpec
}

export interface JobFilter {
  status?: JobStatus
  scheduleId?: string
  series?: string
}

export interface JobHostView {
  host: string
  counts: Record<Outcome, number>
  capped: boolean
  blocked: boolean
  trouble: Reason<string> | null
}

export interface SitemapView {
  url: string
  entries: number | null
  problem: string | null
}

/** The counts are kept on the job's own row, so that reading a job costs the same at any size. */
const JOB_COLUMNS = `
  id, name, series, kind, source_job_id as "sourceJobId", schedule_id as "scheduleId", status, reason,
  json_build_object(
    'pending', pending, 'fetched', fetched, 'skipped', skipped, 'failed', failed,
    'new', "new", 'changed', changed, 'unchanged', unchanged, 'gone', gone
  ) as counts,
  created_at as "createdAt", started_at as "startedAt", finished_at as "finishedAt", spec`

export function notFound(thing: string, id: string): RequestError {
  return new RequestError('not_found', `There is no ${thing} with the id ${JSON.stringify(id.slice(0, 60))}.`)
}

/** The one row that `query` finds for an id ($1). A malformed id is as unknown as any other. */
export async function rowById<Row extends object>(
  sql: Sql,
  thing: string,
  id: string,
  query: string,
): Promise<Row> {
  const row = BY_ID.test(id) ? (await sql.query<Row>(query, [id])).rows[0] : undefined
  if (!row) throw notFound(thing, id)
  return row
}

export function getJob(sql: Sql, id: string): Promise<JobView> {
  return rowById(sql, 'job', id, `select ${JOB_COLUMNS} from jobs where id = $1 and deleted_at is null`)
}

export function getJobTallies(
  sql: Sql,
  id: string,
): Promise<Pick<JobView, 'id' | 'series' | 'spec'> & { health: FieldTallies }> {
  return rowById(
    sql,
    'job',
    id,
    'select id, series, spec, health from jobs where id = $1 and deleted_at is null',
  )
}

export async function listJobs(sql: Sql, query: JobFilter & Slice): Promise<Listing<JobView>> {
  if (query.scheduleId !== undefined && !BY_ID.test(query.scheduleId)) {
    throw new RequestError('invalid', 'scheduleId must be the id of a schedule, which is a UUID.')
  }
  return listed(query, BY_ID, async (after, take) => {
    const { rows } = await sql.query<Placed<JobView>>(
      `select ${JOB_COLUMNS}, id as position from jobs
       where deleted_at is null and ($1::uuid is null or id < $1) and ($2::text is null or status = $2)
         and ($3::uuid is null or schedule_id = $3) and ($4::text is null or series = $4)
       order by id desc limit $5`,
      [after, query.status, query.scheduleId, query.series, take],
    )
    return rows
  })
}

export async function unfinishedAmong(sql: Sql, ids: string[]): Promise<string[]> {
  const { rows } = await sql.query<{ id: string }>(
    `select id from jobs
     where id = any($1::uuid[]) and deleted_at is null and status in ('queued', 'running', 'paused')`,
    [ids],
  )
  return rows.map((row) => row.id)
}

export function listJobHosts(sql: Sql, jobId: string, slice: Slice): Promise<Listing<JobHostView>> {
  return listed(slice, BY_NAME, async (after, take) => {
    const { rows } = await sql.query<Placed<JobHostView>>(
      `select host, host as position,
         json_build_object('pending', pending, 'fetched', fetched, 'skipped', skipped, 'failed', failed) as counts,
         capped, blocked, trouble
       from job_hosts where job_id = $1 and host > $2 order by host limit $3`,
      [jobId, after ?? '', take],
    )
    return rows
  })
}

export function listSitemaps(sql: Sql, jobId: string, slice: Slice): Promise<Listing<SitemapView>> {
  return listed(slice, BY_ID, async (after, take) => {
    const { rows } = await sql.query<Placed<SitemapView>>(
      `select url, entries, problem, url_key as position from job_sitemaps
       where job_id = $1 and ($2::uuid is null or url_key > $2) order by url_key limit $3`,
      [jobId, after, take],
    )
    return rows
  })
}
