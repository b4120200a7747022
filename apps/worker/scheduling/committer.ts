import { setTimeout as wait } from 'node:timers/promises'
import type { Logger } from 'pino'
import { batched, type BatchLimits } from '../../core/batcher.ts'
import type { Step } from '../../core/jobs/task-result.ts'
import { commitSteps } from '../../core/store/commit/commit.ts'
import type { Store } from '../../core/store/store.ts'
import { isOutage } from '../../core/store/db/outage.ts'
import { isDeadlock } from '../../core/store/db/transaction.ts'

/**
 * Commits a step together with those of other lanes, and says whether its result counted. While the
 * database is unreachable it waits, so that no hold and no log entry is lost. It throws if the step cannot be stored.
 */
export type Recorder = (step: Step) => Promise<boolean>

type Committed = { counted: boolean } | { error: unknown }

export const OUTAGE_RETRY_MS = 500

export function createRecorder(
  store: Store,
  halted: AbortSignal,
  log: Logger,
  limits: BatchLimits,
): Recorder {
  async function commit(steps: Step[]): Promise<Committed[]> {
    for (let tries = 1; ; tries++) {
      try {
        return (await commitSteps(store, steps)).map((counted) => ({ counted }))
      } catch (error) {
        if (!isOutage(error) && !isDeadlock(error)) return isolate(steps, error)
        if (halted.aborted) throw error
        if (tries === 1) log.warn({ err: error }, 'A commit failed. Its lanes wait until it can be stored.')
        await wait(OUTAGE_RETRY_MS)
      }
    }
  }

  /** Halves a batch that was refused, so that a bad page fails alone. */
  async function isolate(steps: Step[], error: unknown): Promise<Committed[]> {
    if (steps.length === 1) return [{ error }]
    const middle = steps.length >> 1
    return [...(await commit(steps.slice(0, middle))), ...(await commit(steps.slice(middle)))]
  }

  const submit = batched(commit, limits)
  return async (step) => {
    const committed = await submit(step)
    if ('error' in committed) throw committed.error
    return committed.counted
  }
}
