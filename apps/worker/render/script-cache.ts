import { LRUCache } from 'lru-cache'
import type { Clock } from '../../core/clock.ts'
import type { ReceivedPage } from '../../core/reading/reading.ts'

export type Reply = Omit<ReceivedPage, 'url'>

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
}

const KEPT_MS = 300_000
const CACHE_BYTES = 32 * 1024 * 1024
const ENTRY_BYTES = 2000

/** A script may hold a price, so another job gets it from the cache only for as long as the site calls it fresh. */
function sharedMsOf(headers: Record<string, string>): number {
  const control = headers['cache-control'] ?? ''
  const maxAge = /\bno-cache\b/i.test(control) ? 0 : Number(/\bmax-age="?(\d+)/i.exec(control)?.[1] ?? 0)
  return (maxAge - (Number(headers.age) || 0)) * 1000
}

export function createScriptCache(clock: Clock): ScriptCache {
  const entries = new LRUCache<string, Entry>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ reply }, key) => ENTRY_BYTES + key.length + reply.bytes.length,
    ttl: KEPT_MS,
    ttlAutopurge: true,
  })
  const keyOf = ({ variant, url, headers }: Asked): string => [variant, headers.origin, url].join(' ')
  return {
    get(asked) {
      const entry = entries.get(keyOf(asked))
      if (!entry) return undefined
      const freshMs = entry.jobId === asked.jobId ? KEPT_MS : Math.min(entry.sharedMs, KEPT_MS)
      return clock.now() - entry.keptAt < freshMs ? entry.reply : undefined
    },
    keep(asked, reply) {
      const { 'cache-control': control = '', vary = '' } = reply.headers
      if (reply.status !== 200 || /\bno-store\b/i.test(control) || /\*|\breferer\b/i.test(vary)) return
      const sharedMs = sharedMsOf(reply.headers)
      entries.set(keyOf(asked), { reply, jobId: asked.jobId, keptAt: clock.now(), sharedMs })
    },
  }
}
