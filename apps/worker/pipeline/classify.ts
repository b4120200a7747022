import { STATUS_CODES } from 'node:http'
import { cookieHeader, rememberCookies } from '../../core/http/cookies.ts'
import type { HttpFailed, HttpResponse } from '../../core/http/fetcher.ts'
import type { Head } from '../../core/http/head.ts'
import type { Wall } from '../../core/jobs/host-state.ts'
import type { FailureCode, Reason } from '../../core/jobs/outcomes.ts'
import { sentUrlOf, sourceOf, type CrawlRequest, type RequestState } from '../../core/jobs/request.ts'
import { registrableDomain } from '../../core/jobs/scope.ts'
import { keyOf } from '../../core/keys.ts'
import { isRetryable, REDIRECT_STATUSES } from '../../core/politeness/pace.ts'
import { findWall, wallInHeaders } from '../../core/politeness/walls.ts'
import { withoutSessionParameters } from '../../core/reading/subject/session-ids.ts'
import { tidyStartUrl } from '../../core/reading/urls.ts'
import type { StoredCacheEntry } from '../../core/store/bodies/cache-entries.ts'
import { decodeText } from '../../core/text.ts'
import type { RequestContext } from './context.ts'
import type { Download } from './download.ts'
import type { CacheLookup } from './http-cache.ts'

type Response = Extract<Download, HttpResponse>

/** `isExhausted`: it failed in a way that is worth a retry, but has used up its attempts. */
export type Failure = { kind: 'failed'; reason: Reason<FailureCode>; isExhausted: boolean }
type Redirect = { kind: 'redirect'; next: CrawlRequest }

type Verdict =
  | { kind: 'content'; response: Response }
  | { kind: 'not_modified'; entry: StoredCacheEntry }
  | { kind: 'wall'; wall: Wall }
  | Redirect
  | { kind: 'retry'; next: CrawlRequest }
  | Failure
  | { kind: 'private'; reason: Reason<'private_address'> }

/** The result of a download, classified for the handlers. */
export type Answer = Verdict & { response: Download }

/** RFC 9309 §2.3.1.2 for robots.txt. Ten is enough for any other honest chain. */
const MOST_HOPS = { robots: 5, other: 10 }
/** A wall has little on it, so its evidence is within this much. */
const WALL_BYTES = 256 * 1024

export function wallAt({ request }: RequestContext, httpStatus: number | null, evidence: string): Wall {
  return { url: request.url, httpStatus, evidence }
}

export function wallReason({ host }: RequestContext, { evidence }: Wall): Reason<'wall'> {
  return { code: 'wall', message: `${host.host} put up a wall. ${evidence}` }
}

function failed(code: FailureCode, message: string): Failure {
  return { kind: 'failed', reason: { code, message }, isExhausted: false }
}

function retryOrFail({ request, job }: RequestContext, reason: Reason<FailureCode>): Verdict {
  const attempts = (request.state.attempts ?? 0) + 1
  if (attempts < job.spec.maxAttempts)
    return { kind: 'retry', next: { ...request, state: { ...request.state, attempts } } }
  const message = attempts > 1 ? `${reason.message} It was tried ${attempts} times.` : reason.message
  return { kind: 'failed', reason: { ...reason, message }, isExhausted: true }
}

function errorStatus(context: RequestContext, status: number): Verdict {
  const words = `${status} ${STATUS_CODES[status] ?? ''}`.trim()
  const message = `${context.host.host} answered ${words}.`
  return isRetryable(status)
    ? retryOrFail(context, { code: 'http_error', message })
    : failed('http_error', message)
}

function noResponse(context: RequestContext, { code, message, status }: HttpFailed): Verdict {
  if (code === 'private_address') return { kind: 'private', reason: { code, message } }
  if (status !== null && status >= 400) return errorStatus(context, status)
  if (code === 'too_large' || (code === 'bad_response' && status !== null)) return failed(code, message)
  return retryOrFail(context, { code: code === 'aborted' ? 'network_error' : code, message })
}

function asGet(request: CrawlRequest): CrawlRequest {
  const { 'content-type': _type, origin: _origin, ...headers } = request.headers ?? {}
  return { ...request, method: 'GET', body: undefined, headers, state: { ...request.state, post: undefined } }
}

/** The next hop, unless the chain is too long or loops. */
export function redirect(
  { request, crawler, options }: RequestContext,
  { location, setCookies, status }: Pick<Head, 'location' | 'setCookies'> & { status?: number },
): Redirect | Failure {
  const target =
    location === null
      ? { problem: 'it is missing or is no URL' }
      : tidyStartUrl(location, request.kind === 'page' && options.render !== false)
  if ('problem' in target)
    return failed('bad_response', `The redirect's Location cannot be followed: ${target.problem}.`)

  // A hop that sets a cookie may come back to the same URL. Only the same URL with the same cookies is a loop.
  const now = crawler.store.clock.now()
  const hopKey = ({ url, method }: CrawlRequest, jar: RequestState['cookies']): string =>
    keyOf(method === 'POST' ? `POST ${url}` : url, cookieHeader(jar, url, now) ?? '').slice(0, 8)
  const hops = [
    ...(request.state.hops ?? []),
    hopKey({ ...request, url: sentUrlOf(request) }, request.state.cookies),
  ]
  // RFC 9110 §10.2.2: the fragment stays, unless another is given. Only 307 and 308 ask for a POST to be sent again.
  const moved = {
    ...request,
    url: target.url.includes('#') ? target.url : target.url + new URL(request.url).hash,
  }
  const next = request.method === 'POST' && status !== 307 && status !== 308 ? asGet(moved) : moved
  if (next.method === 'POST' && registrableDomain(next.url) !== registrableDomain(request.url)) {
    const message = `It asked for the POST to be sent on to ${new URL(next.url).host}, which is another site.`
    return failed('form_refused', message)
  }
  const cookies = rememberCookies(request.state.cookies, request.url, setCookies, now)
  if (hops.includes(hopKey(next, cookies))) return failed('too_many_redirects', 'The redirects form a loop.')
  const most = MOST_HOPS[request.kind === 'robots' ? 'robots' : 'other']
  if (hops.length > most) return failed('too_many_redirects', `There were more than ${most} redirects.`)
  const url = request.session ? withoutSessionParameters(next.url) : next.url
  const state = {
    ...next.state,
    source: sourceOf(request),
    hops,
    cookies,
    sentUrl: url === next.url ? undefined : next.url,
    referer: undefined,
  }
  return { kind: 'redirect', next: { ...next, url, state } }
}

/** A page that comes with a 2xx is searched by its handler, in the same pass that reads it. */
async function wallInBody(
  { crawler, request, options }: RequestContext,
  response: Response,
): Promise<string | null> {
  const { status, headers, bytes } = response
  if (bytes.length === 0 || status === 304 || REDIRECT_STATUSES.includes(status)) return null
  if (status >= 300) {
    const read = await crawler.reader.read(response, options.rules, { keepBody: false }).catch(() => null)
    if (read) return read.kind === 'wall' ? read.evidence : null
  } else if (request.kind === 'page') {
    return null
  }
  return findWall(status, headers, decodeText(bytes.subarray(0, WALL_BYTES), 'utf-8'))
}

async function wallEvidence(context: RequestContext, response: Download): Promise<string | null> {
  // Sites often refuse paths that they do not know, so a refusal of tdmrep.json is no wall.
  if (response.status === null || context.request.kind === 'tdmrep') return null
  const evidence = wallInHeaders(response.status, response.headers)
  return evidence ?? (response.kind === 'response' ? wallInBody(context, response) : null)
}

function byStatus(
  context: RequestContext,
  response: Response,
  { entry, isConditional }: CacheLookup,
): Verdict {
  const { status } = response
  if (status >= 200 && status < 300) return { kind: 'content', response }
  if (REDIRECT_STATUSES.includes(status)) return redirect(context, response)
  if (status !== 304) return errorStatus(context, status)
  if (entry && isConditional) return { kind: 'not_modified', entry }
  return failed('bad_response', 'It answered 304 to a request that was not conditional.')
}

/** A wall can come with any status, so it is looked for first. */
export async function classify(
  context: RequestContext,
  response: Download,
  cache: CacheLookup,
): Promise<Answer> {
  const evidence = await wallEvidence(context, response)
  if (evidence) return { kind: 'wall', wall: wallAt(context, response.status, evidence), response }
  return {
    response,
    ...(response.kind === 'failed' ? noResponse(context, response) : byStatus(context, response, cache)),
  }
}
