import { createConnections, type Connections } from './connections.ts'
import { createConnector, type ConnectorOptions } from './connector.ts'
import { ACCEPT_ENCODING, decompress } from './content-coding.ts'
import { Exchange } from './exchange.ts'
import { explain, HttpFailure, stopped, type HttpFailureCode } from './failure.ts'
import type { Head } from './head.ts'

export type FetcherOptions = ConnectorOptions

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
  signal?: AbortSignal
  /** Called once the connection is open, just before the first byte is sent. */
  mayStart?: () => boolean
}

export interface HttpResponse extends Head {
  kind: 'response'
  /** With its content codings undone. */
  bytes: Uint8Array
  wireBytes: number
}

export interface HttpFailed {
  kind: 'failed'
  code: HttpFailureCode
  message: string
  /** The headers, if they arrived, so that a Retry-After is kept even when the body is broken. */
  status: number | null
  headers: Record<string, string>
  wireBytes: number
}

export type HttpOutcome = HttpResponse | HttpFailed

export interface Fetcher {
  /** Sends at most one request: no redirect, no retry. Resolves when it is over, and never rejects. */
  send(request: HttpRequest): Promise<HttpOutcome>
  close(): Promise<void>
}

const LONGEST_TIMER_MS = 2 ** 31 - 1

/** These describe the connection and the body's framing, which are not the caller's to choose. */
const OWN_HEADERS =
  /^(accept-encoding|host|connection|keep-alive|content-length|transfer-encoding|upgrade|expect)$/i

function failed({ code, message }: HttpFailure, exchange?: Exchange): HttpFailed {
  const { status = null, headers = {} } = exchange?.head ?? {}
  return { kind: 'failed', code, message, status, headers, wireBytes: exchange?.wireBytes ?? 0 }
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

async function perform(
  connections: Connections,
  exchange: Exchange,
  url: URL,
  request: HttpRequest,
): Promise<HttpResponse> {
  const { method = 'GET', body } = request
  const headers = headerList(request.headers)
  const connection = connections.take(url)
  connection.client.dispatch({ path: targetOf(url), method, headers, body }, exchange)
  const ending = await exchange.ending
  if (ending.kind === 'whole') connections.release(connection)
  else await connections.destroy(connection)
  if (ending.kind === 'failed') throw ending.error
  const bytes = await decompress(exchange.wire(), exchange.codings, request, ending.kind === 'cut')
  return { kind: 'response', ...ending.head, bytes, wireBytes: exchange.wireBytes }
}

export function createFetcher(options: FetcherOptions): Fetcher {
  const connections = createConnections(createConnector(options))
  let isClosed = false

  async function send(request: HttpRequest): Promise<HttpOutcome> {
    const { signal, timeoutMs } = request
    if (isClosed || signal?.aborted) return failed(stopped())
    const url = URL.parse(request.url)
    if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
      return failed(new HttpFailure('network_error', 'Only http and https URLs can be requested.'))
    }
    const exchange = new Exchange(url, request)
    const abort = (): void => exchange.fail(stopped())
    const expire = (): void => {
      exchange.fail(new HttpFailure('timeout', `${url.host} gave no complete answer within ${timeoutMs} ms.`))
    }
    const deadline = setTimeout(expire, Math.min(timeoutMs, LONGEST_TIMER_MS))
    signal?.addEventListener('abort', abort)
    try {
      return await perform(connections, exchange, url, request)
    } catch (error) {
      return failed(isClosed ? stopped() : explain(error, url.host), exchange)
    } finally {
      clearTimeout(deadline)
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
