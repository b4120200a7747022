import { MOST_POSTED_FIELDS } from '../jobs/posted-fields.ts'
import { POSSIBLY_SENT } from '../jobs/task-commit.ts'
import { NOTHING_REMOVED, type RedactionCounts } from '../reading/reading.ts'
import type { Row } from '../store/db/models.ts'
import type { LoggedJob } from '../store/queries/logged-jobs.ts'
import type { Common, LogEntry } from '../store/queries/packed-entries.ts'
import { tenths, TIMING_KINDS, type Fault, type Gap, type Waits } from './conduct/waits.ts'

export const BREACH_KINDS = [...TIMING_KINDS, 'robots'] as const

export const MOST_EXAMPLES = 20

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

/** The POSTs, or the forms sent by GET, to one address, whatever their query. */
export interface Posts {
  url: string
  count: number
  fields: string[]
}

export interface LaneShared {
  name: string
  hostCount: number
  hosts: string[]
}

/** The requests of the jobs that had one purpose and treated personal data alike. All is null for those of no job. */
export interface Use {
  purpose: LoggedJob['purpose'] | null
  personalData: LoggedJob['personalData'] | null
  legalBasis: string | null
  requests: number
  scrapes: number
  jobs: Pick<LoggedJob, 'id' | 'name' | 'isDeleted'>[]
  hasMoreJobs: boolean
}

/** What the request log shows at one host, of one job or of all. */
export interface Audit {
  host: string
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
  getFormCount: number | null
  getForms: Posts[]
  renderedPages: number | null
  sharedLanes: LaneShared[]
  erasedRequests: number
  olderRequests: number
  walls: number
  bytes: number
  notModified: number
  savedBytes: number
}

/** An audit that is being made, with what each kind of report adds to it. */
export interface Tally {
  audit: Audit
  robotsIds: Set<string>
  /** Null until a request is met whose entry can say. */
  removed: RedactionCounts | null
  uses: Use[]
  laneKeys: Set<string>
  /** The last request, if it was refused. It is kept until the next shows how long the wait was. */
  refused: { refusal: Setback; gap: Gap } | null
}

/** Where a pack's requests are counted, with their job and the lane that they shared, if any. */
export interface Setting {
  tally: Tally
  job: LoggedJob | undefined
  lane: Row<'SharedLane'> | undefined
  /** The scrapes that no earlier pack had at this host. */
  newScrapes: number
  /** Null until the first of the requests is counted. */
  use: Use | null
}

/** A URL of the log, or a line of robots.txt, is a slice of a long text and would keep all of that in memory. */
const copied: (text: string) => string = structuredClone

function noteBreaches(audit: Audit, entry: LogEntry, timing: Fault[]): void {
  const faults: Pick<Breach, 'kind' | 'message'>[] = timing
  const line = entry.closedBy
  if (entry.common.kind !== 'robots') {
    if (line === undefined) audit.uncheckedRequests++
    else audit.checkedRequests++
    if (line)
      faults.push({ kind: 'robots', message: `Line ${line.line} of robots.txt closes it: ${line.text}` })
  }
  for (const { kind, message } of faults) {
    audit.breachCount++
    if (kind === 'overlap') audit.overlaps++
    if (audit.breaches.length === MOST_EXAMPLES) continue
    audit.breaches.push({ kind, url: copied(entry.url), at: new Date(entry.start), message: copied(message) })
  }
}

function noteTraffic(audit: Audit, entry: LogEntry, pauseMs: number | null): void {
  audit.requests++
  audit.firstRequestAt ??= new Date(entry.start)
  audit.lastRequestAt ??= new Date(0)
  audit.lastRequestAt.setTime(entry.start)
  if (!audit.userAgents.includes(entry.common.userAgent)) audit.userAgents.push(entry.common.userAgent)
  if (pauseMs !== null) audit.shortestPauseMs = Math.min(audit.shortestPauseMs ?? Infinity, pauseMs)
  audit.requiredPauseMs = Math.max(
    audit.requiredPauseMs ?? 0,
    entry.common.requiredMs,
    entry.common.spacingMs ?? 0,
  )
  audit.pageSpacingMs = entry.common.spacingMs ?? audit.pageSpacingMs
  audit.walls += Number(entry.common.error === 'wall')
  audit.bytes += entry.bytes
  audit.notModified += Number(entry.common.httpStatus === 304)
  audit.savedBytes += entry.savedBytes
  audit.erasedRequests += Number(entry.common.isErased)
}

function noteForm(known: Posts[], { url: sent, common: { posted } }: LogEntry): void {
  const url = sent.replace(/[?;].*/, '')
  const posts = known.find((each) => each.url === url) ?? { url: copied(url), count: 0, fields: [] }
  if (posts.count++ === 0 && known.length < MOST_EXAMPLES) known.push(posts)
  posts.fields = [...new Set([...posts.fields, ...(posted ?? [])])].slice(0, MOST_POSTED_FIELDS)
}

/** Only entries from format 6 on have these facts, and `removed` tells them from the others. */
function noteReading(tally: Tally, entry: LogEntry): void {
  const { audit } = tally
  if (entry.removed === null) {
    audit.olderRequests++
    return
  }
  const removed = (tally.removed ??= { ...NOTHING_REMOVED })
  removed.emails += entry.removed.emails ?? 0
  removed.phones += entry.removed.phones ?? 0
  removed.persons += entry.removed.persons ?? 0
  removed.selected += entry.removed.selected ?? 0
  const isGetForm = entry.common.method !== 'POST' && entry.common.posted !== null
  if (isGetForm) noteForm(audit.getForms, entry)
  audit.getFormCount = (audit.getFormCount ?? 0) + Number(isGetForm)
  audit.renderedPages = (audit.renderedPages ?? 0) + Number(entry.common.isRendered)
}

/** Named jobs go before the others, and take their places in a full list. */
function listJob(use: Use, { id, name, isDeleted }: LoggedJob): void {
  const { jobs } = use
  if (jobs.some((job) => job.id === id)) return
  jobs.splice(name ? jobs.filter((job) => job.name).length : jobs.length, 0, { id, name, isDeleted })
  if (jobs.splice(MOST_EXAMPLES).length > 0) use.hasMoreJobs = true
}

/** Finds or adds the use of a pack's requests, and notes their job or their scrapes in it. */
function noteUse({ tally: { uses }, job, newScrapes }: Setting, { scrapeUse }: Common): Use {
  const facts = scrapeUse ?? job
  const { purpose = null, personalData = null } = facts ?? {}
  const useWith = (basis: string | null): Use | undefined =>
    uses.find(
      (use) => use.purpose === purpose && use.personalData === personalData && use.legalBasis === basis,
    )
  let legalBasis = facts?.legalBasis ?? null
  // Past the limit, further legal bases are counted together, without their text.
  if (uses.length >= MOST_EXAMPLES && !useWith(legalBasis)) legalBasis = null
  let use = useWith(legalBasis)
  if (!use) {
    use = { purpose, personalData, legalBasis, requests: 0, scrapes: 0, jobs: [], hasMoreJobs: false }
    uses.push(use)
  }
  use.scrapes += newScrapes
  if (job && !scrapeUse) listJob(use, job)
  return use
}

function noteLane({ audit, laneKeys }: Tally, { key, name, hosts }: Row<'SharedLane'>): void {
  if (laneKeys.has(key) || laneKeys.size === MOST_EXAMPLES) return
  laneKeys.add(key)
  audit.sharedLanes.push({ name, hostCount: hosts.length, hosts: hosts.slice(0, MOST_EXAMPLES) })
}

function noteRefusal(audit: Audit, entry: LogEntry): Tally['refused'] {
  const { httpStatus, error, holdMs } = entry.common
  const isRefusal = Boolean(holdMs) || httpStatus === 403 || httpStatus === 429 || (httpStatus ?? 0) >= 500
  if (!isRefusal) return null
  const [url, at] = [entry.url, new Date(entry.start)]
  const refusal = { url, at, httpStatus, error, holdMs: holdMs && tenths(holdMs), waitedMs: null }
  if (audit.refusalCount++ >= MOST_EXAMPLES) return { refusal, gap: {} }
  const example = structuredClone(refusal)
  audit.refusals.push(example)
  return { refusal: example, gap: {} }
}

function noteRequest(entry: LogEntry, setting: Setting, waits: Waits): void {
  const { tally, lane } = setting
  const { audit, robotsIds, refused } = tally
  const { faults, pauseMs } = waits.check(entry, lane)
  noteBreaches(audit, entry, faults)
  noteTraffic(audit, entry, pauseMs)
  noteReading(tally, entry)
  setting.use ??= noteUse(setting, entry.common)
  setting.use.requests++
  if (lane) noteLane(tally, lane)
  if (entry.common.robotsId !== null) robotsIds.add(entry.common.robotsId)
  if (entry.common.method === 'POST') {
    audit.postCount++
    noteForm(audit.posts, entry)
  }
  tally.refused = noteRefusal(audit, entry)
  waits.note(entry, tally.refused?.gap)
  if (refused) {
    refused.refusal.waitedMs = refused.gap.ms ?? 0
    audit.waitedAfterRefusalsMs += Math.round(refused.refusal.waitedMs)
  }
}

function notePossiblySent({ audit }: Tally, { url, start }: LogEntry): void {
  if (audit.possiblySentCount++ < MOST_EXAMPLES)
    audit.possiblySent.push({ url: copied(url), at: new Date(start) })
}

/** Takes in the next entry of a lane. With a `setting` it is counted and checked. Without, it is only checked against. */
export function noteEntry(entry: LogEntry, setting: Setting | undefined, waits: Waits): void {
  // Its times are not known, so it is no part of any other figure.
  if (entry.common.error === POSSIBLY_SENT) {
    if (setting) notePossiblySent(setting.tally, entry)
  } else if (setting) noteRequest(entry, setting, waits)
  else waits.note(entry)
}

export function emptyTally(host: string): Tally {
  const audit: Audit = {
    host,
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
    getFormCount: null,
    getForms: [],
    renderedPages: null,
    sharedLanes: [],
    erasedRequests: 0,
    olderRequests: 0,
    walls: 0,
    bytes: 0,
    notModified: 0,
    savedBytes: 0,
  }
  return { audit, robotsIds: new Set(), removed: null, uses: [], laneKeys: new Set(), refused: null }
}

/** Where nothing was sent, the figures that no entry gave are zero, and not unknown. */
export function settled(tally: Tally): Tally {
  if (tally.audit.requests > 0) return tally
  return { ...tally, audit: { ...tally.audit, getFormCount: 0, renderedPages: 0 }, removed: NOTHING_REMOVED }
}
