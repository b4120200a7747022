import { hostOf } from '../host-name.ts'
import { keyOf } from '../keys.ts'
import {
  siteFileRequest,
  type CrawlRequest,
  type RequestKind,
  type RequestState,
  type SiteFileKind,
} from './request.ts'

/** Stored, so every key is optional. */
export interface TaskState extends RequestState {
  /** Workers that died while they were working on this task. */
  interruptions?: number
  /** For a re-extraction: what to read. */
  snapshotId?: string
}

/** A request that waits in a job's queue at a host, or a snapshot that waits to be read again. */
export interface NewTask {
  kind: RequestKind | 'reextract'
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

/** Site files go before pages, which wait for them. Sitemaps go last, so that they are read only when needed. */
const RANKS = { robots: '-3', probe: '-2', tdmrep: '-1', sitemap: '9000000000000000000' }

export function hostOfTask(task: NewTask): string {
  return task.kind === 'reextract' ? NO_HOST : hostOf(task.url)
}

export function requestOf({ kind, url, state }: NewTask): CrawlRequest {
  if (kind === 'reextract') throw new Error('A re-extraction sends no request.')
  return { kind, method: 'GET', url, state }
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

export function sitemapTask(url: string, state: Pick<TaskState, 'scope' | 'home' | 'entry'>): NewTask {
  return { kind: 'sitemap', url, rank: RANKS.sitemap, pageId: null, file: null, state }
}
