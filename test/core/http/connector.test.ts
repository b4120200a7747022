import { createSocket } from 'node:dgram'
import { Resolver } from 'node:dns/promises'
import { once } from 'node:events'
import { createServer as createHttpServer, type RequestListener } from 'node:http'
import { createServer as createHttpsServer } from 'node:https'
import { connect, createServer } from 'node:net'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { createLookup } from '../../../apps/core/http/lookup.ts'
import { freePort } from '../../support/servers.ts'
import { listen, makeCertificate, sender, site, textOf } from './sites.ts'

const certificate = makeCertificate('shop.example')
const echoHost: RequestListener = ({ headers }, response) =>
  response.end(`${headers.host} ${headers['proxy-authorization']}`)
const secureSite = () => listen(createHttpsServer(certificate, echoHost))

async function proxy(credentials?: string) {
  const targets: string[] = []
  const server = createHttpServer().on('connect', (request, socket) => {
    targets.push(request.url!)
    if (credentials && request.headers['proxy-authorization'] !== `Basic ${btoa(credentials)}`) {
      socket.end('HTTP/1.1 407 Who\r\n\r\n')
      return
    }
    const onward = connect(Number(request.url!.split(':').at(-1)), '127.0.0.1', () => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n')
      socket.pipe(onward).pipe(socket)
    })
    onward.on('error', () => socket.destroy())
  })
  return { ...(await listen(server)), targets }
}

describe('connecting', () => {
  test.each(['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'])(
    'to %s must be allowed first',
    async (host) => {
      const { port, sockets } = await site(echoHost)
      const outcome = await sender({ allowNetworks: [], lookup: undefined })(`http://${host}:${port}/`)
      expect(outcome).toMatchObject({
        code: 'private_address',
        message: expect.stringContaining('TREADLIGHT_ALLOW_NETWORKS'),
      })
      expect(sockets).toHaveLength(0)
    },
  )

  test('falls back to the next address', async () => {
    const { port } = await site(echoHost)
    const send = sender({ allowNetworks: ['127.0.0.1', '::1'], lookup: async () => ['::1', '127.0.0.1'] })
    expect(await send(`http://shop.example:${port}/`)).toMatchObject({ status: 200 })
  })

  test('names a DNS failure and a refused connection', async () => {
    const lookup = () => Promise.reject(Object.assign(new Error('nothing'), { code: 'ENOTFOUND' }))
    expect(textOf(await sender({ lookup })('http://gone.example/'))).toMatch(/DNS look-up of gone.example/)
    expect(textOf(await sender()(`http://127.0.0.1:${await freePort()}/`))).toMatch(/was refused/)
  })

  test('does not go on after the deadline passed during the look-up', async () => {
    const { port, url, sockets } = await site(echoHost)
    let answer = (_addresses: string[]) => {}
    const send = sender({ lookup: () => new Promise((resolve) => (answer = resolve)) })
    expect(await send(`http://slow.example:${port}/`, { timeoutMs: 30 })).toMatchObject({ code: 'timeout' })
    answer(['127.0.0.1'])
    await send(url)
    expect(sockets).toHaveLength(1)
  })

  test('is not held up by names whose servers never answer', async () => {
    const dns = createSocket('udp4').on('message', (query, peer) => {
      if (query.includes('silent')) return
      const question = query.subarray(12, query.indexOf(0, 12) + 5)
      const header = Buffer.from([query[0]!, query[1]!, 0x81, 0x80, 0, 1, 0, 1, 0, 0, 0, 0])
      const record = Buffer.from([0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 60, 0, 4, 127, 0, 0, 1])
      dns.send([header, question, record], peer.port, peer.address)
    })
    await once(dns.bind(0, '127.0.0.1'), 'listening')
    const resolver = new Resolver({ timeout: 60_000 })
    resolver.setServers([`127.0.0.1:${dns.address().port}`])
    onTestFinished(() => {
      resolver.cancel()
      dns.close()
    })
    const lookup = createLookup(resolver)
    const stuck = Array.from({ length: 20 }, (_, index) =>
      lookup(`silent${index}.example`).catch(() => 'ended'),
    )
    expect(await Promise.race([...stuck, lookup('quick.example')])).toEqual(['127.0.0.1'])
  })
})

describe('https', () => {
  test('works with a trusted certificate for the name, and names every other case', async () => {
    const { port } = await secureSite()
    const send = sender({ ca: certificate.cert })
    expect(await send(`https://shop.example:${port}/`)).toMatchObject({ status: 200 })
    expect(textOf(await send(`https://other.example:${port}/`))).toMatch(/TLS.*altnames/)
    expect(textOf(await send(`https://127.0.0.1:${port}/`))).toMatch(/TLS/)
    expect(textOf(await sender()(`https://shop.example:${port}/`))).toMatch(/TLS.*self.signed/)
    expect(textOf(await send(`https://shop.example:${(await site(echoHost)).port}/`))).toMatch(/TLS/)
  })

  test('drops a handshake that stalls', async () => {
    const { port, sockets } = await listen(createServer((socket) => socket.resume()))
    expect(await sender()(`https://shop.example:${port}/`, { timeoutMs: 500 })).toMatchObject({
      code: 'timeout',
    })
    await vi.waitFor(() => expect(sockets[0]?.destroyed).toBe(true), 10_000)
  })
})

describe('a proxy', () => {
  test.each(['http', 'https'])(
    'carries %s to the checked address, and alone sees its credentials',
    async (scheme) => {
      const { port } = await (scheme === 'http' ? site(echoHost) : secureSite())
      const via = await proxy('crawler:p@ss%')
      const send = sender({ proxyUrl: `http://crawler:p%40ss%@127.0.0.1:${via.port}`, ca: certificate.cert })
      expect(textOf(await send(`${scheme}://shop.example:${port}/`))).toBe(`shop.example:${port} undefined`)
      expect(via.targets).toEqual([`127.0.0.1:${port}`])
    },
  )

  test('may be on a private address itself, which opens no other', async () => {
    const { port } = await site(echoHost)
    const via = await proxy()
    // The proxy above connects to loopback, whatever address it is asked for.
    const lookup = async (name: string) =>
      name === 'shop.example' ? ['127.0.0.1', '127.0.0.9'] : ['127.0.0.1']
    const send = sender({ proxyUrl: via.url, allowNetworks: ['127.0.0.9'], lookup })
    expect(await send(`http://inside.example:${port}/`)).toMatchObject({ code: 'private_address' })
    expect(await send(`http://shop.example:${port}/`)).toMatchObject({ status: 200 })
    expect(via.targets).toEqual([`127.0.0.9:${port}`])
  })

  test('that refuses or is unreachable is named, and nothing bypasses it', async () => {
    const { url, sockets } = await site(echoHost)
    const via = await proxy('crawler:secret')
    expect(await sender({ proxyUrl: via.url })(url)).toMatchObject({
      status: null,
      message: expect.stringMatching(/407.*TREADLIGHT_PROXY_URL/),
    })
    expect(textOf(await sender({ proxyUrl: `http://127.0.0.1:${await freePort()}` })(url))).toMatch(
      /proxy.*cannot be reached/,
    )
    expect(sockets).toHaveLength(0)
  })
})
