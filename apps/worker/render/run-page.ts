import { setTimeout as wait } from 'node:timers/promises'
import type { Browser } from 'playwright-core'
import type { StoredCookie } from '../../core/http/cookies.ts'
import { closesInTime } from './browser.ts'
import { giveCookies, takeCookies } from './cookies.ts'
import { intercept, type Traffic, type Upset } from './intercept.ts'
import { failed, LEAST_IDLE_MS, QUIET_MS, SCRIPTS_TOO_SLOW, untilReady, type Ready } from './readiness.ts'
import type { Rendering } from './rendering.ts'
import type { Resources } from './resources.ts'
import { contextOptions, openTab, type Tab } from './tab.ts'

/** How a page's time in the browser ended. */
export type Run = (Ready | { kind: 'browser_lost' } | Upset) & {
  /** The document at the end, if it could be read. Whatever the ending, it may show a wall. */
  markup?: string
  /** For a page that navigated: what its next hop starts with. */
  cookies?: StoredCookie[]
}

export interface RunOptions {
  resources: Resources
  limitMs: number
  signal: AbortSignal
  /** Called as soon as the page needs no more requests. */
  onEnd(): void
}

const OPEN_MS = 30_000
const LAST_LOOK_MS = 1000
const CONTEXT_CLOSE_MS = 8000

async function withMarkup(run: Run, tab: Tab, { context }: Rendering): Promise<Run> {
  const { maxBodyBytes, timeoutMs } = context.job.spec
  const limitMs = run.kind === 'ready' ? Math.max(timeoutMs, LEAST_IDLE_MS) : LAST_LOOK_MS
  const reading = tab.markup(maxBodyBytes)
  const markup = await Promise.race([
    run.kind === 'ready' ? reading : reading.catch(() => undefined),
    wait(limitMs, undefined, { ref: false }),
  ])
  if (typeof markup === 'string' && Buffer.byteLength(markup) <= maxBodyBytes) return { ...run, markup }
  if (run.kind !== 'ready') return run
  return markup === undefined
    ? failed('timeout', SCRIPTS_TOO_SLOW)
    : failed('too_large', `The rendered page is larger than the job's maxBodyBytes of ${maxBodyBytes}.`)
}

async function withCookies(run: Run, tab: Tab, rendering: Rendering): Promise<Run> {
  if (run.kind !== 'navigated') return run
  const cookies = await Promise.race([
    takeCookies(tab.session, rendering),
    wait(LEAST_IDLE_MS, rendering.cookies, { ref: false }),
  ])
  return { ...run, cookies }
}

/** Runs one page in a context of its own. Nothing that the page does can keep this from ending. */
export async function runPage(browser: Browser, rendering: Rendering, options: RunOptions): Promise<Run> {
  const { resources, limitMs } = options
  const { crawler } = rendering.context
  const ended = new AbortController()
  const { signal } = ended
  let upset: (run: Run) => void = () => {}
  const upsets = new Promise<Run>((resolve) => (upset = resolve))
  const onDisconnected = (): void => upset({ kind: 'browser_lost' })
  browser.once('disconnected', onDisconnected)
  options.signal.addEventListener('abort', () => upset({ kind: 'interrupted' }), { signal })
  if (options.signal.aborted) upset({ kind: 'interrupted' })

  const opening = browser.newContext(contextOptions(crawler.settings.userAgent))
  async function prepare(): Promise<{ kind: 'open'; tab: Tab; traffic: Traffic }> {
    const tab = await openTab(await opening, (message) => upset(failed('render_failed', message)))
    await giveCookies(tab.session, rendering)
    const traffic = await intercept(tab, rendering, resources, upset)
    return { kind: 'open', tab, traffic }
  }

  try {
    const stuck = wait(OPEN_MS, { kind: 'browser_lost' as const }, { signal })
    const prepared = await Promise.race([upsets, prepare(), stuck])
    if (prepared.kind !== 'open') return prepared
    const { tab, traffic } = prepared
    const run = await Promise.race([upsets, untilReady(rendering, tab, traffic, { limitMs, signal })])
    const hasDocument = run.kind === 'ready' || run.kind === 'navigated' || run.kind === 'failed'
    return hasDocument ? await withCookies(await withMarkup(run, tab, rendering), tab, rendering) : run
  } catch (error) {
    crawler.log.debug({ err: error }, 'A page was lost in the browser.')
    // The crash event comes just after the error that it causes.
    const replaced = failed(
      'render_failed',
      'The page closed or replaced its document, so it could not be read.',
    )
    return await Promise.race([upsets, wait(QUIET_MS, replaced)])
  } finally {
    ended.abort()
    options.onEnd()
    browser.off('disconnected', onDisconnected)
    // A browser that cannot close a page is of no use to the others, which run again in a new one.
    if (
      !(await closesInTime(
        opening.then((context) => context.close()),
        CONTEXT_CLOSE_MS,
      ))
    )
      void browser.close().catch(() => {})
  }
}
