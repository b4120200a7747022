import { setMaxListeners } from 'node:events'
import { createBudget } from '../../core/http/budget.ts'
import { Spool } from '../../core/http/spool.ts'
import { MB, sizeOf } from '../../core/reading/size.ts'
import { repeat } from '../../core/repeat.ts'
import { isOutage } from '../../core/store/db/outage.ts'
import type { Crawler } from '../crawler.ts'
import { makeWithin, type Room } from '../memory.ts'
import type { RequestContext } from '../pipeline/context.ts'
import type { TaskResult } from '../pipeline/handle.ts'
import { blockHost } from '../pipeline/update-host.ts'
import { pauseOf } from '../pipeline/wait.ts'
import { commitResult, UNDONE } from '../scheduling/commit-result.ts'
import { createBrowserKeeper } from './browser.ts'
import { conclude } from './conclude.ts'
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
const WAITING_DOCUMENT_BYTES = 32 * MB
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

/** Gives the rendering another body for its document, and returns the one that it had. */
function swapBody(rendering: Rendering, bytes: Uint8Array = new Uint8Array()): Uint8Array {
  const had = rendering.page.bytes
  rendering.page = { ...rendering.page, bytes }
  return had
}

export function createRenderer({ settings, store, log, memory, halted }: Crawler): Renderer {
  const browsers =
    settings.chromiumPath === undefined ? null : createBrowserKeeper(settings.chromiumPath, log)
  const cache = createScriptCache(store.clock)
  const slots = createBudget({ upTo: Infinity, capacity: PAGES_AT_ONCE })
  const documents = createBudget({ upTo: Infinity, capacity: WAITING_DOCUMENT_BYTES })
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

  async function runInSlot(rendering: Rendering, calledOff: AbortSignal, room: Room): Promise<TaskResult> {
    const first = await runOnce(rendering, calledOff)
    // Another page may have brought the browser down.
    const run =
      first.kind === 'browser_lost' && !calledOff.aborted ? await runOnce(rendering, calledOff) : first
    if (run.kind === 'browser_lost' && calledOff.aborted) return UNDONE
    // The slot is kept until there is room for the result, so that results do not pile up before a slow database.
    return makeWithin(
      room.result,
      () => conclude(rendering, run),
      ({ effects }) => sizeOf(effects),
    )
  }

  /** Any number of documents may wait for a slot. They take no room for bodies meanwhile, which crawls would lack. */
  async function resultOf(rendering: Rendering, calledOff: AbortSignal, room: Room): Promise<TaskResult> {
    const document = new Spool({ ...room, buffer: documents.claim() })
    // A budget serves its owners in turn, so scrapes alternate with all other pages.
    const slot = slots.claim(rendering.isScrape ? 'scrapes' : 'others', calledOff)
    try {
      await document.add(swapBody(rendering))
      await slot.hold(1).catch(() => {})
      if (calledOff.aborted) return UNDONE
      swapBody(rendering, await document.read())
      return await runInSlot(rendering, calledOff, room)
    } catch (error) {
      return halted.aborted ? UNDONE : await conclude(rendering, { kind: 'fault', error })
    } finally {
      slot.release()
      swapBody(rendering)
      await document.discard()
    }
  }

  async function render(rendering: Rendering, calledOff: AbortController, room: Room): Promise<void> {
    const ended = new AbortController()
    const watching = watchJob(rendering.context, ended.signal, () => calledOff.abort())
    const result = await resultOf(rendering, calledOff.signal, room)
    ended.abort()
    await watching
    await commit(rendering, result)
  }

  return {
    start(rendering) {
      const calledOff = new AbortController()
      if (isClosed) calledOff.abort()
      const room = memory.room(rendering.context.job.id)
      const done: Promise<void> = render(rendering, calledOff, room)
        .finally(() => room.release())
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
