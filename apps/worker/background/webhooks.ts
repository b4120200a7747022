import { setMaxListeners } from 'node:events'
import type { Logger } from 'pino'
import type { Claim } from '../../core/http/budget.ts'
import { nextAfter, SEND_TIMEOUT_MS, type SendResult } from '../../core/outbox/delivery.ts'
import { createSender, type Sender } from '../../core/outbox/sender.ts'
import { MB } from '../../core/reading/size.ts'
import type { Settings } from '../../core/settings.ts'
import { noteAttempt } from '../../core/store/alerts/channels.ts'
import {
  claimDelivery,
  dueReceivers,
  recordAttempt,
  type DueDelivery,
} from '../../core/store/jobs/deliveries.ts'
import type { Store } from '../../core/store/store.ts'
import { budgetOf } from '../memory.ts'

export interface WebhookSender {
  /** Starts the calls that are due, without waiting for them: a slow receiver must not hold up the others. */
  dispatch(): Promise<void>
  /** Waits for the calls under way. */
  close(): Promise<void>
}

/**
 * A call may start while fewer than these are under way, to its receiver and in all. Each limit leaves room
 * for the one above it, so that further calls to receivers that hang never take the place of a first call.
 */
const LIMITS = {
  first: { toReceiver: 1, inAll: 512 },
  afterAnswer: { toReceiver: 32, inAll: 192 },
  withoutAnswer: { toReceiver: 4, inAll: 128 },
}

const PAYLOAD_BYTES = 32 * MB

const NOT_SENT: SendResult = {
  status: 'pending',
  httpStatus: null,
  error: "The message could not be made. The service's log has the error.",
}

async function send(sender: Sender, delivery: DueDelivery): Promise<SendResult> {
  const { channel, destination, url, secret } = delivery
  if (destination) return sender.toChannel(destination, delivery)
  if (channel === null && url !== null) return sender.toWebhook({ url, secret }, delivery)
  const error = channel
    ? `The channel "${channel}" has been deleted. Store it again, or take it out of the alert.`
    : 'The job has been deleted.'
  return { status: 'failed', httpStatus: null, error }
}

/** Sends the outbox: the events of jobs' webhooks, and alerts. Each receiver has a queue of its own. */
export function createWebhookSender(
  { database, clock }: Store,
  settings: Settings,
  log: Logger,
): WebhookSender {
  const sender = createSender(settings, clock)
  const callers = new Set<Promise<void>>()
  const callersAt = new Map<string, number>()
  const payloads = budgetOf(PAYLOAD_BYTES)
  const closing = new AbortController()
  setMaxListeners(0, closing.signal)

  async function deliver(delivery: DueDelivery): Promise<SendResult> {
    const at = new Date(clock.now()).toISOString()
    const result = await send(sender, delivery).catch((error: unknown) => {
      log.error({ err: error, deliveryId: delivery.id }, 'A delivery could not be made.')
      return NOT_SENT
    })
    const attempt = { at, httpStatus: result.httpStatus, error: result.error }
    if (delivery.channel !== null) await noteAttempt(database, delivery.channel, attempt)
    await recordAttempt(database, delivery, attempt, nextAfter(result, delivery.attempts.length, clock.now()))
    return result
  }

  /** Without room for its payload, it gives only the size. That delivery is due again when its claim runs out. */
  async function deliverNext(
    receiver: string,
    room: Claim,
  ): Promise<[DueDelivery['channel'], SendResult] | number | null> {
    const delivery = await claimDelivery(database, receiver, clock.now(), clock.now() + 2 * SEND_TIMEOUT_MS)
    if (!delivery) return null
    const bytes = delivery.payload.length
    return room.tryHold(bytes) ? [delivery.channel, await deliver(delivery)] : bytes
  }

  /** Goes on to the next delivery for as long as the receiver answers, so that a backlog needs no dispatch. */
  async function keepDelivering(receiver: string, room: Claim): Promise<void> {
    while (!closing.signal.aborted) {
      const sent = await deliverNext(receiver, room)
      if (sent === null) return
      if (typeof sent === 'number') {
        await room.hold(sent).catch(() => {})
        continue
      }
      room.release()
      const [channel, { status, httpStatus }] = sent
      if (status === 'pending' && httpStatus === null) return
      // The services behind channels limit their callers' rate.
      if (channel === null) addCaller(receiver, LIMITS.afterAnswer)
    }
  }

  function count(receiver: string, change: number): void {
    const calls = (callersAt.get(receiver) ?? 0) + change
    if (calls === 0) callersAt.delete(receiver)
    else callersAt.set(receiver, calls)
  }

  function addCaller(receiver: string, { toReceiver, inAll }: typeof LIMITS.first): void {
    if (closing.signal.aborted || callers.size >= inAll || (callersAt.get(receiver) ?? 0) >= toReceiver)
      return
    count(receiver, 1)
    const room = payloads.claim(receiver, closing.signal)
    const caller = keepDelivering(receiver, room)
      .catch((error: unknown) =>
        log.warn({ err: error }, 'A delivery could not be read or recorded, and will be tried again.'),
      )
      .finally(() => {
        room.release()
        callers.delete(caller)
        count(receiver, -1)
      })
    callers.add(caller)
  }

  return {
    async dispatch(): Promise<void> {
      for (const receiver of await dueReceivers(database, clock.now(), LIMITS.first.inAll))
        addCaller(receiver, callersAt.has(receiver) ? LIMITS.withoutAnswer : LIMITS.first)
    },
    async close(): Promise<void> {
      closing.abort()
      await Promise.all(callers)
      await sender.close()
    },
  }
}
