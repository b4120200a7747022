import { v7 as uuid } from 'uuid'
import { cookieHeader } from '../../core/http/cookies.ts'
import type { HttpOutcome } from '../../core/http/fetcher.ts'
import type { Contact, LoggedRequest } from '../../core/jobs/task-result.ts'
import { observeLatency } from '../../core/politeness/latency.ts'
import { afterAnswer, LONGEST_LANE_DELAY_MS, NO_STRAIN } from '../../core/politeness/pace.ts'
import type { LeasedHost } from '../../core/store/hosts/leases.ts'
import { isOutage } from '../../core/store/db/outage.ts'
import { endWithout, faultReason } from '../handlers/by-kind.ts'
import type { Assignment, Errand, Result } from '../handlers/handler.ts'
import type { Lease } from '../scheduling/lease-keeper.ts'
import type { Plan } from '../job-options.ts'
import type { Slot } from './wait.ts'

export interface Sent {
  /** Missing where the address guard let nothing out. */
  contact?: Contact
  /** Null where the request was cut short on our side, so that the task stays as it was. */
  result: Result | null
}

/** A `delayMs` too long for the whole lane, which spaces out only the job's own pages. */
export function spacingOf({ spec }: Plan): number | null {
  return spec.delayMs !== undefined && spec.delayMs > LONGEST_LANE_DELAY_MS ? spec.delayMs : null
}

/** The status as the pace sees it: null for a host that gave no usable answer. */
function statusForPace(outcome: HttpOutcome): number | null {
  if (outcome.kind === 'response') return outcome.status
  const brokeOff = outcome.code === 'timeout' || outcome.code === 'network_error'
  return brokeOff && (outcome.status ?? 0) < 400 ? null : outcome.status
}

/** Takes an answer into the host's state, and gives the hold that it calls for. */
function listen(
  host: LeasedHost,
  url: string,
  outcome: HttpOutcome,
  pauseMs: number,
  now: number,
): Contact['hold'] {
  const answer = { url, status: statusForPace(outcome), headers: outcome.headers }
  const { strain, hold } = afterAnswer(host.memory.strain ?? NO_STRAIN, answer, {
    pauseMs,
    now,
    random: Math.random(),
  })
  host.memory.strain = strain
  if (!hold) return null
  host.holdUntil = Math.ceil(now + hold.ms)
  host.holdReason = hold.reason
  return { until: host.holdUntil, reason: hold.reason }
}

async function readSafely(
  assignment: Assignment,
  errand: Errand,
  outcome: HttpOutcome,
): Promise<Result | null> {
  try {
    return await errand.read(outcome)
  } catch (error) {
    return isOutage(error) ? null : { effects: await endWithout(assignment, faultReason(assignment, error)) }
  }
}

/**
 * The only place from which a request goes to a site. It waits for the slot, and gives null without
 * sending if the lease was recalled or lost meanwhile, or the request became `unwanted`.
 */
export async function send(
  lease: Lease,
  assignment: Assignment,
  errand: Errand,
  slot: Slot,
  unwanted?: AbortSignal,
): Promise<Sent | null> {
  const { crawler, plan, task, host, robots } = assignment
  const { clock } = crawler.store
  const { url } = task
  const { userAgent } = crawler.settings
  const calledOff = unwanted ? AbortSignal.any([lease.recalled, unwanted]) : lease.recalled
  while (clock.now() < slot.at && !calledOff.aborted) await clock.sleep(slot.at - clock.now(), calledOff)
  if (calledOff.aborted || !lease.holds()) return null

  const startedAt = clock.now()
  const cookie = cookieHeader(task.state.cookies, url, startedAt)
  const ownLag = crawler.measureLag()
  const outcome = await crawler.fetcher.send({
    url,
    method: errand.method,
    headers: { ...errand.headers, ...(cookie && { cookie }), 'user-agent': userAgent },
    timeoutMs: plan.spec.timeoutMs,
    maxBytes: errand.maxBytes,
    truncate: errand.truncate,
    signal: lease.lost,
    mayStart: () => lease.holds(),
  })
  const endedAt = clock.now()
  const ownLagMs = ownLag()
  const failure = outcome.kind === 'failed' ? outcome.code : null
  if (failure === 'private_address') return { result: await readSafely(assignment, errand, outcome) }

  const durationMs = endedAt - startedAt
  host.lastResponseAt = endedAt
  host.isTakenOver = false
  // A request that we stopped, or that timed out while this process was frozen, says nothing of the host.
  const isCutShort = failure === 'aborted' || (failure !== null && !lease.holds())
  const hold =
    isCutShort && outcome.status === null ? null : listen(host, url, outcome, slot.pause.ms, endedAt)
  if (errand.kind === 'page' && !isCutShort) {
    const sample = { url, status: statusForPace(outcome), durationMs, ownLagMs, now: endedAt }
    host.latency = observeLatency(host.latency, sample, host.policy.latency)
  }

  const result = isCutShort ? null : await readSafely(assignment, errand, outcome)
  const wall = result?.wall ? { url, httpStatus: outcome.status, evidence: result.wall } : null
  host.wall ??= wall
  const request: LoggedRequest = {
    id: uuid(),
    kind: errand.kind,
    url,
    userAgent,
    startedAt,
    durationMs,
    httpStatus: outcome.status,
    error: wall ? 'wall' : failure,
    bytes: outcome.wireBytes,
    savedBytes: result?.savedBytes ?? null,
    waitedMs: slot.lastResponseAt === null ? null : startedAt - slot.lastResponseAt,
    waitReason: slot.reason,
    requiredMs: slot.pause.requiredMs,
    spacingMs: errand.kind === 'page' ? spacingOf(plan) : null,
    holdMs: hold && hold.until - endedAt,
    robotsId: robots?.id ?? null,
  }
  return { contact: { request, hold, wall, memory: { ...host.memory }, pause: slot.pause }, result }
}
