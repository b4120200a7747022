import type { HttpOutcome } from '../../core/http/fetcher.ts'
import { probeTask, scopeName, scopeOf, type NewTask } from '../../core/jobs/task.ts'
import { matchesAny } from '../../core/politeness/patterns.ts'
import type { StoredCacheEntry } from '../../core/store/bodies/cache-entries.ts'
import { sortAnswer, type Answer } from '../pipeline/classify.ts'
import { conditionalHeaders } from '../pipeline/http-cache.ts'
import { PAGE_ACCEPT, type Assignment, type Errand, type Result } from './handler.ts'
import { isStartUrl } from './found-urls.ts'
import {
  canStandIn,
  pageFailed,
  pageSkipped,
  pageWalled,
  readContent,
  readUnmodified,
} from './page-content.ts'
import { REFUSALS_BEFORE_PROBE } from './probe.ts'

export function followRedirect(assignment: Assignment, next: NewTask, status: number | null): Result {
  const { spec } = assignment.plan
  const leaves = !scopeOf(next, spec).includes(scopeName(next.url, spec))
  if (isStartUrl(assignment) || !(leaves || matchesAny(spec.exclude, next.url))) {
    return { effects: [{ kind: 'add_task', task: next }] }
  }
  const where = leaves ? `${new URL(next.url).host}, outside the job's scope` : 'a URL that the job excludes'
  return pageSkipped({ code: 'out_of_scope', message: `It redirected to ${where}.` }, status)
}

/** One 403 is a page's error. Several in a row may be the host turning us away, which one request settles. */
function refused(assignment: Assignment, failure: Result): Result {
  const { host, plan } = assignment
  const refusals = (host.memory.refusals ?? 0) + 1
  host.memory.refusals = refusals
  if (refusals < REFUSALS_BEFORE_PROBE) return failure
  const { lastServedUrl } = host.memory
  if (!lastServedUrl)
    return pageWalled(assignment, `It refused ${refusals} pages in a row with 403, and has served none.`, 403)
  return {
    effects: [...failure.effects, { kind: 'add_task', task: probeTask(plan.jobId ?? '', lastServedUrl) }],
  }
}

function readFailure(
  assignment: Assignment,
  { reason, status, isExhausted }: Extract<Answer, { kind: 'failed' }>,
): Result {
  if (status === 401 || status === 402) {
    return pageSkipped(
      { code: 'login_required', message: `${reason.message} We never log in or pay.` },
      status,
    )
  }
  const failure = pageFailed(reason, status)
  return status === 403 ? refused(assignment, failure) : { ...failure, isExhausted }
}

function isForBrowser({ plan }: Assignment, headers: Record<string, string>): boolean {
  return plan.spec.render !== false && /html|^$/i.test(headers['content-type'] ?? '')
}

async function readAnswer(
  assignment: Assignment,
  outcome: HttpOutcome,
  copies: { earlier: StoredCacheEntry | null; sent: StoredCacheEntry | null },
): Promise<Result> {
  const { task, host } = assignment
  const answer = await sortAnswer(assignment, outcome)
  if (answer.kind === 'content' || answer.kind === 'not_modified' || outcome.status === 404)
    host.memory.refusals = undefined
  switch (answer.kind) {
    case 'content': {
      const { status, headers, bytes } = answer.response
      const stage = isForBrowser(assignment, headers) ? 'to_render' : 'plain'
      const result = await readContent(
        assignment,
        { url: task.url, status, headers, bytes },
        copies.earlier,
        stage,
      )
      if (!result.wall) host.memory.lastServedUrl = task.url
      return result
    }
    case 'not_modified':
      if (!copies.sent)
        return pageFailed(
          { code: 'bad_response', message: 'It answered 304 to a request that was not conditional.' },
          304,
        )
      host.memory.lastServedUrl = task.url
      return readUnmodified(assignment, answer.response.headers, copies.sent)
    case 'wall':
      return pageWalled(assignment, answer.evidence, answer.status)
    case 'redirect':
      return followRedirect(assignment, answer.next, answer.status)
    case 'retry':
      return { effects: [{ kind: 'add_task', task: answer.next }] }
    case 'private':
      return pageSkipped(answer.reason, null)
    case 'failed':
      return readFailure(assignment, answer)
  }
}

export async function pageErrand(assignment: Assignment): Promise<Errand> {
  const { crawler, plan, task } = assignment
  // A rendered page may change while its document does not, so it is never asked for conditionally.
  const earlier = plan.spec.render
    ? null
    : await crawler.lookups.copy({ url: task.url, variant: plan.variant })
  const sent = earlier && canStandIn(assignment, earlier) ? earlier : null
  return {
    kind: 'page',
    headers: { accept: PAGE_ACCEPT, ...plan.spec.headers, ...conditionalHeaders(sent) },
    maxBytes: plan.spec.maxBodyBytes,
    read: (outcome) => readAnswer(assignment, outcome, { earlier, sent }),
  }
}
