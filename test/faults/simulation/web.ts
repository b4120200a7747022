import type { Fetcher, HttpOutcome, HttpRequest } from '../../../apps/core/http/fetcher.ts'
import { html, linksTo, numbered } from '../../support/site.ts'
import { COURT_HOST, createCourt, isCourtPath } from './court.ts'
import type { Dice } from './dice.ts'
import type { Timeline } from './timeline.ts'
import type { SimulatedWorker } from './worker.ts'

export interface SimulatedSite {
  host: string
  crawlDelayMs: number
  /** The fraction of requests that are refused with a Retry-After, break off or stall. */
  trouble: number
  /** From this request on, every page is a wall. */
  wallFrom: number
  /** Where /away leads, and /robots.txt if `keepsRobotsAbroad`. */
  neighbour: string
  keepsRobotsAbroad: boolean
  hasCourt: boolean
}

/** A request as its site saw it, with what the checks must know of its sender. */
export interface SeenRequest {
  host: string
  path: string
  query: string
  /** Only for a POST. */
  body: string | undefined
  cookie: string | undefined
  /** The name of the job, which is sent as its Accept-Language. */
  job: string | undefined
  start: number
  end: number
  /** Null unless the answer was sent. */
  status: number | null
  retryAfterMs: number
  isWall: boolean
  /** The court did not know its session or its token. */
  isTurnedBack?: boolean
  worker: SimulatedWorker
  leasedAt: number
  isDirect: boolean
  /** When it appeared in the request log. Only noted for a hold or a wall. */
  recordedAt?: number
}

export interface Reply {
  status: number | null
  headers?: Record<string, string>
  setCookies?: string[]
  body?: string
  takesMs?: number
}

export const PAGES = numbered(7)
export const isClosedPath = (path: string) => path.startsWith('/private')
/** Longer than a lease lasts without being renewed. */
export const STALL_MS = 28_000

export function drawSites(dice: Dice, hasSearches: boolean): SimulatedSite[] {
  const hosts = ['a.example', 'b.example', 'c.example']
  return hosts.map((host, index) => {
    const hasCourt = hasSearches && host === COURT_HOST
    return {
      host,
      hasCourt,
      crawlDelayMs: dice.pick([0, 1000, 2000, 3000]),
      trouble: dice.pick(hasCourt ? [0, 0.05, 0.15] : [0, 0.1, 0.2]),
      wallFrom: dice.chance(0.25) ? dice.between(1, 20) + (hasCourt ? 30 : 0) : Infinity,
      neighbour: hosts[(index + 1) % hosts.length]!,
      keepsRobotsAbroad: dice.chance(0.3),
    }
  })
}

function robotsOf({ crawlDelayMs }: SimulatedSite): Reply {
  const body = `User-agent: *\nDisallow: /private\nCrawl-delay: ${crawlDelayMs / 1000}\n`
  return { status: 200, headers: { 'content-type': 'text/plain' }, body }
}

function redirectTo(host: string, path: string): Reply {
  return { status: 302, headers: { location: `http://${host}${path}` } }
}

function outcomeOf({ status, headers = {}, setCookies = [], body = '' }: Reply, url: string): HttpOutcome {
  if (status === null) return failure('network_error')
  const bytes = Buffer.from(body)
  const head = { status, headers: { 'content-type': 'text/html', ...headers }, setCookies }
  const location = headers.location ? new URL(headers.location, url).href : null
  return { kind: 'response', ...head, location, bytes, wireBytes: bytes.length }
}

function failure(code: 'network_error' | 'aborted'): HttpOutcome {
  return { kind: 'failed', code, message: 'It broke off.', status: null, headers: {}, wireBytes: 0 }
}

/** Sites that exist only as answers. No socket is opened. */
export function createWeb(sites: SimulatedSite[], timeline: Timeline, dice: Dice) {
  const { clock, world } = timeline
  const log: SeenRequest[] = []
  const underWay = new Set<SeenRequest>()
  const siteAt = (host: string) => sites.find((site) => site.host === host)!
  const court = sites.some(({ hasCourt }) => hasCourt) ? createCourt(dice) : undefined

  function content(site: SimulatedSite, seen: SeenRequest): Reply {
    const { path } = seen
    if (court && isCourtPath(path)) return court.answer(seen)
    if (path === '/robots.txt')
      return site.keepsRobotsAbroad ? redirectTo(site.neighbour, `/robots/${site.host}`) : robotsOf(site)
    if (path.startsWith('/robots/')) return robotsOf(siteAt(path.slice('/robots/'.length)))
    if (path === '/') return { status: 200, body: linksTo(...PAGES, '/private/linked') }
    if (path === '/away') return redirectTo(site.neighbour, '/arrived')
    if (path === '/astray') return redirectTo(site.neighbour, '/private/arrived')
    return { status: 200, body: html(`<h1>${path}</h1><a href="/">home</a>`) }
  }

  function replyTo(site: SimulatedSite, seen: SeenRequest): Reply {
    if (seen.path.startsWith('/.well-known/')) return { status: 404 }
    if (log.filter(({ host }) => host === site.host).length >= site.wallFrom)
      return { status: 403, headers: { 'cf-mitigated': 'challenge' } }
    if (!dice.chance(site.trouble)) return content(site, seen)
    const tooMany = (seconds: number) => ({ status: 429, headers: { 'retry-after': String(seconds) } })
    const trouble = dice.pick<Reply>([
      tooMany(dice.between(2, 10)),
      tooMany(dice.between(20, 60)),
      tooMany(dice.chance(0.15) ? 7 * 86_400 : 40),
      { status: null },
      { status: 200, takesMs: STALL_MS },
    ])
    if (trouble.takesMs) return { ...content(site, seen), takesMs: trouble.takesMs }
    // The court may have acted on a request whose answer breaks off.
    if (trouble.status === null && isCourtPath(seen.path) && dice.chance(0.7)) content(site, seen)
    return trouble
  }

  function hangUp(seen: SeenRequest) {
    if (underWay.delete(seen)) seen.end = clock.now()
  }

  function send(worker: SimulatedWorker, { url, headers, body, signal }: HttpRequest) {
    const { hostname: host, pathname: path, search: query } = new URL(url)
    const seen: SeenRequest = {
      host,
      path,
      query,
      body: body?.toString(),
      cookie: headers.cookie,
      job: headers['accept-language'],
      start: clock.now(),
      end: Infinity,
      status: null,
      retryAfterMs: 0,
      isWall: false,
      worker,
      ...worker.leaseOn(host),
    }
    const reply = replyTo(siteAt(host), seen)
    const takesMs = reply.takesMs ?? dice.between(10, 600)
    log.push(seen)
    underWay.add(seen)
    worker.reach('request')
    return new Promise<HttpOutcome>((resolve) => {
      function abort() {
        hangUp(seen)
        // An answer that has arrived may or may not be read first.
        resolve(seen.status !== null && dice.chance(0.5) ? outcomeOf(reply, url) : failure('aborted'))
      }
      signal?.addEventListener('abort', abort)
      timeline.after(takesMs, world, () => {
        if (!underWay.has(seen)) return
        hangUp(seen)
        seen.status = reply.status
        seen.retryAfterMs = Number(reply.headers?.['retry-after'] ?? 0) * 1000
        seen.isWall = reply.status === 403
        timeline.after(0, worker, () => {
          signal?.removeEventListener('abort', abort)
          worker.reach(seen.isWall || seen.retryAfterMs > 0 ? 'refusal' : 'answer')
          resolve(outcomeOf(reply, url))
        })
      })
    })
  }

  return {
    sites,
    court,
    log,
    fetcherOf: (worker: SimulatedWorker): Fetcher => ({
      send: (request) => send(worker, request),
      close: async () => {},
    }),
    /** The system closes a dead process's sockets. */
    hangUpOn: (worker: SimulatedWorker) =>
      [...underWay].filter((seen) => seen.worker === worker).forEach(hangUp),
  }
}

export type Web = ReturnType<typeof createWeb>
