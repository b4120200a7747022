import type { Reason } from '../../jobs/outcomes.ts'
import type { Lane } from '../../waits/lane.ts'
import { nextRequestOf, type NextRequest } from '../../waits/next-request.ts'
import type { Row } from '../db/models.ts'
import { paceOf, type PaceRow } from './lanes.ts'

export const HOST_STATES = ['idle', 'active', 'waiting', 'blocked'] as const

export type HostState = (typeof HOST_STATES)[number]

interface HostIdentity extends Pick<
  Row<'Host'>,
  'host' | 'lane' | 'policy' | 'lastResponseAt' | 'blockedAt' | 'wall'
> {
  state: HostState
}

export type HostFacts = HostIdentity & PaceRow & Pick<Row<'Host'>, 'dueAt'>

export interface HostStatus extends HostIdentity, Pick<NextRequest, 'delayMs' | 'delayReason'> {
  laneSize: number
  reason: Reason<string> | null
  nextRequestAt: Date | null
}

/** A host's lane, and the host's first request among those that wait there. */
export interface Prospect {
  lane: Lane
  next: NextRequest | undefined
}

const QUEUED = { code: 'queued', message: 'Its turn is due, and waits for a worker.' }
const IN_LINE = { code: 'lane', message: 'Many hosts or jobs take turns in its lane.' }
const SCHEDULED = {
  code: 'scheduled',
  message: 'Its jobs wait for something else first, such as a robots.txt that another host serves.',
}

/** A turn's due time differs a little from the end of its wait. Such a difference is not reported as a reason. */
const DUE_SLACK_MS = 1000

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
  { reason, nextRequestAt }: NextRequest,
  lane: Lane,
  now: number,
): Pick<HostStatus, 'reason' | 'nextRequestAt'> {
  const { state, dueAt } = facts
  const stopped = standstill(facts)
  if (stopped || state === 'idle') return { reason: stopped, nextRequestAt: null }
  if (!reason && !lane.isWhole) return { reason: IN_LINE, nextRequestAt }
  if (reason || state === 'active') return { reason, nextRequestAt }
  if (dueAt && dueAt.getTime() > now + DUE_SLACK_MS) return { reason: SCHEDULED, nextRequestAt: dueAt }
  return { reason: QUEUED, nextRequestAt }
}

/** What a host is doing at the moment `now`, why it waits, and until when. */
export function hostStatus(facts: HostFacts, prospect: Prospect, floorMs: number, now: number): HostStatus {
  const { host, lane, state, policy, lastResponseAt, blockedAt, wall } = facts
  const next = prospect.next ?? nextRequestOf(paceOf(facts, floorMs), prospect.lane, now)
  return {
    host,
    lane,
    laneSize: prospect.lane.size,
    state,
    ...outlook(facts, next, prospect.lane, now),
    delayMs: next.delayMs,
    delayReason: next.delayReason,
    lastResponseAt,
    blockedAt,
    wall,
    policy,
  }
}
