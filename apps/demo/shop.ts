import { hash } from 'node:crypto'
import { resourcesOn } from './pages.ts'
import { serveSite, type SiteServer } from './server.ts'
import { NOT_FOUND, type Answer, type Site, type SiteRequest } from './site.ts'

export interface ShopOptions {
  /** Default: any free one. */
  port?: number
  /** Every so many page requests of a crawler get a 429. Default: 20. */
  busyEvery?: number
  /** Other sites on the same port, by the path that they are under. */
  neighbours?: Record<`/${string}/`, Site>
}

/** A request as the shop saw it. It answers at once, so one time stands for both start and end. */
export interface Hit {
  path: string
  status: number
  userAgent: string
  at: number
}

export interface Shop extends SiteServer {
  /** The requests of crawlers, oldest first. Those of browsers and curl are left out. */
  hits: Hit[]
  /** Changes prices and stock, as `POST /next-day` does. Gives the new day; the first is 1. */
  nextDay(): number
}

const MOST_HITS = 10_000
const PERSON = /^(?:Mozilla|curl)\//
const SITE_FILE = /^\/(?:robots\.txt|\.well-known\/)/
const BUSY: Answer = { status: 429, headers: { 'retry-after': '1' }, body: 'Too many requests.\n' }

function serve(request: SiteRequest, day: number): Answer {
  const { origin, pathname, search } = request.url
  const resource = resourcesOn(day, origin).get(pathname + search)
  if (!resource) return NOT_FOUND
  const headers = { etag: `"${hash('sha1', resource.body, 'base64url')}"`, 'cache-control': 'no-cache' }
  if (request.headers['if-none-match'] === headers.etag) return { status: 304, headers }
  return { status: 200, headers: { ...headers, 'content-type': resource.type }, body: resource.body }
}

/** A small shop to practise on, at 127.0.0.1. */
export async function startShop({
  port = 0,
  busyEvery = 20,
  neighbours = {},
}: ShopOptions = {}): Promise<Shop> {
  const hits: Hit[] = []
  let day = 1
  let pageRequests = 0

  function answer(request: SiteRequest): Answer {
    const { method, url } = request
    const path = url.pathname + url.search
    const neighbour = Object.entries(neighbours).find(([prefix]) => path.startsWith(prefix))?.[1]
    if (neighbour) return neighbour(request)
    if (method === 'POST' && path === '/next-day') {
      return { status: 303, headers: { location: '/' }, body: `It is day ${++day}.\n` }
    }
    const userAgent = request.headers['user-agent'] ?? ''
    if (PERSON.test(userAgent)) return serve(request, day)
    const isBusy = !SITE_FILE.test(path) && ++pageRequests % busyEvery === 0
    const given = isBusy ? BUSY : serve(request, day)
    hits.push({ path, status: given.status, userAgent, at: performance.now() })
    if (hits.length > MOST_HITS) hits.shift()
    return given
  }

  return { ...(await serveSite(answer, port)), hits, nextDay: () => ++day }
}
