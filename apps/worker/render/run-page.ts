import { setTimeout as wait } from 'node:timers/promises'
import type { Browser } from 'playwright-core'
import type { Reason } from '../../core/jobs/outcomes.ts'
import { redactText } from '../../core/reading/redaction/text.ts'
import { closesInTime } from './browser.ts'
import { isSameSite } from './headers.ts'
import { intercept, type BlockedRequest, type Traffic, type Upset } from './intercept.ts'
import type { UrlOptions } from '../job-options.ts'
import type { Rendering } from './rendering.ts'
import { saysHostIsDown, TOO_MANY, type Resources } from './resources.ts'
import { contextOptions, openTab, type Tab } from './tab.ts'

/** How a page's time in the browser ended. */
export type Run = ({ kind: 'ready' } | { kind: 'browser_lost' } | Upset) & {
  /** The document at the end, if it could be read. Whatever the ending, it may show a wall. */
  markup?: string
}

export interface RunOptions {
  resources: Resources
  limitMs: number
  signal: AbortSignal
  /** Called as soon as the page needs no more requests. */
  onEnd(): void
}

const LOOK_EVERY_MS = 50
/** A page with no request for this long counts as loaded. */
const QUIET_MS = 500
/** A small `timeoutMs` is meant for the network, and must not fail a page on a busy machine. */
const LEAST_IDLE_MS = 3000
const OPEN_MS = 30_000
const LAST_LOOK_MS = 1000
const CONTEXT_CLOSE_MS = 8000
const REFUSALS_NAMED = 3

function failed(code: Reason['code'], message: string): Upset {
  return { kind: 'failed', reason: { code, message } }
}

/** A query may hold what a page knows of a person, so it is left out. */
function describe(blocked: BlockedRequest[]): string {
  const lines = blocked.map(({ method, url, reason }) => {
    const { origin, pathname } = new URL(url)
    return ` Refused: ${method} ${origin}${redactText(pathname).slice(0, 200)}. ${reason.message}`
  })
  const distinct = [...new Set(lines)]
  const more = distinct.length - REFUSALS_NAMED
  return distinct.slice(0, REFUSALS_NAMED).join('') + (more > 0 ? ` And ${more} more.` : '')
}

function timedOut({ context, page }: Rendering, blocked: BlockedRequest[], isIdle: boolean): Upset {
  const waitFor = waitForOf(context.options)
  const unsettled = isIdle
    ? "The page's scripts did not finish in time."
    : 'The page kept making requests until its deadline. Set render.waitFor to say when it is ready.'
  const what = waitFor === undefined ? unsettled : `Nothing matched waitFor "${waitFor}" in time.`
  // The site's own requests are the likelier cause.
  const isOwn = ({ url }: BlockedRequest): number => Number(isSameSite(url, page.url))
  return failed('timeout', what + describe(blocked.toSorted((a, b) => isOwn(b) - isOwn(a))))
}

function waitForOf({ render }: UrlOptions): string | undefined {
  return render === false ? undefined : render.waitFor
}

/** A page that loaded without a resource from its own site would be stored as if the site had changed. */
function loaded({ page }: Rendering, { blocked }: Traffic): Run {
  const missed = blocked.filter(
    ({ url, reason }) => reason === TOO_MANY || (saysHostIsDown(reason) && isSameSite(url, page.url)),
  )
  return missed.length > 0
    ? failed('render_failed', `The page is incomplete.${describe(missed)}`)
    : { kind: 'ready' }
}

async function untilReady(
  rendering: Rendering,
  tab: Tab,
  traffic: Traffic,
  signal: AbortSignal,
): Promise<Run> {
  const waitFor = waitForOf(rendering.context.options)
  await tab.open(rendering.page.url)
  let lastBusyAt = performance.now()
  for (;;) {
    const askedAt = performance.now()
    const { isParsed, isFound } = await tab.look(waitFor)
    if (isFound === null)
      return failed('render_failed', `Chromium does not know the waitFor selector "${waitFor}".`)
    if (isParsed && isFound) return { kind: 'ready' }
    // A page that is slow to answer is running scripts, and is not quiet.
    if (!isParsed || performance.now() - askedAt > QUIET_MS / 2) lastBusyAt = performance.now()
    const isQuiet = traffic.pending === 0 && askedAt - Math.max(lastBusyAt, traffic.lastBusyAt) >= QUIET_MS
    if (waitFor === undefined && isQuiet) return loaded(rendering, traffic)
    await wait(LOOK_EVERY_MS, undefined, { signal })
  }
}

/** Time spent waiting for the gate is not the page's fault, so only the longer limit counts it. */
async function untilOverdue(
  rendering: Rendering,
  traffic: Traffic,
  limitMs: number,
  signal: AbortSignal,
): Promise<Run> {
  const endsAt = performance.now() + limitMs
  const idleMs = Math.max(rendering.context.job.spec.timeoutMs, LEAST_IDLE_MS)
  for (;;) {
    await wait(LOOK_EVERY_MS, undefined, { signal })
    const now = performance.now()
    const isIdle = traffic.pending === 0 && now - traffic.lastBusyAt > idleMs
    if (isIdle || now > endsAt) return timedOut(rendering, traffic.blocked, isIdle)
  }
}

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
    ? failed('timeout', "The page's scripts did not finish in time.")
    : failed('too_large', `The rendered page is larger than the job's maxBodyBytes of ${maxBodyBytes}.`)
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
    const traffic = await intercept(
      tab.session,
      { page: rendering.page, frameId: tab.frameId, resources },
      upset,
    )
    return { kind: 'open', tab, traffic }
  }

  try {
    const stuck = wait(OPEN_MS, { kind: 'browser_lost' as const }, { signal })
    const prepared = await Promise.race([upsets, prepare(), stuck])
    if (prepared.kind !== 'open') return prepared
    const { tab, traffic } = prepared
    const run = await Promise.race([
      upsets,
      untilReady(rendering, tab, traffic, signal),
      untilOverdue(rendering, traffic, limitMs, signal),
    ])
    const hasDocument = run.kind === 'ready' || run.kind === 'navigated' || run.kind === 'failed'
    return hasDocument ? await withMarkup(run, tab, rendering) : run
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
