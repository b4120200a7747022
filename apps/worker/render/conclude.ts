import type { StoredCookie } from '../../core/http/cookies.ts'
import type { PageWarning } from '../../core/jobs/outcomes.ts'
import { tidyStartUrl } from '../../core/reading/urls.ts'
import { isOutage } from '../../core/store/db/outage.ts'
import { readContent } from '../handlers/page-content.ts'
import { pageEnded } from '../handlers/page-ending.ts'
import { followRedirect } from '../handlers/redirects.ts'
import { redirect } from '../pipeline/classify.ts'
import type { TaskResult } from '../pipeline/handle.ts'
import { UNDONE } from '../scheduling/commit-result.ts'
import { mediaTypeOf } from './intercept.ts'
import type { Rendering } from './rendering.ts'
import type { Run } from './run-page.ts'

const FAULT = "Chromium could not be started or could not run the page. The worker's log has the error."

/** As Set-Cookie headers. `redirect` needs them to tell a loop from a page that is come back to with a new cookie. */
function newCookies(earlier: StoredCookie[] = [], cookies: StoredCookie[] = []): string[] {
  const lineOf = ({ name, value, path }: StoredCookie): string => `${name}=${value}; Path=${path}`
  const known = new Set(earlier.map(lineOf))
  return cookies.map(lineOf).filter((line) => !known.has(line))
}

/** A navigation counts as a redirect. Its next hop is a task like any other, under the same limits. */
function followNavigation(
  { context, page }: Rendering,
  location: string,
  cookies: StoredCookie[] | undefined,
): TaskResult {
  const hop = redirect(context, { location, setCookies: newCookies(context.request.state.cookies, cookies) })
  if (hop.kind === 'failed') return pageEnded(hop.reason, page.status)
  // Unlike a redirect, it has its own route and does not inherit the page's.
  const target = tidyStartUrl(location, true)
  const url = 'url' in target ? target.url : hop.next.url
  return followRedirect(context, { ...hop.next, url, state: { ...hop.next.state, cookies } }, page.status)
}

function withWarnings(result: TaskResult, warnings: PageWarning[]): TaskResult {
  const effects = result.effects.map((effect) =>
    effect.kind === 'fetched' ? { ...effect, warnings: [...effect.warnings, ...warnings] } : effect,
  )
  return { ...result, effects }
}

function readMarkup({ context, page }: Rendering, markup: string): Promise<TaskResult> {
  const headers = { ...page.headers, 'content-type': `${mediaTypeOf(page)}; charset=utf-8` }
  return readContent(context, { ...page, headers, bytes: new TextEncoder().encode(markup) }, null, 'rendered')
}

/** The task's result after the page has run in the browser. */
export async function conclude(rendering: Rendering, run: Run): Promise<TaskResult> {
  const { context, page } = rendering
  const read = run.markup === undefined ? null : await readMarkup(rendering, run.markup)
  if (read?.wall) return read
  if (read && run.kind === 'ready') return withWarnings(read, run.warnings)
  switch (run.kind) {
    case 'navigated':
      return followNavigation(rendering, run.url, run.cookies)
    case 'failed':
      return pageEnded(run.reason, run.httpStatus ?? page.status)
    case 'interrupted':
      return UNDONE
    case 'fault':
      if (isOutage(run.error)) return UNDONE
      context.crawler.log.error({ err: run.error, jobId: context.job.id }, 'A page could not be rendered.')
      return pageEnded({ code: 'render_failed', message: FAULT }, page.status)
    default:
      return pageEnded(
        { code: 'render_failed', message: 'Chromium crashed twice with this page open.' },
        page.status,
      )
  }
}
