import type { Wall } from '../../core/jobs/host-state.ts'
import type { CrawlRequest } from '../../core/jobs/request.ts'
import type { SentRequest } from '../../core/jobs/task-commit.ts'
import type { Room } from '../memory.ts'
import { classify, type Answer } from './classify.ts'
import { contextOf, type Caller, type RequestContext } from './context.ts'
import { download, sentRequest, withBody } from './download.ts'
import { checkGate, type Denial } from './gate.ts'
import { handle, handleWithoutRequest, type Handler, type TaskResult } from './handle.ts'
import { blockHost, noteCrawlDelay, updateHost } from './update-host.ts'
import { lookUpCache } from './http-cache.ts'
import { waitUntilDue, type NotSent, type WaitLimits } from './wait.ts'

export interface Processed {
  kind: 'processed'
  context: RequestContext
  /** Missing where the handler needed no request. */
  answer?: Answer
  /** Null where the service interrupted the work, so that the request has to be made again. */
  result: TaskResult | null
  /** The wall that the request met. The host is blocked by now. */
  wall?: Wall
  /** Missing where nothing went out. The caller must commit it before the lane sends again. */
  sent?: SentRequest
}

/** Stores that a request counts as an attempt, or takes that back. False if the caller can no longer store it. */
type CountAttempt = (isCounted: boolean) => Promise<boolean>

/**
 * What happens to a request, from the gate to its result. Turns, rendered pages and preflights all send
 * through here, and nothing else sends to a site. The caller holds the host's lease, commits the result,
 * and then releases the room.
 */
export async function processRequest(
  request: CrawlRequest,
  handler: Handler,
  caller: Caller,
  room: Room,
  limits: WaitLimits,
  countAttempt?: CountAttempt,
): Promise<Denial | NotSent | Processed> {
  // May it be sent at all? Blocks, the host's policy, robots.txt and reserved rights.
  const permission = await checkGate(request, caller)
  if (permission.kind !== 'allowed') return permission
  const context = contextOf(request, caller, permission.robots)
  noteCrawlDelay(caller, permission.robots)

  // Is it still needed, and can it be conditional?
  const unneeded = await handleWithoutRequest(context, handler, room)
  if (unneeded) return { kind: 'processed', context, result: unneeded }
  room.result.release()
  const cache = await lookUpCache(context, room, handler.cache)

  // A POST is counted before it goes, since its result may never be stored.
  if (countAttempt && !(await countAttempt(true)))
    return { kind: 'interrupted', at: caller.crawler.store.clock.now() }

  // The lane's pause, any hold, and the host's hours.
  const due = await waitUntilDue(caller, limits)
  if (due.kind !== 'due') {
    await countAttempt?.(false)
    return due
  }

  const received = await download(context, handler.downloadOptions(context), cache, caller.lease, room)

  // The site has now answered, and a failure of ours must not lose that. So a hold and a wall are stored
  // at once, and no step below throws unless the process is stopping.
  const hold = await updateHost(context, received, due.pause, caller.lease.fence)
  const response = await withBody(received)
  const answer = await classify(context, response, cache)
  const result = await handle(context, handler, answer, cache, room)
  const wall = answer.kind === 'wall' ? answer.wall : result?.wall
  if (wall) await blockHost(context, wall, caller.lease.fence)

  const sent = sentRequest(
    context,
    response,
    { due, hold, wall, savedBytes: result?.savedBytes },
    caller.lease,
  )
  return { kind: 'processed', context, answer, result, wall, sent }
}
