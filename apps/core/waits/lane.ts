import type { Hold } from '../jobs/host-state.ts'
import { GIVE_UP_MS, LONGEST_LANE_DELAY_MS, pauseFor, type Delays, type Wait } from '../politeness/pace.ts'
import type { CrawlWindow } from '../politeness/policy.ts'
import { nextOpening } from '../politeness/window.ts'

// The stored facts by which a worker paces a lane. Times are epoch milliseconds.

/** What decides when a request to a host may go, apart from its lane. */
export interface Pace {
  host: string
  delays: Delays
  /** Its latency delay is the one that its policy sets for the burn-in. */
  isLearning?: boolean
  window?: CrawlWindow
  spreadMs: number
  lastPageAt: number | null
}

/** One job's work at one host. */
export interface Queue extends Pace {
  jobId: string
  isScrape: boolean
  pages: number
  /** Over 1 where the job's recent pages redirected. */
  requestsPerPage: number
  /** The mean of the host's recent pages. Null before the first. */
  responseMs: number | null
  /** Its last request, or the making of its job. */
  waitingSince: number
  /** One of its pages is in the browser. */
  isRendering: boolean
  deadlineAt: number | null
}

export interface Lane {
  name: string
  /** The number of its hosts. */
  size: number
  lastResponseAt: number | null
  /** The latest among its hosts. */
  hold: (Hold & { host: string }) | null
  /** Without those of closed hosts, whose pages are skipped with no request. */
  queues: Queue[]
  /** False if it has more queues than were read. */
  isWhole: boolean
}

/** The time that a job keeps between its own requests. Other jobs use it. */
export function spacingOf({ delays: { jobMs }, spreadMs }: Pace): Wait {
  const longMs = jobMs > LONGEST_LANE_DELAY_MS ? jobMs : 0
  return longMs >= spreadMs ? { ms: longMs, reason: 'job' } : { ms: spreadMs, reason: 'spread' }
}

/** The longer of the host's pause and the job's own spacing. */
export function gapOf(pace: Pace): Wait {
  const [pause, spacing] = [pauseFor(pace.delays), spacingOf(pace)]
  return spacing.ms > pause.ms ? spacing : pause
}

/** Jobs do not wait for such a hold: they skip the lane's pages. */
export function isGivenUp({ hold }: Lane, now: number): boolean {
  return hold !== null && hold.until - now > GIVE_UP_MS
}

/** What the next request waits for longest, from `notBefore` on, if no other request goes first. */
export function obstacleOf(pace: Pace, lane: Lane, notBefore: number): Hold {
  const [pause, spacing] = [pauseFor(pace.delays), spacingOf(pace)]
  let latest: Hold = { until: (lane.lastResponseAt ?? -Infinity) + pause.ms, reason: pause.reason }
  if (lane.hold && lane.hold.until > latest.until) latest = lane.hold
  const spacedUntil = spacing.ms > 0 ? (pace.lastPageAt ?? -Infinity) + spacing.ms : -Infinity
  if (spacedUntil > latest.until) latest = { until: spacedUntil, reason: spacing.reason }

  const from = Math.max(notBefore, latest.until)
  const opening = pace.window ? nextOpening(pace.window, from) : from
  return opening > from ? { until: opening, reason: 'window' } : { until: from, reason: latest.reason }
}
