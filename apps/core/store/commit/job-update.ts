import type { FieldTallies } from '../../jobs/health.ts'
import type { HostNotes } from '../../jobs/host-notes.ts'
import type { Change, JobStatus, Reason, SkipCode } from '../../jobs/outcomes.ts'
import type { JobSpec, WebhookType } from '../../jobs/spec.ts'
import type { Standing } from '../../jobs/task-result.ts'
import { hostOfTask, NO_HOST, type NewTask, type TaskState } from '../../jobs/task.ts'

interface Tally {
  pending: number
  fetched: number
  skipped: number
  failed: number
  admitted: number
  tasks: number
}

export interface JobAccount extends Tally, Record<Change, number> {
  id: string
  name: string | null
  series: string
  kind: 'crawl' | 'retry' | 'reextract'
  scheduleId: string | null
  status: JobStatus
  reason: Reason<string> | null
  spec: JobSpec
  reserves: number
  health: FieldTallies
  createdAt: number
  startedAt: number | null
  pausedAt: number | null
  deadlineAt: number | null
  finishedAt: number | null
}

export interface HostAccount extends Tally, Standing {
  host: string
  cap: number
  capped: boolean
  blocked: boolean
  trouble: Reason | null
  spreadMs: number
  notes: HostNotes
}

export interface NewPage {
  url: string
  urlKey: string
  host: string
  depth: number
  /** JSON text. */
  meta?: string
  /** Set for a page that is skipped from the start, and so gets no task. */
  reason?: Reason<SkipCode>
  state?: TaskState
}

export interface NewEvent {
  type: WebhookType
  data: object
  pageId: string | null
}

/**
 * A job's accounts inside one transaction. The job's row is locked, so they are read once,
 * changed in memory and written once, however many pages the transaction settles.
 */
export interface Ledger {
  job: JobAccount
  /** The hosts loaded so far. A host must be loaded before `accountOf` is asked for it. */
  hosts: Map<string, HostAccount>
  newPages: NewPage[]
  newTasks: NewTask[]
  events: NewEvent[]
  /** Hosts whose lanes have something new to look at. */
  nudges: Set<string>
  /** Places under the caps that were given back. */
  freedPlaces: number
}

const DEFAULT_PAGES_PER_HOST = 1000

export const CAPPED: Reason<'capped'> = {
  code: 'capped',
  message: "The job's maxPages or maxPagesPerHost left no place for this URL.",
}

export function openLedger(job: JobAccount): Ledger {
  return { job, hosts: new Map(), newPages: [], newTasks: [], events: [], nudges: new Set(), freedPlaces: 0 }
}

export function hostCap(spec: JobSpec, startUrls: number): number {
  return spec.maxPagesPerHost ?? spec.maxPages ?? Math.max(DEFAULT_PAGES_PER_HOST, startUrls)
}

export function accountOf(ledger: Ledger, host: string): HostAccount {
  let account = ledger.hosts.get(host)
  if (!account) {
    account = {
      host,
      pending: 0,
      fetched: 0,
      skipped: 0,
      failed: 0,
      admitted: 0,
      tasks: 0,
      cap: hostCap(ledger.job.spec, 0),
      capped: false,
      blocked: false,
      trouble: null,
      spreadMs: 0,
      notes: {},
      lastRequestAt: null,
      lastPageAt: null,
      busyUntil: null,
      failuresInRow: 0,
    }
    ledger.hosts.set(host, account)
  }
  return account
}

/** Moves one of the figures that the job and each of its hosts both keep. */
export function count(ledger: Ledger, host: string, figure: keyof Tally, by: number): void {
  ledger.job[figure] += by
  if (host !== NO_HOST) accountOf(ledger, host)[figure] += by
  if (figure === 'admitted' && by < 0) ledger.freedPlaces -= by
}

export function hasPlace(ledger: Ledger, host: string): boolean {
  const account = accountOf(ledger, host)
  return account.admitted < account.cap && ledger.job.admitted < (ledger.job.spec.maxPages ?? Infinity)
}

/** Counts a page that has a place and a task. */
export function countWaitingPage(ledger: Ledger, host: string): void {
  count(ledger, host, 'pending', 1)
  count(ledger, host, 'admitted', 1)
  count(ledger, host, 'tasks', 1)
}

/** `ownHost` is that of the turn that adds the work, which will find it without a nudge. */
export function addPage(ledger: Ledger, page: NewPage, ownHost: string | null): void {
  ledger.newPages.push(page)
  if (page.reason) return count(ledger, page.host, 'skipped', 1)
  countWaitingPage(ledger, page.host)
  if (page.host !== ownHost) ledger.nudges.add(page.host)
}

export function addTask(ledger: Ledger, task: NewTask, ownHost: string | null): void {
  const host = hostOfTask(task)
  ledger.newTasks.push(task)
  count(ledger, host, 'tasks', 1)
  if (host !== ownHost && host !== NO_HOST) ledger.nudges.add(host)
}

/** Records on the host what a skipped or failed URL means for how the job ends. */
export function noteReason(ledger: Ledger, host: string, reason: Reason): void {
  const account = accountOf(ledger, host)
  if (reason.code === 'wall' || reason.code === 'host_blocked') account.blocked = true
  else if (reason.code === 'capped') account.capped = true
  else if (reason.code === 'host_unavailable' || reason.code === 'robots_unreachable')
    account.trouble = reason
}

export function announce(
  ledger: Ledger,
  type: WebhookType,
  data: object,
  pageId: string | null = null,
): void {
  const { id, series, spec } = ledger.job
  if (spec.webhook?.events.includes(type))
    ledger.events.push({ type, data: { jobId: id, series, ...data }, pageId })
}
