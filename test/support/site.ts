import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text as readText } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

export interface Hit {
  method: string
  path: string
  headers: IncomingHttpHeaders
  body: string
  /** How often this path has been asked for, this time included. */
  nth: number
  start: number
  end?: number
  status?: number
}

export type Reply =
  string | { status?: number; headers?: Record<string, string | string[]>; body?: string | Buffer }

/** A function that gives nothing answers through `response` itself, or never. */
export type Route = Reply | ((hit: Hit, response: ServerResponse) => Reply | void | Promise<Reply | void>)

export interface SiteOptions {
  /** Any name will do where the service resolves names to 127.0.0.1, as `startTestService` does. */
  host?: string
  now?: () => number
}

const isSiteFile = (path: string) => path === '/robots.txt' || path.startsWith('/.well-known/')

/**
 * A practice site on 127.0.0.1 that notes every request, and closes when the test ends.
 * `routes` maps a path with its query, or '*' for any other page. The rest is 404.
 */
export async function openSite(
  routes: Record<string, Route>,
  { host = '127.0.0.1', now = Date.now }: SiteOptions = {},
) {
  const log: Hit[] = []
  const hits = (path: string) => log.filter((hit) => hit.path === path)

  async function answer(hit: Hit, response: ServerResponse) {
    const route = routes[hit.path] ?? (isSiteFile(hit.path) ? undefined : routes['*']) ?? status(404)
    const given = typeof route === 'function' ? await route(hit, response) : route
    if (given === undefined) return
    const reply = typeof given === 'string' ? { body: given } : given
    hit.status = reply.status ?? 200
    hit.end = now()
    response.writeHead(hit.status, { 'content-type': 'text/html; charset=utf-8', ...reply.headers })
    response.end(reply.body)
  }

  const server = createServer((request, response) => {
    const { method = 'GET', url: path = '/', headers } = request
    const hit: Hit = { method, path, headers, body: '', nth: hits(path).length + 1, start: now() }
    log.push(hit)
    response.on('close', () => (hit.end ??= now()))
    readText(request).then(
      (body) => answer(Object.assign(hit, { body }), response),
      () => response.destroy(),
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    server.close()
    server.closeAllConnections()
  })
  const { port } = server.address() as AddressInfo
  return {
    host,
    routes,
    log,
    hits,
    url: (path = '/') => `http://${host}:${port}${path}`,
    /** The paths asked for, in order, without robots.txt and tdmrep.json. */
    paths: () => log.map((hit) => hit.path).filter((path) => !isSiteFile(path)),
  }
}

export type Site = Awaited<ReturnType<typeof openSite>>

export const html = (body: string, head = '') =>
  `<!doctype html><html><head><title>Practice</title>${head}</head><body>${body}</body></html>`
export const linksTo = (...urls: string[]) => html(urls.map((url) => `<a href="${url}">more</a>`).join(' '))
export const plainPage = html('<h1>Plain</h1><p>Nothing to see.</p>')
export const wallPage = html('<h1>Please verify that you are a human</h1><div class="g-recaptcha"></div>')
export const typed = (type: string, body: string | Buffer) => ({ body, headers: { 'content-type': type } })
export const text = (body: string) => typed('text/plain', body)
export const status = (code: number, headers = {}) => ({ status: code, headers, body: String(code) })
export const redirect = (location: string, headers = {}) => status(302, { location, ...headers })
export const numbered = (count: number, prefix = '/n') =>
  Array.from({ length: count }, (_, index) => `${prefix}${index}`)

export function withEtag(hit: Hit, body: string): Reply {
  const etag = `"${createHash('sha256').update(body).digest('hex').slice(0, 12)}"`
  return hit.headers['if-none-match'] === etag
    ? { status: 304, headers: { etag } }
    : { body, headers: { etag } }
}

/** From each answer's end to the next request's arrival. An overlap comes out negative. */
export function pauses(hits: Hit[]) {
  const ordered = hits.toSorted((a, b) => a.start - b.start)
  return ordered.slice(1).map((hit, index) => hit.start - (ordered[index]!.end ?? Infinity))
}
