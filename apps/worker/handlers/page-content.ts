import type { Basis, PackedObservation } from '../../core/jobs/change.ts'
import { withCarried } from '../../core/jobs/carried.ts'
import type { PageWarning, Reason } from '../../core/jobs/outcomes.ts'
import { isWhole } from '../../core/jobs/paging.ts'
import { answerOf } from '../../core/jobs/request.ts'
import { submits } from '../../core/jobs/start-request.ts'
import type { Effect } from '../../core/jobs/task-commit.ts'
import { keyRulesOf } from '../../core/reading/extract/fields.ts'
import type { Pager } from '../../core/reading/navigation/navigation.ts'
import type { BodyFacts, PackedBody, Reading, ReceivedPage } from '../../core/reading/reading.ts'
import { carriesTooMuch, TOO_MANY_RECORDS } from '../../core/reading/size.ts'
import { REDACTION_VERSION } from '../../core/reading/versions.ts'
import type { StoredCacheEntry } from '../../core/store/bodies/cache-entries.ts'
import { toJson } from '../../core/store/db/rows.ts'
import { redactionOfBaseline } from '../comparing/baseline.ts'
import type { UrlOptions } from '../job-options.ts'
import type { RequestContext } from '../pipeline/context.ts'
import type { TaskResult } from '../pipeline/handle.ts'
import { replaceCacheEntry, validatorsIn } from '../pipeline/http-cache.ts'
import { addPages } from './found-urls.ts'
import { lastAnswerOf } from './last-answer.ts'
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
  /** The snapshot that stands in for a request, and when it was fetched. */
  stored?: { id: string; at: number }
}

/** The same page as an earlier version of the redaction leaves it. Only that can be compared with its baseline. */
interface Twin {
  reading: Reading
  hash: string
}

/** Readings kept beside one body: enough for the few jobs that watch a URL with different rules. */
const READINGS_KEPT = 3

export function wantsSnapshot({ job, host }: RequestContext, reading: Reading): boolean {
  return job.spec.snapshots && (!reading.signals.noarchive || Boolean(host.policy.licence))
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
export function closed(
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

export function fetched(context: RequestContext, content: Content, cacheEffects: Effect[]): TaskResult {
  const { request, options } = context
  const { status, headers, facts, packed, pager, stored } = content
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
    ? {
        request: answerOf(request),
        variant: options.variant,
        facts,
        packed,
        lastAnswer: lastAnswerOf(context, content),
        id: stored?.id,
      }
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
    storedAt: stored?.at,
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

export function updateCache(
  context: RequestContext,
  content: Content,
  earlier: StoredCacheEntry | null,
): Effect[] {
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
