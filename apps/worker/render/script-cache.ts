import { LRUCache } from 'lru-cache'
import type { Clock } from '../../core/clock.ts'
import type { ReceivedPage } from '../../core/reading/reading.ts'

export interface Reply extends Omit<ReceivedPage, 'url'> {
  setCookies?: string[]
}

export interface Asked {
  jobId: string | null
  variant: string
  url: string
  /** As sent to the site. */
  headers: Record<string, string>
}

/** Scripts and stylesheets, which most pages of a site share. */
export interface ScriptCache {
  get(asked: Asked): Reply | undefined
  keep(asked: Asked, reply: Reply): void
}

interface Entry {
  reply: Reply
  jobId: string | null
  keptAt: number
  sharedMs: number
  /** The Cookie header that it was asked for with. */
  cookie: string | undefined
  isForAnyCookie: boolean
}

const KEPT_MS = 300_000
const CACHE_BYTES = 32 * 1024 * 1024
const ENTRY_BYTES = 2000
const SETTLED_MS = 60_000

/** A script may hold a price, so another job gets it from the cache only for as long as the site calls it fresh. */
function sharedMsOf(headers: Record<string, string>): number {
  const control = headers['cache-control'] ?? ''
  const maxAge = /\bno-cache\b/i.test(control) ? 0 : Number(/\bmax-age="?(\d+)/i.exec(control)?.[1] ?? 0)
  return (maxAge - (Number(headers.age) || 0)) * 1000
}

/**
 * A script may hold one visitor's token, and few sites say so. It is the same for all if it is served
 * as a static file is, or if two visitors got the same bytes.
 */
function isForAnyCookie({ headers, bytes }: Reply, cookie: string | undefined, earlier?: Entry): boolean {
  const { 'cache-control': control = '', vary = '' } = headers
  if (/\bprivate\b/i.test(control) || /\bcookie\b/i.test(vary)) return false
  if (/\b(public|immutable)\b/i.test(control)) return true
  // A program that writes the script anew gives the present as its time.
  if (Date.parse(headers['last-modified'] ?? '') < Date.parse(headers.date ?? '') - SETTLED_MS) return true
  return (
    earlier !== undefined && earlier.cookie !== cookie && Buffer.compare(earlier.reply.bytes, bytes) === 0
  )
}

export function createScriptCache(clock: Clock): ScriptCache {
  const entries = new LRUCache<string, Entry>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ reply, cookie = '' }, key) =>
      ENTRY_BYTES + key.length + cookie.length + reply.bytes.length,
    ttl: KEPT_MS,
    ttlAutopurge: true,
  })
  const keyOf = ({ variant, url, headers }: Asked): string => [variant, headers.origin, url].join(' ')
  return {
    get(asked) {
      const entry = entries.get(keyOf(asked))
      if (!entry || !(entry.isForAnyCookie || entry.cookie === asked.headers.cookie)) return undefined
      const freshMs = entry.jobId === asked.jobId ? KEPT_MS : Math.min(entry.sharedMs, KEPT_MS)
      return clock.now() - entry.keptAt < freshMs ? entry.reply : undefined
    },
    keep(asked, reply) {
      const { 'cache-control': control = '', vary = '' } = reply.headers
      if (reply.status !== 200 || /\bno-store\b/i.test(control) || /\*|\breferer\b/i.test(vary)) return
      // The next page may need a cookie of its own from this script.
      if (reply.setCookies?.length) return
      const key = keyOf(asked)
      const { cookie } = asked.headers
      entries.set(key, {
        reply,
        jobId: asked.jobId,
        keptAt: clock.now(),
        sharedMs: sharedMsOf(reply.headers),
        cookie,
        isForAnyCookie: isForAnyCookie(reply, cookie, entries.peek(key)),
      })
    },
  }
}
