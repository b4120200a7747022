import type { StoredCookie } from '../http/cookies.ts'
import { keyOf } from '../keys.ts'

export const SITE_FILE_KINDS = ['robots', 'tdmrep'] as const
/** A `resource` is what a rendered page asks for. */
export const REQUEST_KINDS = ['page', ...SITE_FILE_KINDS, 'sitemap', 'probe', 'resource'] as const

export type SiteFileKind = (typeof SITE_FILE_KINDS)[number]
export type RequestKind = (typeof REQUEST_KINDS)[number]

/** What a request passes on to its redirect or retry. Stored with its task, so every key is optional. */
export interface RequestState {
  /** The URL first asked for, once a redirect has led elsewhere. */
  source?: string
  depth?: number
  /** The key of the start entry that led here: a start URL, or a sitemap that the job names. */
  entry?: string
  /** The hosts, or registrable domains, within which links are followed. */
  scope?: string[]
  /** For a sitemap: the host whose page cap decides whether it is still worth reading. */
  home?: string
  /** A short key for each URL of the redirect chain so far, with the cookies sent to it. */
  hops?: string[]
  cookies?: StoredCookie[]
  /** Requests that failed. */
  attempts?: number
}

/** One request to a site. Its kind picks the handler that reads the response. */
export interface CrawlRequest {
  kind: RequestKind
  method: 'GET' | 'HEAD' | 'POST'
  url: string
  body?: string | Uint8Array
  /** Sent as well as those that its handler adds. */
  headers?: Record<string, string>
  state: RequestState
}

/** What makes two requests the same. A URL alone stands for its GET. */
export type RequestIdentity = Pick<CrawlRequest, 'url'> & Partial<Pick<CrawlRequest, 'method' | 'body'>>

function identityParts({ method = 'GET', url, body = '' }: RequestIdentity): string[] {
  return method === 'GET' ? [url] : [url, method, String(body)]
}

/** The key under which a request's page, cache entry and snapshots are stored. Never change it. */
export function requestKey(request: RequestIdentity): string {
  return keyOf(...identityParts(request))
}

/** The key under which a series keeps the versions of a request's page. Never change it. */
export function pageVersionKey(series: string, request: RequestIdentity): string {
  return keyOf(series, ...identityParts(request))
}

const SITE_FILE_PATHS = { robots: '/robots.txt', tdmrep: '/.well-known/tdmrep.json' }

export function siteFileRequest(kind: SiteFileKind, origin: string): CrawlRequest {
  return { kind, method: 'GET', url: origin + SITE_FILE_PATHS[kind], state: {} }
}

export function sourceOf({ url, state }: Pick<CrawlRequest, 'url' | 'state'>): string {
  return state.source ?? url
}

/** The key of a request's start entry. It is not known for a found page that a retry asks for again. */
export function entryOf(request: Pick<CrawlRequest, 'url' | 'state'>): string | undefined {
  return request.state.entry ?? (request.state.depth ? undefined : requestKey({ url: sourceOf(request) }))
}
