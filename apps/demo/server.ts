import { once } from 'node:events'
import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import type { Answer, Site } from './site.ts'

export interface SiteServer {
  url: string
  close(): Promise<void>
}

const MOST_BODY_BYTES = 65_536

async function ask(site: Site, request: IncomingMessage, origin: string): Promise<Answer> {
  const { method = 'GET', url = '/', headers } = request
  if (headers['transfer-encoding']) return { status: 411, body: 'Send a Content-Length.\n' }
  if (Number(headers['content-length']) > MOST_BODY_BYTES) {
    return { status: 413, body: `A body may have ${MOST_BODY_BYTES} bytes.\n` }
  }
  return site({ method, url: new URL(origin + url), headers, body: await text(request) })
}

/** Serves a site at 127.0.0.1. Port 0 is any free one. */
export async function serveSite(site: Site, port: number): Promise<SiteServer> {
  const server = createServer()
  await once(server.listen(port, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  server.on('request', (request, response) => {
    ask(site, request, url).then(
      ({ status, headers, body }) =>
        response.writeHead(status, { ...(body && { 'content-type': 'text/plain' }), ...headers }).end(body),
      () => response.writeHead(400).end(),
    )
  })

  return {
    url,
    async close() {
      const closed = once(server.close(), 'close')
      server.closeAllConnections()
      await closed
    },
  }
}
