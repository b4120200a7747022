import type { JobSpec } from '../../jobs/spec.ts'
import type { HostProgress } from '../../jobs/task-commit.ts'
import type { Task } from '../../jobs/task.ts'
import type { Db, Sql } from '../db/database.ts'
import { typed, type InMs, type Row } from '../db/models.ts'
import { epochMs, timestamp, toJson } from '../db/rows.ts'
import { withinBytes } from '../queries/listing.ts'

/** A job that has tasks at a host and may run. */
export type OpenWork = HostProgress &
  Pick<Row<'JobHost'>, 'jobId' | 'host' | 'spreadMs'> &
  Pick<InMs<Row<'Job'>>, 'createdAt' | 'deadlineAt' | 'isScrape'>

export async function loadOpenWork(sql: Sql, hosts: string[]): Promise<OpenWork[]> {
  const { rows } = await sql.query<OpenWork>(
    `SELECT w.job_id AS "jobId", w.host, w.session, w.spread_ms AS "spreadMs", w.failures_in_row AS "failuresInRow",
            ${epochMs('j.created_at')} AS "createdAt", ${epochMs('j.deadline_at')} AS "deadlineAt",
            ${epochMs('w.busy_until')} AS "busyUntil", j.is_scrape AS "isScrape",
            ${epochMs('w.last_request_at')} AS "lastRequestAt", ${epochMs('w.last_page_at')} AS "lastPageAt"
     FROM unnest($1::text[]) AS h(host),
     LATERAL (SELECT * FROM job_hosts WHERE host = h.host AND open OFFSET 0) w,
     LATERAL (SELECT status, created_at, deadline_at, is_scrape FROM jobs WHERE id = w.job_id LIMIT 1) j
     WHERE j.status IN ('queued', 'running')
     ORDER BY w.job_id`,
    [hosts],
  )
  return rows
}

/** The lanes without a lease that are due by `dueBefore` and at which a scrape waits, the oldest scrape's first. */
export async function lanesWithScrapes(
  sql: Sql,
  times: { now: number; dueBefore: number },
  limit: number,
): Promise<string[]> {
  const now = timestamp('$1')
  const { rows } = await sql.query<Pick<Row<'Host'>, 'lane'>>(
    `SELECT h.lane FROM jobs j,
     LATERAL (SELECT * FROM job_hosts WHERE job_id = j.id AND open OFFSET 0) w,
     LATERAL (SELECT * FROM hosts WHERE host = w.host LIMIT 1) h
     WHERE j.is_scrape AND j.finished_at IS NULL AND j.status <> 'paused' AND coalesce(w.busy_until < ${now}, true)
       AND coalesce(h.lease_until < ${now}, h.due_at <= ${timestamp('$2')})
     GROUP BY h.lane ORDER BY min(j.created_at) LIMIT $3`,
    [times.now, times.dueBefore, limit],
  )
  return rows.map(({ lane }) => lane)
}

export interface TaskWindow {
  jobId: string
  host: string
  size: number
}

/** A task may hold a large form or many carried fields. */
const WINDOW_BYTES = 64 * 1024

const FIRST_TASKS = withinBytes(
  `SELECT *, octet_length(concat(url, state)) AS bytes FROM tasks
   WHERE job_id = w."jobId" AND host = w.host ORDER BY rank, id LIMIT w.size`,
  WINDOW_BYTES,
)

/** The first tasks of each job at each host. */
export async function loadTasks(sql: Sql, windows: TaskWindow[]): Promise<Task[][]> {
  const { rows } = await sql.query<Task & { index: number }>(
    `SELECT w.index, t.id, t.kind, t.url, t.rank, t.page_id AS "pageId", t.file, t.state
     FROM json_to_recordset($1) AS w(index int, "jobId" uuid, host text, size int),
     LATERAL (${FIRST_TASKS}) t`,
    [toJson(windows.map((window, index) => ({ index, ...window })))],
  )
  const tasks = windows.map((): Task[] => [])
  for (const { index, ...task } of rows) tasks[index]?.push(task)
  return tasks
}

export type RunFacts = Pick<InMs<Row<'Job'>>, 'series' | 'kind' | 'headersKey' | 'createdAt' | 'isScrape'>

export async function loadJob({ prisma }: Db, id: string): Promise<(RunFacts & { spec: JobSpec }) | null> {
  const select = { spec: true, series: true, kind: true, headersKey: true, createdAt: true, isScrape: true }
  const job = await prisma.job.findFirst({ where: { id }, select })
  return job && { ...typed('Job', job), createdAt: job.createdAt.getTime() }
}

/** Whether the job's caps leave no room for another page on the host. */
export async function isFull(sql: Sql, jobId: string, host: string): Promise<boolean> {
  const { rows } = await sql.query<{ isFull: boolean | null }>(
    `SELECT j.admitted >= (j.spec->>'maxPages')::float8 OR w.admitted >= w.cap AS "isFull"
     FROM jobs j LEFT JOIN job_hosts w ON w.job_id = j.id AND w.host = $2 WHERE j.id = $1`,
    [jobId, host],
  )
  return rows[0]?.isFull === true
}

/** The jobs that have snapshots to read again and may run. */
export async function loadReextractions({ prisma }: Db): Promise<string[]> {
  const jobs = await prisma.job.findMany({
    where: { finishedAt: null, kind: 'reextract', status: { in: ['queued', 'running'] } },
    orderBy: { id: 'asc' },
    select: { id: true },
  })
  return jobs.map(({ id }) => id)
}
