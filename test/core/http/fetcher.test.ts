import { randomBytes } from 'node:crypto'
import { text } from 'node:stream/consumers'
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib'
import { describe, expect, test, vi } from 'vitest'
import { createFetcher } from '../../../apps/core/http/fetcher.ts'
import { rawSite, sender, site, textOf } from './sites.ts'

const PAGE = '<h1>Teapot</h1>'.repeat(50)
const closed = (socket?: { destroyed: boolean }) =>
  vi.waitFor(() => expect(socket?.destroyed).toBe(true), 10_000)
const packedSite = (coding: string, body: Buffer) =>
  site((_request, response) => response.setHeader('content-encoding', coding).end(body))

describe('a request', () => {
  test('goes out as given, with Accept-Encoding and without the fragment', async () => {
    const { url } = await site(async (request, response) => {
      response.end(JSON.stringify([request.method, request.url, request.headers, await text(request)]))
    })
    const headers = { 'User-Agent': 'Probe/1', 'Accept-Encoding': 'zstd', Host: 'other.example' }
    const outcome = await sender()(`${url}a%2Fb?#top`, { method: 'POST', headers, body: 'té' })
    const seen = { 'user-agent': 'Probe/1', 'accept-encoding': 'gzip, deflate, br', host: new URL(url).host }
    expect(JSON.parse(textOf(outcome))).toMatchObject(['POST', '/a%2Fb?', seen, 'té'])
  })

  test('is not sent with a line break in a header, to a bad URL, or after an abort', async () => {
    const { url, sockets } = await site((_request, response) => response.end())
    const send = sender()
    expect(await send(url, { headers: { etag: 'a\r\nx: y' } })).toMatchObject({ code: 'network_error' })
    expect(await send('ftp://files.example/')).toMatchObject({ code: 'network_error' })
    expect(await send('no url')).toMatchObject({ code: 'network_error' })
    expect(await send(url, { signal: AbortSignal.abort() })).toMatchObject({ code: 'aborted' })
    expect(sockets).toHaveLength(0)
  })

  test('is not sent if it is no longer allowed once the connection is open', async () => {
    let requests = 0
    const { url } = await site((_request, response) => response.end(String(++requests)))
    const send = sender()
    expect(await send(url, { mayStart: () => false })).toMatchObject({ code: 'aborted' })
    expect(textOf(await send(url, { mayStart: () => true }))).toBe('1')
  })

  test('is not sent again when a kept-alive socket closes under it', async () => {
    let count = 0
    const { url, sockets } = await site((request, response) =>
      ++count === 2 ? request.socket.destroy() : response.end('ok'),
    )
    const send = sender()
    await send(url)
    expect(await send(url)).toMatchObject({ code: 'network_error', status: null })
    expect([count, sockets.length]).toEqual([2, 1])
    expect(textOf(await send(url))).toBe('ok')
  })

  test('leaves no idle socket for the server to close', async () => {
    const { url, sockets } = await rawSite('HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n')
    await sender()(url)
    await closed(sockets[0])
  })

  test('ends when it is aborted or the fetcher closes', async () => {
    const stop = new AbortController()
    const first = await site(() => stop.abort())
    expect(await sender()(first.url, { signal: stop.signal })).toMatchObject({ code: 'aborted' })
    await closed(first.sockets[0])
    const fetcher = createFetcher({ allowNetworks: ['127.0.0.1'] })
    const { url } = await site(() => void fetcher.close())
    expect(await fetcher.send({ url, headers: {}, timeoutMs: 1e12, maxBytes: 1 })).toMatchObject({
      code: 'aborted',
    })
  })

  test('has one deadline, which a slow body does not extend', async () => {
    const { url, sockets } = await site((_request, response) => {
      response.writeHead(503, { 'retry-after': '90' }).write('.')
      const drip = setInterval(() => response.write('.'), 20)
      response.on('close', () => clearInterval(drip))
    })
    const outcome = await sender()(url, { timeoutMs: 1000 })
    expect(outcome).toMatchObject({ code: 'timeout', status: 503, headers: { 'retry-after': '90' } })
    await closed(sockets[0])
  })
})

describe('the head', () => {
  test('joins repeats, keeps cookies apart, skips early hints and may be large', async () => {
    const { url } = await rawSite(
      'HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\nHTTP/1.1 200 OK\r\nRetry-After: 1 \r\nRETRY-AFTER: 2\r\n' +
        `Constructor: x\r\nSet-Cookie: a=1\r\nSet-Cookie: b=2\r\nPolicy: ${'p'.repeat(60_000)}\r\nContent-Length: 2\r\n\r\nok`,
    )
    const outcome = await sender()(url)
    expect(outcome).toMatchObject({ status: 200, setCookies: ['a=1', 'b=2'], location: null, wireBytes: 2 })
    expect(outcome.headers).toMatchObject({ 'retry-after': '1, 2', constructor: 'x' })
    expect(outcome.headers.link).toBeUndefined()
  })

  test.each([
    ['../next?a=%20', 'http://shop.example:PORT/next?a=%20'],
    ['/voil\xc3\xa0', 'http://shop.example:PORT/voil%C3%A0'],
    ['/caf\xe9', 'http://shop.example:PORT/caf%E9'],
    ['//b\xc3\xbccher.example/', 'http://xn--bcher-kva.example/'],
    ['/same\r\nLocation: /same', 'http://shop.example:PORT/same'],
    ['/one\r\nLocation: /other', null],
    ['http://[broken', null],
    ['', null],
  ])('has Location %j read as a browser does, and not followed', async (header, expected) => {
    const { port } = await rawSite(`HTTP/1.1 302 Found\r\nLocation: ${header}\r\nContent-Length: 0\r\n\r\n`)
    const outcome = await sender()(`http://shop.example:${port}/a/b`)
    expect(outcome).toMatchObject({ status: 302, location: expected?.replace('PORT', String(port)) ?? null })
  })

  test.each([
    [304, 'GET'],
    [204, 'GET'],
    [200, 'HEAD'],
  ] as const)('of a %i to %s may give a length with no body', async (status, method) => {
    const { url } = await rawSite(
      `HTTP/1.1 ${status} X\r\nContent-Encoding: gzip\r\nContent-Length: 9000000\r\n\r\n`,
    )
    const send = sender()
    expect(await send(url, { method })).toMatchObject({ kind: 'response', status, wireBytes: 0 })
    expect(await send(url, { method })).toMatchObject({ kind: 'response', status })
  })

  test.each([
    ['is not HTTP', 'SSH-2.0-Server\r\n\r\n'],
    ['has no end', `HTTP/1.1 200 OK\r\nX: ${'x'.repeat(300_000)}\r\n\r\n`],
  ])('that %s is a bad response', async (_name, answer) => {
    const { url } = await rawSite(answer)
    expect(await sender()(url)).toMatchObject({ code: 'bad_response' })
  })
})

describe('the body', () => {
  test.each([
    ['gzip', gzipSync(PAGE)],
    ['X-GZip', gzipSync(PAGE)],
    ['gzip', Buffer.concat([gzipSync(PAGE), Buffer.from('\n<!-- cached -->')])],
    ['br', brotliCompressSync(PAGE)],
    ['deflate', deflateSync(PAGE)],
    ['deflate', deflateRawSync(PAGE)],
    ['gzip, identity,br', brotliCompressSync(gzipSync(PAGE))],
    ['UTF-8', Buffer.from(PAGE)],
  ])('is unpacked from %s, up to exactly the limit', async (coding, body) => {
    const { url } = await packedSite(coding, body)
    const send = sender()
    const outcome = await send(url, { maxBytes: PAGE.length })
    expect([textOf(outcome), outcome.wireBytes]).toEqual([PAGE, body.length])
    expect(await send(url, { maxBytes: PAGE.length - 1 })).toMatchObject({ code: 'too_large', status: 200 })
  })

  test.each([
    ['gzip', gzipSync(PAGE).subarray(0, 30)],
    ['br', Buffer.from(PAGE)],
    ['zstd', Buffer.from(PAGE)],
    ['gzip,gzip,gzip,gzip,gzip', gzipSync(PAGE)],
  ])('that is not good %s is a bad response', async (coding, body) => {
    const { url } = await packedSite(coding, body)
    expect(await sender()(url)).toMatchObject({ code: 'bad_response', status: 200 })
  })

  test('is too large by what it unpacks to', async () => {
    const { url } = await packedSite('gzip, gzip', gzipSync(gzipSync(Buffer.alloc(20_000_000))))
    expect(await sender()(url)).toMatchObject({ code: 'too_large' })
  })

  test.each([
    ['identity', (body: string) => Buffer.from(body)],
    ['gzip', (body: string) => gzipSync(body)],
    ['br', (body: string) => brotliCompressSync(body)],
  ])('in %s can be cut at the limit', async (coding, pack) => {
    const body = randomBytes(150_000).toString('hex')
    const { url } = await packedSite(coding, pack(body))
    expect(textOf(await sender()(url, { maxBytes: 5000, truncate: true }))).toBe(body.slice(0, 5000))
  })

  test('that never ends is dropped with its socket', async () => {
    const { url, sockets } = await site((_request, response) => response.write(Buffer.alloc(200_000)))
    expect(await sender()(url, { maxBytes: 1000 })).toMatchObject({ code: 'too_large' })
    await closed(sockets[0])
  })

  test('may end with the connection, but not short of its length', async () => {
    const whole = await rawSite('HTTP/1.0 200 OK\r\n\r\nall of it', true)
    expect(textOf(await sender()(whole.url))).toBe('all of it')
    const short = await rawSite('HTTP/1.1 429 X\r\nRetry-After: 7\r\nContent-Length: 50\r\n\r\nhalf', true)
    expect(await sender()(short.url)).toMatchObject({
      code: 'network_error',
      status: 429,
      headers: { 'retry-after': '7' },
      wireBytes: 4,
    })
  })
})
