import { hash } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http'
import type { AddressInfo } from 'node:net'
import { resourcesOn } from './pages.ts'

export interface ShopOptions {
  /** Default: any free one. */
  port?: number
  /** Every so many page requests of a crawler get a 429. Default: 20. */
  busyEvery?: number
}

/** A request as the shop saw it. It answers at once, so one time stands for both start and end. */
export interface Hit {
  path: string
  status: number
  userAgent: string
  at: number
}

export interface Shop {
  url: string
  /** The requests of crawlers, oldest first. Those of browsers and curl are left out. */
  hits: Hit[]
  /** Changes prices and stock, as `POST /next-day` does. Gives the new day; the first is 1. */
  nextDay(): number
  close(): Promise<void>
}

interface Answer {
  status: number
  headers?: OutgoingHttpHeaders
  body?: string
}

const MOST_HITS = 10_000
const PERSON = /^(?:Mozilla|curl)\//
const SITE_FILE = /^\/(?:robots\.txt|\.well-known\/)/
const BUSY: Answer = { status: 429, headers: { 'retry-after': '1' }, body: 'Too many requests.\n' }

function serve(request: IncomingMessage, day: number, origin: string): Answer {
  const resource = resourcesOn(day, origin).get(request.url ?? '/')
  if (!resource) return { status: 404, body: 'There is no such page.\n' }
  const headers = { etag: `"${hash('sha1', resource.body, 'base64url')}"`, 'cache-control': 'no-cache' }
  if (request.headers['if-none-match'] === headers.etag) return { status: 304, headers }
  return { status: 200, headers: { ...headers, 'content-type': resource.type }, body: resource.body }
}

/** A small shop to practise on, at 127.0.0.1. */
export async function startShop({ port = 0, busyEvery = 20 }: ShopOptions = {}): Promise<Shop> {
  const server = createServer()
  await once(server.listen(port, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const hits: Hit[] = []
  let day = 1
  let pageRequests = 0

  function answer(request: IncomingMessage): Answer {
    const { method, url: path = '/' } = request
    if (method === 'POST' && path === '/next-day') {
      return { status: 303, headers: { location: '/' }, body: `It is day ${++day}.\n` }
    }
    const userAgent = request.headers['user-agent'] ?? ''
    if (PERSON.test(userAgent)) return serve(request, day, url)
    const isBusy = !SITE_FILE.test(path) && ++pageRequests % busyEvery === 0
    const given = isBusy ? BUSY : serve(request, day, url)
    hits.push({ path, status: given.status, userAgent, at: performance.now() })
    if (hits.length > MOST_HITS) hits.shift()
    return given
  }

  server.on('request', (request, response) => {
    const { status, headers, body } = answer(request)
    response.writeHead(status, { ...(body && { 'content-type': 'text/plain' }), ...headers }).end(body)
  })

  return {
    url,
    hits,
    nextDay: () => ++day,
    async close() {
      const closed = once(server.close(), 'close')
      server.closeAllConnections()
      await closed
    },
  }
}
