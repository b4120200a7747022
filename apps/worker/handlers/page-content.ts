import type { Basis } from '../../core/jobs/change.ts'
import type { Wall } from '../../core/jobs/host-state.ts'
import { isSkipCode, type Reason, type SkipCode } from '../../core/jobs/outcomes.ts'
import type { Effect } from '../../core/jobs/task-commit.ts'
import { reservedByResponse } from '../../core/politeness/rights.ts'
import type { BodyFacts, PackedBody, Reading, ReceivedPage } from '../../core/reading/reading.ts'
import { robotsDirectives } from '../../core/reading/signals.ts'
import { REDACTION_VERSION } from '../../core/reading/versions.ts'
import { loadPackedBody } from '../../core/store/bodies/bodies.ts'
import type { StoredCacheEntry } from '../../core/store/bodies/cache-entries.ts'
import type { UrlOptions } from '../job-options.ts'
import { wallAt, wallReason } from '../pipeline/classify.ts'
import type { RequestContext } from '../pipeline/context.ts'
import type { TaskResult } from '../pipeline/handle.ts'
import { hasNewValidators, replaceCacheEntry, validatorsIn } from '../pipeline/http-cache.ts'
import { addPages } from './found-urls.ts'

interface Content {
  status: number
  headers: Record<string, string>
  facts: BodyFacts
  packed: PackedBody | null
  reading: Reading
}

/** Readings kept beside one body: enough for the few jobs that watch a URL with different rules. */
const READINGS_KEPT = 3

/** The code says whether the page was skipped or has failed. */
export function pageEnded({ code, message }: Reason, httpStatus: number | null): TaskResult {
  const ending: Effect = isSkipCode(code)
    ? { kind: 'skipped', reason: { code, message }, httpStatus }
    : { kind: 'failed', reason: { code, message }, httpStatus }
  return { effects: [ending] }
}

export function pageWalled(context: RequestContext, wall: Wall): TaskResult {
  return { ...pageEnded(wallReason(context, wall), wall.httpStatus), wall }
}

function wantsSnapshot({ job, host }: RequestContext, reading: Reading): boolean {
  return job.spec.snapshots && (!reading.signals.noarchive || Boolean(host.policy.licence))
}

/** Whether a 304 could be served in full from the entry. */
export function canServe(entry: StoredCacheEntry, context: RequestContext): boolean {
  const { rules, rulesKey } = context.options
  const isText = entry.body.charset !== null
  if (rules.redact && isText && entry.body.redaction !== REDACTION_VERSION) return false
  const reading = entry.readings.pages?.[rulesKey]
  return entry.hasBody || (reading !== undefined && !wantsSnapshot(context, reading))
}

/** Why nothing of a page that we were sent may be kept, or null. */
export function withheld(
  { request, job, host }: RequestContext,
  headers: Record<string, string>,
  signals: Reading['signals'],
): Reason<SkipCode> | null {
  if (signals.signInForm && request.state.hops) {
    return { code: 'login_required', message: 'It redirected to a sign-in form, and we never log in.' }
  }
  if (signals.paywalled) {
    return {
      code: 'login_required',
      message: 'The page says that it is not free to read, and we never pass a paywall.',
    }
  }
  const reserved =
    !host.policy.licence &&
    reservedByResponse({ url: request.url, purpose: job.spec.purpose, headers, signals })
  return reserved ? { code: 'rights_reserved', message: reserved } : null
}

/** What a reading can be compared by. */
export function basisOf(
  { recordRules, rules, variant }: UrlOptions,
  reading: Reading,
  bodyHash: string,
): Basis {
  const nofollow = reading.isNofollow ? 'nofollow' : undefined
  const links = reading.links.length > 0 ? 'followed' : nofollow
  const notes = { reader: recordRules.reader, bodyHash, subject: reading.subject, links } as const
  if (reading.records) return { fields: recordRules.fields, key: rules.extract?.key, ...notes }
  return { body: reading.fingerprint ?? bodyHash, variant, ...notes }
}

function fetched(context: RequestContext, content: Content, cacheEffects: Effect[]): TaskResult {
  const { request, options } = context
  const { status, headers, facts, packed, reading } = content
  const reason = withheld(context, headers, reading.signals)
  if (reason) return pageEnded(reason, status)
  const snapshot = wantsSnapshot(context, reading)
    ? { request, variant: options.variant, facts, packed }
    : null
  const basis = basisOf(options, reading, facts.hash)
  const { records, canonical, warnings = [] } = reading
  const ending: Effect = {
    kind: 'fetched',
    httpStatus: status,
    records,
    basis,
    canonical,
    snapshot,
    warnings,
  }
  return { effects: [ending, ...cacheEffects, ...addPages(context, reading.links)], removed: facts.removed }
}

function updateCache(context: RequestContext, content: Content, earlier: StoredCacheEntry | null): Effect[] {
  const { variant, rulesKey } = context.options
  const isSameBody = earlier?.body.hash === content.facts.hash
  const others = Object.entries((isSameBody && earlier.readings.pages) || {}).filter(
    ([key]) => key !== rulesKey,
  )
  const pages = Object.fromEntries([...others.slice(1 - READINGS_KEPT), [rulesKey, content.reading]])
  return replaceCacheEntry(earlier, {
    request: context.request,
    variant,
    ...validatorsIn(content.headers, content.status === 304 && earlier ? earlier : undefined),
    body: content.facts,
    readings: { pages },
    seenAt: context.crawler.store.clock.now(),
  })
}

/** Reads a 2xx. `stage` says whether this is the page as the job wants it, or the browser's input or output. */
export async function readContent(
  context: RequestContext,
  page: ReceivedPage,
  earlier: StoredCacheEntry | null,
  stage: 'plain' | 'to_render' | 'rendered',
): Promise<TaskResult> {
  const { crawler, job, options } = context
  const { status, headers } = page
  const keepBody = job.spec.snapshots && stage !== 'to_render'
  const read = await crawler.reader.read(page, options.rules, { keepBody }, job.id)
  switch (read.kind) {
    case 'wall':
      return pageWalled(context, wallAt(context, status, read.evidence))
    case 'failed':
      return pageEnded(read, status)
    case 'error_page':
      return pageEnded({ code: 'http_error', message: `${context.host.host} answered ${status}.` }, status)
    case 'read': {
      if (stage === 'to_render' && !withheld(context, headers, read.reading.signals))
        return { effects: [], keepsTask: true, toRender: page }
      const content = { ...read, status, headers }
      return fetched(context, content, stage === 'plain' ? updateCache(context, content, earlier) : [])
    }
  }
}

/** RFC 9111 §3.2: a 304's headers update the stored ones, so they may forbid more than the page did. */
function withNewDirectives(
  { options }: RequestContext,
  reading: Reading,
  headers: Record<string, string>,
): Reading {
  if (headers['x-robots-tag'] === undefined) return reading
  const asked = robotsDirectives(null, headers, options.rules.productToken)
  const noindex = reading.signals.noindex || asked.has('noindex')
  const noarchive = reading.signals.noarchive || asked.has('noarchive')
  const isNofollow = reading.isNofollow || (asked.has('nofollow') && reading.links.length > 0)
  return {
    ...reading,
    links: isNofollow ? [] : reading.links,
    isNofollow,
    signals: { ...reading.signals, noindex, noarchive },
  }
}

/** Serves a 304 from the reading kept for these rules, or else from the stored body. */
export async function readUnmodified(
  context: RequestContext,
  newHeaders: Record<string, string>,
  entry: StoredCacheEntry,
): Promise<TaskResult> {
  const { crawler, options, request } = context
  const facts = entry.body
  const known = entry.readings.pages?.[options.rulesKey]
  let reading = known
  if (!reading) {
    const packed = await loadPackedBody(crawler.store.database, facts.hash)
    // It was erased a moment ago, so the page is asked for again in full.
    if (!packed) return { effects: [], next: request }
    const read = await crawler.reader.reread(
      { ...facts, url: request.url, packed },
      options.rules,
      context.job.id,
    )
    if (read.kind === 'failed') return pageEnded(read, 304)
    reading = read.reading
  }
  // The stored validators may be newer than those among the stored headers.
  const { etag: _etag, 'last-modified': _lastModified, ...stored } = facts.headers
  const content = { status: 304, headers: { ...stored, ...newHeaders }, facts, packed: null, reading }
  const hasNews = !known || hasNewValidators(entry, validatorsIn(newHeaders, entry))
  const cacheEffects = hasNews ? updateCache(context, content, entry) : []
  const current = { ...content, reading: withNewDirectives(context, reading, newHeaders) }
  return { ...fetched(context, current, cacheEffects), savedBytes: facts.size }
}
