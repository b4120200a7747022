import { withoutLinks } from '../../core/reading/follow/found-link.ts'
import type { BodyFacts, Reading, ReadingRules, RereadOutcome } from '../../core/reading/reading.ts'
import { robotsDirectives } from '../../core/reading/signals.ts'
import { hasFormFor } from '../../core/reading/stored-form.ts'
import { REDACTION_VERSION } from '../../core/reading/versions.ts'
import { loadPackedBody } from '../../core/store/bodies/bodies.ts'
import type { StoredCacheEntry } from '../../core/store/bodies/cache-entries.ts'
import { redactionOfBaseline } from '../comparing/baseline.ts'
import type { RequestContext } from '../pipeline/context.ts'
import type { TaskResult } from '../pipeline/handle.ts'
import { hasNewValidators, validatorsIn } from '../pipeline/http-cache.ts'
import { closed, fetched, updateCache, wantsSnapshot } from './page-content.ts'
import { pageEnded } from './page-ending.ts'

export function isOfOtherRedaction({ charset, redaction }: BodyFacts, { redact }: ReadingRules): boolean {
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
export function readStored(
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
