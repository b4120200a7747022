import { endsPage, type Effect, type TaskCommit } from '../../core/jobs/task-commit.ts'
import { followUpTask, type Task } from '../../core/jobs/task.ts'
import { isDataError } from '../../core/store/db/outage.ts'
import { COMMIT_TRIES } from '../committer.ts'
import { comparisonOf } from '../comparing/compare-page.ts'
import { HANDLERS } from '../handlers/by-kind.ts'
import { discoverSitemaps } from '../handlers/found-urls.ts'
import type { RequestContext } from '../pipeline/context.ts'
import { giveUp, logFault, OWN_FAULT, type TaskResult } from '../pipeline/handle.ts'

/** Leaves the task to be done again. */
export const UNDONE: TaskResult = { effects: [], keepsTask: true }

/** An error that does not blame the data may pass by itself. With the tries before, this gives it half a minute. */
const PATIENT_TRIES = 32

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
  return {
    ...circumstances,
    progress: session ? { ...circumstances.progress, session } : circumstances.progress,
    jobId: job.id,
    host: host.host,
    at: crawler.store.clock.now(),
    consumes: result.keepsTask ? null : task,
    effects,
    wall,
    notes: {
      ...(robots && { robotsIds: [robots.id] }),
      ...(removed && { removed }),
      ...(licence && { licence }),
      ...(terms && { terms }),
    },
  }
}

/**
 * Commits a task's result, and says whether the turn can build on it. A result that the database rejects fails its
 * task alone. If the failure is rejected too, the result was not the cause. It is then kept and tried again, since
 * dropping it would mean asking the site again.
 */
export async function commitResult(
  context: RequestContext,
  task: Task,
  result: TaskResult,
  circumstances: Circumstances,
): Promise<boolean> {
  const { committer, halted } = context.crawler
  const commit = commitOf(context, task, result, circumstances)
  for (let tries = COMMIT_TRIES; ; tries *= 2) {
    try {
      return await committer.commit(commit, tries, comparisonOf(context, commit))
    } catch (error) {
      if (halted.aborted) throw error
      if (!isDataError(error) && tries < PATIENT_TRIES) continue
      logFault(context, error)
    }
    try {
      const { effects } = await giveUp(context, HANDLERS[context.request.kind], OWN_FAULT)
      const progress = circumstances.progress && { ...circumstances.progress, busyUntil: null }
      await committer.commit({ ...commit, consumes: task, effects, progress }, 1)
      return false
    } catch (error) {
      if (halted.aborted) throw error
    }
  }
}
