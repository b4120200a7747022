import { Queue, type JobsOptions } from 'bullmq'
import type { Logger } from 'pino'
import { reasonOf } from '../reason.ts'
import { checkWritable, patientConnection, promptConnection } from './redis-connection.ts'
import { startConsumer } from './redis-consumer.ts'
import { withinLimit } from './time-limit.ts'
import type { TurnQueue } from './turn-queue.ts'

const QUEUE_NAME = 'treadlight-turns'
const LANES_PER_BATCH = 500
const WARN_EVERY_MS = 10_000
/** Nothing reads BullMQ's stream of events, and it cannot be switched off. */
const EVENTS_KEPT = 10

function turnFor(lane: string): { name: string; data: object; opts: JobsOptions } {
  // BullMQ builds its keys with ":", which an IPv6 address or an operator's name for a lane may hold.
  const deduplication = { id: lane.replaceAll('%', '%25').replaceAll(':', '%3A'), keepLastIfActive: true }
  return { name: lane, data: {}, opts: { deduplication, removeOnComplete: true, removeOnFail: true } }
}

/** An outage raises an error for every command and every attempt to reconnect. */
function sparingWarner(log: Logger): (error: unknown) => void {
  let warnedAt = -Infinity
  return (error) => {
    if (performance.now() - warnedAt < WARN_EVERY_MS) return
    warnedAt = performance.now()
    // Not the whole error, which lists its command's arguments. Those of a login hold the password.
    log.warn(
      { reason: reasonOf(error) },
      'The queue in Redis had an error. No work is lost: lanes are woken again from Postgres.',
    )
  }
}

/** One BullMQ queue, whose jobs are turns, deduplicated by lane. */
export async function openRedisQueue(redisUrl: string, log: Logger): Promise<TurnQueue> {
  const onError = sparingWarner(log)
  const redis = await promptConnection(redisUrl)
  const queue = new Queue(QUEUE_NAME, {
    connection: redis,
    skipVersionCheck: true,
    streams: { events: { maxLen: EVENTS_KEPT } },
  })
  const consumers: (() => Promise<void>)[] = []
  queue.on('error', onError)
  // BullMQ stores this setting once, and a Redis that restarts empty has forgotten it.
  redis.on(
    'ready',
    () => void redis.hset(queue.toKey('meta'), 'opts.maxLenEvents', EVENTS_KEPT).catch(onError),
  )
  await withinLimit(queue.waitUntilReady(), 5000).catch((error: unknown) => {
    redis.disconnect()
    throw error
  })

  async function wake(lanes: string[]): Promise<void> {
    try {
      for (let start = 0; start < lanes.length; start += LANES_PER_BATCH) {
        await withinLimit(queue.addBulk(lanes.slice(start, start + LANES_PER_BATCH).map(turnFor)))
      }
    } catch (error) {
      onError(error)
    }
  }

  return {
    wake,
    async waiting() {
      const [count] = await withinLimit(Promise.all([queue.getWaitingCount(), checkWritable(redis)]))
      return count
    },
    consume(concurrency, turn) {
      const stop = startConsumer({
        queueName: QUEUE_NAME,
        connection: patientConnection(redisUrl),
        concurrency,
        turn,
        giveBack: (lane) => wake([lane]),
        onError,
      })
      consumers.push(stop)
      return stop
    },
    async close() {
      await Promise.all(consumers.map((stop) => stop()))
      await withinLimit(queue.close()).catch(onError)
      redis.disconnect()
    },
  }
}
