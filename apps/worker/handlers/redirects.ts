import type { CrawlRequest } from '../../core/jobs/request.ts'
import { scopeName, scopeOf } from '../../core/jobs/scope.ts'
import { matchesAny } from '../../core/politeness/patterns.ts'
import { actionOf } from '../../core/reading/follow/actions.ts'
import type { ReceivedPage } from '../../core/reading/reading.ts'
import { redirect } from '../pipeline/classify.ts'
import type { RequestContext } from '../pipeline/context.ts'
import type { TaskResult } from '../pipeline/handle.ts'
import { isStartUrl } from './found-urls.ts'
import { pageEnded } from './page-ending.ts'

/** What a found link may not be redirected to, or null. */
function forbiddenTarget({ job: { spec } }: RequestContext, next: CrawlRequest): string | null {
  if (!scopeOf(next, spec).includes(scopeName(next.url, spec)))
    return `${new URL(next.url).host}, outside the job's scope`
  if (matchesAny(spec.exclude, next.url)) return 'a URL that the job excludes'
  return actionOf(next.url) === 'sure' ? 'a URL that would change something at the site' : null
}

export function followRedirect(
  context: RequestContext,
  next: CrawlRequest,
  status: number | null,
): TaskResult {
  const where = isStartUrl(context) ? null : forbiddenTarget(context, next)
  return where
    ? pageEnded({ code: 'out_of_scope', message: `It redirected to ${where}.` }, status)
    : { effects: [], next }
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
