import { setImmediate as nextTick } from 'node:timers/promises'
import { isUnreachable } from './failed-batches.ts'

export interface BatchLimits {
  size: number
  /** The minimum time between the starts of two batches. Under load, calls collect during it. */
  everyMs(): number
  /** With this many calls, a batch starts before that time. Without it, a full batch does. */
  enough?(): number
}

export interface BatchOptions<Input> {
  /** A batch ends before the input that would take it over 8 MB. A larger input goes alone. */
  bytesOf?: (input: Input) => number
  /** For reads: a batch that fails is halved, so that a bad input fails alone. */
  halves?: boolean
}

const BATCH_BYTES = 8 * 1024 * 1024

interface Call<Input, Output> {
  input: Input
  bytes: number
  resolve: (output: Output) => void
  reject: (error: unknown) => void
}

/**
 * Lets many callers share one trip to the database. One batch runs at a time, and a call on a quiet
 * service goes at once. `run` gives one output for each input, in order.
 */
export function batched<Input, Output>(
  run: (inputs: Input[]) => Promise<Output[]>,
  limits: BatchLimits,
  { bytesOf, halves }: BatchOptions<Input> = {},
): (input: Input) => Promise<Output> {
  const waiting: Call<Input, Output>[] = []
  let isDraining = false
  let startedAt = -Infinity
  let lastSize = 0
  let stopGathering: (() => void) | undefined

  function hasEnough(): boolean {
    return waiting.length >= Math.min(limits.size, limits.enough?.() ?? Infinity)
  }

  async function gather(ms: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined
    await new Promise<void>((resolve) => (timer = setTimeout((stopGathering = resolve), ms)))
    clearTimeout(timer)
  }

  function nextBatch(): Call<Input, Output>[] {
    const { size } = limits
    let bytes = 0
    const end = waiting.findIndex(
      (call, index) => ((bytes += call.bytes) > BATCH_BYTES && index > 0) || index >= size,
    )
    return waiting.splice(0, end === -1 ? size : end)
  }

  async function answer(calls: Call<Input, Output>[]): Promise<void> {
    try {
      const outputs = await run(calls.map((call) => call.input))
      outputs.forEach((output, index) => calls[index]?.resolve(output))
    } catch (error) {
      if (!halves || calls.length === 1 || isUnreachable(error))
        return calls.forEach((call) => call.reject(error))
      await answer(calls.slice(0, calls.length >> 1))
      await answer(calls.slice(calls.length >> 1))
    }
  }

  async function drain(): Promise<void> {
    isDraining = true
    while (waiting.length > 0) {
      const isBusy = lastSize > 1 && !hasEnough()
      const early = startedAt + limits.everyMs() - performance.now()
      if (isBusy && early > 0) await gather(early)
      await nextTick()
      startedAt = performance.now()
      const calls = nextBatch()
      // A batch that left others behind was full, so there is no reason to wait for more.
      lastSize = waiting.length > 0 ? 0 : calls.length
      await answer(calls)
    }
    isDraining = false
  }

  return (input) =>
    new Promise((resolve, reject) => {
      waiting.push({ input, bytes: bytesOf?.(input) ?? 0, resolve, reject })
      if (!isDraining) void drain()
      else if (hasEnough()) stopGathering?.()
    })
}
