import { getDomain } from 'tldts'
import { hostOf } from '../host-name.ts'
import type { ChainCookies } from '../http/cookies.ts'
import { keyOf } from '../keys.ts'
import type { JobSpec } from './spec.ts'

export type SiteFileKind = 'robots' | 'tdmrep'
export type TaskKind = 'page' | 'sitemap' | 'probe' | 'reextract' | SiteFileKind

/** What a task carries from one request to the next. Stored, so every key is optional. */
export interface TaskState {
  /** The URL first asked for, once a redirect has led elsewhere. */
  source?: string
  depth?: number
  /** The hosts, or registrable domains, within which links are followed. */
  scope?: string[]
  /** For a sitemap: the host whose page cap decides whether it is still worth reading. */
  home?: string
  /** A short key for each URL of the redirect chain so far, with the cookies sent to it. */
  hops?: string[]
  cookies?: ChainCookies
  /** Requests that failed. */
  attempts?: number
  /** Workers that died with this task in hand. */
  interruptions?: number
  /** For a re-extraction: what to read. */
  snapshotId?: string
}

export interface NewTask {
  kind: TaskKind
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

const SITE_FILE_PATHS = { robots: '/robots.txt', tdmrep: '/.well-known/tdmrep.json' }

export function hostOfTask(task: NewTask): string {
  return task.kind === 'reextract' ? NO_HOST : hostOf(task.url)
}

export function sourceOf(task: NewTask): string {
  return task.state.source ?? task.url
}

/** Whether a request has been sent for the task, which is what makes its URL count as a page. */
export function wasRequested(task: NewTask): boolean {
  return task.state.hops !== undefined || task.state.attempts !== undefined
}

export function siteFileUrl(kind: SiteFileKind, origin: string): string {
  return origin + SITE_FILE_PATHS[kind]
}

export function siteFileTask(jobId: string, kind: SiteFileKind, origin: string): NewTask & { file: string } {
  const file = keyOf(jobId, kind, origin)
  return { kind, url: siteFileUrl(kind, origin), rank: RANKS[kind], pageId: null, file, state: {} }
}

export function probeTask(jobId: string, url: string): NewTask {
  const file = keyOf(jobId, 'probe', hostOf(url))
  return { kind: 'probe', url, rank: RANKS.probe, pageId: null, file, state: {} }
}

export function sitemapTask(url: string, scope: string[], home: string): NewTask {
  return { kind: 'sitemap', url, rank: RANKS.sitemap, pageId: null, file: null, state: { scope, home } }
}

/** The name by which a URL is in or out of a job's scope. */
export function scopeName(url: string | URL, spec: JobSpec): string {
  const host = hostOf(url)
  // Private suffixes count, so that one shop on a shared platform does not lead to all the others.
  return spec.scope === 'domain' ? (getDomain(host, { allowPrivateDomains: true }) ?? host) : host
}

export function scopeOf(task: NewTask, spec: JobSpec): string[] {
  return task.state.scope ?? [scopeName(sourceOf(task), spec)]
}
