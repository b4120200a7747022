import { LRUCache } from 'lru-cache'
import { NO_HOST } from '../../jobs/task.ts'
import { estimateOf, type Estimate, type Outlook } from '../../waits/estimate.ts'
import type { Lane } from '../../waits/lane.ts'
import { nextRequests, type NextRequest } from '../../waits/next-request.ts'
import { queueEnds } from '../../waits/queue-ends.ts'
import { epochMs } from '../db/rows.ts'
import type { Store } from '../store.ts'
import type { JobView } from './jobs.ts'
import { loadLanes } from './lanes.ts'

export const MOST_HOSTS_OF_JOB = 200
const MOST_HOSTS_OF_LIST = 2000
/** A reading of this many queues takes too long to repeat for every poll, so it is kept for a while. */
const COSTLY_QUEUES = 100
const KEPT_MS = 5000

type LanesOfJobs = Map<string, { lanes: Lane[]; isWhole: boolean }>

export interface JobWaits {
  hosts: (NextRequest & { host: string })[]
  isWhole: boolean
}

export interface JobOutlooks {
  withEstimates: (jobs: JobView[]) => Promise<JobView[]>
  waitsOf: (job: JobView) => Promise<JobWaits>
}

/** By a rough figure, which only has to put the slow ones first. A job whose list is still being written has none. */
const SLOWEST_HOSTS = `
  select id, array(
    select h.lane from job_hosts w, lateral (select * from hosts where host = w.host limit 1) h
    where w.job_id = id and w.open and not exists (select from tasks where job_id = j.id and host = '${NO_HOST}')
    order by greatest(${epochMs('greatest(h.hold_until, h.due_at)')}, $2) +
      w.tasks::float8 * greatest(h.pause_ms, w.spread_ms, $3) desc, w.host
    limit $4) as lanes
  from unnest($1::uuid[]) as j(id)`

function isMoving({ status }: JobView): boolean {
  return status === 'queued' || status === 'running'
}

function distinctLanes(found: LanesOfJobs): Lane[] {
  return [...new Set([...found.values()].flatMap(({ lanes }) => lanes))]
}

function estimatesOf(found: LanesOfJobs, jobs: JobView[], now: number): Map<string, Estimate | null> {
  const ends = new Map<string, Outlook['ends']>(jobs.map(({ id }) => [id, []]))
  for (const lane of distinctLanes(found))
    for (const end of queueEnds(lane, now)) ends.get(end[0].jobId)?.push(end)
  return new Map(
    jobs.map((job) => [
      job.id,
      estimateOf(job, { ends: ends.get(job.id)!, isWhole: found.get(job.id)!.isWhole }, now),
    ]),
  )
}

function waitsOf(found: LanesOfJobs, [job]: JobView[], now: number): JobWaits {
  const { lanes, isWhole } = found.get(job!.id)!
  const hosts = lanes
    .flatMap((lane) => [...nextRequests(lane, now)])
    .filter(([{ jobId }]) => jobId === job!.id)
    .map(([{ host }, next]) => ({ host, ...next }))
    .toSorted((a, b) => b.nextRequestAt.getTime() - a.nextRequestAt.getTime())
  return { hosts, isWhole }
}

/** What lies ahead of jobs, from their slowest hosts' lanes. */
export function jobOutlooks({ database: sql, clock }: Store, floorMs: number): JobOutlooks {
  async function lanesOf(ids: string[]): Promise<LanesOfJobs> {
    const most = Math.min(Math.ceil(MOST_HOSTS_OF_LIST / ids.length), MOST_HOSTS_OF_JOB)
    const values = [ids, clock.now(), floorMs, most + 1]
    const { rows } = await sql.query<{ id: string; lanes: string[] }>(SLOWEST_HOSTS, values)
    const names = rows.flatMap(({ lanes }) => lanes.slice(0, most))
    const loaded = await loadLanes(sql, names, floorMs)
    return new Map(
      rows.map(({ id, lanes: slowest }) => {
        const lanes = [...new Set(slowest.slice(0, most))].flatMap((name) => loaded.get(name) ?? [])
        return [id, { lanes, isWhole: slowest.length <= most && lanes.every(({ isWhole }) => isWhole) }]
      }),
    )
  }

  /** Calls about the same jobs share one reading. A costly one also serves those that follow it. */
  function shared<Result>(
    workOut: (found: LanesOfJobs, jobs: JobView[], now: number) => Result,
  ): (jobs: JobView[]) => Promise<Result> {
    const kept = new LRUCache<string, Promise<Result>>({ max: 200, ttl: KEPT_MS, perf: clock })
    async function read(key: string, jobs: JobView[]): Promise<Result> {
      let queues = 0
      try {
        const found = await lanesOf(jobs.map(({ id }) => id))
        queues = distinctLanes(found).reduce((sum, lane) => sum + lane.queues.length, 0)
        return workOut(found, jobs, clock.now())
      } finally {
        if (queues < COSTLY_QUEUES) kept.delete(key)
      }
    }
    return (jobs) => {
      const key = jobs.map(({ id }) => id).join()
      const earlier = kept.get(key)
      if (earlier) return earlier
      const result = read(key, jobs)
      kept.set(key, result)
      return result
    }
  }

  const [estimates, waits] = [shared(estimatesOf), shared(waitsOf)]
  return {
    async withEstimates(jobs) {
      if (!jobs.some(isMoving)) return jobs
      const found = await estimates(jobs.filter(isMoving))
      return jobs.map((job) => ({ ...job, estimate: found.get(job.id) ?? null }))
    },
    waitsOf: async (job) => (isMoving(job) ? waits([job]) : { hosts: [], isWhole: true }),
  }
}
