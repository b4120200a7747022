import { isUnofficialRefusal } from '../../politeness/pace.ts'
import type { Sql } from '../db/database.ts'

export const RECENT_SECONDS = 300

export const REQUEST_OUTCOMES = [
  'ok',
  'not_modified',
  'redirect',
  'refused',
  'client_error',
  'server_error',
] as const

export interface RecentRequests {
  /** One of REQUEST_OUTCOMES, or the request's error. */
  outcome: string
  requests: number
  holds: number
}

export interface ServiceFigures {
  queuedJobs: number
  runningJobs: number
  pausedJobs: number
  backlogPages: number
  activeLanes: number
  dueLanes: number
  latenessSeconds: number
  heldHosts: number
  blockedHosts: number
  overdueSchedules: number
  pendingDeliveries: number
}

/** The lowest UUID of version 7 made at this time, which turns the primary key into an index of time. */
function firstIdAt(ms: number): string {
  return Math.floor(ms).toString(16).padStart(12, '0').padEnd(32, '0')
}

const UNOFFICIAL_4XX = Array.from({ length: 100 }, (_, index) => 400 + index).filter(isUnofficialRefusal)

export async function recentRequests(sql: Sql, now: number): Promise<RecentRequests[]> {
  const { rows } = await sql.query<RecentRequests>(
    `select coalesce(error, case
         when http_status = 304 then 'not_modified'
         when http_status in (401, 403, 429) or http_status = any($2) or http_status >= 600 then 'refused'
         when http_status >= 500 then 'server_error'
         when http_status >= 400 then 'client_error'
         when http_status >= 300 then 'redirect'
         else 'ok'
       end) as outcome,
       count(*)::int as requests, (count(*) filter (where hold_ms > 0))::int as holds
     from requests where id >= $1 group by 1`,
    [firstIdAt(now - RECENT_SECONDS * 1000), UNOFFICIAL_4XX],
  )
  return rows
}

/** Reads unfinished jobs, hosts, schedules and waiting webhooks: nothing that grows with each page. */
export async function serviceFigures(sql: Sql, now: number): Promise<ServiceFigures> {
  const { rows } = await sql.query<ServiceFigures>(
    `select * from (
       select (count(*) filter (where status = 'queued'))::int as "queuedJobs",
         (count(*) filter (where status = 'running'))::int as "runningJobs",
         (count(*) filter (where status = 'paused'))::int as "pausedJobs",
         coalesce(sum(pending) filter (where status <> 'paused'), 0)::float8 as "backlogPages"
       from jobs where status in ('queued', 'running', 'paused') and deleted_at is null
     ) jobs, (
       select count(distinct lane)::int as "activeLanes" from hosts where lease_until > clock_timestamp()
     ) active, (
       select count(distinct lane)::int as "dueLanes",
         coalesce(extract(epoch from $1::timestamptz - min(due_at)), 0)::float8 as "latenessSeconds"
       from hosts where due_at <= $1 and (lease_until is null or lease_until <= clock_timestamp())
     ) due, (
       select (count(*) filter (where hold_until > $1))::int as "heldHosts", count(blocked_at)::int as "blockedHosts"
       from hosts
     ) stopped, (
       select count(*)::int as "overdueSchedules" from schedules
       where not paused and next_run_at < $1 - interval '10 seconds'
     ) schedules, (
       select count(*)::int as "pendingDeliveries" from deliveries
       where next_attempt_at is not null and status = 'pending'
     ) deliveries`,
    [new Date(now)],
  )
  return rows[0]!
}
