import { createConnections, type Connections } from './connections.ts'
import { createConnector, type Connector, type ConnectorOptions } from './connector.ts'
import { ACCEPT_ENCODING, decompress, decompressSmall } from './content-coding.ts'
import { Exchange } from './exchange.ts'
import { explain, HttpFailure, stopped, type HttpFailureCode } from './failure.ts'
import type { Head } from './head.ts'
import { createIssuerDownloads } from './issuer-downloads.ts'
import { createLookup } from './lookup.ts'
import type { BodyRoom } from './spool.ts'

export interface FetcherOptions extends ConnectorOptions {
  /** For the fetcher's own requests, which download missing intermediate certificates. */
  userAgent?: string
}

export interface HttpRequest {
  url: string
  method?: 'GET' | 'POST' | 'HEAD'
  headers: Record<string, string>
  body?: string | Uint8Array
  /** For everything from the DNS look-up to the last byte. */
  timeoutMs: number
  /** Counted after decompression. */
  maxBytes: number
  /** Keep the first `maxBytes` of a longer body, instead of failing. */
  truncate?: boolean
  /** Bounds the memory that the body takes. See `HttpResponse.load`. */
  room?: BodyRoom
  signal?: AbortSignal
  /** Called once the connection is open, just before the first byte is sent. */
  mayStart?: () => boolean
}

export interface HttpResponse extends Head {
  kind: 'response'
  /** With its content codings undone. */
  bytes: Uint8Array
  wireBytes: number
  /** How long we held the download up. That time does not count towards `timeoutMs`. */
  pausedMs?: number
  /**
   * Only for a request with a `room`, and then it must be called: the response has ended, but `bytes` is empty.
   * It waits for room, and gives the outcome with the body. It never rejects.
   */
  load?: () => Promise<HttpOutcome>
}

export interface HttpFailed {
  kind: 'failed'
  code: HttpFailureCode
  message: string
  /** The headers, if they arrived, so that a Retry-After is kept even when the body is broken. */
  status: number | null
  headers: Record<string, string>
  wireBytes: number
  pausedMs?: number
}

export type HttpOutcome = HttpResponse | HttpFailed

export interface Fetcher {
  /** Sends at most one request: no redirect, no retry. Resolves when it is over, and never rejects. */
  send(request: HttpRequest): Promise<HttpOutcome>
  close(): Promise<void>
}

/** These describe the connection and the body's framing, which are not the caller's to choose. */
const OWN_HEADERS =
  /^(accept-encoding|host|connection|keep-alive|content-length|transfer-encoding|upgrade|expect)$/i

function failed({ code, message }: HttpFailure, exchange?: Exchange): HttpFailed {
  const { status = null, headers = {} } = exchange?.head ?? {}
  const wireBytes = exchange?.spool.size ?? 0
  return { kind: 'failed', code, message, status, headers, wireBytes, pausedMs: exchange?.deadline.pausedMs }
}

function headerList(headers: Record<string, string>): string[] {
  const list: string[] = []
  for (const [name, value] of Object.entries(headers)) {
    if (!OWN_HEADERS.test(name)) list.push(name, value)
  }
  list.push('accept-encoding', ACCEPT_ENCODING)
  return list
}

/** Path and query. `search` would drop the "?" of an empty query. */
function targetOf({ href, protocol }: URL): string {
  const fragment = href.indexOf('#')
  return href.slice(href.indexOf('/', protocol.length + 2), fragment === -1 ? undefined : fragment)
}

/** The body, if it is small and there is room for it now. Else the room that it may need. */
async function smallBody({ spool, codings }: Exchange, request: HttpRequest): Promise<Uint8Array | number> {
  const { room, maxBytes } = request
  const fits = (bytes: number): boolean => room?.body.tryHold(bytes) ?? true
  if (codings.length === 0 || spool.size === 0)
    return spool.isInMemory && fits(spool.size) ? spool.read() : spool.size
  const bytes = spool.isInMemory ? decompressSmall(await spool.read(), codings, maxBytes) : null
  if (!bytes) return maxBytes
  return fits(bytes.length) ? bytes : bytes.length
}

async function perform(
  connections: Connections,
  exchange: Exchange,
  url: URL,
  request: HttpRequest,
): Promise<HttpOutcome> {
  const { method = 'GET', body, room } = request
  const headers = headerList(request.headers)
  const connection = connections.take(url)
  connection.client.dispatch({ path: targetOf(url), method, headers, body }, exchange)
  const ending = await exchange.ending
  if (ending.kind === 'whole') connections.release(connection)
  else await connections.destroy(connection)
  if (ending.kind === 'failed') throw ending.error

  const { spool, codings, deadline } = exchange
  const isCut = ending.kind === 'cut'
  const response = {
    kind: 'response',
    ...ending.head,
    wireBytes: spool.size,
    pausedMs: deadline.pausedMs,
  } as const
  const small = isCut ? request.maxBytes : await smallBody(exchange, request)
  if (typeof small !== 'number') {
    await spool.discard()
    return { ...response, bytes: small }
  }

  const load = async (): Promise<HttpOutcome> => {
    try {
      await room?.body.hold(small)
      const { bytes, isRepaired } = await decompress(await spool.read(), codings, request, isCut)
      if (isRepaired) connections.retire(connection)
      room?.body.tryHold(bytes.length)
      return { ...response, bytes }
    } catch (error) {
      return failed(error instanceof HttpFailure ? error : stopped(), exchange)
    } finally {
      await spool.discard()
    }
  }
  return room ? { ...response, bytes: new Uint8Array(), load } : load()
}

function fetcherOver(connector: Connector): Fetcher {
  const connections = createConnections(connector)
  let isClosed = false

  async function send(request: HttpRequest): Promise<HttpOutcome> {
    const { signal } = request
    if (isClosed || signal?.aborted) return failed(stopped())
    const url = URL.parse(request.url)
    if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
      return failed(new HttpFailure('network_error', 'Only http and https URLs can be requested.'))
    }
    const exchange = new Exchange(url, request)
    const abort = (): void => exchange.fail(stopped())
    signal?.addEventListener('abort', abort)
    try {
      return await perform(connections, exchange, url, request)
    } catch (error) {
      await exchange.spool.discard()
      return failed(isClosed ? stopped() : explain(error, url.host), exchange)
    } finally {
      exchange.deadline.end()
      signal?.removeEventListener('abort', abort)
    }
  }

  return {
    send,
    close() {
      isClosed = true
      return connections.close()
    },
  }
}

export function createFetcher({ userAgent, lookup = createLookup(), ...rest }: FetcherOptions): Fetcher {
  const options = { ...rest, lookup }
  // Certificates pass the same guard and proxy. This fetcher completes no chain, so one download starts no other.
  const forIssuers = fetcherOver(createConnector(options))
  const downloadIssuer = createIssuerDownloads((request) => forIssuers.send(request), userAgent)
  const forSites = fetcherOver(createConnector(options, downloadIssuer))
  return {
    send: (request) => forSites.send(request),
    async close() {
      await Promise.all([forSites.close(), forIssuers.close()])
    },
  }
}
