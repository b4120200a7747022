import { hostOf } from '../../host-name.ts'
import type { Inputs } from '../../jobs/inputs.ts'
import type { Reason, SkipCode } from '../../jobs/outcomes.ts'
import { pageOf, requestKey } from '../../jobs/request.ts'
import type { JobSpec, StartUrl, WebhookType } from '../../jobs/spec.ts'
import { startOf } from '../../jobs/start-request.ts'
import { hostOfTask, NO_HOST, type NewTask, type TaskState } from '../../jobs/task.ts'
import type { RecordCounts } from '../../records/record.ts'
import type { InMs, Row } from '../db/models.ts'

/** The counters that a job and each of its hosts both keep. */
type Counter = 'pending' | 'fetched' | 'skipped' | 'failed' | 'admitted' | 'tasks'

export type LockedJob = Omit<
  InMs<Row<'Job'>>,
  'sourceJobId' | 'webhookSecret' | 'idempotencyKey' | 'requestHash' | 'deletedAt' | 'expired'
>

export type HostCounters = Omit<InMs<Row<'JobHost'>>, 'jobId' | 'open' | 'gap'>

export interface NewPage {
  url: string
  urlKey: string
  host: string
  depth: number
  /** JSON text. */
  meta?: string
  /** Set for a page that is skipped from the start, and so gets no task. */
  reason?: Reason<SkipCode>
  /** Its first request. */
  taskUrl: string
  state: TaskState
  /** Set for one that goes before the host's other pages. */
  rank?: string
}

export interface NewEvent {
  type: WebhookType
  data: object
  pageId: string | null
}

/**
 * What one transaction does to a job. The job's row is locked, so its counters are read once,
 * changed in memory and written once, however many pages the transaction ends.
 */
export interface JobUpdate {
  job: LockedJob
  /** The hosts loaded so far. A host must be loaded before `countersAt` is asked for it. */
  hosts: Map<string, HostCounters>
  newPages: NewPage[]
  newTasks: NewTask[]
  events: NewEvent[]
  /** Hosts whose lanes have something new to look at. */
  dueHosts: Set<string>
  /** Slots under the caps that were freed. */
  freedSlots: number
  /** The transaction is the job's own, so a large run may be settled in it. */
  isAlone?: boolean
}

const DEFAULT_PAGES_PER_HOST = 1000

export const CAPPED: Reason<'capped'> = {
  code: 'capped',
  message: "The job's maxPages or maxPagesPerHost left no room for this URL.",
}

/** The page that a first request is for. */
export function newPage(request: Pick<NewTask, 'url' | 'state'>): NewPage {
  const { url, state } = request
  const page = pageOf(request)
  return {
    url: page.url,
    urlKey: requestKey(page),
    host: hostOf(page.url),
    depth: state.depth ?? 0,
    taskUrl: url,
    state,
  }
}

/** The page of a start entry, or of one combination of its inputs. */
export function startPage(spec: JobSpec, entry: Omit<StartUrl, 'inputs'>, inputs?: Inputs): NewPage {
  return { meta: JSON.stringify(entry.meta), ...newPage(startOf(spec, entry, inputs)) }
}

export function startUpdate(job: LockedJob): JobUpdate {
  return {
    job,
    hosts: new Map(),
    newPages: [],
    newTasks: [],
    events: [],
    dueHosts: new Set(),
    freedSlots: 0,
  }
}

export function hostCap(spec: JobSpec, startUrls: number): number {
  return spec.maxPagesPerHost ?? spec.maxPages ?? Math.max(DEFAULT_PAGES_PER_HOST, startUrls)
}

export function countersAt(update: JobUpdate, host: string): HostCounters {
  let counters = update.hosts.get(host)
  if (!counters) {
    counters = {
      host,
      pending: 0,
      fetched: 0,
      skipped: 0,
      failed: 0,
      admitted: 0,
      tasks: 0,
      cap: hostCap(update.job.spec, 0),
      capped: false,
      blocked: false,
      trouble: null,
      spreadMs: 0,
      notes: {},
      findings: {},
      lastRequestAt: null,
      lastPageAt: null,
      busyUntil: null,
      failuresInRow: 0,
      session: null,
    }
    update.hosts.set(host, counters)
  }
  return counters
}

export function count(update: JobUpdate, host: string, counter: Counter, by: number): void {
  update.job[counter] += by
  if (host !== NO_HOST) countersAt(update, host)[counter] += by
  if (counter === 'admitted' && by < 0) update.freedSlots -= by
}

export function countRecords({ job }: JobUpdate, more: Partial<RecordCounts>): void {
  for (const [counter, by] of Object.entries(more) as [keyof RecordCounts, number][])
    job.records[counter] = (job.records[counter] ?? 0) + by
}

export function hasLeftLinks({ linksLeft }: LockedJob): boolean {
  return Object.values(linksLeft).some(Boolean)
}

export function hasRoom(update: JobUpdate, host: string): boolean {
  const counters = countersAt(update, host)
  return counters.admitted < counters.cap && update.job.admitted < (update.job.spec.maxPages ?? Infinity)
}

/** Counts a page that fits under the caps and has a task. */
export function countWaitingPage(update: JobUpdate, host: string, taskHost: string = host): void {
  count(update, host, 'pending', 1)
  count(update, host, 'admitted', 1)
  count(update, taskHost, 'tasks', 1)
}

export function taskHostOf({ url, taskUrl, host }: NewPage): string {
  return taskUrl === url ? host : hostOf(taskUrl)
}

/** `ownHost` is that of the turn that adds the work, which finds it without being told. */
export function addPage(update: JobUpdate, page: NewPage, ownHost: string | null): void {
  update.newPages.push(page)
  if (page.reason) return count(update, page.host, 'skipped', 1)
  const taskHost = taskHostOf(page)
  countWaitingPage(update, page.host, taskHost)
  if (taskHost !== ownHost) update.dueHosts.add(taskHost)
}

export function addTask(update: JobUpdate, task: NewTask, ownHost: string | null): void {
  const host = hostOfTask(task)
  update.newTasks.push(task)
  count(update, host, 'tasks', 1)
  if (host !== ownHost && host !== NO_HOST) update.dueHosts.add(host)
}

/** Records on the host what a skipped or failed URL means for how the job ends. */
export function noteReason(update: JobUpdate, host: string, reason: Reason): void {
  const counters = countersAt(update, host)
  if (reason.code === 'wall' || reason.code === 'host_blocked') counters.blocked = true
  else if (reason.code === 'capped') counters.capped = true
  else if (reason.code === 'host_unavailable' || reason.code === 'robots_unreachable')
    counters.trouble = reason
}

/** Notes a listing, or an entry with inputs, that was not read to its end. */
export function noteShortfall(update: JobUpdate, host: string, message: string): void {
  const { findings } = countersAt(update, host)
  findings.shortfall = {
    message: findings.shortfall?.message ?? message,
    count: (findings.shortfall?.count ?? 0) + 1,
  }
}

export function announce(
  update: JobUpdate,
  type: WebhookType,
  data: object,
  pageId: string | null = null,
): void {
  const { id, series, spec } = update.job
  if (spec.webhook?.events.includes(type))
    update.events.push({ type, data: { jobId: id, series, ...data }, pageId })
}
