import type { Wall } from '../../core/jobs/host-state.ts'
import { isSkipCode, type Reason, type SkipCode } from '../../core/jobs/outcomes.ts'
import type { Effect } from '../../core/jobs/task-commit.ts'
import { reservedByResponse } from '../../core/politeness/rights.ts'
import type { Reading, ReadOutcome } from '../../core/reading/reading.ts'
import { wallAt, wallReason } from '../pipeline/classify.ts'
import type { RequestContext } from '../pipeline/context.ts'
import type { TaskResult } from '../pipeline/handle.ts'

/** The code says whether the page was skipped or has failed. */
export function pageEnded({ code, message }: Reason, httpStatus: number | null): TaskResult {
  const ending: Effect = isSkipCode(code)
    ? { kind: 'skipped', reason: { code, message }, httpStatus }
    : { kind: 'failed', reason: { code, message }, httpStatus }
  return { effects: [ending] }
}

export function pageWalled(context: RequestContext, wall: Wall): TaskResult {
  return { ...pageEnded(wallReason(context, wall), wall.httpStatus), wall }
}

export function unreadable(
  context: RequestContext,
  read: Exclude<ReadOutcome, { kind: 'read' | 'refresh' }>,
  status: number,
): TaskResult {
  switch (read.kind) {
    case 'wall':
      return pageWalled(context, wallAt(context, status, read.evidence))
    case 'failed':
      return pageEnded(read, status)
    case 'error_page':
      return pageEnded({ code: 'http_error', message: `${context.host.host} answered ${status}.` }, status)
  }
}

/** Why nothing of a page that we were sent may be kept, or null. */
export function withheld(
  { request, job, host }: RequestContext,
  headers: Record<string, string>,
  signals: Reading['signals'],
): Reason<SkipCode> | null {
  if (signals.signInForm && request.state.hops?.length) {
    return { code: 'login_required', message: 'It redirected to a sign-in form, and we never log in.' }
  }
  if (signals.paywalled) {
    return {
      code: 'login_required',
      message: 'The page says that it is not free to read, and we never pass a paywall.',
    }
  }
  const reserved =
    !host.policy.licence &&
    reservedByResponse({ url: request.url, purpose: job.spec.purpose, headers, signals })
  return reserved ? { code: 'rights_reserved', message: reserved } : null
}
