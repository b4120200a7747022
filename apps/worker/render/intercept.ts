import { STATUS_CODES } from 'node:http'
import { hostOf } from '../../core/host-name.ts'
import type { Reason } from '../../core/jobs/outcomes.ts'
import type { RequestState } from '../../core/jobs/request.ts'
import { keyOf } from '../../core/keys.ts'
import { charsetLabel } from '../../core/reading/formats/charset.ts'
import type { ReceivedPage } from '../../core/reading/reading.ts'
import { withoutFragment } from '../../core/reading/urls.ts'
import { asBuffer, charsetOf } from '../../core/text.ts'
import { headersForBrowser, headersFromBrowser } from './headers.ts'
import { createPostCheck } from './posts.ts'
import { refusal, type Refusal } from './refusals.ts'
import { renderOptionsOf, type Rendering } from './rendering.ts'
import type { ResourceRequest, Resources } from './resources.ts'
import type { Reply } from './script-cache.ts'
import type { Tab } from './tab.ts'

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
  refusals: Refusal[]
  /** How often each request was made since the last scroll. */
  repeats: Map<string, number>
}

/** The part of the DevTools protocol's Fetch.requestPaused that is used. */
interface Paused {
  requestId: string
  redirectedRequestId?: string
  /** A download has none. */
  networkId?: string
  frameId: string
  resourceType: string
  request: {
    url: string
    urlFragment?: string
    method: string
    headers: Record<string, string>
    hasPostData?: boolean
    postDataEntries?: { bytes?: string }[]
  }
}

/** A worker's script comes as "Other". */
const CODE = new Set(['Script', 'Stylesheet', 'Other'])
const DATA = new Set(['XHR', 'Fetch'])
/** Counts requests of all kinds, refused ones included: a page that makes more is in a loop. */
const MOST_INTERCEPTED = 5000
const MORE_FOR_EACH_SCROLL = 200
/** A page that makes the same request more often is polling, and will never become idle. */
const REPEATS_AWAITED = 2

const NOTHING: Reply = { status: 204, headers: {}, bytes: new Uint8Array() }
/** An image that fails makes many pages swap in a placeholder, and the real address would be lost. */
const BLANK_IMAGE: Reply = {
  status: 200,
  headers: { 'content-type': 'image/svg+xml' },
  bytes: Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'),
}
const READS_ONLY = refusal('Only GET, HEAD and an allowed POST are sent.')
const NO_FORMS = refusal("A form that a page submits is not sent. Use a start entry's steps for it.")
const NO_FRAMES = refusal("Frames are not loaded. With follow, those of the page's own site count as links.")
const NO_RELOADS = refusal('A page is loaded only once.')
const NO_WINDOWS = refusal('Downloads and pop-ups are not opened.')
const NO_STREAMS = refusal('WebSockets and event streams are not opened.')
const NO_CORS = refusal("The answer's CORS headers do not let the page read it.")

export function mediaTypeOf({ headers }: ReceivedPage): string {
  return /xhtml/i.test(headers['content-type'] ?? '') ? 'application/xhtml+xml' : 'text/html'
}

/** The browser is told the charset that the reader would find, since it guesses differently. */
function documentOf(page: ReceivedPage): Reply {
  const type = `${mediaTypeOf(page)}; charset=${charsetOf(page.bytes, charsetLabel(page.headers['content-type']))}`
  return { status: 200, headers: { ...page.headers, 'content-type': type }, bytes: page.bytes }
}

/** Prefetches, service workers and icons, which the resource type does not tell apart. */
function isUnwanted(headers: Record<string, string>): boolean {
  return (
    'sec-purpose' in headers || 'service-worker' in headers || (headers.accept ?? '').startsWith('image/')
  )
}

/** OPTIONS is never sent. The answer to the request itself must still pass CORS. */
function preflightAnswer(asked: Record<string, string>): Reply {
  const headers = {
    'access-control-allow-origin': asked.origin ?? '*',
    'access-control-allow-credentials': 'true',
    'access-control-allow-methods': asked['access-control-request-method'] ?? 'GET',
    'access-control-allow-headers': asked['access-control-request-headers'] ?? '',
  }
  return { ...NOTHING, headers }
}

function bodyOf({ hasPostData, postDataEntries = [] }: Paused['request']): Uint8Array | null {
  const parts = postDataEntries.flatMap(({ bytes }) =>
    bytes === undefined ? [] : Buffer.from(bytes, 'base64'),
  )
  const isHidden = parts.length < postDataEntries.length || (hasPostData && parts.length === 0)
  return isHidden ? null : Buffer.concat(parts)
}

function errorAnswer(status: number, asked: Record<string, string>): Reason {
  const wantsToken = 'authorization' in asked && status < 500
  const hint = wantsToken ? ' The page gave an Authorization header, which is never sent.' : ''
  return {
    code: 'http_error',
    message: `The answer was ${status} ${STATUS_CODES[status] ?? ''}`.trim() + `.${hint}`,
  }
}

/**
 * Answers every request of a page. It uses the DevTools protocol, because Playwright's routes
 * grant CORS to every answer and do not intercept the next hop of a redirect.
 */
export async function intercept(
  { session, frameId, page: browserPage }: Tab,
  { page, context }: Rendering,
  resources: Resources,
  upset: (upset: Upset) => void,
): Promise<Traffic> {
  const traffic: Traffic = { pending: 0, lastBusyAt: performance.now(), refusals: [], repeats: new Map() }
  const { allowPost = [], scroll = 0 } = renderOptionsOf(context)
  const mostIntercepted = MOST_INTERCEPTED + scroll * MORE_FOR_EACH_SCROLL
  const checkPost = createPostCheck(page, allowPost)
  const chains = new Map<string, RequestState>()
  /** By network id: answers that the browser may yet keep from the page. */
  const answered = new Map<string | undefined, Omit<Refusal, 'reason'>>()
  let intercepted = 0
  let hasDocument = false

  function note(refused: Refusal): null {
    if (traffic.refusals.length < MOST_INTERCEPTED) traffic.refusals.push(refused)
    return null
  }

  function refuse({ request, resourceType }: Paused, reason: Reason, what: string = request.method): null {
    return note({ what, url: request.url, reason, isData: DATA.has(resourceType) })
  }

  function answerNavigation(paused: Paused): Reply | null {
    const { url, urlFragment = '', method } = paused.request
    if (paused.networkId === undefined) return refuse(paused, NO_WINDOWS, 'download')
    if (paused.frameId !== frameId) return refuse(paused, NO_FRAMES, 'frame')
    if (!hasDocument) {
      hasDocument = true
      return documentOf(page)
    }
    if (method !== 'GET') refuse(paused, NO_FORMS)
    else if (url === withoutFragment(page.url)) refuse(paused, NO_RELOADS, 'reload')
    else upset({ kind: 'navigated', url: url + urlFragment })
    // With a 204 the browser stays on the page that it has.
    return NOTHING
  }

  async function answerResource(
    paused: Paused,
    asked: Pick<ResourceRequest, 'method' | 'headers' | 'body'>,
  ): Promise<Reply | null> {
    const { url } = paused.request
    const isCode = CODE.has(paused.resourceType)
    const chain = chains.get(paused.redirectedRequestId ?? '')
    const key = keyOf(url, asked.body ? asBuffer(asked.body).toString('base64') : '')
    const times = (traffic.repeats.get(key) ?? 0) + 1
    traffic.repeats.set(key, times)
    const isAwaited = times <= REPEATS_AWAITED
    if (isAwaited) traffic.pending++
    const resource = await resources.get({ ...asked, url, isCode, chain })
    if (isAwaited) Object.assign(traffic, { pending: traffic.pending - 1, lastBusyAt: performance.now() })
    if (resource.kind === 'reply') {
      if (resource.chain) chains.set(paused.requestId, resource.chain)
      const { status } = resource.reply
      if (status >= 400) refuse(paused, errorAnswer(status, asked.headers))
      else answered.set(paused.networkId, { what: asked.method, url, isData: !isCode })
      return resource.reply
    }
    const { reason, httpStatus } = resource
    const isShutOut = ['wall', 'host_blocked', 'do_not_crawl'].includes(reason.code)
    if (reason.code === 'interrupted') upset({ kind: 'interrupted' })
    else if (isShutOut && hostOf(url) === hostOf(page.url)) upset({ kind: 'failed', reason, httpStatus })
    return refuse(paused, reason)
  }

  async function answerPost(paused: Paused, headers: Record<string, string>): Promise<Reply | null> {
    const body = bodyOf(paused.request)
    const reason = await checkPost({ url: paused.request.url, headers, body })
    return reason
      ? refuse(paused, reason)
      : answerResource(paused, { method: 'POST', headers, body: body ?? undefined })
  }

  function answer(paused: Paused): Promise<Reply | null> | Reply | null {
    const { resourceType, request } = paused
    if (++intercepted > mostIntercepted) {
      const message = `The page made more than ${mostIntercepted} requests.`
      upset({ kind: 'failed', reason: { code: 'render_failed', message } })
      return null
    }
    if (resourceType === 'Document') return answerNavigation(paused)
    if (resourceType === 'Image') return BLANK_IMAGE
    const { method } = request
    const headers = headersFromBrowser(request.headers)
    if (method === 'OPTIONS' && 'access-control-request-method' in headers) return preflightAnswer(headers)
    if (headers.accept === 'text/event-stream') return refuse(paused, NO_STREAMS, 'event stream')
    if (isUnwanted(headers) || !(CODE.has(resourceType) || DATA.has(resourceType))) return null
    if (method === 'GET' || method === 'HEAD') return answerResource(paused, { method, headers })
    if (!DATA.has(resourceType)) return null
    return method === 'POST' ? answerPost(paused, headers) : refuse(paused, READS_ONLY)
  }

  async function reply(requestId: string, { status, headers, bytes, setCookies }: Reply): Promise<void> {
    await session.send('Fetch.fulfillRequest', {
      requestId,
      responseCode: status,
      // Chromium refuses a status that it has no phrase for.
      responsePhrase: STATUS_CODES[status] ?? 'Unknown',
      responseHeaders: headersForBrowser(headers, setCookies),
      body: asBuffer(bytes).toString('base64'),
    })
  }

  async function handle(paused: Paused): Promise<void> {
    const { requestId } = paused
    const fail = (): Promise<unknown> =>
      // The page may have closed, or dropped the request, meanwhile.
      session.send('Fetch.failRequest', { requestId, errorReason: 'Failed' }).catch(() => {})
    const given = await answer(paused)
    await (given ? reply(requestId, given).catch(fail) : fail())
  }

  session.on('Fetch.requestPaused', (paused) => {
    handle(paused).catch((error) => upset({ kind: 'fault', error }))
  })
  session.on('Network.loadingFailed', ({ requestId, corsErrorStatus }) => {
    const request = answered.get(requestId)
    if (request && corsErrorStatus) note({ ...request, reason: NO_CORS })
  })
  session.on('Page.windowOpen', ({ url }) => note({ what: 'pop-up', url, reason: NO_WINDOWS }))
  browserPage.on('websocket', (socket) =>
    note({ what: 'WebSocket', url: socket.url(), reason: NO_STREAMS, isData: true }),
  )
  await session.send('Page.enable')
  // Only its events are wanted, so it keeps no bodies.
  await session.send('Network.enable', {
    maxTotalBufferSize: 0,
    maxResourceBufferSize: 0,
    maxPostDataSize: 1,
  })
  await session.send('Fetch.enable', { patterns: [{ urlPattern: '*' }] })
  return traffic
}
