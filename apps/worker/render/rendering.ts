import type { StoredCookie } from '../../core/http/cookies.ts'
import type { RenderOptions } from '../../core/jobs/spec.ts'
import type { Task } from '../../core/jobs/task.ts'
import type { ReceivedPage } from '../../core/reading/reading.ts'
import type { CrawlJob } from '../job-options.ts'
import type { RequestContext } from '../pipeline/context.ts'

/** A page whose document a turn has fetched, and that has yet to run in the browser. */
export interface Rendering {
  context: RequestContext
  task: Task
  isScrape: boolean
  page: ReceivedPage
  askedAt: number | undefined
  /** What the site has set on the way to the document, and with it. */
  cookies: StoredCookie[] | undefined
}

const SCROLL_MS = 2000

export function renderOptionsOf({ options }: RequestContext): RenderOptions {
  return options.render || {}
}

/** Each of a page's requests waits for its host's pause, so a render is given far longer than one response. */
export function renderDeadlineMs(context: RequestContext, pauseMs: number): number {
  const { scroll = 0 } = renderOptionsOf(context)
  return Math.max(4 * context.job.spec.timeoutMs, 20_000) + 20 * pauseMs + scroll * (SCROLL_MS + 2 * pauseMs)
}

/** After this long without a sign of life, the worker is taken for dead and the page is fetched again. */
export function renderLimitMs({ spec }: CrawlJob): number {
  return spec.timeoutMs + 30_000
}
