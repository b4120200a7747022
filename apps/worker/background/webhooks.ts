import { createHmac } from 'node:crypto'
import type { Logger } from 'pino'
import { createFetcher, type HttpOutcome } from '../../core/http/fetcher.ts'
import { requestedWaitMs } from '../../core/politeness/retry-after.ts'
import type { Settings } from '../../core/settings.ts'
import type { Store } from '../../core/store/store.ts'
import { claimDeliveries, recordAttempt, type DueDelivery } from '../../core/store/jobs/deliveries.ts'

export interface WebhookSender {
  /** Starts the calls that are due, without waiting for them: a slow receiver must not hold up the others. */
  dispatch(): Promise<void>
  /** Waits for the calls under way. */
  close(): Promise<void>
}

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
const TIMEOUT_MS = 15_000
const CALLS_AT_ONCE = 32

/** Standard Webhooks: an HMAC over id, time and body, with the secret's bytes as the key. */
function signedHeaders({ id, payload, secret }: DueDelivery, now: number): Record<string, string> {
  const seconds = String(Math.floor(now / 1000))
  const headers = { 'webhook-id': id, 'webhook-timestamp': seconds }
  if (secret === null) return headers
  const key = Buffer.from(secret.replace(/^whsec_/, ''), 'base64')
  const signature = createHmac('sha256', key).update(`${id}.${seconds}.${payload}`).digest('base64')
  return { ...headers, 'webhook-signature': `v1,${signature}` }
}

function nextAfter(
  delivery: DueDelivery,
  outcome: HttpOutcome,
  now: number,
): Parameters<typeof recordAttempt>[3] {
  const status = outcome.status ?? 0
  if (status >= 200 && status < 300) return { status: 'delivered', nextAttemptAt: null }
  const waitMs = RETRY_AFTER_MS[delivery.attempts.length]
  if (status === 410 || waitMs === undefined) return { status: 'failed', nextAttemptAt: null }
  const askedMs = Math.min(requestedWaitMs(outcome.headers, now)?.ms ?? 0, 24 * HOUR_MS)
  return { status: 'pending', nextAttemptAt: new Date(now + Math.max(waitMs, askedMs)) }
}

export function createWebhookSender(
  { database, clock }: Store,
  settings: Settings,
  log: Logger,
): WebhookSender {
  const fetcher = createFetcher({
    allowNetworks: settings.webhookAllowNetworks,
    allowSetting: 'TREADLIGHT_WEBHOOK_ALLOW_NETWORKS',
  })
  const calls = new Set<Promise<void>>()
  const closed = new AbortController()

  async function deliver(delivery: DueDelivery): Promise<void> {
    const sentAt = clock.now()
    const outcome = await fetcher.send({
      url: delivery.url,
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        'user-agent': settings.userAgent,
        ...signedHeaders(delivery, sentAt),
      },
      body: delivery.payload,
      timeoutMs: TIMEOUT_MS,
      maxBytes: 4096,
      truncate: true,
    })
    const attempt = {
      at: new Date(sentAt).toISOString(),
      httpStatus: outcome.status,
      error: outcome.kind === 'failed' ? outcome.message : null,
    }
    await recordAttempt(database, delivery, attempt, nextAfter(delivery, outcome, clock.now()))
  }

  /** Each caller goes on to the next due delivery, so that a backlog does not wait for the next dispatch. */
  async function keepDelivering(first: DueDelivery): Promise<void> {
    for (let delivery: DueDelivery | undefined = first; delivery; [delivery] = await claim(1))
      await deliver(delivery)
  }

  function claim(limit: number): Promise<DueDelivery[]> | DueDelivery[] {
    if (closed.signal.aborted || limit === 0) return []
    return claimDeliveries(database, clock.now(), clock.now() + 2 * TIMEOUT_MS, limit)
  }

  return {
    async dispatch(): Promise<void> {
      for (const delivery of await claim(CALLS_AT_ONCE - calls.size)) {
        const call = keepDelivering(delivery)
          .catch((error: unknown) =>
            log.warn({ err: error }, 'A webhook call could not be recorded, and will be made again.'),
          )
          .finally(() => calls.delete(call))
        calls.add(call)
      }
    },
    async close(): Promise<void> {
      closed.abort()
      await Promise.all(calls)
      await fetcher.close()
    },
  }
}
