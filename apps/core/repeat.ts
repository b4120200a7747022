import { setTimeout as wait } from 'node:timers/promises'

/** Runs `work` with `everyMs` between runs, until `signal` aborts. A run that throws does not end it. */
export async function repeat(
  everyMs: number,
  signal: AbortSignal,
  work: () => Promise<void> | void,
  onError: (error: unknown) => void,
): Promise<void> {
  while (!signal.aborted) {
    try {
      await work()
    } catch (error) {
      onError(error)
    }
    await wait(everyMs, undefined, { signal }).catch(() => {})
  }
}
