import type { Reason } from '../../jobs/outcomes.ts'
import type { WaitReason } from '../../politeness/pace.ts'
import { nextOpening } from '../../politeness/window.ts'
import type { Row } from '../db/models.ts'

export const HOST_STATES = ['idle', 'active', 'waiting', 'blocked'] as const

export type HostState = (typeof HOST_STATES)[number]

interface HostIdentity extends Pick<
  Row<'Host'>,
  'host' | 'lane' | 'policy' | 'lastResponseAt' | 'blockedAt' | 'wall'
> {
  state: HostState
}

export type HostFacts = HostIdentity &
  Pick<Row<'Host'>, 'dueAt' | 'holdUntil' | 'holdReason' | 'pauseMs' | 'pauseReason'>

export interface HostStatus extends HostIdentity {
  reason: Reason<string> | null
  delayMs: number
  nextRequestAt: Date | null
}

interface Obstacle {
  code: WaitReason | 'scheduled'
  until: number
}

const WHY: Record<Obstacle['code'], string> = {
  floor: "The operator's shortest pause between requests is kept.",
  policy: "The pause in this host's policy is kept.",
  job: "A job's delayMs is kept.",
  crawl_delay: 'The Crawl-delay in its robots.txt is kept.',
  error_delay: 'It has failed lately, so the pause is longer until it recovers.',
  latency: 'It answers more slowly than usual, so the pause is longer until it recovers.',
  retry_after: 'It asked for a wait, with Retry-After.',
  rate_limit: 'Its rate-limit headers say that no request remains for now.',
  backoff: 'Its last request failed, so it is left alone for a while.',
  window: "It is outside the hours in this host's policy.",
  spread: 'A scheduled run is spreading its pages out.',
  takeover: 'Another worker took the lane over, and waits a full pause first.',
  scheduled: "Its next turn is not due yet: a job's long delayMs or spreadSeconds spaces its pages out.",
}

/** A turn's due time differs a little from the end of its wait. Such a difference is not reported as a reason. */
const DUE_SLACK_MS = 1000

/** A policy applies at once, so a stored pause that it or the floor decided may be out of date. */
function pauseInForce({ policy, pauseMs, pauseReason }: HostFacts, floorMs: number): [WaitReason, number] {
  const policyMs = policy.delayMs ?? 0
  const setMs = Math.max(floorMs, policyMs)
  const isLearnt = pauseReason !== null && pauseReason !== 'policy' && pauseReason !== 'floor'
  if (isLearnt && pauseMs !== null && pauseMs > setMs) return [pauseReason, pauseMs]
  return [policyMs > floorMs ? 'policy' : 'floor', setMs]
}

function latestObstacle(facts: HostFacts, floorMs: number, now: number): Obstacle {
  const [code, pauseMs] = pauseInForce(facts, floorMs)
  let latest: Obstacle = { code, until: (facts.lastResponseAt?.getTime() ?? 0) + pauseMs }
  const holdUntil = facts.holdUntil?.getTime() ?? 0
  if (holdUntil > latest.until) latest = { code: facts.holdReason ?? 'backoff', until: holdUntil }

  const from = Math.max(now, latest.until)
  const opening = facts.policy.window ? nextOpening(facts.policy.window, from) : from
  if (opening > from) latest = { code: 'window', until: opening }

  const dueAt = facts.state === 'waiting' ? (facts.dueAt?.getTime() ?? 0) : 0
  return dueAt > Math.max(now, latest.until) + DUE_SLACK_MS ? { code: 'scheduled', until: dueAt } : latest
}

function standstill({ host, state, wall, policy }: HostFacts): Reason<string> | null {
  if (state === 'blocked') {
    const evidence = wall ? ` (${wall.evidence})` : ''
    const advice = `Nothing is sent until a person lifts the block with POST /hosts/${host}/unblock.`
    return { code: 'wall', message: `${host} put up a wall${evidence}. ${advice}` }
  }
  if (policy.doNotCrawl) return { code: 'do_not_crawl', message: 'Its policy says not to crawl it.' }
  if (policy.terms?.verdict !== 'forbids') return null
  return { code: 'do_not_crawl', message: 'Its policy records that its terms forbid crawling.' }
}

function outlook(
  facts: HostFacts,
  floorMs: number,
  now: number,
): Pick<HostStatus, 'reason' | 'nextRequestAt'> {
  const stopped = standstill(facts)
  if (stopped || facts.state === 'idle') return { reason: stopped, nextRequestAt: null }
  const { code, until } = latestObstacle(facts, floorMs, now)
  if (until > now) return { reason: { code, message: WHY[code] }, nextRequestAt: new Date(until) }
  const queued = { code: 'queued', message: 'Its turn is due, and waits for a worker.' }
  return { reason: facts.state === 'waiting' ? queued : null, nextRequestAt: new Date(now) }
}

/** What a host is doing at the moment `now`, why it waits, and until when. */
export function hostStatus(facts: HostFacts, floorMs: number, now: number): HostStatus {
  const { host, lane, state, policy, lastResponseAt, blockedAt, wall } = facts
  const [, delayMs] = pauseInForce(facts, floorMs)
  return {
    host,
    lane,
    state,
    ...outlook(facts, floorMs, now),
    delayMs,
    lastResponseAt,
    blockedAt,
    wall,
    policy,
  }
}
