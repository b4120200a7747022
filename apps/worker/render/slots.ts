/** Limits how much runs at once. Slots are given out first come, first served. */
export interface Slots {
  /** Runs `work` in a slot. Null if `signal` aborts before one is free. */
  take<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T | null>
}

export function createSlots(count: number): Slots {
  const waiting = new Set<() => void>()
  let free = count

  function awaitSlot(signal: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      const enter = (): void => resolve(true)
      waiting.add(enter)
      signal.addEventListener('abort', () => {
        waiting.delete(enter)
        resolve(false)
      })
    })
  }

  function leave(): void {
    const [next] = waiting
    if (next) {
      waiting.delete(next)
      next()
    } else {
      free++
    }
  }

  return {
    async take(signal, work) {
      if (signal.aborted) return null
      if (free > 0) free--
      else if (!(await awaitSlot(signal))) return null
      try {
        return await work()
      } finally {
        leave()
      }
    },
  }
}
