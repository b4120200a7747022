import { isOutage } from '../../core/store/db/outage.ts'
import type { Crawler } from '../crawler.ts'
import { remember } from '../pipeline/update-host.ts'
import type { Rendering } from '../render/rendering.ts'
import type { Lease } from './lease-keeper.ts'
import { loadQueues, nextQueue, readyScrapes, storedScrapesInRow, type JobQueue } from './round-robin.ts'
import { LONGEST_SLEEP_MS, noteInterruption, runTask, type AfterTask } from './run-task.ts'

/** Long enough to keep queue and lease traffic off the per-page path, short enough to share the workers. */
const TURN_MS = 10_000
const TASKS_AT_ONCE = 16
/** Poll a waiting queue again after this long, in case the wake-up from the other lane was lost. */
const POLL_AGAIN_MS = 30_000
const AFTER_ERROR_MS = 3000

interface Ending {
  dueAt: number | null
  rendering?: Rendering
}

/** Runs the queue's first task that is not waiting for another lane. Null if the queue is empty. */
async function serve(queue: JobQueue, wasInterrupted: boolean): Promise<AfterTask | null> {
  const { jobId, host } = queue.work
  if (queue.tasks.length === 0)
    queue.tasks = await queue.crawler.lookups.tasks({ jobId, host, size: TASKS_AT_ONCE })
  for (const task of queue.tasks) {
    const after = await (wasInterrupted ? noteInterruption(queue, task) : runTask(queue, task))
    // In a session, a page that waits must not be passed by the next search.
    if (after.kind !== 'waiting' || (queue.job.spec.cookies && task.kind === 'page')) return after
  }
  return queue.tasks.length > 0 ? { kind: 'waiting' } : null
}

/** A scrape that a snapshot can answer need not sit out a long pause behind a request. */
async function serveFromSnapshots(scrapes: JobQueue[], lease: Lease): Promise<void> {
  for (const queue of scrapes) {
    queue.maySend = false
    let goesOn = Boolean(queue.job.spec.maxAgeSeconds)
    while (goesOn && !lease.recalled.aborted) goesOn = (await serve(queue, false))?.kind === 'continue'
  }
}

async function serveQueues(crawler: Crawler, lease: Lease, isExpress: boolean): Promise<Ending> {
  const { clock } = crawler.store
  const queues = new Set(await loadQueues(crawler, lease))
  const endsAt = clock.now() + TURN_MS
  // The round-robin order is stored with each result, so the first task now is the one that the last holder was on.
  let isTakeover = [...lease.hosts.values()].some((host) => host.isTakenOver)
  let scrapesInRow = storedScrapesInRow(lease)
  for (;;) {
    const now = clock.now()
    const next = nextQueue(queues, now, scrapesInRow)
    if (!next) return { dueAt: null }
    const { queue, at } = next
    if (now >= endsAt || lease.recalled.aborted || !lease.holds() || at - now > LONGEST_SLEEP_MS)
      return { dueAt: at }
    if (isExpress && readyScrapes(queues, now).length === 0) return { dueAt: at }
    if (at > now) {
      await clock.sleep(at - now, lease.recalled)
      continue
    }
    const inRow = queue.work.isScrape ? scrapesInRow + 1 : 0
    remember(queue.host, { scrapesInRow: inRow || undefined })
    const hasRenderDied = queue.work.busyUntil !== null
    const after = await serve(queue, isTakeover || hasRenderDied)
    isTakeover = false
    if (after === null) queues.delete(queue)
    else if (after.kind === 'continue') scrapesInRow = inRow
    else if (after.kind === 'waiting') queue.idleUntil = clock.now() + POLL_AGAIN_MS
    else {
      queues.delete(queue)
      if (after.isTooEarly) await serveFromSnapshots(readyScrapes(queues, now), lease)
      return after
    }
  }
}

/**
 * One turn of a lane: take its lease, serve its jobs round-robin, and say when it is next due.
 * Gives the page that is to be rendered, if it ended for one, since a render holds no lease.
 * An express turn lasts only while a scrape waits.
 */
export async function runTurn(
  crawler: Crawler,
  lane: string,
  isExpress: boolean = false,
): Promise<Rendering | undefined> {
  const lease = await crawler.leases.take({ lane, use: 'turn' })
  if (!lease) return undefined
  let ending: Ending
  try {
    ending = await serveQueues(crawler, lease, isExpress)
  } catch (error) {
    crawler.log[isOutage(error) ? 'debug' : 'error']({ err: error, lane }, 'A turn ended with an error.')
    ending = { dueAt: crawler.store.clock.now() + AFTER_ERROR_MS }
  }
  await lease.release(ending.dueAt)
  return ending.rendering
}
