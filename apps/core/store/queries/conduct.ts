import type { HostNotes } from '../../jobs/host-notes.ts'
import type { RequestLogEntry } from '../../jobs/task-commit.ts'
import type { Sql } from '../db/database.ts'
import { LOWEST_ID } from './listing.ts'

/** A row of the request log, with its start in milliseconds since 1970. */
export type LogEntry = Omit<RequestLogEntry, 'id' | 'startedAt' | 'waitedMs' | 'waitReason'> & {
  isOwn: boolean
  start: number
}

/** A host that a job had pages at or sent requests to. */
export interface HostSpan {
  host: string
  /** The starts of the job's first and last requests, as text, which keeps their microseconds. */
  first: string | null
  last: string | null
  robotsIds: string[]
  notes: HostNotes
}

/** The pages of one host that were not fetched for one reason. */
export interface Omission {
  code: string
  pages: number
  exampleUrl: string
  exampleMessage: string
}

const BATCH = 5000

/** Earlier rows to read: an earlier hold applies to the job's first request, and may not be in the very last row. */
const LOOK_BACK = 20

export async function hostSpans(sql: Sql, jobId: string): Promise<HostSpan[]> {
  const { rows } = await sql.query<HostSpan>(
    `select host, sent.first, sent.last, coalesce(sent.robots, '{}') as "robotsIds",
       coalesce(taken.notes, '{}') as notes
     from (
       select host, min(first)::text as first, max(last)::text as last,
         array_remove(array_agg(robots_id::text), null) as robots
       from (
         select host, robots_id, min(started_at) as first, max(started_at) as last
         from requests where job_id = $1 group by host, robots_id
       ) spans
       group by host
     ) sent
     full join (select host, notes from job_hosts where job_id = $1 and host <> '') taken using (host)
     order by host`,
    [jobId],
  )
  return rows
}

export async function omissionsByHost(sql: Sql, jobId: string): Promise<Map<string, Omission[]>> {
  const { rows } = await sql.query<Omission & { host: string }>(
    `select p.host, p.reason_code as code, groups.pages, p.url as "exampleUrl",
       coalesce(p.reason_message, '') as "exampleMessage"
     from (
       select min(id) as id, count(*)::int as pages from pages
       where job_id = $1 and reason_code is not null group by host, reason_code
     ) groups join pages p using (id)
     order by p.reason_code`,
    [jobId],
  )
  const byHost = new Map<string, Omission[]>()
  for (const { host, ...omission } of rows) byHost.set(host, [...(byHost.get(host) ?? []), omission])
  return byHost
}

/** Every job's requests to the host, in order, from just before this job's first until its last. */
export async function* logDuring(sql: Sql, jobId: string, span: HostSpan): AsyncGenerator<LogEntry[]> {
  if (span.first === null) return
  let after: { at: string; id: string } | undefined
  do {
    const { rows } = await sql.query<LogEntry & { at: string; id: string }>(
      `select id, started_at::text as at, job_id is not distinct from $1 as "isOwn", kind, method, posted, url,
         user_agent as "userAgent", (extract(epoch from started_at) * 1000)::float8 as start,
         duration_ms as "durationMs", http_status as "httpStatus", error, bytes, saved_bytes as "savedBytes",
         required_ms as "requiredMs", spacing_ms as "spacingMs", hold_ms as "holdMs", robots_id as "robotsId"
       from (
         (select * from requests where host = $2 and started_at < $3 order by started_at desc limit $6)
         union all
         (select * from requests where host = $2 and (started_at, id) > ($3, $4) and started_at <= $5
          order by started_at, id limit ${BATCH})
       ) log
       order by started_at, id`,
      [jobId, span.host, after?.at ?? span.first, after?.id ?? LOWEST_ID, span.last, after ? 0 : LOOK_BACK],
    )
    yield rows
    after = rows.length >= BATCH ? rows.at(-1) : undefined
  } while (after)
}
