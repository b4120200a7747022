import { LRUCache } from 'lru-cache'
import { NO_HOST } from '../../jobs/task.ts'
import { estimateOf, type Outlook } from '../../waits/estimate.ts'
import type { Lane } from '../../waits/lane.ts'
import { nextRequests, type NextRequest } from '../../waits/next-request.ts'
import { queueEnds } from '../../waits/queue-ends.ts'
import { epochMs } from '../db/rows.ts'
import type { Store } from '../store.ts'
import type { JobView } from './jobs.ts'
import { loadLanes } from './lanes.ts'

export const MOST_HOSTS_OF_JOB = 200
const MOST_HOSTS_OF_LIST = 2000
/** To pick the slowest among a job's many hosts means reading them all, so the choice is kept this long. */
const CHOICE_KEPT_MS = 10_000

interface Choice {
  /** The lane of each host, the slowest host's first. */
  lanes: string[]
  hasMore: boolean
}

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
    limit ${MOST_HOSTS_OF_JOB + 1}) as lanes
  from unnest($1::uuid[]) as j(id)`

function isMoving({ status }: JobView): boolean {
  return status === 'queued' || status === 'running'
}

function firstOf({ lanes, hasMore }: Choice, most: number): Choice {
  return { lanes: [...new Set(lanes.slice(0, most))], hasMore: hasMore || lanes.length > most }
}

/** What lies ahead of jobs, from their slowest hosts' lanes. */
export function jobOutlooks({ database: sql, clock }: Store, floorMs: number): JobOutlooks {
  const kept = new LRUCache<string, Choice>({ max: 1000, ttl: CHOICE_KEPT_MS })

  async function choose(ids: string[]): Promise<Map<string, Choice>> {
    const choices = new Map<string, Choice>()
    for (const id of ids) {
      const choice = kept.get(id)
      if (choice) choices.set(id, choice)
    }
    const others = ids.filter((id) => !choices.has(id))
    if (others.length === 0) return choices
    const values = [others, clock.now(), floorMs]
    for (const { id, lanes } of (await sql.query<{ id: string; lanes: string[] }>(SLOWEST_HOSTS, values))
      .rows) {
      const choice = { lanes, hasMore: lanes.length > MOST_HOSTS_OF_JOB }
      choices.set(id, choice)
      if (choice.hasMore) kept.set(id, choice)
    }
    return choices
  }

  async function lanesOf(jobs: JobView[]): Promise<Map<string, { lanes: Lane[]; isWhole: boolean }>> {
    const ids = jobs.filter(isMoving).map(({ id }) => id)
    const most = Math.min(Math.ceil(MOST_HOSTS_OF_LIST / ids.length), MOST_HOSTS_OF_JOB)
    const choices = [...(await choose(ids))].map(([id, choice]) => ({ id, ...firstOf(choice, most) }))
    const loaded = await loadLanes(
      sql,
      choices.flatMap(({ lanes }) => lanes),
      floorMs,
    )
    return new Map(
      choices.map(({ id, lanes: names, hasMore }) => {
        const lanes = names.flatMap((name) => loaded.get(name) ?? [])
        return [id, { lanes, isWhole: !hasMore && lanes.every(({ isWhole }) => isWhole) }]
      }),
    )
  }

  return {
    async withEstimates(jobs) {
      const found = await lanesOf(jobs)
      const now = clock.now()
      const distinct = new Set([...found.values()].flatMap(({ lanes }) => lanes))
      const ends = new Map<string, Outlook['ends']>(jobs.map(({ id }) => [id, []]))
      for (const lane of distinct) for (const end of queueEnds(lane, now)) ends.get(end[0].jobId)?.push(end)
      return jobs.map((job) => {
        const isWhole = found.get(job.id)?.isWhole
        if (isWhole === undefined) return job
        return { ...job, estimate: estimateOf(job, { ends: ends.get(job.id) ?? [], isWhole }, now) }
      })
    },

    async waitsOf(job) {
      const { lanes = [], isWhole = true } = (await lanesOf([job])).get(job.id) ?? {}
      const now = clock.now()
      const hosts = lanes
        .flatMap((lane) => [...nextRequests(lane, now)])
        .filter(([{ jobId }]) => jobId === job.id)
        .map(([{ host }, next]) => ({ host, ...next }))
        .toSorted((a, b) => b.nextRequestAt.getTime() - a.nextRequestAt.getTime())
      return { hosts, isWhole }
    },
  }
}
