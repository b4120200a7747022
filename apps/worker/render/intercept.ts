import { STATUS_CODES } from 'node:http'
import type { CDPSession } from 'playwright-core'
import { hostOf } from '../../core/host-name.ts'
import type { Reason } from '../../core/jobs/outcomes.ts'
import type { RequestState } from '../../core/jobs/request.ts'
import { charsetLabel } from '../../core/reading/formats/charset.ts'
import type { ReceivedPage } from '../../core/reading/reading.ts'
import { asBuffer, charsetOf } from '../../core/text.ts'
import { headersForBrowser } from './headers.ts'
import type { Resources } from './resources.ts'
import type { Reply } from './script-cache.ts'

export interface BlockedRequest {
  method: string
  url: string
  reason: Reason
}

/** What ends a render before its page is ready. */
export type Upset =
  | { kind: 'navigated'; url: string }
  | { kind: 'failed'; reason: Reason; httpStatus?: number | null }
  /** Stopped by the service, so the page has to be done again. */
  | { kind: 'interrupted' }
  | { kind: 'fault'; error: unknown }

/** The state of a page's requests so far. Times are `performance.now()`. */
export interface Traffic {
  pending: number
  lastBusyAt: number
  blocked: BlockedRequest[]
}

/** The part of the DevTools protocol's Fetch.requestPaused that is used. */
interface Paused {
  requestId: string
  redirectedRequestId?: string
  /** A download has none. */
  networkId?: string
  frameId: string
  resourceType: string
  request: { url: string; method: string; headers: Record<string, string> }
}

/** A worker's script comes as "Other". */
const CODE = new Set(['Script', 'Stylesheet', 'Other'])
const DATA = new Set(['XHR', 'Fetch'])
/** Counts requests of all kinds, refused ones included: a page that makes more is in a loop. */
const MOST_INTERCEPTED = 5000
/** A page that asks for the same URL more often is polling, and will never become idle. */
const REPEATS_AWAITED = 2

const NOTHING: Reply = { status: 204, headers: {}, bytes: new Uint8Array() }
/** An image that fails makes many pages swap in a placeholder, and the real address would be lost. */
const BLANK_IMAGE: Reply = {
  status: 200,
  headers: { 'content-type': 'image/svg+xml' },
  bytes: Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'),
}
const READS_ONLY: Reason = { code: 'render_failed', message: 'Only GET and HEAD are sent.' }
const NO_FRAMES: Reason = { code: 'render_failed', message: 'Frames are not loaded.' }

export function mediaTypeOf({ headers }: ReceivedPage): string {
  return /xhtml/i.test(headers['content-type'] ?? '') ? 'application/xhtml+xml' : 'text/html'
}

/** The browser is told the charset that the reader would find, since it guesses differently. */
function documentOf(page: ReceivedPage): Reply {
  const type = `${mediaTypeOf(page)}; charset=${charsetOf(page.bytes, charsetLabel(page.headers['content-type']))}`
  return { status: 200, headers: { ...page.headers, 'content-type': type }, bytes: page.bytes }
}

/** Prefetches, service workers, icons and event streams, which the resource type does not tell apart. */
function isUnwanted(headers: Headers): boolean {
  const accept = headers.get('accept') ?? ''
  return (
    headers.has('sec-purpose') ||
    headers.has('service-worker') ||
    /^(image\/|text\/event-stream$)/.test(accept)
  )
}

/** OPTIONS is never sent. The answer to the request itself must still pass CORS. */
function preflightAnswer(asked: Headers): Reply {
  const headers = {
    'access-control-allow-origin': asked.get('origin') ?? '*',
    'access-control-allow-credentials': 'true',
    'access-control-allow-methods': asked.get('access-control-request-method') ?? 'GET',
    'access-control-allow-headers': asked.get('access-control-request-headers') ?? '',
  }
  return { ...NOTHING, headers }
}

/**
 * Answers every request of a page. It uses the DevTools protocol, because Playwright's routes
 * grant CORS to every answer and do not intercept the next hop of a redirect.
 */
export async function intercept(
  session: CDPSession,
  { page, frameId, resources }: { page: ReceivedPage; frameId: string; resources: Resources },
  upset: (upset: Upset) => void,
): Promise<Traffic> {
  const traffic: Traffic = { pending: 0, lastBusyAt: performance.now(), blocked: [] }
  const chains = new Map<string, RequestState>()
  const repeats = new Map<string, number>()
  let intercepted = 0
  let hasDocument = false

  function refuse({ request: { method, url } }: Paused, reason: Reason): null {
    traffic.blocked.push({ method, url, reason })
    return null
  }

  function answerNavigation(paused: Paused): Reply | null {
    const { url, method } = paused.request
    if (paused.networkId === undefined) return null
    if (paused.frameId !== frameId) return refuse(paused, NO_FRAMES)
    if (!hasDocument) {
      hasDocument = true
      return documentOf(page)
    }
    if (method !== 'GET') refuse(paused, READS_ONLY)
    else if (url !== page.url) upset({ kind: 'navigated', url })
    // With a 204 the browser stays on the page that it has.
    return NOTHING
  }

  async function answerResource(paused: Paused): Promise<Reply | null> {
    const { url, method, headers } = paused.request
    const isCode = CODE.has(paused.resourceType)
    const chain = chains.get(paused.redirectedRequestId ?? '')
    const times = (repeats.get(url) ?? 0) + 1
    repeats.set(url, times)
    const isAwaited = times <= REPEATS_AWAITED
    if (isAwaited) traffic.pending++
    const resource = await resources.get({
      url,
      method: method === 'HEAD' ? method : 'GET',
      isCode,
      headers,
      chain,
    })
    if (isAwaited) Object.assign(traffic, { pending: traffic.pending - 1, lastBusyAt: performance.now() })
    if (resource.kind === 'reply') {
      if (resource.chain) chains.set(paused.requestId, resource.chain)
      return resource.reply
    }
    const { reason, httpStatus } = resource
    const isShutOut = ['wall', 'host_blocked', 'do_not_crawl'].includes(reason.code)
    if (reason.code === 'interrupted') upset({ kind: 'interrupted' })
    else if (isShutOut && hostOf(url) === hostOf(page.url)) upset({ kind: 'failed', reason, httpStatus })
    return refuse(paused, reason)
  }

  function answer(paused: Paused): Promise<Reply | null> | Reply | null {
    const { resourceType, request } = paused
    if (++intercepted > MOST_INTERCEPTED) {
      const message = `The page made more than ${MOST_INTERCEPTED} requests.`
      upset({ kind: 'failed', reason: { code: 'render_failed', message } })
      return null
    }
    if (resourceType === 'Document') return answerNavigation(paused)
    if (resourceType === 'Image') return BLANK_IMAGE
    const headers = new Headers(request.headers)
    if (request.method === 'OPTIONS' && headers.has('access-control-request-method'))
      return preflightAnswer(headers)
    if (isUnwanted(headers) || !(CODE.has(resourceType) || DATA.has(resourceType))) return null
    return request.method === 'GET' || request.method === 'HEAD'
      ? answerResource(paused)
      : refuse(paused, READS_ONLY)
  }

  async function reply(requestId: string, { status, headers, bytes }: Reply): Promise<void> {
    await session.send('Fetch.fulfillRequest', {
      requestId,
      responseCode: status,
      // Chromium refuses a status that it has no phrase for.
      responsePhrase: STATUS_CODES[status] ?? 'Unknown',
      responseHeaders: Object.entries(headersForBrowser(headers)).map(([name, value]) => ({ name, value })),
      body: asBuffer(bytes).toString('base64'),
    })
  }

  async function handle(paused: Paused): Promise<void> {
    const { requestId } = paused
    const fail = (): Promise<unknown> =>
      // The page may have closed, or dropped the request, meanwhile.
      session.send('Fetch.failRequest', { requestId, errorReason: 'Failed' }).catch(() => {})
    const answered = await answer(paused)
    await (answered ? reply(requestId, answered).catch(fail) : fail())
  }

  session.on('Fetch.requestPaused', (paused) => {
    handle(paused).catch((error) => upset({ kind: 'fault', error }))
  })
  await session.send('Fetch.enable', { patterns: [{ urlPattern: '*' }] })
  return traffic
}
