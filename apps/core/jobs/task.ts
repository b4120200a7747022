import { hostOf } from '../host-name.ts'
import { keyOf } from '../keys.ts'
import type { PageWarning } from './outcomes.ts'
import {
  siteFileRequest,
  type CrawlRequest,
  type RequestKind,
  type RequestState,
  type SiteFileKind,
} from './request.ts'
import type { StartUrl } from './spec.ts'

/** Stored, so every key is optional. */
export interface TaskState extends RequestState {
  /** For a re-extraction: what to read. */
  snapshotId?: string
  /** For a re-extraction: what the crawl said of the page's redirect, and whether it took no records for that. */
  redirected?: { warning: PageWarning; isAnother: boolean } | null
  /** For a list: start entries that have no rows yet. */
  entries?: StartUrl[]
}

/**
 * A request that waits in a job's queue at a host. Three kinds send nothing: a snapshot to read again, the `inputs`
 * that an origin has yet to take up, and a part of a long `list` of start URLs.
 */
export interface NewTask {
  kind: RequestKind | 'reextract' | 'inputs' | 'list'
  url: string
  /** A bigint, as text. Pages rank by their id. */
  rank: string
  pageId: string | null
  file: string | null
  state: TaskState
}

export interface Task extends NewTask {
  id: string
}

/** The `host` of tasks that send no request. */
export const NO_HOST = ''

/**
 * Site files go before pages, which wait for them. A page adds its id to its rank, which is 0 unless it is urgent.
 * Inputs and sitemaps go last, so that they are taken up only when needed.
 */
export const RANKS = {
  robots: '-9000000000000000003',
  probe: '-9000000000000000002',
  tdmrep: '-9000000000000000001',
  urgent: '-4000000000000000000',
  inputs: '8000000000000000000',
  sitemap: '9000000000000000000',
}

/** Urgent pages go deepest first. The steps between depths leave room for every page's id. */
export function urgentRank(depth: number): string {
  return String(BigInt(RANKS.urgent) - BigInt(Math.min(depth, 1000)) * 10n ** 15n)
}

export function hostOfTask(task: NewTask): string {
  return task.kind === 'reextract' || task.kind === 'list' ? NO_HOST : hostOf(task.url)
}

export function requestOf({ kind, url, state }: NewTask): CrawlRequest {
  if (kind === 'reextract' || kind === 'inputs' || kind === 'list')
    throw new Error(`A task of the kind ${kind} sends no request.`)
  const { post, referer } = state
  if (!post) return { kind, method: 'GET', url, headers: referer ? { referer } : undefined, state }
  const { type, body, isBase64 } = post
  // A browser sends these with a form, and some sites refuse one without them.
  const headers = {
    'content-type': type,
    origin: new URL(referer ?? url).origin,
    ...(referer && { referer }),
  }
  return { kind, method: 'POST', url, headers, body: isBase64 ? Buffer.from(body, 'base64') : body, state }
}

/** The task for a redirect or a retry. It keeps its place in the queue. */
export function followUpTask(task: NewTask, { url, state }: CrawlRequest): NewTask {
  return { ...task, url, state }
}

/** Whether a request has been sent for the task, which is what makes its URL count as a page. */
export function wasRequested(task: NewTask): boolean {
  return task.state.hops !== undefined || task.state.attempts !== undefined
}

export function siteFileTask(jobId: string, kind: SiteFileKind, origin: string): NewTask & { file: string } {
  const { url } = siteFileRequest(kind, origin)
  return { kind, url, rank: RANKS[kind], pageId: null, file: keyOf(jobId, kind, origin), state: {} }
}

export function probeTask(jobId: string, url: string): NewTask {
  const file = keyOf(jobId, 'probe', hostOf(url))
  return { kind: 'probe', url, rank: RANKS.probe, pageId: null, file, state: {} }
}

export function sitemapTask(
  url: string,
  state: Pick<TaskState, 'scope' | 'home' | 'entry' | 'lineage'>,
): NewTask {
  return { kind: 'sitemap', url, rank: RANKS.sitemap, pageId: null, file: null, state }
}

export function inputsTask(origin: string): NewTask {
  const url = `${origin}/`
  return { kind: 'inputs', url, rank: RANKS.inputs, pageId: null, file: null, state: { home: hostOf(url) } }
}

export function listTask(position: number, entries: StartUrl[]): NewTask {
  return { kind: 'list', url: '', rank: String(position), pageId: null, file: null, state: { entries } }
}
