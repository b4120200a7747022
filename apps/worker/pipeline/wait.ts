import { latencyDelayMs } from '../../core/politeness/latency.ts'
import { LONGEST_LANE_DELAY_MS, pauseFor, type Pause, type WaitReason } from '../../core/politeness/pace.ts'
import { nextOpening } from '../../core/politeness/window.ts'
import type { CrawlJob } from '../job-options.ts'
import type { Caller, JobAtHost } from './context.ts'

export interface NotBefore {
  at: number
  reason: WaitReason
}

/** The earliest moment for a lane's next request, and what decided it. */
export interface Due extends NotBefore {
  kind: 'due'
  pause: Pause
  /** The end of the lane's last response; null before its first. */
  lastResponseAt: number | null
}

export interface WaitLimits {
  /** A limit that holds for this job alone. */
  notBefore?: NotBefore | null
  /** No request starts at or after this time. */
  deadline: number
  /** A longer wait is left to the caller, who gives the lease back meanwhile. */
  longestSleepMs: number
  signal?: AbortSignal
}

/** `at` is when the request would have been due. */
export interface NotSent {
  kind: 'past_deadline' | 'too_early' | 'interrupted'
  at: number
}

/** A `delayMs` too long for the whole lane, which spaces out only the job's own pages. */
export function spacingOf({ spec }: CrawlJob): number | null {
  return spec.delayMs !== undefined && spec.delayMs > LONGEST_LANE_DELAY_MS ? spec.delayMs : null
}

/** The pause that the job keeps at the host now. */
export function pauseOf({ crawler, job, host }: JobAtHost): Pause {
  const { policy, memory, latency } = host
  const now = crawler.store.clock.now()
  return pauseFor({
    floorMs: crawler.settings.minDelayMs,
    policyMs: policy.delayMs ?? 0,
    jobMs: job.spec.delayMs ?? 0,
    crawlDelayMs: memory.crawlDelay && memory.crawlDelay.until > now ? memory.crawlDelay.ms : 0,
    errorDelayMs: memory.strain?.errorDelayMs ?? 0,
    latencyMs: latencyDelayMs(latency, policy.latency),
  })
}

export function nextRequestAt(caller: Caller, notBefore?: NotBefore | null): Due {
  const pause = pauseOf(caller)
  const due: Due = { kind: 'due', at: -Infinity, reason: pause.reason, pause, lastResponseAt: null }
  const defer = (at: number, reason: WaitReason): void => {
    if (at > due.at) Object.assign(due, { at, reason })
  }
  for (const { lastResponseAt, isTakenOver, holdUntil, holdReason } of caller.lease.hosts.values()) {
    if (lastResponseAt !== null) {
      due.lastResponseAt = Math.max(due.lastResponseAt ?? lastResponseAt, lastResponseAt)
      defer(lastResponseAt + pause.ms, isTakenOver ? 'takeover' : pause.reason)
    }
    if (holdUntil !== null) defer(holdUntil, holdReason ?? 'backoff')
  }
  if (notBefore) defer(notBefore.at, notBefore.reason)
  const { window } = caller.host.policy
  if (window) {
    const from = Math.max(due.at, caller.crawler.store.clock.now())
    const opening = nextOpening(window, from)
    const waitedForIt = Number.isFinite(due.at) && nextOpening(window, due.at) > due.at
    if (opening > from || waitedForIt) defer(opening, 'window')
  }
  return due
}

/** Sleeps until the request is due. The wait is interrupted if the lease is recalled or lost meanwhile. */
export async function waitUntilDue(caller: Caller, limits: WaitLimits): Promise<Due | NotSent> {
  const { lease, crawler } = caller
  const { clock } = crawler.store
  const due = nextRequestAt(caller, limits.notBefore)
  const at = Math.max(due.at, clock.now())
  if (at >= limits.deadline) return { kind: 'past_deadline', at }
  if (at - clock.now() > limits.longestSleepMs) return { kind: 'too_early', at }

  const signal = limits.signal ? AbortSignal.any([lease.recalled, limits.signal]) : lease.recalled
  while (clock.now() < due.at && !signal.aborted) await clock.sleep(due.at - clock.now(), signal)
  return signal.aborted || !lease.holds() ? { kind: 'interrupted', at } : due
}
