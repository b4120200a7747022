import { RANKS } from '../../jobs/task.ts'
import { latencyDelayMs, type LatencyDelay } from '../../politeness/latency.ts'
import { REDIRECT_STATUSES } from '../../politeness/pace.ts'
import type { Lane, Pace, Queue } from '../../waits/lane.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { epochMs } from '../db/rows.ts'

const MOST_QUEUES = 300
const REQUESTS_SAMPLED = 12

export interface PaceRow extends Pick<Row<'Host'>, 'host' | 'policy' | 'memory'> {
  latency: LatencyDelay
}

type QueueRow = PaceRow &
  Omit<Queue, 'delays' | 'window' | 'isLearning'> & { lane: string; jobMs: number; isBlocked: boolean }

/** The columns of a PaceRow, from the hosts `h`. Response times are stored when a turn ends, and the pause sooner. */
export const PACE_COLUMNS = `h.host, h.policy, h.memory, json_build_object(
  'burningIn', coalesce((h.latency->>'burningIn')::bool, true),
  'delayMs', case when h.lease_until is not null and h.pause_reason = 'latency' then h.pause_ms
                  else coalesce((h.latency->>'delayMs')::float8, 0) end) as latency`

/** Inputs that have no pages yet. Under `maxPages`, it is not known which host will get the room. */
const INPUTS_AHEAD = `case when j.counts_inputs then least(greatest(w.cap - w.admitted, 0), (
  select coalesce(sum(stop - next) - count(distinct origin), 0) from job_input_ranges
  where job_id = w.job_id and next < stop and origin = any(array(
    select rtrim(url, '/') from tasks where job_id = w.job_id and host = w.host and rank = ${RANKS.inputs}))
  )) else 0 end`

/** A redirect to another host costs this one no second request. */
const RECENT_PAGES = `
  select avg(duration_ms) as ms, count(*) filter (where job_id = w.job_id) as sent,
    least(count(*) filter (where job_id = w.job_id and http_status in (${REDIRECT_STATUSES.join()})),
          count(*) filter (where job_id = w.job_id and source_host = host)) as hops
  from (select * from requests where host = w.host order by started_at desc limit ${REQUESTS_SAMPLED}) latest
  where kind = 'page'`

const QUEUES = `
  with chosen as materialized (
    select w.* from unnest($1::text[]) as l(lane), lateral (
      select l.lane, w.job_id, w.host, w.tasks, w.cap, w.admitted, w.spread_ms, w.last_page_at, w.last_request_at, w.busy_until
      from hosts h, lateral (select * from job_hosts where host = h.host and open offset 0) w
      where h.lane = l.lane and (select status from jobs where id = w.job_id) in ('queued', 'running')
      order by w.host, w.job_id limit ${MOST_QUEUES + 1}) w
  ), their_jobs as materialized (
    select id, is_scrape, created_at, deadline_at, coalesce((spec->>'delayMs')::float8, 0) as delay_ms,
      inputs_started < inputs_total and spec->>'maxPages' is null as counts_inputs
    from jobs where id = any(array(select distinct job_id from chosen))
  )
  select ${PACE_COLUMNS}, w.lane, h.blocked_at is not null as "isBlocked", w.job_id as "jobId", j.is_scrape as "isScrape",
    j.delay_ms as "jobMs", w.spread_ms as "spreadMs", (w.tasks + ${INPUTS_AHEAD})::float8 as pages,
    w.busy_until is not null as "isRendering", ${epochMs('w.last_page_at')} as "lastPageAt",
    ${epochMs('coalesce(w.last_request_at, j.created_at)')} as "waitingSince", ${epochMs('j.deadline_at')} as "deadlineAt",
    recent.ms as "responseMs", 1 + recent.hops::float8 / greatest(recent.sent - recent.hops, 1) as "requestsPerPage"
  from chosen w join their_jobs j on j.id = w.job_id,
    lateral (select * from hosts where host = w.host limit 1) h, lateral (${RECENT_PAGES}) recent
  order by w.host, w.job_id`

const LANES = `
  select name, mates.*,
    (select json_build_object('host', host, 'until', ${epochMs('hold_until')}, 'reason', coalesce(hold_reason, 'backoff'))
     from hosts where lane = name and hold_until is not null order by hold_until desc limit 1) as hold
  from unnest($1::text[]) as name,
    lateral (select count(*)::int as size, ${epochMs('max(last_response_at)')} as "lastResponseAt" from hosts where lane = name) mates`

/** A Crawl-delay counts also once its robots.txt is due to be read again, since it is most likely still there. */
export function paceOf({ host, policy, memory, latency }: PaceRow, floorMs: number, jobMs = 0): Pace {
  const delays = {
    floorMs,
    jobMs,
    policyMs: policy.delayMs ?? 0,
    crawlDelayMs: memory.crawlDelay?.ms ?? 0,
    errorDelayMs: memory.strain?.errorDelayMs ?? 0,
    latencyMs: latencyDelayMs(latency, policy.latency),
  }
  const isLearning = latency.burningIn && delays.latencyMs === policy.latency?.burnInDelayMs
  return { host, delays, isLearning, window: policy.window, spreadMs: 0, lastPageAt: null }
}

function isOpen({ isBlocked, policy }: QueueRow): boolean {
  return !isBlocked && !policy.doNotCrawl && policy.terms?.verdict !== 'forbids'
}

function queueOf(row: QueueRow, floorMs: number): Queue {
  return { ...paceOf(row, floorMs, row.jobMs), ...row }
}

/** The lanes with these names, by name. */
export async function loadLanes(sql: Sql, names: string[], floorMs: number): Promise<Map<string, Lane>> {
  if (names.length === 0) return new Map()
  const distinct = [[...new Set(names)]]
  const heads = await sql.query<Omit<Lane, 'queues' | 'isWhole'>>(LANES, distinct)
  const byLane = new Map(heads.rows.map(({ name }): [string, QueueRow[]] => [name, []]))
  for (const row of (await sql.query<QueueRow>(QUEUES, distinct)).rows) byLane.get(row.lane)?.push(row)
  return new Map(
    heads.rows.map((head) => {
      const rows = byLane.get(head.name) ?? []
      const queues = rows.filter(isOpen).map((row) => queueOf(row, floorMs))
      return [head.name, { queues, isWhole: rows.length <= MOST_QUEUES, ...head }]
    }),
  )
}
