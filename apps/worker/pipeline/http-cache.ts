import { answerOf } from '../../core/jobs/request.ts'
import type { Effect } from '../../core/jobs/task-commit.ts'
import type { CacheEntry, StoredCacheEntry } from '../../core/store/bodies/cache-entries.ts'
import { isUnreachable } from '../../core/failed-batches.ts'
import type { Room } from '../memory.ts'
import type { RequestContext } from './context.ts'

/** How a handler uses the cache. */
export interface CacheRules {
  /** Null where this request is never conditional. */
  variant(context: RequestContext): string | null
  /** Whether the entry could stand in for the response. Only then are its validators sent. */
  canServe(entry: StoredCacheEntry, context: RequestContext): boolean
}

export interface CacheLookup {
  entry: StoredCacheEntry | null
  isConditional: boolean
}

type Validators = Pick<CacheEntry, 'etag' | 'lastModified'>

export const NOT_CACHED: CacheLookup = { entry: null, isConditional: false }

/** The entry with its readings, once there is room for them. Null if it has been erased or replaced meanwhile. */
export async function wholeEntry(
  { crawler }: RequestContext,
  entry: StoredCacheEntry,
  room: Room,
): Promise<StoredCacheEntry | null> {
  if (entry.leftOutBytes === null) return entry
  await room.body.hold(entry.leftOutBytes)
  const whole = await crawler.lookups.wholeCacheEntry({ request: entry.request, variant: entry.variant })
  return whole?.seenAt === entry.seenAt ? whole : null
}

/** Large readings are not kept during the request, since a slow site would then hold their memory. */
export async function lookUpCache(
  context: RequestContext,
  room: Room,
  rules?: CacheRules,
): Promise<CacheLookup> {
  const { crawler, request } = context
  const variant = rules?.variant(context)
  if (!rules || !variant || request.method !== 'GET') return NOT_CACHED
  try {
    const entry = await crawler.lookups.cacheEntry({ request: answerOf(request), variant })
    const whole = entry && (await wholeEntry(context, entry, room))
    return { entry, isConditional: whole !== null && rules.canServe(whole, context) }
  } catch (error) {
    if (isUnreachable(error)) throw error
    // An entry that cannot be loaded must not block its lane. The answer will replace it.
    crawler.log.warn({ err: error, host: context.host.host }, 'A cache entry could not be loaded.')
    return NOT_CACHED
  } finally {
    room.body.release()
  }
}

export function conditionalHeaders({ entry, isConditional }: CacheLookup): Record<string, string> {
  if (!entry || !isConditional) return {}
  return {
    ...(entry.etag && { 'if-none-match': entry.etag }),
    ...(entry.lastModified && { 'if-modified-since': entry.lastModified }),
  }
}

/** A header that could not be sent back as it came is no use as a validator. */
function sendable(value: string | undefined): string | null {
  return value !== undefined && /^[\x20-\x7e\x80-\xff]{1,1024}$/.test(value) ? value : null
}

/**
 * The ways to send an ETag back. Apache adds `-gzip` or `-br` to the tag of a compressed answer, and then knows only the
 * tag without it. A list of both suits nearly every server, and the others are for one that compares the whole header.
 */
function waysToSend(etag: string): string[] {
  const bare = etag.replace(/-(?:gzip|br|deflate|zstd)"$/, '"')
  return bare === etag ? [etag] : [`${bare}, ${etag}`, etag, bare]
}

/** A 200 replaces the validators. A 304 may leave out those that still hold. `etag` is the header to send next time. */
export function validatorsIn(
  headers: Record<string, string>,
  status: number,
  earlier: Validators | null,
): Validators {
  const kept = status === 304 ? earlier : null
  const etag = sendable(headers['etag'])
  const ways = etag === null ? [] : waysToSend(etag)
  // A 200 with the same tag as before means that the way in which it was sent did not work.
  const tried = ways.indexOf(earlier?.etag ?? '')
  return {
    etag: ways[kept && tried !== -1 ? tried : (tried + 1) % ways.length] ?? kept?.etag ?? null,
    lastModified: sendable(headers['last-modified']) ?? kept?.lastModified ?? null,
  }
}

export function hasNewValidators(kept: Validators, validators: Validators): boolean {
  return kept.etag !== validators.etag || kept.lastModified !== validators.lastModified
}

/** Saves an entry that has validators. Without any, the earlier entry is out of date and is deleted. */
export function replaceCacheEntry(earlier: CacheEntry | null, entry: CacheEntry): Effect[] {
  if (entry.etag !== null || entry.lastModified !== null) return [{ kind: 'save_cache_entry', entry }]
  return earlier ? [{ kind: 'delete_cache_entry', key: earlier }] : []
}
