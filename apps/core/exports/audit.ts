import { setImmediate as yieldToEventLoop } from 'node:timers/promises'
import { MOST_POSTED_FIELDS } from '../jobs/posted-fields.ts'
import { POSSIBLY_SENT } from '../jobs/task-commit.ts'
import type { RobotsLine } from '../politeness/robots.ts'
import type { LogEntry } from '../store/queries/conduct.ts'

export const BREACH_KINDS = ['overlap', 'pause', 'hold', 'spacing', 'robots'] as const

/** The log's times come from several machines' readings of the database's clock. */
export const TOLERANCE_MS = 2
export const MOST_EXAMPLES = 20
/** Checking a long log against a long robots.txt must not keep the API from answering. */
const YIELD_EVERY_MS = 20

export interface Breach {
  kind: (typeof BREACH_KINDS)[number]
  url: string
  at: Date
  message: string
}

export interface Setback {
  url: string
  at: Date
  httpStatus: number | null
  error: string | null
  holdMs: number | null
  waitedMs: number | null
}

/** The POSTs to one address, whatever their query. */
export interface Posts {
  url: string
  count: number
  fields: string[]
}

/** What the request log shows of one job at one host. */
export interface Audit {
  userAgents: string[]
  requests: number
  firstRequestAt: Date | null
  lastRequestAt: Date | null
  shortestPauseMs: number | null
  requiredPauseMs: number | null
  pageSpacingMs: number | null
  overlaps: number
  breachCount: number
  breaches: Breach[]
  checkedRequests: number
  uncheckedRequests: number
  refusalCount: number
  waitedAfterRefusalsMs: number
  refusals: Setback[]
  possiblySentCount: number
  possiblySent: { url: string; at: Date }[]
  postCount: number
  posts: Posts[]
  walls: number
  bytes: number
  notModified: number
  savedBytes: number
}

/** The line of robots.txt that closes a request's URL: null if none does, undefined if the file is not kept. */
export type ClosingLine = (entry: LogEntry) => RobotsLine | null | undefined

/** The waits that earlier requests, of any job, require before the next one. */
interface Past {
  latestEnd: number
  holdEnd: number
  ownPageEnd: number
  /** The job's last refused request, kept until the next request shows how long the wait was. */
  refusal: Setback | null
}

function tenths(ms: number): number {
  return Math.round(ms * 10) / 10
}

function timingFaults(entry: LogEntry, past: Past): [Breach['kind'], string][] {
  const start = entry.start + TOLERANCE_MS
  const faults: [Breach['kind'], string][] = []
  const pause = tenths(entry.start - past.latestEnd)
  if (start < past.latestEnd) {
    faults.push(['overlap', `It began ${-pause} ms before the previous request had ended.`])
  } else if (start < past.latestEnd + entry.requiredMs) {
    faults.push([
      'pause',
      `It began after a pause of ${pause} ms, where ${entry.requiredMs} ms were required.`,
    ])
  }
  if (start < past.holdEnd) {
    faults.push(['hold', `It began ${tenths(past.holdEnd - entry.start)} ms before the end of a hold.`])
  }
  if (entry.kind === 'page' && entry.spacingMs !== null && start < past.ownPageEnd + entry.spacingMs) {
    const gap = tenths(entry.start - past.ownPageEnd)
    faults.push([
      'spacing',
      `It began ${gap} ms after the job's last page, which asks for ${entry.spacingMs} ms.`,
    ])
  }
  return faults
}

function noteBreaches(audit: Audit, entry: LogEntry, past: Past, closingLine: ClosingLine): void {
  const faults = timingFaults(entry, past)
  if (entry.kind !== 'robots') {
    const line = closingLine(entry)
    if (line === undefined) audit.uncheckedRequests++
    else audit.checkedRequests++
    if (line) faults.push(['robots', `Line ${line.line} of robots.txt closes it: ${line.text}`])
  }
  for (const [kind, message] of faults) {
    audit.breachCount++
    if (kind === 'overlap') audit.overlaps++
    if (audit.breaches.length === MOST_EXAMPLES) continue
    audit.breaches.push({ kind, url: entry.url, at: new Date(entry.start), message })
  }
}

function noteTraffic(audit: Audit, entry: LogEntry, past: Past): void {
  audit.requests++
  audit.lastRequestAt = new Date(entry.start)
  audit.firstRequestAt ??= audit.lastRequestAt
  if (!audit.userAgents.includes(entry.userAgent)) audit.userAgents.push(entry.userAgent)
  if (past.latestEnd > -Infinity) {
    audit.shortestPauseMs = Math.min(audit.shortestPauseMs ?? Infinity, tenths(entry.start - past.latestEnd))
  }
  audit.requiredPauseMs = Math.max(audit.requiredPauseMs ?? 0, entry.requiredMs, entry.spacingMs ?? 0)
  audit.pageSpacingMs = entry.spacingMs ?? audit.pageSpacingMs
  audit.walls += Number(entry.error === 'wall')
  audit.bytes += entry.bytes
  audit.notModified += Number(entry.httpStatus === 304)
  audit.savedBytes += entry.savedBytes ?? 0
}

function notePost(audit: Audit, { url: sent, posted }: LogEntry): void {
  audit.postCount++
  const url = sent.replace(/[?;].*/, '')
  const posts = audit.posts.find((known) => known.url === url) ?? { url, count: 0, fields: [] }
  if (posts.count++ === 0 && audit.posts.length < MOST_EXAMPLES) audit.posts.push(posts)
  posts.fields = [...new Set([...posts.fields, ...(posted ?? [])])].slice(0, MOST_POSTED_FIELDS)
}

function noteRefusal(audit: Audit, entry: LogEntry): Setback | null {
  const { url, httpStatus, error, holdMs } = entry
  const isRefusal = Boolean(holdMs) || httpStatus === 403 || httpStatus === 429 || (httpStatus ?? 0) >= 500
  if (!isRefusal) return null
  const at = new Date(entry.start)
  const refusal = { url, at, httpStatus, error, holdMs: holdMs && tenths(holdMs), waitedMs: null }
  audit.refusalCount++
  if (audit.refusals.length < MOST_EXAMPLES) audit.refusals.push(refusal)
  return refusal
}

function notePossiblySent(audit: Audit, { url, start }: LogEntry): void {
  if (audit.possiblySentCount++ < MOST_EXAMPLES) audit.possiblySent.push({ url, at: new Date(start) })
}

function emptyAudit(): Audit {
  return {
    userAgents: [],
    requests: 0,
    firstRequestAt: null,
    lastRequestAt: null,
    shortestPauseMs: null,
    requiredPauseMs: null,
    pageSpacingMs: null,
    overlaps: 0,
    breachCount: 0,
    breaches: [],
    checkedRequests: 0,
    uncheckedRequests: 0,
    refusalCount: 0,
    waitedAfterRefusalsMs: 0,
    refusals: [],
    possiblySentCount: 0,
    possiblySent: [],
    postCount: 0,
    posts: [],
    walls: 0,
    bytes: 0,
    notModified: 0,
    savedBytes: 0,
  }
}

/**
 * Walks one host's log in order of start. Pauses are worked out from starts and durations, never
 * taken from what a worker said that it had waited, so a worker's mistake shows.
 */
export async function auditLog(log: AsyncIterable<LogEntry[]>, closingLine: ClosingLine): Promise<Audit> {
  const audit = emptyAudit()
  const past: Past = { latestEnd: -Infinity, holdEnd: -Infinity, ownPageEnd: -Infinity, refusal: null }
  let yieldedAt = performance.now()
  for await (const entries of log) {
    for (const entry of entries) {
      if (performance.now() - yieldedAt > YIELD_EVERY_MS) {
        await yieldToEventLoop()
        yieldedAt = performance.now()
      }
      // Its times are not known, so it is no part of any other figure.
      if (entry.error === POSSIBLY_SENT) {
        if (entry.isOwn) notePossiblySent(audit, entry)
        continue
      }
      if (past.refusal) {
        past.refusal.waitedMs = tenths(Math.max(0, entry.start - past.latestEnd))
        audit.waitedAfterRefusalsMs += Math.round(past.refusal.waitedMs)
      }
      if (entry.isOwn) {
        noteBreaches(audit, entry, past, closingLine)
        noteTraffic(audit, entry, past)
        if (entry.method === 'POST') notePost(audit, entry)
      }
      const end = entry.start + entry.durationMs
      past.refusal = entry.isOwn ? noteRefusal(audit, entry) : null
      past.latestEnd = Math.max(past.latestEnd, end)
      if (entry.holdMs) past.holdEnd = Math.max(past.holdEnd, end + entry.holdMs)
      if (entry.isOwn && entry.kind === 'page') past.ownPageEnd = end
    }
  }
  return audit
}
