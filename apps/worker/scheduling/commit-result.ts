import type { HostNotes } from '../../core/jobs/host-notes.ts'
import {
  endsPage,
  type Contact,
  type Effect,
  type HostProgress,
  type Step,
} from '../../core/jobs/task-result.ts'
import type { Task } from '../../core/jobs/task.ts'
import { isOutage } from '../../core/store/db/outage.ts'
import { endWithout, faultReason } from '../handlers/by-kind.ts'
import type { Assignment, Result } from '../handlers/handler.ts'
import { discoverSitemaps } from '../handlers/found-urls.ts'

export interface Settlement {
  task: Task
  fence: number | null
  result: Result
  contact?: Contact
  standing?: Partial<HostProgress>
}

function notesOf({ robots, host }: Assignment, { removed }: Result): HostNotes {
  const { licence, terms } = host.policy
  return {
    ...(robots && { robotsIds: [robots.id] }),
    ...(removed && { removed }),
    ...(licence && { licence }),
    ...(terms && { terms }),
  }
}

/** Commits a task's result, and says whether it counted. One that cannot be stored fails its task alone. */
export async function settle(assignment: Assignment, settlement: Settlement): Promise<boolean> {
  const { crawler, plan, host } = assignment
  const { task, fence, result, contact, standing } = settlement
  const effects: Effect[] = [
    ...result.effects,
    ...(result.effects.some(endsPage) ? discoverSitemaps(assignment) : []),
  ]
  const step: Step = {
    jobId: plan.jobId,
    host: host.host,
    fence,
    at: crawler.store.clock.now(),
    consumes: result.keepsTask ? null : task,
    effects,
    contact,
    standing,
    notes: notesOf(assignment, result),
  }
  try {
    return await crawler.record(step)
  } catch (error) {
    if (isOutage(error)) throw error
    return crawler.record({
      ...step,
      consumes: task,
      effects: await endWithout(assignment, faultReason(assignment, error)),
    })
  }
}
