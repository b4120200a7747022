import { setTimeout as wait } from 'node:timers/promises'
import type { Logger } from 'pino'
import { batched, type BatchLimits } from '../core/batcher.ts'
import type { TaskCommit } from '../core/jobs/task-commit.ts'
import { commitBatch, type CommitOutcome } from '../core/store/commit/commit.ts'
import { logRequests, saveHostStates } from '../core/store/commit/request-log.ts'
import type { Sql } from '../core/store/db/database.ts'
import { isDeadlock, isOutage } from '../core/store/db/outage.ts'
import type { Store } from '../core/store/store.ts'

/** A lane waits for each of these calls, and so sends nothing until what it has to store is stored. */
export interface Committer {
  /** Repeats a write until it works, whatever the error. It throws only when the process is stopping. */
  mustWrite(write: (sql: Sql) => Promise<void>): Promise<void>
  /**
   * Commits together with other lanes, and says whether the result counted. It waits out an outage, and throws
   * once the database has rejected the commit `tries` times. By then the request is in the log all the same.
   */
  commit(commit: TaskCommit, tries?: number, plan?: () => Promise<Plan>): Promise<boolean>
}

/** How a page's commit is completed with its finding. That reads the database, so each try does it anew. */
export interface Plan {
  /** It has so many records that it must not share a transaction, nor be in memory beside others like it. */
  isLarge: boolean
  compare(): Promise<TaskCommit>
}

type Attempt = { outcome: CommitOutcome } | { error: unknown }

export const RETRY_MS = 500
export const COMMIT_TRIES = 2
const WARN_EVERY_MS = 30_000
const ONE_AT_A_TIME: BatchLimits = { size: 1, everyMs: () => 0 }

function isTemporary(error: unknown): boolean {
  return isOutage(error) || isDeadlock(error)
}

export function createCommitter(
  store: Store,
  halted: AbortSignal,
  log: Logger,
  limits: BatchLimits,
): Committer {
  const sql = store.database
  let warnedAt = -Infinity

  async function beforeRetry(error: unknown): Promise<void> {
    if (halted.aborted) throw error
    if (performance.now() - warnedAt > WARN_EVERY_MS) {
      warnedAt = performance.now()
      log.warn({ err: error }, 'A write to the database failed. Its lane waits, and tries again.')
    }
    await wait(RETRY_MS)
  }

  async function mustWrite(write: (sql: Sql) => Promise<void>): Promise<void> {
    for (;;) {
      try {
        return await write(sql)
      } catch (error) {
        await beforeRetry(error)
      }
    }
  }

  /** Two statements, so that trouble with one table does not keep the other from being written. */
  async function saveWithoutResults(commits: TaskCommit[]): Promise<undefined[]> {
    await Promise.all([logRequests(sql, commits), saveHostStates(sql, commits)])
    return commits.map(() => undefined)
  }

  /** Halves a batch that was rejected, so that a bad page fails alone. */
  async function attempt(commits: TaskCommit[], isHalf: boolean = false): Promise<Attempt[]> {
    try {
      return (await commitBatch(store, commits)).map((outcome) => ({ outcome }))
    } catch (error) {
      if (commits.length === 1 || isTemporary(error) || halted.aborted) return commits.map(() => ({ error }))
      // Halving can take minutes if each try has to time out, so the log goes first.
      if (!isHalf) await saveWithoutResults(commits).catch(() => {})
      const middle = commits.length >> 1
      return [
        ...(await attempt(commits.slice(0, middle), true)),
        ...(await attempt(commits.slice(middle), true)),
      ]
    }
  }

  const submit = batched(attempt, limits)
  const logAlone = batched(saveWithoutResults, limits)

  const submitLarge = batched(async ([plan]: Plan[]) => attempt([await plan!.compare()]), ONE_AT_A_TIME)

  async function compareAndSubmit(commit: TaskCommit, plan: Plan): Promise<Attempt> {
    if (!plan.isLarge) return submit(await plan.compare())
    // Its turn may be minutes away.
    await logAlone(commit)
    return submitLarge(plan)
  }

  return {
    mustWrite,
    async commit(commit, tries = COMMIT_TRIES, plan) {
      for (let rejections = 0; ;) {
        const attempted = plan ? plan().then((made) => compareAndSubmit(commit, made)) : submit(commit)
        const result = await attempted.catch((error: unknown): Attempt => ({ error }))
        if ('outcome' in result) {
          if (result.outcome === 'stale') continue
          return result.outcome === 'counted'
        }
        await mustWrite(() => logAlone(commit))
        if (!isTemporary(result.error) && ++rejections >= tries) throw result.error
        await beforeRetry(result.error)
      }
    },
  }
}
