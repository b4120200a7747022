import { rateLimitMs, requestedWaitMs } from './retry-after.ts'

export const REDIRECT_STATUSES = [301, 302, 303, 307, 308]

export const WAIT_REASONS = [
  'floor',
  'policy',
  'job',
  'crawl_delay',
  'error_delay',
  'latency',
  'retry_after',
  'rate_limit',
  'backoff',
  'window',
  'spread',
  'takeover',
] as const
export type WaitReason = (typeof WAIT_REASONS)[number]

/** A job's delay beyond this spaces out its own pages, and not the lane that other jobs share. */
export const LONGEST_LANE_DELAY_MS = 10_000
/** A job does not wait for a hold or a Crawl-delay longer than this. */
export const GIVE_UP_MS = 3_600_000

const FIRST_BACKOFF_MS = 1000
const LONGEST_BACKOFF_MS = 60_000
const JITTER = 0.25
const LONGEST_ERROR_DELAY_MS = 60_000
/** A lower bound: a pause of zero cannot be doubled, and a decaying delay has to reach zero at some point. */
const LEAST_ERROR_DELAY_MS = 50
const ERROR_DELAY_DECAY = 0.9
const KNOWN_FROM_418 = new Set([419, 421, 422, 423, 424, 425, 426, 428, 429, 431, 440, 451])

/** Each is 0 where there is none. */
export interface Delays {
  floorMs: number
  policyMs: number
  jobMs: number
  crawlDelayMs: number
  errorDelayMs: number
  latencyMs: number
}

export interface Wait {
  ms: number
  reason: WaitReason
}

export interface Pause extends Wait {
  /** The pause that settings and robots.txt require, without the delays for errors and slow answers. */
  requiredMs: number
}

/** The greatest delay decides. In a tie, the first one listed does. */
export function pauseFor(delays: Delays): Pause {
  const pause: Wait = { ms: delays.floorMs, reason: 'floor' }
  const raise = (ms: number, reason: WaitReason): void => {
    if (ms > pause.ms) Object.assign(pause, { ms, reason })
  }
  raise(delays.policyMs, 'policy')
  if (delays.jobMs <= LONGEST_LANE_DELAY_MS) raise(delays.jobMs, 'job')
  raise(delays.crawlDelayMs, 'crawl_delay')
  const requiredMs = pause.ms
  raise(delays.errorDelayMs, 'error_delay')
  raise(delays.latencyMs, 'latency')
  return { ...pause, requiredMs }
}

/** The backoff state after a host's recent failures. */
export interface Strain {
  /** Failed requests in a row. */
  failures: number
  errorDelayMs: number
  lastFailedUrl: string | null
}

export const NO_STRAIN: Strain = Object.freeze({ failures: 0, errorDelayMs: 0, lastFailedUrl: null })

export interface ResponseHead {
  url: string
  /** Null for a time-out or a network error. */
  status: number | null
  headers: Record<string, string>
}

export interface AnswerContext {
  /** The pause in force, without holds. */
  pauseMs: number
  now: number
  /** From 0 to 1. */
  random: number
}

export interface Aftermath {
  strain: Strain
  hold: Wait | null
}

/**
 * Firewalls and rate limiters refuse with numbers that HTTP gives no meaning, such as 430 and 999.
 * 419 and 440 are such numbers too, but only say that a session has expired.
 */
export function isUnofficialRefusal(status: number): boolean {
  if (status >= 600) return true
  return status >= 418 && status < 500 && !KNOWN_FROM_418.has(status)
}

export function isRetryable(status: number): boolean {
  return status === 408 || status === 429 || status >= 500 || isUnofficialRefusal(status)
}

function afterFailure(strain: Strain, answer: ResponseHead, context: AnswerContext): Aftermath {
  // One broken page says little about its host, however often it is retried.
  const sameBrokenPage = answer.status === 500 && answer.url === strain.lastFailedUrl
  const doubled = 2 * Math.max(context.pauseMs, strain.errorDelayMs, LEAST_ERROR_DELAY_MS)
  const errorDelayMs = sameBrokenPage ? strain.errorDelayMs : Math.min(doubled, LONGEST_ERROR_DELAY_MS)

  const jittered = FIRST_BACKOFF_MS * 2 ** strain.failures * (1 + JITTER * context.random)
  const backoffMs = Math.min(Math.round(jittered), LONGEST_BACKOFF_MS)
  const requested = requestedWaitMs(answer.headers, context.now)
  return {
    strain: { failures: strain.failures + 1, errorDelayMs, lastFailedUrl: answer.url },
    hold: requested && requested.ms >= backoffMs ? requested : { ms: backoffMs, reason: 'backoff' },
  }
}

/** The error delay after an answer that was no failure. */
export function eased(errorDelayMs: number, status: number): number {
  // A 404 counts as a healthy answer. A refusal is no reason to speed up.
  if (status >= 400 && status !== 404 && status !== 410) return errorDelayMs
  const decayed = Math.floor(errorDelayMs * ERROR_DELAY_DECAY)
  return decayed < LEAST_ERROR_DELAY_MS ? 0 : decayed
}

function requestedHold(status: number, headers: Record<string, string>, now: number): Wait | null {
  if (status >= 300 && status !== 304) return requestedWaitMs(headers, now)
  // Retry-After on a success says when to poll that resource again, not to leave the host alone.
  const ms = rateLimitMs(headers, now)
  return ms === null ? null : { ms, reason: 'rate_limit' }
}

/** What one answer, or the lack of one, does to its host's pace. A hold runs from the answer's end. */
export function afterAnswer(strain: Strain, answer: ResponseHead, context: AnswerContext): Aftermath {
  if (answer.status === null || isRetryable(answer.status)) return afterFailure(strain, answer, context)
  const errorDelayMs = eased(strain.errorDelayMs, answer.status)
  // Other pages may come between a broken page's retries, so it is remembered past them.
  const forget = errorDelayMs === 0 || answer.url === strain.lastFailedUrl
  const hold = requestedHold(answer.status, answer.headers, context.now)
  return {
    strain: { failures: 0, errorDelayMs, lastFailedUrl: forget ? null : strain.lastFailedUrl },
    hold: hold && hold.ms > 0 ? hold : null,
  }
}
