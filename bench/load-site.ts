import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer as createHttpServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { createServer as createHttpsServer } from 'node:https'
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net'
import { gzipSync } from 'node:zlib'
import { issueCertificates } from './certificates.ts'
import { listingPage, productPage } from './shop-pages.ts'

export interface SiteShape {
  hosts: number
  /** Product pages on each host. */
  pages: number
  /** The pause that the crawler is to keep. */
  delayMs: number
  /** The time that every host but the first takes to answer, instead of the usual. */
  slowMs?: number
  /** Product pages by host and item, to send instead of the plain ones, over HTTPS. May be replaced between crawls. */
  gzipped?: Buffer[][]
}

/** What the site saw since it was last reset. */
export interface Seen {
  firstRequestAt: number | null
  pages: number
  notModified: number
  overlaps: number
  tooSoon: number
  closed: number
}

export interface LoadSite {
  origins: string[]
  /** The certificate to trust, if the site uses HTTPS. */
  authorityFile?: string
  seen: Seen
  /** Since it was opened, with headers and TLS. */
  sentBytes(): number
  reset(): void
  close(): void
}

export const LATENCY_MS = 20
const FILE_BYTES = 9_000_000
const ROBOTS = 'User-agent: *\nDisallow: /basket\n'

function unseen(): Seen {
  return { firstRequestAt: null, pages: 0, notModified: 0, overlaps: 0, tooSoon: 0, closed: 0 }
}

function addressOf(host: number): string {
  return `127.77.${Math.floor(host / 250)}.${(host % 250) + 1}`
}

const files: { noise?: Buffer; packed?: Buffer } = {}

/** In turn: with a Content-Length, without one, and as a few kilobytes of gzip. Each host's file is its own. */
function sendFile(host: number, response: ServerResponse): void {
  const start = Buffer.from(`%PDF-${host}\n`)
  const isPacked = host % 3 === 2
  response.writeHead(200, {
    'content-type': 'application/pdf',
    ...(host % 3 === 0 && { 'content-length': start.length + FILE_BYTES }),
    ...(isPacked && { 'content-encoding': 'gzip' }),
  })
  response.write(isPacked ? gzipSync(start) : start)
  response.end(
    isPacked
      ? (files.packed ??= gzipSync(Buffer.alloc(FILE_BYTES)))
      : (files.noise ??= randomBytes(FILE_BYTES)),
  )
}

/** It has no validator, as is usual for a page with tokens. */
function sendGzipped(body: Buffer, response: ServerResponse): void {
  const headers = { 'content-type': 'text/html; charset=utf-8', 'content-encoding': 'gzip' }
  response.writeHead(200, { ...headers, 'content-length': body.length }).end(body)
}

/** Many shops, each on a loopback address of its own, which needs Linux. They check that the crawler is polite. */
export async function openLoadSite(shape: SiteShape): Promise<LoadSite> {
  const { hosts, pages, delayMs, slowMs = LATENCY_MS } = shape
  const seen = unseen()
  const shops = new Map<string | undefined, { host: number; freeAt: number }>()

  function reply(host: number, request: IncomingMessage, response: ServerResponse): void {
    const [, kind, id] = request.url?.split('/') ?? []
    if (kind === 'basket') seen.closed++
    if (kind === 'file') {
      seen.pages++
      return sendFile(host, response)
    }
    if (kind !== 'product' && kind !== 'listing') {
      response.writeHead(kind === 'robots.txt' ? 200 : 404, { 'content-type': 'text/plain' })
      response.end(kind === 'robots.txt' ? ROBOTS : '')
      return
    }
    seen.pages++
    const gzipped = shape.gzipped?.[host]?.[Number(id)]
    if (gzipped) return sendGzipped(gzipped, response)
    const etag = `"${host}-${id}"`
    if (request.headers['if-none-match'] === etag) {
      seen.notModified++
      response.writeHead(304, { etag }).end()
      return
    }
    const body = kind === 'product' ? productPage(host, Number(id), pages) : listingPage(host, Number(id))
    response
      .writeHead(200, { etag, 'content-type': 'text/html; charset=utf-8', 'content-length': body.length })
      .end(body)
  }

  function receive(request: IncomingMessage, response: ServerResponse): void {
    const shop = shops.get(request.socket.localAddress)
    if (!shop) return
    const now = performance.now()
    seen.firstRequestAt ??= now
    if (shop.freeAt === Infinity) seen.overlaps++
    else if (now - shop.freeAt < delayMs) seen.tooSoon++
    shop.freeAt = Infinity
    setTimeout(
      () => {
        shop.freeAt = performance.now()
        reply(shop.host, request, response)
      },
      shop.host === 0 ? LATENCY_MS : slowMs,
    )
  }

  const tls = shape.gzipped && issueCertificates(Array.from({ length: hosts }, (_, host) => addressOf(host)))
  // Connections stay open for as long as common web servers keep them. Node's own 5 s would add handshakes.
  const http = tls
    ? createHttpsServer({ key: tls.key, cert: tls.cert, keepAliveTimeout: 60_000 }, receive)
    : createHttpServer(receive)
  const sockets: Socket[] = []
  const listeners: Server[] = []
  const origins: string[] = []
  for (let host = 0; host < hosts; host++) {
    const listener = createServer({ noDelay: true }, (socket) => {
      sockets.push(socket)
      http.emit('connection', socket)
    })
    await once(listener.listen(0, addressOf(host)), 'listening')
    shops.set(addressOf(host), { host, freeAt: -Infinity })
    listeners.push(listener)
    origins.push(`${tls ? 'https' : 'http'}://${addressOf(host)}:${(listener.address() as AddressInfo).port}`)
  }
  return {
    origins,
    authorityFile: tls?.authorityFile,
    seen,
    sentBytes: () => sockets.reduce((sum, socket) => sum + socket.bytesWritten, 0),
    reset: () => Object.assign(seen, unseen()),
    close() {
      listeners.forEach((listener) => listener.close())
      tls?.remove()
    },
  }
}
