import type { Effect } from '../../core/jobs/task-result.ts'
import type { CacheEntry } from '../../core/store/bodies/cache-entries.ts'

type Validators = Pick<CacheEntry, 'etag' | 'lastModified'>

/** A header that could not be sent back as it came is no use as a validator. */
function sendable(value: string | undefined): string | null {
  return value !== undefined && /^[\x20-\x7e\x80-\xff]{1,1024}$/.test(value) ? value : null
}

export function conditionalHeaders(copy: Validators | null): Record<string, string> {
  return {
    ...(copy?.etag && { 'if-none-match': copy.etag }),
    ...(copy?.lastModified && { 'if-modified-since': copy.lastModified }),
  }
}

/** A 200 replaces the validators. A 304, for which `kept` is given, may leave out those that still hold. */
export function validatorsIn(headers: Record<string, string>, kept?: Validators): Validators {
  return {
    etag: sendable(headers['etag']) ?? kept?.etag ?? null,
    lastModified: sendable(headers['last-modified']) ?? kept?.lastModified ?? null,
  }
}

/** Keeps a copy that has validators. Without any, an earlier copy must not be left to stand for the URL. */
export function replaceCopy(earlier: CacheEntry | null, copy: CacheEntry): Effect[] {
  if (copy.etag !== null || copy.lastModified !== null) return [{ kind: 'save_cache_entry', copy }]
  return earlier ? [{ kind: 'delete_cache_entry', url: copy.url, variant: copy.variant }] : []
}

export function hasNewValidators(kept: Validators, validators: Validators): boolean {
  return kept.etag !== validators.etag || kept.lastModified !== validators.lastModified
}
