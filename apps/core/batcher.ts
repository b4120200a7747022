import { setImmediate as nextTick, setTimeout as wait } from 'node:timers/promises'

export interface BatchLimits {
  size: number
  /** The minimum time between the starts of two batches. Under load, calls collect during it. */
  everyMs(): number
}

interface Call<Input, Output> {
  input: Input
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
): (input: Input) => Promise<Output> {
  const waiting: Call<Input, Output>[] = []
  let isDraining = false
  let startedAt = -Infinity
  let lastSize = 0

  async function drain(): Promise<void> {
    isDraining = true
    while (waiting.length > 0) {
      const isBusy = lastSize > 1 && waiting.length < limits.size
      const early = startedAt + limits.everyMs() - performance.now()
      await (isBusy && early > 0 ? wait(early) : nextTick())
      startedAt = performance.now()
      const calls = waiting.splice(0, limits.size)
      lastSize = calls.length
      try {
        const outputs = await run(calls.map((call) => call.input))
        outputs.forEach((output, index) => calls[index]?.resolve(output))
      } catch (error) {
        for (const call of calls) call.reject(error)
      }
    }
    isDraining = false
  }

  return (input) =>
    new Promise((resolve, reject) => {
      waiting.push({ input, resolve, reject })
      if (!isDraining) void drain()
    })
}
