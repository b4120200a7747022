import { isTimeout } from '../../core/failed-batches.ts'
import type { HostNotes } from '../../core/jobs/host-notes.ts'
import type { FailureCode, Reason } from '../../core/jobs/outcomes.ts'
import { endsPage, type Effect, type TaskCommit } from '../../core/jobs/task-commit.ts'
import { followUpTask, type Task } from '../../core/jobs/task.ts'
import { MOST_RESULT_BYTES } from '../../core/reading/size.ts'
import { isDataError } from '../../core/store/db/outage.ts'
import { COMMIT_TRIES, type Plan } from '../committer.ts'
import { comparisonOf } from '../comparing/compare-page.ts'
import type { Crawler } from '../crawler.ts'
import { HANDLERS } from '../handlers/by-kind.ts'
import { discoverSitemaps } from '../handlers/found-urls.ts'
import { inheritedBytes, INHERITS_TOO_MUCH } from '../handlers/inherited.ts'
import type { RequestContext } from '../pipeline/context.ts'
import { giveUp, logFault, OWN_FAULT, type TaskResult } from '../pipeline/handle.ts'

/** Leaves the task to be done again. */
export const UNDONE: TaskResult = { effects: [], keepsTask: true }

/** An error that does not blame the data may pass by itself. With the tries before, this gives it half a minute. */
const PATIENT_TRIES = 32
/** A try that times out takes long itself, so fewer will do once half a minute has passed. */
const SLOW = { tries: 4, afterMs: 30_000 }

const TOO_SLOW: Reason<FailureCode> = {
  code: 'too_complex',
  message: "Storing the result took longer than the database's time limit, again and again.",
}

type Circumstances = Pick<TaskCommit, 'fence' | 'sent' | 'askedAt' | 'progress'>

function commitOf(
  context: RequestContext,
  task: Task,
  result: TaskResult,
  circumstances: Circumstances,
): TaskCommit {
  const { crawler, job, host, robots, request } = context
  const { next, wall, removed } = result
  const { licence, terms } = host.policy
  const effects: Effect[] = [...result.effects]
  if (next) effects.push({ kind: 'add_task', task: followUpTask(task, next) })
  if (effects.some(endsPage)) effects.push(...discoverSitemaps(context))
  const session = request.session && Object.assign(request.session, result.session)
  const notes: HostNotes = {}
  if (robots) notes.robotsIds = [robots.id]
  if (removed) notes.removed = removed
  if (licence) notes.licence = licence
  if (terms) notes.terms = terms
  return {
    jobId: job.id,
    ...circumstances,
    progress: session ? { ...circumstances.progress, session } : circumstances.progress,
    host: host.host,
    at: crawler.store.clock.now(),
    consumes: result.keepsTask ? null : task,
    effects,
    wall,
    notes,
  }
}

/**
 * Commits a result, and says whether it counted. One that the database rejects is replaced by `failure`, so that
 * its task fails alone. If the failure is rejected too, the result was not the cause. It is then kept and tried
 * again, since dropping it would mean asking the site again.
 */
export async function commitOrFail(
  { committer, halted, store }: Crawler,
  commit: TaskCommit,
  failure: (reason: Reason<FailureCode>, error: unknown) => Promise<TaskCommit> | TaskCommit,
  plan?: () => Promise<Plan>,
): Promise<boolean> {
  const startedAt = store.clock.now()
  for (let tries = COMMIT_TRIES; ; tries *= 2) {
    let cause: unknown
    try {
      return await committer.commit(commit, tries, plan)
    } catch (error) {
      if (halted.aborted) throw error
      const isSlow = isTimeout(error) && store.clock.now() - startedAt > SLOW.afterMs
      if (!isDataError(error) && tries < (isSlow ? SLOW.tries : PATIENT_TRIES)) continue
      cause = error
    }
    try {
      await committer.commit(await failure(isTimeout(cause) ? TOO_SLOW : OWN_FAULT, cause), 1)
      return false
    } catch (error) {
      if (halted.aborted) throw error
    }
  }
}

/** Commits a task's result. Gives the effects that were stored, or null if the turn cannot build on it. */
export async function commitResult(
  context: RequestContext,
  task: Task,
  result: TaskResult,
  circumstances: Circumstances,
): Promise<Effect[] | null> {
  const handler = HANDLERS[context.request.kind]
  if (inheritedBytes(result.effects, context.job.spec) > MOST_RESULT_BYTES)
    result = await giveUp(context, handler, INHERITS_TOO_MUCH)
  const commit = commitOf(context, task, result, circumstances)
  let stored = commit.effects
  const comparison = comparisonOf(context, commit, ({ effects }) => (stored = effects))

  async function failure(reason: Reason, error: unknown): Promise<TaskCommit> {
    logFault(context, error)
    const { effects } = await giveUp(context, handler, reason)
    const progress = circumstances.progress && { ...circumstances.progress, busyUntil: null }
    return { ...commit, consumes: task, effects, progress }
  }

  return (await commitOrFail(context.crawler, commit, failure, comparison)) ? stored : null
}
