import { keyOf } from '../keys.ts'
import type { DeliveryStatus } from '../jobs/outcomes.ts'
import { WEBHOOK_TYPES } from '../jobs/spec.ts'

export const DELIVERY_TYPES = [...WEBHOOK_TYPES, 'alert'] as const

export type DeliveryType = (typeof DELIVERY_TYPES)[number]

export interface Outgoing {
  /** The same for every attempt. */
  id: string
  /** `{ type, timestamp, data }` in JSON, as it is signed. */
  payload: string
}

export interface Attempt {
  at: string
  httpStatus: number | null
  error: string | null
}

export interface SendResult extends Omit<Attempt, 'at'> {
  /** `pending` where another attempt may succeed. */
  status: DeliveryStatus
  /** From a Retry-After. */
  askedMs?: number
}

export const SEND_TIMEOUT_MS = 15_000

const MINUTE_MS = 60_000
const HOUR_MS = 60 * MINUTE_MS
/** About three days in all. */
const RETRY_AFTER_MS = [
  5000,
  30_000,
  5 * MINUTE_MS,
  30 * MINUTE_MS,
  ...[2, 5, 10, 14, 20, 24].map((hours) => hours * HOUR_MS),
]

export function nextAfter(
  { status, askedMs = 0 }: SendResult,
  earlierAttempts: number,
  now: number,
): { status: DeliveryStatus; nextAttemptAt: Date | null } {
  if (status !== 'pending') return { status, nextAttemptAt: null }
  const waitMs = RETRY_AFTER_MS[earlierAttempts]
  if (waitMs === undefined) return { status: 'failed', nextAttemptAt: null }
  return { status, nextAttemptAt: new Date(now + Math.max(waitMs, Math.min(askedMs, 24 * HOUR_MS))) }
}

/** A receiver's deliveries share one queue. The query is left out, since it often differs from job to job. */
export function webhookReceiver(url: string): string {
  return keyOf('webhook', url.replace(/\?.*/, ''))
}

export function channelReceiver(name: string): string {
  return keyOf('channel', name)
}
