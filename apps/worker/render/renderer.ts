import { setMaxListeners } from 'node:events'
import { repeat } from '../../core/repeat.ts'
import { isOutage } from '../../core/store/db/outage.ts'
import type { Crawler } from '../crawler.ts'
import type { RequestContext } from '../pipeline/context.ts'
import type { TaskResult } from '../pipeline/handle.ts'
import { blockHost } from '../pipeline/update-host.ts'
import { pauseOf } from '../pipeline/wait.ts'
import { commitResult, UNDONE } from '../scheduling/commit-result.ts'
import { createBrowserKeeper } from './browser.ts'
import { conclude } from './conclude.ts'
import { createSlots } from './slots.ts'
import { renderDeadlineMs, renderLimitMs, type Rendering } from './rendering.ts'
import { createResources } from './resources.ts'
import { runPage, type Run } from './run-page.ts'
import { createScriptCache } from './script-cache.ts'

export interface Renderer {
  /** Runs the page in the browser and commits its result. */
  start(rendering: Rendering): void
  /** Ends the renders, and leaves their tasks to be done again. */
  close(): Promise<void>
}

const PAGES_AT_ONCE = 4
const WATCH_EVERY_MS = 250

const NO_CHROMIUM: Run = {
  kind: 'failed',
  reason: {
    code: 'render_failed',
    message:
      'The worker that took this page has no Chromium. Install it on PATH or set TREADLIGHT_CHROMIUM_PATH on every worker, then restart them.',
  },
}

function markBusy({ crawler, job, host }: RequestContext, busyUntil: number | null): Promise<boolean> {
  const commit = { jobId: job.id, host: host.host, fence: null, consumes: null, effects: [] }
  return crawler.committer.commit({ ...commit, at: crawler.store.clock.now(), progress: { busyUntil } })
}

/** Until `ended`: shows that this worker is alive, and ends the render if its job may no longer run. */
function watchJob(context: RequestContext, ended: AbortSignal, callOff: () => void): Promise<void> {
  const { crawler, job, host } = context
  const limitMs = renderLimitMs(job)
  async function look(): Promise<void> {
    const work = (await crawler.lookups.openWork([host.host])).find(({ jobId }) => jobId === job.id)
    const now = crawler.store.clock.now()
    if (!work) callOff()
    else if (work.busyUntil !== null && work.busyUntil - now < limitMs / 2)
      await markBusy(context, now + limitMs)
  }
  return repeat(WATCH_EVERY_MS, ended, look, (error) =>
    crawler.log.debug({ err: error }, 'A render could not check on its job.'),
  )
}

async function commit({ context, task, askedAt }: Rendering, result: TaskResult): Promise<void> {
  if (result.wall) await blockHost(context, result.wall, null)
  const counted = await commitResult(context, task, result, {
    fence: null,
    askedAt,
    progress: { busyUntil: null },
  })
  // The task is gone, but the job's others at the host must not wait for it.
  if (!counted) await markBusy(context, null)
}

export function createRenderer({ settings, store, log }: Crawler): Renderer {
  const browsers =
    settings.chromiumPath === undefined ? null : createBrowserKeeper(settings.chromiumPath, log)
  const cache = createScriptCache(store.clock)
  const slots = createSlots(PAGES_AT_ONCE)
  const underWay = new Map<Promise<void>, AbortController>()
  const lastRequests = new Set<Promise<unknown>>()
  let isClosed = false

  /** The deadline runs from here, so that the wait for a slot costs a page nothing. */
  async function runOnce(rendering: Rendering, calledOff: AbortSignal): Promise<Run> {
    if (!browsers) return NO_CHROMIUM
    const { context } = rendering
    return browsers.use(async (browser) => {
      const ended = new AbortController()
      const signal = AbortSignal.any([calledOff, ended.signal])
      setMaxListeners(0, signal)
      const limitMs = renderDeadlineMs(context, pauseOf(context).ms)
      const resources = createResources(context, cache, { deadline: store.clock.now() + limitMs, signal })
      const run = await runPage(browser, rendering, {
        resources,
        limitMs,
        signal,
        onEnd: () => ended.abort(),
      })
      // A request under way is left to end. Only one at the page's own host holds up the result.
      const drained = resources.drained().finally(() => lastRequests.delete(drained))
      lastRequests.add(drained)
      await resources.drained(context.host.host)
      return run
    })
  }

  async function resultOf(rendering: Rendering, calledOff: AbortSignal): Promise<TaskResult> {
    try {
      const run = await slots.take(calledOff, async () => {
        const first = await runOnce(rendering, calledOff)
        // Another page may have brought the browser down.
        return first.kind === 'browser_lost' && !calledOff.aborted ? runOnce(rendering, calledOff) : first
      })
      return run && (run.kind !== 'browser_lost' || !calledOff.aborted)
        ? await conclude(rendering, run)
        : UNDONE
    } catch (error) {
      return conclude(rendering, { kind: 'fault', error })
    }
  }

  async function render(rendering: Rendering, calledOff: AbortController): Promise<void> {
    const ended = new AbortController()
    const watching = watchJob(rendering.context, ended.signal, () => calledOff.abort())
    const result = await resultOf(rendering, calledOff.signal)
    ended.abort()
    await watching
    await commit(rendering, result)
  }

  return {
    start(rendering) {
      const calledOff = new AbortController()
      if (isClosed) calledOff.abort()
      const done: Promise<void> = render(rendering, calledOff)
        .catch((error) =>
          log[isOutage(error) ? 'debug' : 'error']({ err: error }, 'A render could not be stored.'),
        )
        .finally(() => underWay.delete(done))
      underWay.set(done, calledOff)
    },
    async close() {
      isClosed = true
      for (const calledOff of underWay.values()) calledOff.abort()
      await Promise.all(underWay.keys())
      await Promise.all([...lastRequests, browsers?.close()])
    },
  }
}
