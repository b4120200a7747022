import { Cookie, CookieJar, getPublicSuffix, MemoryCookieStore } from 'tough-cookie'

/** Stored with a task between the hops of a redirect chain. */
export interface StoredCookie {
  name: string
  value: string
  domain: string
  isHostOnly: boolean
  path: string
  isSecure: boolean
  /** Hidden from a rendered page's scripts. */
  isHttpOnly?: boolean
  /** Milliseconds since 1970; null for one that lasts as long as the chain. */
  expiresAt: number | null
}

const MOST_COOKIES = 50
const LATEST_DATE = 8.64e15
/** Many servers refuse a header line of more than 8 KiB. */
const LARGEST_JAR = 7000
/** Postgres cannot store every character, and no header may carry them. */
const STORABLE = /^[\t\x20-\x7e\x80-\xff]{1,4096}$/

/** Expiry is judged here, since the jar knows only this machine's clock. */
function isLive({ expiresAt }: StoredCookie, now: number): boolean {
  return expiresAt === null || expiresAt > now
}

function openJar(cookies: StoredCookie[], now: number): CookieJar {
  const store = new MemoryCookieStore()
  for (const cookie of cookies.filter((stored) => isLive(stored, now))) {
    const {
      name: key,
      isHostOnly: hostOnly,
      isSecure: secure,
      isHttpOnly: httpOnly,
      expiresAt,
      ...rest
    } = cookie
    const expires = expiresAt === null ? 'Infinity' : new Date(expiresAt)
    void store.putCookie(
      new Cookie({ ...rest, key, hostOnly, secure, httpOnly, expires, creation: new Date(0) }),
    )
  }
  return new CookieJar(store, { looseMode: true })
}

/** The jar decodes a URL's path but not a cookie's, and does not find a host with a final dot again. */
function forJar(url: string): string {
  const { protocol, hostname, pathname } = new URL(url)
  return `${protocol}//${hostname.replace(/\.$/, '')}${pathname.replaceAll('%', '%25')}`
}

function storedForm(cookie: Cookie, now: number): StoredCookie {
  const { key: name, value, domain, hostOnly, path, secure: isSecure } = cookie
  const time = cookie.expiryTime(new Date(now)) ?? Infinity
  const expiresAt = time > LATEST_DATE ? null : Math.max(time, 0)
  return {
    name,
    value,
    domain: domain ?? '',
    isHostOnly: hostOnly === true,
    path: path ?? '/',
    isSecure,
    ...(cookie.httpOnly && { isHttpOnly: true }),
    expiresAt,
  }
}

function sizeOf(cookies: StoredCookie[]): number {
  return cookies.reduce(
    (size, { name, value, path }) => size + name.length + value.length + path.length + 3,
    0,
  )
}

/** The cookies after a response from `url`, oldest first; undefined if there are none. The oldest go when there are too many. */
export function rememberCookies(
  earlier: StoredCookie[] | undefined,
  url: string,
  setCookies: string[],
  now: number,
): StoredCookie[] | undefined {
  const jar = openJar(earlier ?? [], now)
  for (const header of setCookies) {
    const cookie = STORABLE.test(header) && Cookie.parse(header, { loose: true })
    if (!cookie) continue
    // RFC 6265 §5.3, step 5, which the jar leaves out: a host such as `intranet` may name itself.
    const { hostname } = new URL(url)
    if (cookie.cdomain() === hostname && !getPublicSuffix(hostname, { ignoreError: true }))
      cookie.domain = null
    jar.setCookieSync(cookie, forJar(url), { ignoreError: true })
  }
  const cookies = (jar.serializeSync()?.cookies ?? [])
    .map((serialized) => storedForm(Cookie.fromJSON(serialized)!, now))
    .filter((cookie) => isLive(cookie, now))
    .slice(-MOST_COOKIES)
  while (sizeOf(cookies) > LARGEST_JAR) cookies.shift()
  return cookies.length > 0 ? cookies : undefined
}

/** The Cookie header for a request to `url`; undefined if no cookie applies. */
export function cookieHeader(
  cookies: StoredCookie[] | undefined,
  url: string,
  now: number,
): string | undefined {
  return (
    (cookies && openJar(cookies, now).getCookieStringSync(forJar(url), { expire: false, sort: true })) ||
    undefined
  )
}

/** Both jars' cookies. Where each has one with the same name, domain and path, the newer jar's counts. */
export function mergeCookies(older: StoredCookie[] = [], newer: StoredCookie[] = []): StoredCookie[] {
  const cookies = [...older, ...newer].map((one) => [`${one.name};${one.domain};${one.path}`, one] as const)
  return [...new Map(cookies).values()]
}
