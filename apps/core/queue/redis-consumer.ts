import { setImmediate as yieldToEventLoop } from 'node:timers/promises'
import { Worker, type WorkerOptions } from 'bullmq'
import type { Redis } from 'ioredis'
import { withinLimit } from './time-limit.ts'

export interface ConsumerOptions {
  queueName: string
  /** Closed when the consumer stops. */
  connection: Redis
  concurrency: number
  turn: (lane: string) => Promise<void>
  /** Takes back a turn that arrived after the consumer was told to stop. */
  giveBack: (lane: string) => Promise<void>
  onError: (error: unknown) => void
}

/** A BullMQ worker fills its slots one round trip at a time, so several share the concurrency. */
const TURNS_PER_WORKER = 64
const MOST_WORKERS = 8

const WORKER_OPTIONS = {
  // A dead process's turn is free when its lock has expired and a check has found it: 8 + 2 × 2.5 s at most.
  lockDuration: 8000,
  stalledInterval: 2500,
  // A turn is only a wake-up, so there is never a reason to give up on one.
  maxStalledCount: 1_000_000,
  runRetryDelay: 500,
  skipVersionCheck: true,
} satisfies Partial<WorkerOptions>

function shares(concurrency: number): number[] {
  const count = Math.min(Math.ceil(concurrency / TURNS_PER_WORKER), MOST_WORKERS)
  return Array.from({ length: count }, (_, index) => Math.floor((concurrency + index) / count))
}

/** Runs turns until the returned function is called, which waits for those under way but not for Redis. */
export function startConsumer(options: ConsumerOptions): () => Promise<void> {
  const { queueName, connection, onError } = options
  const turns = new Set<Promise<void>>()
  let stopping: Promise<void> | undefined

  async function run(lane: string): Promise<void> {
    const turn = stopping ? options.giveBack(lane) : options.turn(lane)
    turns.add(turn)
    await turn.finally(() => turns.delete(turn))
  }

  const workers = shares(options.concurrency).map((concurrency, index) => {
    const settings = { ...WORKER_OPTIONS, connection, concurrency, skipStalledCheck: index > 0 }
    return new Worker(queueName, (job) => run(job.name), settings).on('error', onError)
  })
  connection.on('error', onError)

  // BullMQ's own ways of waiting for jobs also wait for Redis, for ever if it is unreachable.
  async function stop(): Promise<void> {
    await Promise.all(workers.map((worker) => worker.pause(true)))
    do {
      await Promise.allSettled(turns)
      await yieldToEventLoop()
      // Redis answers in order, so it has then heard that the turns are over. If not, their locks expire.
      await withinLimit(connection.ping()).catch(onError)
      await yieldToEventLoop()
    } while (turns.size > 0)
    await withinLimit(Promise.all(workers.map((worker) => worker.close(true)))).catch(onError)
    connection.disconnect()
  }

  return () => (stopping ??= stop())
}
