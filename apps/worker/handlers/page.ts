import { hostOf } from '../../core/host-name.ts'
import type { HostMemory } from '../../core/jobs/host-state.ts'
import type { Reason } from '../../core/jobs/outcomes.ts'
import { sourceOf } from '../../core/jobs/request.ts'
import { probeTask } from '../../core/jobs/task.ts'
import { askForBaseline } from '../comparing/baseline.ts'
import { wallAt, type Failure } from '../pipeline/classify.ts'
import type { RequestContext } from '../pipeline/context.ts'
import type { Handler, TaskResult } from '../pipeline/handle.ts'
import { endsCounter } from './listing.ts'
import { isCacheable, readContent } from './page-content.ts'
import { pageEnded, pageWalled } from './page-ending.ts'
import { readRecentSnapshot } from './recent-snapshot.ts'
import { followRedirect } from './redirects.ts'
import { isOnWrongPage, saysExpired, startAgain } from './search.ts'
import { canServe, readUnmodified } from './unmodified.ts'
import { isOnTheWay, missingOnTheWay, passThrough } from './way-to-page.ts'

export const PAGE_ACCEPT = 'text/html,application/xhtml+xml,application/json;q=0.9,*/*;q=0.8'
const JSON_ACCEPT = 'application/json,*/*;q=0.8'
export const REFUSALS_BEFORE_PROBE = 5

/** For a 401 or a 402. */
export function loginRequired(status: number | null, message: string): Reason | null {
  if (status !== 401 && status !== 402) return null
  return { code: 'login_required', message: `${message} We never log in or pay.` }
}

/** One 403 is a page's error. Several in a row may be a wall, which one probe request decides. */
function forbidden(context: RequestContext, { effects }: TaskResult): TaskResult {
  const { host, job } = context
  const refusals = (host.memory.refusals ?? 0) + 1
  const memory = { refusals }
  if (refusals < REFUSALS_BEFORE_PROBE) return { effects, memory }
  const { lastServedUrl } = host.memory
  if (lastServedUrl) {
    return {
      effects: [...effects, { kind: 'add_task', task: probeTask(job.id ?? '', lastServedUrl) }],
      memory,
    }
  }
  const evidence = `It refused ${refusals} pages in a row with 403, and has served none.`
  return { ...pageWalled(context, wallAt(context, 403, evidence)), memory }
}

function failed(
  context: RequestContext,
  { reason, isExhausted }: Failure,
  status: number | null,
): TaskResult {
  if (status && saysExpired(context, status)) return startAgain(context, status)
  const cause = loginRequired(status, reason.message) ?? missingOnTheWay(context, status) ?? reason
  const result = endsCounter(context, status) ?? pageEnded(cause, status)
  if (status === 403) return forbidden(context, result)
  return { ...result, isExhausted, memory: status === 404 ? { refusals: undefined } : undefined }
}

function served({ request }: RequestContext, result: TaskResult): TaskResult {
  const memory: HostMemory = { refusals: undefined }
  // A probe asks for it with a plain GET.
  if (!result.wall && request.method === 'GET' && !request.state.sentUrl) memory.lastServedUrl = request.url
  return { ...result, memory }
}

function isForBrowser({ options }: RequestContext, headers: Record<string, string>): boolean {
  return options.render !== false && /html|^$/i.test(headers['content-type'] ?? '')
}

/** A POST that a dead worker may have sent counts as sent. */
function isSpent({ request: { method, state }, job }: RequestContext): boolean {
  return method === 'POST' && (state.attempts ?? 0) >= job.spec.maxAttempts
}

export const pageHandler: Handler = {
  /** A series' history at a host must be in its records before anything newer is. Until then the task waits. */
  async resultWithoutRequest(context) {
    const { crawler, job, request } = context
    if (isSpent(context)) {
      const message =
        'The service was interrupted, and the POST may already have been sent as often as maxAttempts allows.'
      return pageEnded({ code: 'interrupted', message }, null)
    }
    if (isOnWrongPage(context)) return startAgain(context, null)
    if (!job.run) return null
    if (await crawler.backfiller.catchUp(job.run.series, hostOf(sourceOf(request))))
      return { effects: [], keepsTask: true }
    if (isOnTheWay(context)) return null
    askForBaseline(context, job.run)
    return readRecentSnapshot(context)
  },

  cache: { variant: (context) => (isCacheable(context) ? context.options.variant : null), canServe },

  downloadOptions: ({ job: { spec }, request }) => ({
    headers: {
      accept: request.state.post?.type.includes('json') ? JSON_ACCEPT : PAGE_ACCEPT,
      ...spec.headers,
    },
    maxBytes: spec.maxBodyBytes,
  }),

  async handle(context, answer, cache) {
    const { status, headers } = answer.response
    switch (answer.kind) {
      case 'content': {
        if (isOnTheWay(context)) return served(context, await passThrough(context, answer.response))
        const end = endsCounter(context, status, answer.response.bytes.length === 0)
        if (end) return served(context, end)
        const stage = isForBrowser(context, headers) ? 'to_render' : 'plain'
        return served(context, await readContent(context, answer.response, cache.entry, stage))
      }
      case 'not_modified':
        return served(context, await readUnmodified(context, headers, answer.entry))
      case 'wall':
        return pageWalled(context, answer.wall)
      case 'redirect':
        return followRedirect(context, answer.next, status)
      case 'retry':
        return { effects: [], next: answer.next }
      case 'private':
        return pageEnded(answer.reason, null)
      case 'failed':
        return failed(context, answer, status)
    }
  },

  giveUp: (_context, reason) => pageEnded(reason, null),
}
