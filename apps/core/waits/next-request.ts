import type { Reason } from '../jobs/outcomes.ts'
import { pauseFor, WAIT_REASONS, type WaitReason } from '../politeness/pace.ts'
import { gapOf, isGivenUp, obstacleOf, type Lane, type Pace, type Queue } from './lane.ts'

export const WAIT_CODES = [...WAIT_REASONS, 'lane', 'other_job', 'rendering'] as const

export interface NextRequest {
  /** Null if it may go now. */
  reason: Reason<(typeof WAIT_CODES)[number]> | null
  nextRequestAt: Date
  delayMs: number
  delayReason: WaitReason
}

const WHY: Record<WaitReason, string> = {
  floor: "The service's shortest pause between requests is kept.",
  policy: "The pause in this host's policy is kept.",
  job: 'The pause that a job asked for is kept.',
  crawl_delay: 'The Crawl-delay in its robots.txt is kept.',
  error_delay: 'It has failed lately, so the pause is longer until it recovers.',
  latency: 'It has answered more slowly than usual, so the pause is longer until it recovers.',
  retry_after: 'It asked for a wait, with Retry-After.',
  rate_limit: 'Its rate-limit headers say that no request remains for now.',
  backoff: 'Its last request failed, so it is left alone for a while.',
  window: "Its next request would fall outside the hours in this host's policy.",
  spread: 'A scheduled run is spreading its pages out.',
  takeover: 'Another worker took the lane over, and waits a full pause first.',
}

const MATE_WHY: Partial<Record<WaitReason, string>> = {
  retry_after: 'That host asked for a wait, with Retry-After.',
  rate_limit: "That host's rate-limit headers say that no request remains for now.",
  backoff: "That host's last request failed.",
}

const LEARNING = 'Its policy sets a longer pause until its usual response time is known.'
const GIVEN_UP = 'That is over an hour away, so jobs skip its pages until the last hour.'

function explain(code: WaitReason, pace: Pace, lane: Lane, now: number): string {
  if (code === 'latency' && pace.isLearning) return LEARNING
  if (code !== lane.hold?.reason) return WHY[code]
  const { host } = lane.hold
  const cause =
    host === pace.host
      ? WHY[code]
      : `It shares a lane with ${host}, which is on hold. ${MATE_WHY[code] ?? WHY[code]}`
  return isGivenUp(lane, now) ? `${cause} ${GIVEN_UP}` : cause
}

/** For a request that no other goes before. */
export function nextRequestOf(pace: Pace, lane: Lane, now: number): NextRequest {
  const { until, reason } = obstacleOf(pace, lane, now)
  const gap = gapOf(pace)
  return {
    reason: until > now ? { code: reason, message: explain(reason, pace, lane, now) } : null,
    nextRequestAt: new Date(Math.ceil(until)),
    delayMs: Math.ceil(gap.ms),
    delayReason: gap.reason,
  }
}

function behind(other: Queue, queue: Queue): NextRequest['reason'] {
  return other.host === queue.host
    ? { code: 'other_job', message: 'Jobs take turns at a host, and another job goes first.' }
    : { code: 'lane', message: `Hosts in a lane take turns, and ${other.host} goes first.` }
}

/** As a worker picks them: by when they are ready, leaving the lane's pause and hold aside, then by their wait. */
function inOrder(lane: Lane, now: number): Queue[] {
  const unpaced = { ...lane, lastResponseAt: null, hold: null }
  return lane.queues
    .map((queue) => ({ queue, readyAt: obstacleOf(queue, unpaced, now).until }))
    .toSorted(
      (a, b) =>
        a.readyAt - b.readyAt ||
        Number(b.queue.isScrape) - Number(a.queue.isScrape) ||
        a.queue.waitingSince - b.queue.waitingSince,
    )
    .map(({ queue }) => queue)
}

/** The next request of each of the lane's queues, in the order in which they go. */
export function nextRequests(lane: Lane, now: number): Map<Queue, NextRequest> {
  const requests = new Map<Queue, NextRequest>()
  let ahead: { queue: Queue; endsAt: number } | undefined
  for (const queue of inOrder(lane, now)) {
    const next = nextRequestOf(queue, lane, now)
    requests.set(queue, next)
    if (queue.isRendering) {
      next.reason ??= { code: 'rendering', message: 'One of its pages is being run in the browser.' }
      continue
    }
    const pause = pauseFor(queue.delays)
    const turnAt = Math.max(next.nextRequestAt.getTime(), (ahead?.endsAt ?? -Infinity) + pause.ms)
    // A hold or a closed window remains the cause, whoever goes first after it.
    const isOnlyPaused = next.reason === null || next.reason.code === pause.reason
    if (ahead && isOnlyPaused) {
      next.reason = behind(ahead.queue, queue)
      next.nextRequestAt = new Date(Math.ceil(turnAt))
    }
    ahead = { queue, endsAt: turnAt + (queue.responseMs ?? 0) }
  }
  return requests
}
