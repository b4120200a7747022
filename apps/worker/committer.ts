import { setTimeout as wait } from 'node:timers/promises'
import type { Logger } from 'pino'
import { batched, type BatchLimits } from '../core/batcher.ts'
import { blamesItem } from '../core/failed-batches.ts'
import type { TaskCommit } from '../core/jobs/task-commit.ts'
import { MB, sizeOf } from '../core/reading/size.ts'
import { commitBatch, type CommitOutcome } from '../core/store/commit/commit.ts'
import { logWithoutResults, saveHostStates } from '../core/store/commit/request-log.ts'
import type { Sql } from '../core/store/db/database.ts'
import { isDeadlock, isOutage } from '../core/store/db/outage.ts'
import type { Store } from '../core/store/store.ts'
import { inheritedBytes } from './handlers/inherited.ts'

/** A lane waits for each of these calls, and so sends nothing until what it has to store is stored. */
export interface Committer {
  /** Repeats a write until it works, whatever the error. It throws only when the process is stopping. */
  mustWrite(write: (sql: Sql) => Promise<void>): Promise<void>
  /**
   * Commits together with other lanes, and says whether the result counted. It waits out an outage, and throws
   * once the commit has been rejected, or has timed out alone, `tries` times. By then the request is in the log
   * all the same.
   */
  commit(commit: TaskCommit, tries?: number, plan?: () => Promise<Plan>): Promise<boolean>
}

/** How a page's commit is completed with its finding. That reads the database, so each try does it anew. */
export interface Plan {
  /** It has so many records that it must not share a transaction, nor be in memory beside others like it. */
  isLarge: boolean
  compare(): Promise<TaskCommit>
}

type Attempt = { outcome: CommitOutcome } | { error: unknown; wasShared?: boolean }

interface Sized {
  commit: TaskCommit
  bytes: number
}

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
  const haveFailed = new WeakSet<TaskCommit>()
  let warnedAt = -Infinity
  /** Halved by each batch that fails, whatever the error seems to say, and doubled by each retry that works. */
  let retrySize = limits.size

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

  /** Two writes, each waited for, so that trouble with one table does not keep the other from being written. */
  async function saveWithoutResults(commits: TaskCommit[]): Promise<undefined[]> {
    const writes = [logWithoutResults(sql, commits), saveHostStates(sql, commits)]
    await Promise.allSettled(writes)
    await Promise.all(writes)
    return commits.map(() => undefined)
  }

  /** Halves a batch that was rejected, so that a bad page fails alone. */
  async function attempt(commits: TaskCommit[], isHalf: boolean = false): Promise<Attempt[]> {
    try {
      return (await commitBatch(store, commits)).map((outcome) => ({ outcome }))
    } catch (error) {
      if (commits.length === 1 || isTemporary(error) || halted.aborted) {
        retrySize = Math.ceil(commits.length / 2)
        return commits.map(() => ({ error, wasShared: commits.length > 1 && isTemporary(error) }))
      }
      // Halving can take long, so the log goes first.
      if (!isHalf) await saveWithoutResults(commits).catch(() => {})
      const middle = commits.length >> 1
      return [
        ...(await attempt(commits.slice(0, middle), true)),
        ...(await attempt(commits.slice(middle), true)),
      ]
    }
  }

  async function attemptAgain(commits: TaskCommit[]): Promise<Attempt[]> {
    const attempts = await attempt(commits)
    if (attempts.every((one) => 'outcome' in one)) retrySize = Math.min(2 * retrySize, limits.size)
    return attempts
  }

  function line(run: typeof attemptAgain, own: BatchLimits): (sized: Sized) => Promise<Attempt> {
    return batched((all) => run(all.map(({ commit }) => commit)), own, { bytesOf: ({ bytes }) => bytes })
  }

  // Ordinary results wait neither behind heavy ones nor behind those that have failed before.
  const ordinary = line(attempt, limits)
  const heavy = line(attempt, limits)
  const retried = line(attemptAgain, {
    ...limits,
    get size() {
      return halted.aborted ? limits.size : retrySize
    },
  })

  function submit(commit: TaskCommit, isRetry: boolean): Promise<Attempt> {
    const bytes = sizeOf(commit) + inheritedBytes(commit.effects)
    return (isRetry ? retried : bytes > MB ? heavy : ordinary)({ commit, bytes })
  }

  const logAlone = batched(saveWithoutResults, limits)

  const submitLarge = batched(async ([plan]: Plan[]) => attempt([await plan!.compare()]), ONE_AT_A_TIME)

  async function compareAndSubmit(commit: TaskCommit, plan: Plan, isRetry: boolean): Promise<Attempt> {
    if (!plan.isLarge) return submit(await plan.compare(), isRetry)
    // Its turn may be minutes away.
    await logAlone(commit)
    return submitLarge(plan)
  }

  return {
    mustWrite,
    async commit(commit, tries = COMMIT_TRIES, plan) {
      for (let rejections = 0; ;) {
        const isRetry = haveFailed.has(commit)
        const attempted = plan
          ? plan().then((made) => compareAndSubmit(commit, made, isRetry))
          : submit(commit, isRetry)
        const result = await attempted.catch((error: unknown): Attempt => ({ error }))
        if ('outcome' in result) {
          if (result.outcome === 'stale') continue
          return result.outcome === 'counted'
        }
        haveFailed.add(commit)
        await mustWrite(() => logAlone(commit))
        const isRejected =
          !result.wasShared && !isDeadlock(result.error) && (await blamesItem(sql, result.error))
        if (isRejected && ++rejections >= tries) throw result.error
        await beforeRetry(result.error)
      }
    },
  }
}
