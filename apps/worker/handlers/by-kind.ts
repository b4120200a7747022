import type { Reason } from '../../core/jobs/outcomes.ts'
import type { Effect } from '../../core/jobs/task-result.ts'
import type { Assignment, Errand, Result } from './handler.ts'
import { pageEnded } from './page-content.ts'
import { pageErrand } from './page.ts'
import { probeErrand } from './probe.ts'
import { siteFileErrand, siteFileRefused } from './site-file.ts'
import { sitemapErrand, sitemapUnread } from './sitemap.ts'

/** The request that a task calls for, or its result where it turns out to need none. */
export async function errandFor(assignment: Assignment): Promise<Errand | Result> {
  switch (assignment.task.kind) {
    case 'robots':
    case 'tdmrep':
      return siteFileErrand(assignment)
    case 'sitemap':
      return sitemapErrand(assignment)
    case 'probe':
      return probeErrand(assignment)
    default:
      return pageErrand(assignment)
  }
}

/** How a task ends when it cannot be carried out. */
export async function endWithout(assignment: Assignment, reason: Reason): Promise<Effect[]> {
  switch (assignment.task.kind) {
    case 'robots':
    case 'tdmrep':
      return siteFileRefused(assignment, reason)
    case 'sitemap':
      return sitemapUnread(assignment, reason)
    case 'probe':
      // A URL that may no longer be asked for proves nothing, so the next 403 has none to fall back on.
      assignment.host.memory.lastServedUrl = undefined
      return []
    default:
      return pageEnded(reason, null).effects
  }
}

/** For a fault of ours, which must cost one task and not hold up its job. */
export function faultReason(assignment: Assignment, error: unknown): Reason {
  const { crawler, plan, host } = assignment
  crawler.log.error({ err: error, jobId: plan.jobId, host: host.host }, 'An answer could not be handled.')
  return {
    code: 'bad_response',
    message: "The answer could not be read or stored. The service's log has the error.",
  }
}
