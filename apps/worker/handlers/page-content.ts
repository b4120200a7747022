import { isSkipCode, type FailureCode, type Reason, type SkipCode } from '../../core/jobs/outcomes.ts'
import type { Effect } from '../../core/jobs/task-result.ts'
import { reservedByResponse } from '../../core/politeness/rights.ts'
import type { BodyFacts, PackedBody, Reading, ReceivedPage } from '../../core/reading/reading.ts'
import { robotsDirectives } from '../../core/reading/signals.ts'
import { REDACTION_VERSION } from '../../core/reading/versions.ts'
import { loadBody, type StoredCacheEntry } from '../../core/store/bodies/cache-entries.ts'
import { basisOf } from '../job-options.ts'
import { hasNewValidators, replaceCopy, validatorsIn } from '../pipeline/http-cache.ts'
import type { Assignment, Result } from './handler.ts'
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

export function pageFailed(reason: Reason<FailureCode>, httpStatus: number | null): Result {
  return { effects: [{ kind: 'failed', reason, httpStatus }] }
}

export function pageSkipped(reason: Reason<SkipCode>, httpStatus: number | null): Result {
  return { effects: [{ kind: 'skipped', reason, httpStatus }] }
}

export function pageEnded({ code, message }: Reason, httpStatus: number | null): Result {
  return isSkipCode(code)
    ? pageSkipped({ code, message }, httpStatus)
    : pageFailed({ code, message }, httpStatus)
}

export function pageWalled({ host }: Assignment, evidence: string, httpStatus: number): Result {
  return {
    ...pageFailed({ code: 'wall', message: `${host.host} put up a wall. ${evidence}` }, httpStatus),
    wall: evidence,
  }
}

function wantsSnapshot({ plan, host }: Assignment, reading: Reading): boolean {
  return plan.spec.snapshots && (!reading.signals.noarchive || Boolean(host.policy.licence))
}

/** Whether a 304 could be served in full: only then are validators sent. */
export function canStandIn(assignment: Assignment, copy: StoredCacheEntry): boolean {
  const { plan } = assignment
  const isText = copy.body.charset !== null
  if (plan.rules.redact && isText && copy.body.redaction !== REDACTION_VERSION) return false
  const reading = copy.readings.pages?.[plan.rulesKey]
  return copy.hasBody || (reading !== undefined && !wantsSnapshot(assignment, reading))
}

/** Why nothing of a page that we were sent may be kept, or null. */
export function withheld(
  { task, plan, host }: Pick<Assignment, 'task' | 'plan' | 'host'>,
  headers: Record<string, string>,
  signals: Reading['signals'],
): Reason<SkipCode> | null {
  if (signals.signInForm && task.state.hops) {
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
    reservedByResponse({ url: task.url, purpose: plan.spec.purpose, headers, signals })
  return reserved ? { code: 'rights_reserved', message: reserved } : null
}

function fetched(
  assignment: Assignment,
  { status, headers, facts, packed, reading }: Content,
  copy: Effect[],
): Result {
  const { task, plan } = assignment
  const reason = withheld(assignment, headers, reading.signals)
  if (reason) return pageSkipped(reason, status)
  const snapshot = wantsSnapshot(assignment, reading)
    ? { url: task.url, variant: plan.variant, facts, packed }
    : null
  const basis = basisOf(plan, reading, facts.hash)
  const ending: Effect = { kind: 'fetched', httpStatus: status, records: reading.records, basis, snapshot }
  return { effects: [ending, ...copy, ...addPages(assignment, reading.links)], removed: facts.removed }
}

function copyFor(
  { task, plan, crawler }: Assignment,
  content: Content,
  earlier: StoredCacheEntry | null,
): Effect[] {
  const isSameBody = earlier?.body.hash === content.facts.hash
  const others = Object.entries((isSameBody && earlier.readings.pages) || {}).filter(
    ([key]) => key !== plan.rulesKey,
  )
  const pages = Object.fromEntries([...others.slice(1 - READINGS_KEPT), [plan.rulesKey, content.reading]])
  const validators = validatorsIn(content.headers, content.status === 304 && earlier ? earlier : undefined)
  const seenAt = crawler.store.clock.now()
  return replaceCopy(earlier, {
    url: task.url,
    variant: plan.variant,
    ...validators,
    body: content.facts,
    readings: { pages },
    seenAt,
  })
}

/** Reads a 2xx. `stage` says whether this is the page as the job wants it, or the browser's input or output. */
export async function readContent(
  assignment: Assignment,
  page: ReceivedPage,
  earlier: StoredCacheEntry | null,
  stage: 'plain' | 'to_render' | 'rendered',
): Promise<Result> {
  const { crawler, plan } = assignment
  const { status, headers } = page
  const read = await crawler.reader.read(page, plan.rules, {
    keepBody: plan.spec.snapshots && stage !== 'to_render',
  })
  switch (read.kind) {
    case 'wall':
      return pageWalled(assignment, read.evidence, status)
    case 'failed':
      return pageFailed({ code: read.code, message: read.message }, status)
    case 'error_page':
      return pageFailed(
        { code: 'http_error', message: `${assignment.host.host} answered ${status}.` },
        status,
      )
    case 'read': {
      if (stage === 'to_render' && !withheld(assignment, headers, read.reading.signals))
        return { effects: [], keepsTask: true, toRender: page }
      const content = { ...read, status, headers }
      return fetched(assignment, content, stage === 'plain' ? copyFor(assignment, content, earlier) : [])
    }
  }
}

/** RFC 9111 §3.2: a 304's headers update the stored ones, so they may ask for more restraint than the page did. */
function restrained({ plan }: Assignment, reading: Reading, headers: Record<string, string>): Reading {
  if (headers['x-robots-tag'] === undefined) return reading
  const asked = robotsDirectives(null, headers, plan.rules.productToken)
  const noindex = reading.signals.noindex || asked.has('noindex')
  const noarchive = reading.signals.noarchive || asked.has('noarchive')
  const links = asked.has('nofollow') ? [] : reading.links
  return { ...reading, links, signals: { ...reading.signals, noindex, noarchive } }
}

/** Serves a 304 from the reading kept for these rules, or else from the stored body. */
export async function readUnmodified(
  assignment: Assignment,
  sentHeaders: Record<string, string>,
  copy: StoredCacheEntry,
): Promise<Result> {
  const { crawler, plan, task } = assignment
  const facts = copy.body
  const known = copy.readings.pages?.[plan.rulesKey]
  let reading = known
  if (!reading) {
    const packed = await loadBody(crawler.store.database.pool, facts.hash)
    // It was erased a moment ago, so the page is asked for again in full.
    if (!packed) return { effects: [{ kind: 'add_task', task }] }
    const read = await crawler.reader.reread(
      { url: task.url, packed, charset: facts.charset, headers: facts.headers },
      plan.rules,
    )
    if (read.kind === 'failed') return pageFailed({ code: read.code, message: read.message }, 304)
    reading = read.reading
  }
  // The stored validators may be newer than those among the stored headers.
  const { etag: _etag, 'last-modified': _lastModified, ...stored } = facts.headers
  const content = { status: 304, headers: { ...stored, ...sentHeaders }, facts, packed: null, reading }
  const hasNews = !known || hasNewValidators(copy, validatorsIn(sentHeaders, copy))
  return {
    ...fetched(
      assignment,
      { ...content, reading: restrained(assignment, reading, sentHeaders) },
      hasNews ? copyFor(assignment, content, copy) : [],
    ),
    savedBytes: facts.size,
  }
}
