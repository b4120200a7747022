import { hostOf } from '../../core/host-name.ts'
import type { Reason } from '../../core/jobs/outcomes.ts'
import type { CrawlRequest, RequestState } from '../../core/jobs/request.ts'
import { tidyStartUrl } from '../../core/reading/urls.ts'
import { resourceHandler } from '../handlers/resource.ts'
import type { RequestContext } from '../pipeline/context.ts'
import { fetchHop, type DirectFetch } from '../scheduling/direct-fetch.ts'
import { inLine } from '../scheduling/direct-lease.ts'
import { headersForSite, isSameSite } from './headers.ts'
import type { Reply, ScriptCache } from './script-cache.ts'

/** A request that a page has made. */
export interface ResourceRequest {
  url: string
  method: CrawlRequest['method']
  body?: Uint8Array
  /** A script or a stylesheet. Anything else is data, which is asked for afresh each time. */
  isCode: boolean
  headers: Record<string, string>
  /** The redirects that led here. */
  chain?: RequestState
}

export type Resource =
  | { kind: 'reply'; reply: Reply; chain?: RequestState }
  | { kind: 'refused'; reason: Reason; httpStatus: number | null }

/** One page's requests, sent through the gate in the order that it made them, one at a time to each host. */
export interface Resources {
  get(request: ResourceRequest): Promise<Resource>
  /** Resolves when no request is left at `host`, or at any host. */
  drained(host?: string): Promise<unknown>
}

export const MOST_REQUESTS = 150

export const TOO_MANY: Reason = {
  code: 'render_failed',
  message: `A page may make ${MOST_REQUESTS} requests at most.`,
}

/** Reason codes that are about the whole host rather than one URL. */
const HOST_IS_DOWN = new Set(['timeout', 'network_error', 'robots_unreachable', 'host_unavailable'])

export function saysHostIsDown({ code }: Reason): boolean {
  return HOST_IS_DOWN.has(code)
}

/** On the page's own site the browser sends the cookies. After a new one, coming back to a URL is no loop. */
function withoutCookies({ cookies, ...chain }: RequestState): RequestState {
  return cookies ? { ...chain, hops: chain.hops?.map(() => '') } : chain
}

export function createResources(
  { crawler, job, options, request: page, host: home }: RequestContext,
  cache: ScriptCache,
  { deadline, signal }: { deadline: number; signal: AbortSignal },
): Resources {
  const lines = new Map<string, Promise<unknown>>()
  const downHosts = new Map<string, Resource>()
  let sent = 0

  /** Another site gets one attempt and one response's time, so that a dead tracker costs a page little. */
  function limitsFor(url: string): Pick<DirectFetch, 'job' | 'deadline'> {
    if (isSameSite(url, page.url)) return { job, deadline }
    return {
      job: { ...job, spec: { ...job.spec, maxAttempts: 1 } },
      deadline: Math.min(deadline, crawler.store.clock.now() + Math.max(job.spec.timeoutMs, 15_000)),
    }
  }

  async function fetchResource({
    url,
    method,
    body,
    isCode,
    headers: given,
    chain,
  }: ResourceRequest): Promise<Resource> {
    const host = hostOf(url)
    const isOwn = isSameSite(url, page.url)
    const headers = { ...headersForSite(given, url, page.url), ...(host === home.host && job.spec.headers) }
    const asked = { jobId: job.id, variant: options.variant, url, headers }
    const isCacheable = isCode && method === 'GET'
    const cached = isCacheable ? cache.get(asked) : undefined
    if (cached) return { kind: 'reply', reply: cached }
    const down = downHosts.get(host)
    if (down) return down
    if (++sent > MOST_REQUESTS) return { kind: 'refused', reason: TOO_MANY, httpStatus: null }

    const state = chain && isOwn ? withoutCookies(chain) : (chain ?? {})
    const request: CrawlRequest = { kind: 'resource', method, url, body, headers, state }
    const fetched = await fetchHop({ crawler, signal, ...limitsFor(url) }, request, resourceHandler)
    if (fetched.kind === 'refused') {
      if (saysHostIsDown(fetched.reason) && !isOwn) downHosts.set(host, fetched)
      return fetched
    }
    const { status, headers: received, bytes, setCookies } = fetched.response
    const reply = { status, headers: received, bytes, setCookies: isOwn ? setCookies : [] }
    if (fetched.kind === 'redirected') {
      // The browser follows it, so that it knows which origin an answer is from.
      const hop = { ...reply, headers: { ...received, location: fetched.next.url }, bytes: new Uint8Array() }
      return { kind: 'reply', reply: hop, chain: fetched.next.state }
    }
    if (isCacheable && !chain) cache.keep(asked, reply)
    return { kind: 'reply', reply }
  }

  return {
    async get(request) {
      const tidy = tidyStartUrl(request.url)
      if ('problem' in tidy) {
        const message = `The URL cannot be requested: ${tidy.problem}.`
        return { kind: 'refused', reason: { code: 'bad_response', message }, httpStatus: null }
      }
      return inLine(lines, hostOf(request.url), () => fetchResource(request))
    },
    drained: (host) => (host === undefined ? Promise.all(lines.values()) : Promise.resolve(lines.get(host))),
  }
}
