import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { createServer as createHttpServer, type RequestListener } from 'node:http'
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import {
  createFetcher,
  type FetcherOptions,
  type HttpOutcome,
  type HttpRequest,
} from '../../../apps/core/http/fetcher.ts'

/** Listens on loopback until the test ends. */
export async function listen(server: Server) {
  const sockets: Socket[] = []
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    server.close()
    for (const socket of sockets) socket.destroy()
  })
  const { port } = server.address() as AddressInfo
  return { port, sockets, url: `http://127.0.0.1:${port}/` }
}

export function site(handler: RequestListener) {
  return listen(createHttpServer(handler))
}

/** Answers with exactly these bytes, for what Node's own server would not send. */
export function rawSite(answer: string | Buffer, thenClose = false) {
  const bytes = typeof answer === 'string' ? Buffer.from(answer, 'latin1') : answer
  return listen(
    createServer((socket) => socket.on('data', () => (thenClose ? socket.end(bytes) : socket.write(bytes)))),
  )
}

/** A way to send requests with a fetcher for which every name is this machine. */
export function sender(options: Partial<FetcherOptions> = {}) {
  const fetcher = createFetcher({
    allowNetworks: ['127.0.0.1'],
    lookup: async () => ['127.0.0.1'],
    ...options,
  })
  onTestFinished(() => fetcher.close())
  return (url: string, request: Partial<HttpRequest> = {}) =>
    fetcher.send({ url, headers: {}, timeoutMs: 20_000, maxBytes: 1_000_000, ...request })
}

export function textOf(outcome: HttpOutcome) {
  return outcome.kind === 'response' ? Buffer.from(outcome.bytes).toString() : outcome.message
}

export function makeCertificate(name: string) {
  const folder = mkdtempSync(join(tmpdir(), 'treadlight-tls-'))
  const command = `req -x509 -newkey rsa:2048 -nodes -days 2 -keyout key -out cert -subj /CN=${name} -addext subjectAltName=DNS:${name}`
  execFileSync('openssl', command.split(' '), { cwd: folder, stdio: 'ignore' })
  const pair = {
    key: readFileSync(join(folder, 'key'), 'utf8'),
    cert: readFileSync(join(folder, 'cert'), 'utf8'),
  }
  rmSync(folder, { recursive: true })
  return pair
}
