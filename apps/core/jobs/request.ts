import type { StoredCookie } from '../http/cookies.ts'
import { keyOf } from '../keys.ts'
import type { FieldRecord } from '../reading/extract/rules.ts'
import type { Post } from '../reading/navigation/navigation.ts'
import type { Inputs } from './inputs.ts'
import type { Paging } from './paging.ts'
import type { StartRequest } from './spec.ts'

export const SITE_FILE_KINDS = ['robots', 'tdmrep'] as const
/** A `resource` is what a rendered page asks for. */
export const REQUEST_KINDS = ['page', ...SITE_FILE_KINDS, 'sitemap', 'probe', 'resource'] as const

export type SiteFileKind = (typeof SITE_FILE_KINDS)[number]
export type RequestKind = (typeof REQUEST_KINDS)[number]

/** What a page has from its start entry, and from the page that linked to it. Stored with its row and its task. */
export interface Lineage {
  /** The entry, where the page can be reached only by going through it again. */
  start?: StartRequest
  inputs?: Inputs
  /** The keys of the entry's `meta` that rules read. */
  meta?: Record<string, unknown>
  carried?: FieldRecord
  /** For a link that depends on a row of a search's results: what tells that row from others. */
  label?: string
  /** An erasure took what was carried to the page, or came during its redirects. Nothing read from it is stored. */
  isErased?: true
}

/** How far a search has got, and how to tell that its session is lost. */
export interface Search {
  /** The steps that are done. */
  step?: number
  /** Where the first form was found, and the fingerprint of the page that the last one was on. */
  formUrl?: string
  formPage?: string
  /** For a found link: the number of the result page that led to it. */
  foundOn?: number
  /** For a link beyond a row's own: the page that the row leads to. */
  row?: RequestIdentity
  /** Set while the search is repeated: the page to get back to, and the links to take from there. */
  resume?: { pageNumber: number; links?: string[] }
  /** The search has been repeated for this very page. */
  isRepeat?: boolean
}

/** A job's anonymous visit to one host. */
export interface Session {
  cookies?: StoredCookie[]
  /** How often the search under way has been started again. */
  restarts?: { entry: string; count: number }
  /** The entry whose search has been started again, and is not yet back at the page where it was. */
  repeating?: string
  /** A short key of each step lately submitted. */
  steps?: string[]
}

/** What a request passes on to its redirect or retry. Stored with its task, so every key is optional. */
export interface RequestState {
  /** The URL first asked for, once a redirect has led elsewhere. */
  source?: string
  depth?: number
  /** How many links in a row, up to the one that led here, had a longer query than their page. */
  growth?: number
  /** The key of the start entry that led here: a start URL, or a sitemap that the job names. */
  entry?: string
  /** The hosts, or registrable domains, within which links are followed. */
  scope?: string[]
  /** For a sitemap: the host whose page cap decides whether it is still worth reading. */
  home?: string
  /** A short key for each URL of the redirect chain so far, with the cookies sent to it. */
  hops?: string[]
  cookies?: StoredCookie[]
  /** Requests that failed. A stored POST also counts the one that is under way. */
  attempts?: number
  /** Workers that died while they were working on it. */
  interruptions?: number
  /** The page's key, where its URL does not identify it. */
  pageKey?: string
  lineage?: Lineage
  post?: Post
  /** The page whose form is being sent. */
  referer?: string
  /** The URL to send, where the one that is shown and logged has had personal data or a session id taken out. */
  sentUrl?: string
  /** Only for a further page of a listing. */
  paging?: Paging
  search?: Search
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
  /** Only for a page of a job that keeps one. Its cookies are among the state's. */
  session?: Session
}

/** What makes two requests the same from run to run: the URL, unless the page has a key of its own. */
export type RequestIdentity = Pick<CrawlRequest, 'url'> & Pick<RequestState, 'pageKey'>

/** Their keys take a few hundredths of a second to work out. */
export const URLS_AT_ONCE = 2000

/** The key under which a request's page, cache entry and snapshots are stored. Never change it. */
export function requestKey({ url, pageKey }: RequestIdentity): string {
  return pageKey ?? keyOf(url)
}

/** The key by which a page that has a key of its own is found from its URL. */
export function addressKey({ url, pageKey }: RequestIdentity): string | null {
  return pageKey === undefined ? null : keyOf(url)
}

/** The key under which a series keeps the versions of a request's page. Never change it. */
export function pageVersionKey(series: string, { url, pageKey }: RequestIdentity): string {
  return keyOf(series, pageKey ?? url)
}

const SITE_FILE_PATHS = { robots: '/robots.txt', tdmrep: '/.well-known/tdmrep.json' }

export function siteFileRequest(kind: SiteFileKind, origin: string): CrawlRequest {
  return { kind, method: 'GET', url: origin + SITE_FILE_PATHS[kind], state: {} }
}

export function sourceOf({ url, state }: Pick<CrawlRequest, 'url' | 'state'>): string {
  return state.source ?? url
}

type Sent = Pick<CrawlRequest, 'url' | 'state'>

/** The page that a request is for. */
export function pageOf(request: Sent): RequestIdentity {
  return { url: sourceOf(request), pageKey: request.state.pageKey }
}

/** What a request's answer is kept under, as a snapshot and in the cache. */
export function answerOf({ url, state }: Sent): RequestIdentity {
  return { url, pageKey: state.pageKey }
}

export function sentUrlOf({ url, state }: Sent): string {
  return state.sentUrl ?? url
}

/** The key of a request's start entry. It is not known for a found page that a retry asks for again. */
export function entryOf(request: Sent): string | undefined {
  return request.state.entry ?? (request.state.depth ? undefined : requestKey(pageOf(request)))
}

/** What the source `input` reads. An input goes before a key of `meta` with its name. */
export function inputsOf(lineage: Lineage | undefined): Record<string, unknown> {
  return { ...lineage?.meta, ...lineage?.inputs }
}
