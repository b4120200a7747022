import { isOutage } from '../../core/store/db/outage.ts'
import type { Crawler } from '../crawler.ts'
import { remember } from '../pipeline/update-host.ts'
import { nextRequestAt } from '../pipeline/wait.ts'
import type { Rendering } from '../render/rendering.ts'
import type { Lease } from './lease-keeper.ts'
import {
  hasReadyScrape,
  loadQueues,
  nextQueue,
  storedScrapesInRow,
  tasksOf,
  type JobQueue,
} from './round-robin.ts'
import { LONGEST_SLEEP_MS, noteInterruption, runTask, type AfterTask } from './run-task.ts'
import { serveSnapshots } from './serve-snapshots.ts'

/** Long enough to keep queue and lease traffic off the per-page path, short enough to share the workers. */
const TURN_MS = 10_000
/** Poll a waiting queue again after this long, in case the wake-up from the other lane was lost. */
const POLL_AGAIN_MS = 30_000
const AFTER_ERROR_MS = 3000

interface Ending {
  dueAt: number | null
  rendering?: Rendering
}

/** Runs the queue's first task that is not waiting for another lane. Null if the queue is empty. */
async function serve(queue: JobQueue, wasInterrupted: boolean): Promise<AfterTask | null> {
  for (const task of await tasksOf(queue)) {
    const after = await (wasInterrupted ? noteInterruption(queue, task) : runTask(queue, task))
    // In a session, a page that waits must not be passed by the next search.
    if (after.kind !== 'waiting' || (queue.job.spec.cookies && task.kind === 'page')) return after
  }
  return queue.tasks.length > 0 ? { kind: 'waiting' } : null
}

async function serveQueues(crawler: Crawler, lease: Lease, isExpress: boolean): Promise<Ending> {
  const { clock } = crawler.store
  const queues = new Set(await loadQueues(crawler, lease))
  const endsAt = clock.now() + TURN_MS
  // The round-robin order is stored with each result, so the first task now is the one that the last holder was on.
  let isTakeover = [...lease.hosts.values()].some((host) => host.isTakenOver)
  let scrapesInRow = storedScrapesInRow(lease)
  let mayHaveSnapshots = [...queues].some(({ work }) => work.isScrape)
  for (;;) {
    const now = clock.now()
    const next = nextQueue(queues, now, scrapesInRow)
    if (!next) return { dueAt: null }
    const { queue, at } = next
    if (now >= endsAt || lease.recalled.aborted || !lease.holds()) return { dueAt: at }
    // Only while the lane waits anyway, so that a stream of them cannot keep its requests from going.
    if (mayHaveSnapshots && !isTakeover && Math.max(at, nextRequestAt(queue).at) > now) {
      mayHaveSnapshots = false
      await serveSnapshots(queues)
      continue
    }
    if (at - now > LONGEST_SLEEP_MS || (isExpress && !hasReadyScrape(queues, now))) return { dueAt: at }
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
    else if (after.kind === 'end_turn') return after
    else if (after.kind === 'waiting') queue.idleUntil = clock.now() + POLL_AGAIN_MS
    else {
      scrapesInRow = inRow
      mayHaveSnapshots ||= queue.work.isScrape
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
