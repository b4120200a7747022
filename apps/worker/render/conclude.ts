import { isOutage } from '../../core/store/db/outage.ts'
import { pageEnded, readContent } from '../handlers/page-content.ts'
import { followRedirect } from '../handlers/page.ts'
import { redirect } from '../pipeline/classify.ts'
import type { TaskResult } from '../pipeline/handle.ts'
import { UNDONE } from '../scheduling/commit-result.ts'
import { mediaTypeOf } from './intercept.ts'
import type { Rendering } from './rendering.ts'
import type { Run } from './run-page.ts'

const FAULT = "Chromium could not be started or could not run the page. The worker's log has the error."

/** A navigation counts as a redirect. Its next hop is a task like any other, under the same limits. */
function followNavigation({ context, page }: Rendering, location: string): TaskResult {
  const hop = redirect(context, { location, setCookies: [] })
  return hop.kind === 'failed'
    ? pageEnded(hop.reason, page.status)
    : followRedirect(context, hop.next, page.status)
}

function readMarkup({ context, page }: Rendering, markup: string): Promise<TaskResult> {
  const headers = { ...page.headers, 'content-type': `${mediaTypeOf(page)}; charset=utf-8` }
  return readContent(context, { ...page, headers, bytes: new TextEncoder().encode(markup) }, null, 'rendered')
}

/** The task's result after the page has run in the browser. */
export async function conclude(rendering: Rendering, run: Run): Promise<TaskResult> {
  const { context, page } = rendering
  const read = run.markup === undefined ? null : await readMarkup(rendering, run.markup)
  if (read && (read.wall || run.kind === 'ready')) return read
  switch (run.kind) {
    case 'navigated':
      return followNavigation(rendering, run.url)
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
