import { isOutage } from '../../core/store/db/outage.ts'
import type { Crawler } from '../crawler.ts'
import type { Lease } from './lease-keeper.ts'
import { LONGEST_SLEEP_MS, makeMove, noteInterruption, type Move } from './run-task.ts'
import type { Rendering } from '../render/rendering.ts'
import { loadShares, nextShare, type Share } from './round-robin.ts'

/** Long enough to keep queue and lease traffic off the per-page path, short enough to share the workers. */
const TURN_MS = 10_000
const TASKS_AT_ONCE = 16
/** A share that waits for another lane is nudged when that is done. This is for a nudge that never comes. */
const LOOK_AGAIN_MS = 30_000
const AFTER_ERROR_MS = 3000

interface Ending {
  dueAt: number | null
  rendering?: Rendering
}

/** Makes a move with the share's first task that is not waiting for another lane. Null if it has no task. */
async function moveShare(
  crawler: Crawler,
  lease: Lease,
  share: Share,
  wasInterrupted: boolean,
): Promise<Move | null> {
  const { jobId, host } = share.work
  if (share.tasks.length === 0)
    share.tasks = await crawler.lookups.tasks({ jobId, host, size: TASKS_AT_ONCE })
  for (const task of share.tasks) {
    const mover = { crawler, lease, share, task }
    const move = await (wasInterrupted ? noteInterruption(mover) : makeMove(mover))
    if (move.kind !== 'blocked') return move
  }
  return share.tasks.length > 0 ? { kind: 'blocked' } : null
}

async function work(crawler: Crawler, lease: Lease, shares: Set<Share>): Promise<Ending> {
  const { clock } = crawler.store
  const endsAt = clock.now() + TURN_MS
  // The rotation is stored with each result, so the first task now is the one that the last holder was on.
  let isTakeover = [...lease.hosts.values()].some((host) => host.isTakenOver)
  for (;;) {
    const now = clock.now()
    const next = nextShare(shares, now)
    if (!next) return { dueAt: null }
    const { share, at } = next
    if (now >= endsAt || lease.recalled.aborted || !lease.holds() || at - now > LONGEST_SLEEP_MS)
      return { dueAt: at }
    if (at > now) {
      await clock.sleep(at - now, lease.recalled)
      continue
    }
    const hasRenderDied = share.work.busyUntil !== null
    const move = await moveShare(crawler, lease, share, isTakeover || hasRenderDied)
    isTakeover = false
    if (move === null) shares.delete(share)
    else if (move.kind === 'stop') return move
    else if (move.kind === 'blocked') share.restsUntil = clock.now() + LOOK_AGAIN_MS
  }
}

/**
 * One turn of a lane: take its lease, work through its jobs in rotation, and say when it is next due.
 * Gives the page that is to be rendered, if it ended for one, since a render holds no lease.
 */
export async function runTurn(crawler: Crawler, lane: string): Promise<Rendering | undefined> {
  const lease = await crawler.leases.take({ lane, use: 'turn' })
  if (!lease) return undefined
  let ending: Ending
  try {
    ending = await work(crawler, lease, new Set(await loadShares(crawler, lease)))
  } catch (error) {
    crawler.log[isOutage(error) ? 'debug' : 'error']({ err: error, lane }, 'A turn broke off.')
    ending = { dueAt: crawler.store.clock.now() + AFTER_ERROR_MS }
  }
  await lease.release(ending.dueAt)
  return ending.rendering
}
