import type { Basis, PackedObservation } from '../../core/jobs/change.ts'
import { withCarried } from '../../core/jobs/carried.ts'
import type { PageWarning, Reason } from '../../core/jobs/outcomes.ts'
import { isWhole } from '../../core/jobs/paging.ts'
import { answerOf } from '../../core/jobs/request.ts'
import { submits } from '../../core/jobs/start-request.ts'
import type { Effect } from '../../core/jobs/task-commit.ts'
import { keyRulesOf } from '../../core/reading/extract/fields.ts'
import { withoutLinks } from '../../core/reading/follow/found-link.ts'
import type { Pager } from '../../core/reading/navigation/navigation.ts'
import type {
  BodyFacts,
  PackedBody,
  Reading,
  ReadingRules,
  ReceivedPage,
  RereadOutcome,
} from '../../core/reading/reading.ts'
import { robotsDirectives } from '../../core/reading/signals.ts'
import { carriesTooMuch, TOO_MANY_RECORDS } from '../../core/reading/size.ts'
import { hasFormFor } from '../../core/reading/stored-form.ts'
import { REDACTION_VERSION } from '../../core/reading/versions.ts'
import { loadPackedBody } from '../../core/store/bodies/bodies.ts'
import type { StoredCacheEntry } from '../../core/store/bodies/cache-entries.ts'
import { toJson } from '../../core/store/db/rows.ts'
import { redactionOfBaseline } from '../comparing/baseline.ts'
import type { UrlOptions } from '../job-options.ts'
import type { RequestContext } from '../pipeline/context.ts'
import type { TaskResult } from '../pipeline/handle.ts'
import { hasNewValidators, replaceCacheEntry, validatorsIn } from '../pipeline/http-cache.ts'
import { addPages } from './found-urls.ts'
import {
  canCachePager,
  falseEnd,
  leftOf,
  linksOf,
  pagingWarnings,
  readPager,
  turnEffects,
  turnOf,
} from './listing.ts'
import { pageEnded, unreadable, withheld } from './page-ending.ts'
import { followRefresh } from './redirects.ts'
import { checkSession } from './search.ts'

interface Content {
  status: number
  headers: Record<string, string>
  facts: BodyFacts
  packed: PackedBody | null
  reading: Reading
  /** Only for a page of a listing. */
  pager?: Pager
  warning?: PageWarning
  twin?: Twin
}

/** The same page as an earlier version of the redaction leaves it. Only that can be compared with its baseline. */
interface Twin {
  reading: Reading
  hash: string
}

/** Readings kept beside one body: enough for the few jobs that watch a URL with different rules. */
const READINGS_KEPT = 3

function wantsSnapshot({ job, host }: RequestContext, reading: Reading): boolean {
  return job.spec.snapshots && (!reading.signals.noarchive || Boolean(host.policy.licence))
}

function isOfOtherRedaction({ charset, redaction }: BodyFacts, { redact }: ReadingRules): boolean {
  return redact && charset !== null && redaction !== REDACTION_VERSION
}

/** Whether the stored body is the page as it came, so that any version of the redaction can be applied to it. */
function hasOriginal({ body, hasBody }: StoredCacheEntry): boolean {
  return hasBody && Object.values(body.removed).every((count) => count === 0)
}

/** Whether a 304 could be served in full from the entry. */
export function canServe(entry: StoredCacheEntry, context: RequestContext): boolean {
  const { rules, rulesKey } = context.options
  if (isOfOtherRedaction(entry.body, rules) && !hasOriginal(entry)) return false
  const reading = entry.readings.pages?.[rulesKey]
  if (!hasFormFor(entry.body, context.request.url, rules, reading !== undefined)) return false
  // A pager is read before redaction, so the stored body cannot give it.
  if (context.options.paginate && !reading?.pager) return false
  return entry.hasBody || (reading !== undefined && !wantsSnapshot(context, reading))
}

/** What a reading can be compared by. */
export function basisOf(
  { recordRules, rules, variant }: UrlOptions,
  reading: Reading,
  bodyHash: string,
): Basis {
  const nofollow = reading.isNofollow ? 'nofollow' : undefined
  const links = reading.links.length > 0 ? 'followed' : nofollow
  const notes = {
    reader: recordRules.reader,
    redaction: REDACTION_VERSION,
    bodyHash,
    subject: reading.subject,
    links,
  } as const
  if (reading.records) return { fields: recordRules.fields, key: keyRulesOf(rules.extract).key, ...notes }
  return { body: reading.fingerprint ?? bodyHash, variant, ...notes }
}

/** Why the page is of no use at all, or null. One that only says `noindex` is not kept, but still leads on. */
function closed(
  context: RequestContext,
  headers: Record<string, string>,
  { signals }: Reading,
): Reason | null {
  const { rules, paginate } = context.options
  return withheld(context, headers, rules.follow || paginate ? { ...signals, noindex: false } : signals)
}

function observationOf({ options, request }: RequestContext, twin: Twin): PackedObservation {
  const reading = withCarried(twin.reading, request.state.lineage?.carried)
  return { records: toJson(reading.records ?? []), basis: basisOf(options, reading, twin.hash) }
}

function fetched(context: RequestContext, content: Content, cacheEffects: Effect[]): TaskResult {
  const { request, options } = context
  const { status, headers, facts, packed, pager } = content
  const turn = turnOf(context, content.reading, pager, facts.hash)
  const paging = turn ? turnEffects(context, turn) : []
  if (turn?.kind === 'end' && !turn.isPage) {
    const failure = isWhole(turn.end) && falseEnd(context, content.reading)
    return failure ? pageEnded(failure, status) : { effects: paging }
  }

  const links = {
    ...content.reading,
    links: linksOf(content.reading, pager),
    left: leftOf(content.reading, pager),
  }
  const noindex = content.reading.signals.noindex && withheld(context, headers, content.reading.signals)
  if (noindex) {
    const found = addPages(context, { ...links, carried: undefined })
    return { effects: [...pageEnded(noindex, status).effects, ...found, ...paging] }
  }

  const carried = request.state.lineage?.carried
  if (carriesTooMuch(content.reading.records, carried))
    return pageEnded({ code: 'too_complex', message: TOO_MANY_RECORDS }, status)
  const reading = withCarried(content.reading, carried)
  const snapshot = wantsSnapshot(context, reading)
    ? { request: answerOf(request), variant: options.variant, facts, packed }
    : null
  const basis = basisOf(options, reading, facts.hash)
  const { records, canonical } = reading
  const warnings = [
    reading.warnings ?? [],
    content.warning ?? [],
    pagingWarnings(context, content.reading, pager, headers.link),
  ].flat()
  const ending: Effect = {
    kind: 'fetched',
    httpStatus: status,
    records,
    basis,
    twin: content.twin && observationOf(context, content.twin),
    canonical,
    snapshot,
    warnings,
  }
  return {
    effects: [ending, ...cacheEffects, ...addPages(context, links), ...paging],
    removed: facts.removed,
  }
}

/** A rendered page may change while its document does not, and the answer to a search depends on its session. */
export function isCacheable({ options, request }: RequestContext): boolean {
  const { lineage, hops } = request.state
  const isOfSearch = request.session && lineage?.start && (submits(lineage.start) || hops)
  return !options.render && request.method === 'GET' && !isOfSearch
}

function updateCache(context: RequestContext, content: Content, earlier: StoredCacheEntry | null): Effect[] {
  const { variant, rulesKey } = context.options
  const isSameBody = earlier?.body.hash === content.facts.hash
  const others = Object.entries((isSameBody && earlier.readings.pages) || {}).filter(
    ([key]) => key !== rulesKey,
  )
  const { reading, pager, headers } = content
  const own = pager && canCachePager(context, pager, reading, headers.link) ? { ...reading, pager } : reading
  const pages = Object.fromEntries([...others.slice(1 - READINGS_KEPT), [rulesKey, own]])
  return replaceCacheEntry(earlier, {
    request: answerOf(context.request),
    variant,
    ...validatorsIn(headers, content.status, earlier),
    body: content.facts,
    readings: { pages },
    seenAt: context.crawler.store.clock.now(),
  })
}

async function readTwin(
  context: RequestContext,
  page: ReceivedPage,
  facts: BodyFacts,
): Promise<Twin | undefined> {
  const redaction = facts.redaction === null ? undefined : await redactionOfBaseline(context)
  if (redaction === undefined) return undefined
  const { crawler, job, options } = context
  const rules = { ...options.rules, follow: false, redaction }
  const read = await crawler.reader.read(page, rules, { keepBody: false }, job.id)
  if (read.kind !== 'read' || read.facts.hash === facts.hash) return undefined
  return { reading: read.reading, hash: read.facts.hash }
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
  // Asked for together, so that the records do not wait in memory while the pager waits for a thread.
  const [read, pager] = await Promise.all([
    crawler.reader.read(page, options.rules, { keepBody }, job.id),
    stage === 'to_render' ? undefined : readPager(context, page),
  ])
  if (read.kind === 'refresh') return followRefresh(context, page, read.location)
  if (read.kind !== 'read') return unreadable(context, read, status)
  const reason = closed(context, headers, read.reading)
  if (reason) return pageEnded(reason, status)
  if (stage === 'to_render') return { effects: [], keepsTask: true, toRender: page }

  if (pager?.kind === 'failed') return pageEnded(pager, status)
  const session = await checkSession(context, page, read.reading, pager)
  if (session.kind === 'lost') return session.result
  const twin = await readTwin(context, page, read.facts)
  const content = { ...read, status, headers, pager, warning: session.warning, twin }
  return fetched(context, content, isCacheable(context) ? updateCache(context, content, earlier) : [])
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
    ...(isNofollow && withoutLinks(reading)),
    isNofollow,
    signals: { ...reading.signals, noindex, noarchive },
  }
}

/** Null if the body is not stored. */
function readStored(
  { crawler, job, options, request }: RequestContext,
  facts: BodyFacts,
  redaction?: number,
): Promise<RereadOutcome | null> {
  return crawler.memory.withStoredBody(job.id, facts.size, async () => {
    const packed = await loadPackedBody(crawler.store.database, facts.hash)
    return (
      packed &&
      crawler.reader.reread({ ...facts, url: request.url, packed }, { ...options.rules, redaction }, job.id)
    )
  })
}

/** Another series has stored the body by today's redaction. Whether the baseline's version would store the same. */
async function suitsBaseline(context: RequestContext, entry: StoredCacheEntry): Promise<boolean> {
  const redaction = entry.body.redaction === null ? undefined : await redactionOfBaseline(context)
  if (redaction === undefined || redaction === entry.body.redaction) return true
  const read = hasOriginal(entry) ? await readStored(context, entry.body, redaction) : null
  return read?.kind === 'read' && !read.isEdited
}

/** Serves a 304 from the reading kept for these rules, or else from the stored body. */
export async function readUnmodified(
  context: RequestContext,
  newHeaders: Record<string, string>,
  entry: StoredCacheEntry,
): Promise<TaskResult> {
  const { options, request } = context
  const askInFull: TaskResult = { effects: [{ kind: 'delete_cache_entry', key: entry }], next: request }
  if (!(await suitsBaseline(context, entry))) return askInFull
  const isOutdated = isOfOtherRedaction(entry.body, options.rules)
  const facts = isOutdated ? { ...entry.body, redaction: REDACTION_VERSION } : entry.body
  const known = isOutdated ? undefined : entry.readings.pages?.[options.rulesKey]
  let reading: Reading | undefined = known
  if (!reading) {
    const read = await readStored(context, entry.body)
    // It was erased a moment ago, so the page is asked for again in full.
    if (!read) return { effects: [], next: request }
    if (read.kind === 'failed') return pageEnded(read, 304)
    if (read.isRefresh || read.isEdited) return askInFull
    reading = read.reading
  }
  // The stored validators may be newer than those among the stored headers.
  const { etag: _etag, 'last-modified': _lastModified, ...stored } = facts.headers
  const content = {
    status: 304,
    headers: { ...stored, ...newHeaders },
    facts,
    packed: null,
    reading,
    pager: known?.pager,
  }
  const hasNews = !known || hasNewValidators(entry, validatorsIn(newHeaders, 304, entry))
  const cacheEffects = hasNews ? updateCache(context, content, entry) : []
  const current = { ...content, reading: withNewDirectives(context, reading, newHeaders) }
  const reason = closed(context, current.headers, current.reading)
  return {
    ...(reason ? pageEnded(reason, 304) : fetched(context, current, cacheEffects)),
    savedBytes: facts.size,
  }
}
