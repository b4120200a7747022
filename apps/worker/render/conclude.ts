import type { Contact } from '../../core/jobs/task-result.ts'
import type { Pause } from '../../core/politeness/pace.ts'
import { isOutage } from '../../core/store/db/outage.ts'
import { sortAnswer } from '../pipeline/classify.ts'
import type { Assignment, Result } from '../handlers/handler.ts'
import { pageEnded, pageFailed, readContent } from '../handlers/page-content.ts'
import { followRedirect } from '../handlers/page.ts'
import { pauseAt } from '../pipeline/wait.ts'
import { mediaTypeOf } from './intercept.ts'
import type { Rendering } from './rendering.ts'
import type { Run } from './run-page.ts'

/** Leaves the task to be done again. */
export const UNDONE: Result = { effects: [], keepsTask: true }

const FAULT = "Chromium could not be started or could not run the page. The worker's log has the error."

/** A page that goes elsewhere has redirected. Its next hop is a task like any other, under the same limits. */
async function followNavigation({ assignment, page }: Rendering, location: string): Promise<Result> {
  const head = { status: 302, headers: {}, setCookies: [], location }
  const answer = await sortAnswer(assignment, {
    kind: 'response',
    ...head,
    bytes: new Uint8Array(),
    wireBytes: 0,
  })
  if ('reason' in answer) return pageEnded(answer.reason, page.status)
  if (answer.kind !== 'redirect') throw new Error(`A navigation was taken for ${answer.kind}.`)
  return followRedirect(assignment, answer.next, page.status)
}

function readMarkup({ assignment, page }: Rendering, markup: string): Promise<Result> {
  const headers = { ...page.headers, 'content-type': `${mediaTypeOf(page)}; charset=utf-8` }
  return readContent(
    assignment,
    { ...page, headers, bytes: new TextEncoder().encode(markup) },
    null,
    'rendered',
  )
}

/** What a page's time in the browser comes to. */
export async function conclude(rendering: Rendering, run: Run): Promise<Result> {
  const { assignment, page } = rendering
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
      assignment.crawler.log.error(
        { err: run.error, jobId: assignment.plan.jobId },
        'A page could not be rendered.',
      )
      return pageFailed({ code: 'render_failed', message: FAULT }, page.status)
    default:
      return pageFailed(
        { code: 'render_failed', message: 'Chromium crashed twice with this page open.' },
        page.status,
      )
  }
}

/** Blocks the host for a wall that showed only once the page had run. */
export function wallContact({ assignment, page }: Rendering, evidence: string): Contact {
  return {
    request: { startedAt: assignment.crawler.store.clock.now(), durationMs: 0 },
    hold: null,
    wall: { url: page.url, httpStatus: page.status, evidence },
    memory: assignment.host.memory,
    pause: pauseOf(assignment),
  }
}

export function pauseOf({ crawler, plan, host }: Assignment): Pause {
  const demands = { floorMs: crawler.settings.minDelayMs, jobMs: plan.spec.delayMs ?? 0 }
  return pauseAt(host, demands, crawler.store.clock.now())
}
