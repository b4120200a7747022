import type { CrawlRequest } from '../../core/jobs/request.ts'
import { scopeName, scopeOf } from '../../core/jobs/scope.ts'
import { matchesAny } from '../../core/politeness/patterns.ts'
import type { ReceivedPage } from '../../core/reading/reading.ts'
import { redirect } from '../pipeline/classify.ts'
import type { RequestContext } from '../pipeline/context.ts'
import type { TaskResult } from '../pipeline/handle.ts'
import { isStartUrl } from './found-urls.ts'
import { pageEnded } from './page-ending.ts'

export function followRedirect(
  context: RequestContext,
  next: CrawlRequest,
  status: number | null,
): TaskResult {
  const { spec } = context.job
  const leaves = !scopeOf(next, spec).includes(scopeName(next.url, spec))
  if (isStartUrl(context) || !(leaves || matchesAny(spec.exclude, next.url))) return { effects: [], next }
  const where = leaves ? `${new URL(next.url).host}, outside the job's scope` : 'a URL that the job excludes'
  return pageEnded({ code: 'out_of_scope', message: `It redirected to ${where}.` }, status)
}

/** An immediate refresh is a hop like any other, under the same limits. */
export function followRefresh(
  context: RequestContext,
  { status, setCookies = [] }: ReceivedPage,
  location: string,
): TaskResult {
  const hop = redirect(context, { location, setCookies })
  return hop.kind === 'failed' ? pageEnded(hop.reason, status) : followRedirect(context, hop.next, status)
}
