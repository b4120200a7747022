import { setTimeout as wait } from 'node:timers/promises'
import type { PageWarning, Reason } from '../../core/jobs/outcomes.ts'
import { TOO_LATE } from '../scheduling/direct-fetch.ts'
import { isSameSite } from './headers.ts'
import type { Traffic, Upset } from './intercept.ts'
import { refusalWarnings, withRefusals, type Refusal } from './refusals.ts'
import { renderOptionsOf, type Rendering } from './rendering.ts'
import { saysHostIsDown, TOO_MANY } from './resources.ts'
import { createScroller, LONGEST_SCROLL_MS, type Scroller } from './scroll.ts'
import type { Tab } from './tab.ts'

export interface Ready {
  kind: 'ready'
  warnings: PageWarning[]
}

/** A page that is being waited for. */
interface Watch {
  rendering: Rendering
  tab: Tab
  traffic: Traffic
  scroller: Scroller
  signal: AbortSignal
  /** Set once the page could be read, and is only being scrolled: how many refusals it had by then. */
  refusalsWhenLoaded?: number
}

const LOOK_EVERY_MS = 50
/** A page with no request for this long counts as loaded. */
export const QUIET_MS = 500
/** A page that reacts to a scroll does so at once, so most pages need not wait the whole of `QUIET_MS` again. */
const REACTION_MS = 250
/** A small `timeoutMs` is meant for the network, and must not fail a page on a busy machine. */
export const LEAST_IDLE_MS = 3000

export const SCRIPTS_TOO_SLOW = "The page's scripts did not finish in time."
const SCROLLING_CUT_SHORT: PageWarning = {
  code: 'not_whole',
  message:
    'The page reached its limit of time or of requests while it was being scrolled, and may have more.',
}

export function failed(code: Reason['code'], message: string): Upset {
  return { kind: 'failed', reason: { code, message } }
}

function isLimit({ reason }: Refusal): boolean {
  return reason === TOO_MANY || reason === TOO_LATE
}

/** A page that loaded without a resource from its own site would be stored as if the site had changed. */
function incomplete({ rendering, traffic, refusalsWhenLoaded = Infinity }: Watch): Upset | null {
  const { url: pageUrl } = rendering.page
  if (renderOptionsOf(rendering.context).waitFor !== undefined) return null
  const missed = traffic.refusals
    .filter((refused, index) => index < refusalsWhenLoaded || !isLimit(refused))
    .filter(({ url, reason }) => reason === TOO_MANY || (saysHostIsDown(reason) && isSameSite(url, pageUrl)))
  if (missed.length === 0) return null
  return failed('render_failed', withRefusals('The page is incomplete.', missed, pageUrl))
}

function ready(watch: Watch, isOverdue: boolean): Ready | Upset {
  const { rendering, traffic, scroller, refusalsWhenLoaded = Infinity } = watch
  const { url: pageUrl } = rendering.page
  const isOwnLimit = (refused: Refusal): boolean => isLimit(refused) && isSameSite(refused.url, pageUrl)
  const isCutShort = isOverdue || traffic.refusals.slice(refusalsWhenLoaded).some(isOwnLimit)
  const warnings = [
    ...(isCutShort ? [SCROLLING_CUT_SHORT] : []),
    ...scroller.warnings(),
    ...refusalWarnings(traffic.refusals, pageUrl),
  ]
  return incomplete(watch) ?? { kind: 'ready', warnings }
}

function timedOut({ rendering, traffic }: Watch, isIdle: boolean): Upset {
  const { waitFor } = renderOptionsOf(rendering.context)
  const unsettled = isIdle
    ? SCRIPTS_TOO_SLOW
    : 'The page kept making requests until its deadline. Set render.waitFor to say when it is ready.'
  const what = waitFor === undefined ? unsettled : `Nothing matched waitFor "${waitFor}" in time.`
  return failed('timeout', withRefusals(what, traffic.refusals, rendering.page.url))
}

async function loadAndScroll(watch: Watch): Promise<Ready | Upset> {
  const { rendering, tab, traffic, scroller, signal } = watch
  const { waitFor, scroll } = renderOptionsOf(rendering.context)
  await tab.open(rendering.page.url)
  let lastBusyAt = performance.now()
  for (;;) {
    const askedAt = performance.now()
    const { isParsed, isFound } = await tab.look(waitFor)
    if (isFound === null)
      return failed('render_failed', `Chromium does not know the waitFor selector "${waitFor}".`)
    if (isParsed && isFound && !scroll) return ready(watch, false)
    // A page that is slow to answer is running scripts, and is not quiet.
    if (!isParsed || performance.now() - askedAt > QUIET_MS / 2) lastBusyAt = performance.now()
    const isQuiet = traffic.pending === 0 && askedAt - Math.max(lastBusyAt, traffic.lastBusyAt) >= QUIET_MS
    const isLoaded = waitFor === undefined ? isQuiet : isParsed && isFound
    if (isLoaded && watch.refusalsWhenLoaded === undefined) {
      const failure = incomplete(watch)
      if (failure) return failure
      watch.refusalsWhenLoaded = traffic.refusals.length
    }
    if (isQuiet) {
      const step = await scroller.step()
      if (step === 'done' && watch.refusalsWhenLoaded !== undefined) return ready(watch, false)
      lastBusyAt = performance.now() - (QUIET_MS - REACTION_MS)
      if (step === 'scrolled') traffic.lastBusyAt = Math.max(traffic.lastBusyAt, lastBusyAt)
    }
    await wait(LOOK_EVERY_MS, undefined, { signal })
  }
}

/** Time spent waiting for the gate is not the page's fault, so only the longer limit counts it. */
async function untilOverdue(watch: Watch, limitMs: number): Promise<Ready | Upset> {
  const { rendering, traffic, signal } = watch
  const endsAt = performance.now() + limitMs
  const idleMs = Math.max(rendering.context.job.spec.timeoutMs, LEAST_IDLE_MS)
  for (;;) {
    await wait(LOOK_EVERY_MS, undefined, { signal })
    const now = performance.now()
    const isLoaded = watch.refusalsWhenLoaded !== undefined
    const allowedMs = idleMs + (isLoaded ? LONGEST_SCROLL_MS : 0)
    const isIdle = traffic.pending === 0 && now - traffic.lastBusyAt > allowedMs
    if (isIdle || now > endsAt) return isLoaded ? ready(watch, true) : timedOut(watch, isIdle)
  }
}

/** Opens the page, and waits until it can be read or its time is up. */
export function untilReady(
  rendering: Rendering,
  tab: Tab,
  traffic: Traffic,
  { limitMs, signal }: { limitMs: number; signal: AbortSignal },
): Promise<Ready | Upset> {
  const scroller = createScroller(tab, traffic, renderOptionsOf(rendering.context).scroll)
  const watch: Watch = { rendering, tab, traffic, scroller, signal }
  return Promise.race([loadAndScroll(watch), untilOverdue(watch, limitMs)])
}
