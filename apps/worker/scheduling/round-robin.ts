import type { Task } from '../../core/jobs/task.ts'
import { nextOpening } from '../../core/politeness/window.ts'
import type { OpenWork } from '../../core/store/jobs/open-work.ts'
import type { Crawler } from '../crawler.ts'
import type { Caller } from '../pipeline/context.ts'
import { hostClosure } from '../pipeline/gate.ts'
import { spacingOf, type NotBefore } from '../pipeline/wait.ts'
import type { Lease } from './lease-keeper.ts'

/** One job's queue at one host, for the length of a turn. */
export interface JobQueue extends Caller {
  work: OpenWork
  /** Its first tasks. Emptied whenever a commit may have put others before them. */
  tasks: Task[]
  /** The site files that it has asked for and not yet seen arrive. */
  awaited: Set<string>
  /** URLs already offered to the job in this turn, which need not be looked up again. */
  offered: Set<string>
  offeredBytes: number
  /** Set when it has nothing to do before then. */
  idleUntil: number | null
  /** False while it is served only for what needs no request. */
  maySend: boolean
}

const TASKS_AT_ONCE = 16

export async function loadQueues(crawler: Crawler, lease: Lease): Promise<JobQueue[]> {
  const open = await crawler.lookups.openWork([...lease.hosts.keys()])
  const queues = await Promise.all(
    open.map(async (work): Promise<JobQueue[]> => {
      const job = await crawler.lookups.job(work.jobId)
      const host = lease.hosts.get(work.host)
      if (!job || !host) return []
      return [
        {
          crawler,
          lease,
          job,
          host,
          work,
          tasks: [],
          awaited: new Set(),
          offered: new Set(),
          offeredBytes: 0,
          idleUntil: null,
          maySend: true,
        },
      ]
    }),
  )
  return queues.flat()
}

/** The queue's first tasks, which are loaded if it holds none. */
export async function tasksOf(queue: JobQueue): Promise<Task[]> {
  const { jobId, host } = queue.work
  if (queue.tasks.length === 0)
    queue.tasks = await queue.crawler.lookups.tasks({ jobId, host, size: TASKS_AT_ONCE })
  return queue.tasks
}

/** The limit that a long `delayMs` or a spread-out run puts on this job alone. */
export function ownLimit({ work, job }: JobQueue): NotBefore | null {
  const spacingMs = spacingOf(job) ?? 0
  if (work.lastPageAt === null || Math.max(spacingMs, work.spreadMs) === 0) return null
  return {
    at: work.lastPageAt + Math.max(spacingMs, work.spreadMs),
    reason: spacingMs >= work.spreadMs ? 'job' : 'spread',
  }
}

/** When the queue can go, leaving aside the lane's pause, which is the same wait for all. */
function readyAt(queue: JobQueue, now: number): number {
  const { work, host, idleUntil } = queue
  const busyUntil = work.busyUntil ?? now
  // URLs of a closed host are skipped without a request, so nothing is waited for.
  if (hostClosure(host, now) && idleUntil === null) return Math.max(busyUntil, now)
  const at = Math.max(now, busyUntil, idleUntil ?? now, ownLimit(queue)?.at ?? now)
  return host.policy.window ? nextOpening(host.policy.window, at) : at
}

/** A new job goes last in the round. At the front, a stream of new jobs would starve the others. */
function waitingSince({ work }: JobQueue): number {
  return work.lastRequestAt ?? work.createdAt
}

/** After this many tasks of scrapes, another job has one. So scrapes take at most four fifths of a lane. */
const MOST_SCRAPES_IN_ROW = 4

/** What the lane's last request noted. Each new scrape ends the turn, so the count must outlast it. */
export function storedScrapesInRow({ hosts }: Lease): number {
  const [last] = [...hosts.values()].toSorted((a, b) => (b.lastResponseAt ?? 0) - (a.lastResponseAt ?? 0))
  return last?.memory.scrapesInRow ?? 0
}

function goesBefore(queue: JobQueue, other: JobQueue, scrapesInRow: number): boolean {
  if (queue.work.isScrape === other.work.isScrape) return waitingSince(queue) < waitingSince(other)
  return scrapesInRow < MOST_SCRAPES_IN_ROW ? queue.work.isScrape : other.work.isScrape
}

/**
 * Of the queues that can go soonest: scrapes before other jobs, and then the one that has waited longest.
 * So each job gets one request a round.
 */
export function nextQueue(
  queues: Iterable<JobQueue>,
  now: number,
  scrapesInRow: number = 0,
): { queue: JobQueue; at: number } | null {
  let next: { queue: JobQueue; at: number } | null = null
  for (const queue of queues) {
    const at = readyAt(queue, now)
    if (!next || at < next.at || (at === next.at && goesBefore(queue, next.queue, scrapesInRow)))
      next = { queue, at }
  }
  return next
}

export function hasReadyScrape(queues: Iterable<JobQueue>, now: number): boolean {
  return [...queues].some((queue) => queue.work.isScrape && readyAt(queue, now) <= now)
}
