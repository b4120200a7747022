import { isIP } from 'node:net'
import { Cookie, defaultPath, domainMatch, getPublicSuffix, pathMatch } from 'tough-cookie'

export interface StoredCookie {
  name: string
  value: string
  domain: string
  isHostOnly: boolean
  path: string
  isSecure: boolean
  /** Milliseconds since 1970; null for one that lasts as long as the chain. */
  expiresAt: number | null
}

/** The cookies of one redirect chain, oldest first, as plain JSON. */
export type ChainCookies = StoredCookie[]

const LONGEST_COOKIE = 4096
const MOST_COOKIES = 50
/** Many servers refuse a header line of more than 8 KiB. */
const LARGEST_JAR = 7000

/** RFC 6265 §5.3, steps 4 to 6: a cookie may be for a parent domain, but not for a public suffix. */
function mayShareWith(host: string, domain: string): boolean {
  if (isIP(host) !== 0 || !domainMatch(host, domain)) return false
  return getPublicSuffix(domain, { allowSpecialUseDomain: true, ignoreError: true }) !== undefined
}

function expiryOf(cookie: Cookie, now: number): number | null {
  const time = cookie.expiryTime(new Date(now)) ?? Infinity
  return time === Infinity ? null : Math.max(time, 0)
}

function readCookie(header: string, url: URL, now: number): StoredCookie | undefined {
  // Postgres cannot store every character, and no header may carry them.
  if (header.length > LONGEST_COOKIE || /[^\t\x20-\x7e\x80-\xff]/.test(header)) return undefined
  const cookie = Cookie.parse(header, { loose: true })
  if (!cookie) return undefined
  const domain = cookie.domain ?? url.hostname
  const isShared = cookie.domain !== null && mayShareWith(url.hostname, domain)
  if (!isShared && domain !== url.hostname) return undefined
  return {
    name: cookie.key,
    value: cookie.value,
    domain,
    isHostOnly: !isShared,
    path: cookie.path ?? defaultPath(url.pathname),
    isSecure: cookie.secure,
    expiresAt: expiryOf(cookie, now),
  }
}

function isLive({ expiresAt }: StoredCookie, now: number): boolean {
  return expiresAt === null || expiresAt > now
}

function sizeOf(jar: ChainCookies): number {
  return jar.reduce((size, { name, value, path }) => size + name.length + value.length + path.length + 3, 0)
}

/** The jar after a response from `url`; undefined if it is empty. The oldest go when it is full. */
export function rememberCookies(
  jar: ChainCookies | undefined,
  url: string,
  setCookies: string[],
  now: number,
): ChainCookies | undefined {
  const source = new URL(url)
  let cookies = jar ?? []
  for (const header of setCookies) {
    const fresh = readCookie(header, source, now)
    if (!fresh) continue
    const others = cookies.filter(
      ({ name, domain, path }) => name !== fresh.name || domain !== fresh.domain || path !== fresh.path,
    )
    cookies = [...others, fresh].filter((cookie) => isLive(cookie, now))
    while (cookies.length > MOST_COOKIES || sizeOf(cookies) > LARGEST_JAR) cookies.shift()
  }
  return cookies.length > 0 ? cookies : undefined
}

/** The Cookie header for a request to `url` (RFC 6265 §5.4); undefined if no cookie applies. */
export function cookieHeader(jar: ChainCookies | undefined, url: string, now: number): string | undefined {
  if (!jar) return undefined
  const { hostname, pathname, protocol } = new URL(url)
  const pairs = jar
    .filter((cookie) => isLive(cookie, now) && (protocol === 'https:' || !cookie.isSecure))
    .filter(({ domain, isHostOnly }) => (isHostOnly ? hostname === domain : domainMatch(hostname, domain)))
    .filter(({ path }) => pathMatch(pathname, path))
    .toSorted((first, second) => second.path.length - first.path.length)
    .map(({ name, value }) => (name === '' ? value : `${name}=${value}`))
  return pairs.length > 0 ? pairs.join('; ') : undefined
}
