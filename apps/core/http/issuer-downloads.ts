import { X509Certificate } from 'node:crypto'
import { LRUCache } from 'lru-cache'
import { readCertificates } from './certificates.ts'
import type { Fetcher } from './fetcher.ts'

/** Gives the certificates at an address that the certificate of `site` names, or rejects with the reason. */
export type DownloadIssuer = (url: string, site: string) => Promise<X509Certificate[]>

type Downloaded = { kind: 'found'; certificates: Buffer[] } | { kind: 'failed'; reason: string }

const MOST_BYTES = 64 * 1024
const MOST_CERTIFICATES = 10
const MOST_REDIRECTS = 3
const TIMEOUT_MS = 10_000
const CACHE_BYTES = 4 * 1024 * 1024
const KEEP_MS = 24 * 3_600_000
const KEEP_FAILURE_MS = 60_000

// A server that is not verified yet chooses the address, and can choose a new one for each handshake.
// These limits keep it from aiming the service at somebody else.
const QUOTA_MS = 60_000
const DOWNLOADS_FOR_SITE = 4
const REQUESTS_TO_HOST = 20

/** Makes a test that passes `most` times for each key in `QUOTA_MS`. */
function quota(most: number, now: () => number): (key: string) => boolean {
  const counts = new LRUCache<string, { used: number }>({
    max: 10_000,
    ttl: QUOTA_MS,
    ttlResolution: 0,
    perf: { now },
  })
  return (key) => {
    const count = counts.get(key) ?? { used: 0 }
    if (count.used === 0) counts.set(key, count)
    return ++count.used <= most
  }
}

/** Authorities publish on the usual ports. The other low ports belong to services such as mail. */
function mayBeAsked(url: URL): boolean {
  const isServicePort = url.port !== '' && Number(url.port) < 1024
  return (url.protocol === 'http:' || url.protocol === 'https:') && !isServicePort
}

/** `send` must not download issuers itself. */
export function createIssuerDownloads(
  send: Fetcher['send'],
  userAgent: string | undefined,
  now: () => number = () => performance.now(),
): DownloadIssuer {
  const headers: Record<string, string> = userAgent === undefined ? {} : { 'user-agent': userAgent }
  const siteMayAsk = quota(DOWNLOADS_FOR_SITE, now)
  const hostMayBeAsked = quota(REQUESTS_TO_HOST, now)
  const running = new Map<string, Promise<Downloaded>>()
  const cache = new LRUCache<string, Downloaded>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (result, url) =>
      1024 + url.length + (result.kind === 'found' ? Buffer.concat(result.certificates).length : 0),
    ttl: KEEP_MS,
    ttlResolution: 0,
    perf: { now },
  })

  async function download(start: string): Promise<Downloaded> {
    const endsAt = now() + TIMEOUT_MS
    let location = start
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const url = URL.parse(location)
      if (!url || !mayBeAsked(url)) return { kind: 'failed', reason: 'it is not the address of a web server' }
      if (!hostMayBeAsked(url.hostname.replace(/\.$/, '')))
        return { kind: 'failed', reason: `${url.hostname} was asked too often in the last minute` }
      const timeoutMs = Math.ceil(endsAt - now())
      const outcome = await send({ url: url.href, headers, timeoutMs, maxBytes: MOST_BYTES })
      if (outcome.kind === 'failed') return { kind: 'failed', reason: outcome.message }
      if (outcome.status === 200) {
        const found = readCertificates(Buffer.from(outcome.bytes)).slice(0, MOST_CERTIFICATES)
        if (found.length === 0) return { kind: 'failed', reason: 'it holds no certificate' }
        return { kind: 'found', certificates: found.map(({ raw }) => raw) }
      }
      if (outcome.status < 300 || outcome.status > 399 || outcome.location === null)
        return { kind: 'failed', reason: `it answered ${outcome.status}` }
      location = outcome.location
    }
    return { kind: 'failed', reason: 'it redirects too often' }
  }

  async function downloadAndKeep(url: string, site: string): Promise<Downloaded> {
    if (!siteMayAsk(site))
      return { kind: 'failed', reason: 'the site named too many addresses in the last minute' }
    const downloading = download(url).finally(() => running.delete(url))
    running.set(url, downloading)
    const result = await downloading
    cache.set(url, result, { ttl: result.kind === 'found' ? KEEP_MS : KEEP_FAILURE_MS })
    return result
  }

  return async (url, site) => {
    const result = await (cache.get(url) ?? running.get(url) ?? downloadAndKeep(url, site))
    if (result.kind === 'failed') throw new Error(result.reason)
    return result.certificates.map((der) => new X509Certificate(der))
  }
}
