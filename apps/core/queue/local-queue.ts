import type { TurnQueue } from './turn-queue.ts'

interface Consumer {
  concurrency: number
  turn: (lane: string) => Promise<void>
  turns: Set<Promise<void>>
}

/** The queue of a single-process service. It need not survive a restart: the sweeper fills it again. */
export function localQueue(): TurnQueue {
  /** A Set keeps the order of arrival. */
  const waiting = new Set<string>()
  const running = new Set<string>()
  const wokenWhileRunning = new Set<string>()
  const consumers = new Set<Consumer>()
  let dispatching: NodeJS.Immediate | undefined

  function start(consumer: Consumer, lane: string): void {
    waiting.delete(lane)
    running.add(lane)
    const turn: Promise<void> = Promise.resolve(lane)
      .then(consumer.turn)
      // A turn reports its own errors, and the sweeper wakes its lane again.
      .catch(() => {})
      .finally(() => {
        consumer.turns.delete(turn)
        running.delete(lane)
        if (wokenWhileRunning.delete(lane)) waiting.add(lane)
        dispatchSoon()
      })
    consumer.turns.add(turn)
  }

  function dispatch(): void {
    dispatching = undefined
    for (const consumer of consumers) {
      for (const lane of waiting) {
        if (consumer.turns.size >= consumer.concurrency) break
        start(consumer, lane)
      }
    }
  }

  /** Not at once, or a lane that keeps waking itself would starve all I/O. */
  function dispatchSoon(): void {
    dispatching ??= setImmediate(dispatch)
  }

  async function stop(consumer: Consumer): Promise<void> {
    consumers.delete(consumer)
    await Promise.all(consumer.turns)
  }

  return {
    async wake(lanes) {
      for (const lane of lanes) {
        if (running.has(lane)) wokenWhileRunning.add(lane)
        else waiting.add(lane)
      }
      dispatchSoon()
    },
    waiting: async () => waiting.size,
    consume(concurrency, turn) {
      const consumer: Consumer = { concurrency, turn, turns: new Set() }
      consumers.add(consumer)
      dispatchSoon()
      return () => stop(consumer)
    },
    async close() {
      await Promise.all([...consumers].map(stop))
    },
  }
}
