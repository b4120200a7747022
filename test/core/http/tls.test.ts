import { execFile } from 'node:child_process'
import { constants } from 'node:crypto'
import { createServer as createHttpServer } from 'node:http'
import { createServer as createHttpsServer, type ServerOptions } from 'node:https'
import { connect } from 'node:net'
import { createServer as createTlsServer, TLSSocket } from 'node:tls'
import { promisify } from 'node:util'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { createIssuerDownloads } from '../../../apps/core/http/issuer-downloads.ts'
import { useCertificates, type Identity } from './authority.ts'
import { legacyServer } from './legacy-server.ts'
import { listen, makeCertificate, sender, site, textOf } from './sites.ts'

const { authority, server, openssl } = useCertificates()
const root = authority('Root')
const issuing = authority('Issuing', { issuer: root })
const trusting = () => sender({ ca: root.cert, userAgent: 'Probe/1' })

/** A site that closes each connection, so that each request needs a handshake. */
async function shop({ key, cert }: Pick<Identity, 'key' | 'cert'>, options: ServerOptions = {}) {
  const received: Buffer[] = []
  const tls = createTlsServer({ key, cert, ...options }, (socket) =>
    socket
      .on('error', () => {})
      .on('data', (bytes) => {
        received.push(bytes)
        socket.end('HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 4\r\n\r\nopen')
      }),
  )
  const { port, sockets } = await listen(tls)
  return { url: `https://shop.example:${port}/`, port, sockets, received, tls }
}

/** Serves files, and redirects where the value is a path. */
async function repository(files: Record<string, Buffer | string> = {}) {
  const requests: string[] = []
  const { port } = await site(({ url = '', headers }, response) => {
    requests.push(`${url} ${headers['user-agent']}`)
    const file = files[url]
    if (typeof file === 'string') response.writeHead(302, { location: file }).end()
    else response.writeHead(file ? 200 : 404).end(file)
  })
  return { files, requests, port, at: (path: string) => `http://ca.example:${port}${path}` }
}

/** A site that sends only its own certificate, whose issuer's address serves `file`. */
async function shopWithoutChain(issuer: Identity, file: Buffer | string | undefined) {
  const ca = await repository(file ? { '/ca': file } : {})
  return { ca, ...(await shop(server('shop.example', { issuer, issuerUrls: [ca.at('/ca')] }))) }
}

describe('a missing intermediate', () => {
  const bundle = (form: string) =>
    openssl(`crl2pkcs7 -nocrl -certfile ${root.path}.crt -certfile ${issuing.path}.crt -outform ${form}`)

  test.each([
    ['DER', issuing.der],
    ['PEM', Buffer.from(issuing.cert)],
    ['PKCS #7', bundle('DER')],
    ['PKCS #7 in PEM', bundle('PEM')],
  ])('is downloaded as %s, once, and remembered for the site', async (_form, file) => {
    const { url, ca, sockets } = await shopWithoutChain(issuing, file)
    const send = trusting()
    expect((await Promise.all([send(url), send(url)])).map(textOf)).toEqual(['open', 'open'])
    const before = sockets.length
    expect(textOf(await send(url))).toBe('open')
    expect([ca.requests, sockets.length]).toEqual([['/ca Probe/1'], before + 1])
  })

  test('is found two levels up, after a dead address and a redirect', async () => {
    const ca = await repository({ '/upper': '/moved', '/moved': issuing.der })
    const lower = authority('Lower', { issuer: issuing, issuerUrls: [ca.at('/upper')] })
    ca.files['/lower'] = lower.der
    const own = server('shop.example', { issuer: lower, issuerUrls: [ca.at('/gone'), ca.at('/lower')] })
    expect(textOf(await trusting()((await shop(own)).url))).toBe('open')

    ca.requests.length = 0
    expect(textOf(await trusting()((await shop({ ...own, cert: own.cert + lower.cert })).url))).toBe('open')
    expect(ca.requests).toEqual(['/upper Probe/1', '/moved Probe/1'])
  })

  test('replaces an expired one that the site sends', async () => {
    const request = openssl(
      `req -new -key ${issuing.path}.key -subj /CN=Issuing -addext basicConstraints=CA:TRUE`,
    )
    const signer = `-CA ${root.path}.crt -CAkey ${root.path}.key`
    const expired = openssl(`x509 -req ${signer} -days -1 -copy_extensions copy`, request).toString()
    const ca = await repository({ '/ca': issuing.der })
    const own = server('shop.example', { issuer: issuing, issuerUrls: [ca.at('/ca')] })
    expect(textOf(await trusting()((await shop({ ...own, cert: own.cert + expired })).url))).toBe('open')
    expect(ca.requests).toHaveLength(1)
  })

  test('may lead to a root in NODE_EXTRA_CA_CERTS', async () => {
    const { url } = await shopWithoutChain(issuing, issuing.der)
    const script = `
      import { createFetcher } from '${new URL('../../../dist/apps/core/http/fetcher.js', import.meta.url).href}'
      const fetcher = createFetcher({ allowNetworks: ['127.0.0.1'], lookup: async () => ['127.0.0.1'] })
      console.log((await fetcher.send({ url: '${url}', headers: {}, timeoutMs: 20000, maxBytes: 9 })).status)`
    const env = { NODE_EXTRA_CA_CERTS: `${root.path}.crt` }
    const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], {
      env,
    })
    expect(stdout.trim()).toBe('200')
  })

  test('is forgotten when the site changes to another authority', async () => {
    const { url, tls } = await shopWithoutChain(issuing, issuing.der)
    const other = authority('Other')
    const send = sender({ ca: root.cert + other.cert })
    expect(textOf(await send(url))).toBe('open')
    tls.setSecureContext(server('shop.example', { issuer: other }))
    expect(textOf(await send(url))).toBe('open')
  })

  test('passes the address guard', async () => {
    const { url, ca } = await shopWithoutChain(issuing, issuing.der)
    const lookup = async (name: string) => [name === 'ca.example' ? '127.0.0.2' : '127.0.0.1']
    expect(await sender({ ca: root.cert, lookup })(url)).toMatchObject({
      code: 'network_error',
      message: expect.stringMatching(/intermediate.*127.0.0.2, which is not a public address/),
    })
    expect(ca.requests).toEqual([])
  })

  test('passes the proxy', async () => {
    const { url, port, ca } = await shopWithoutChain(issuing, issuing.der)
    const ports: number[] = []
    const proxy = createHttpServer().on('connect', (request, socket) => {
      ports.push(Number(request.url!.split(':')[1]))
      const onward = connect(ports.at(-1)!, '127.0.0.1').on('error', () => socket.destroy())
      socket.write('HTTP/1.1 200 OK\r\n\r\n')
      socket.pipe(onward).pipe(socket)
    })
    expect(textOf(await sender({ ca: root.cert, proxyUrl: (await listen(proxy)).url })(url))).toBe('open')
    expect(ports).toEqual([port, ca.port, port])
  })
})

describe('a downloaded certificate opens nothing', () => {
  const isCa = 'basicConstraints=critical,CA:TRUE'
  const stranger = authority('Stranger')
  const narrow = authority('Narrow', { issuer: root, extensions: [`${isCa},pathlen:0`] })

  test.each<[string, Identity, RegExp, Identity?]>([
    ['if it is self-signed', stranger, /self-signed root that is not trusted/],
    ["if it has a trusted root's name", authority('Root'), /self-signed root that is not trusted/],
    ['if its own issuer is unknown', authority('Under', { issuer: stranger }), /not trusted/, stranger],
    ['if it is no authority', server('other.example', { issuer: root }), /no valid certificate/],
    ['if it has expired', authority('Old', { issuer: root, days: -1 }), /no valid certificate/],
    ['if the chain is longer than allowed', authority('Deep', { issuer: narrow }), /not issued for/, narrow],
    [
      'if it may not sign for this name',
      authority('Bound', { issuer: root, extensions: [isCa, 'nameConstraints=permitted;DNS:other.example'] }),
      /certificate is not valid/,
    ],
  ])('%s', async (_name, issuer, message, above) => {
    const { url, received } = await shopWithoutChain(issuer, Buffer.from(issuer.cert + (above?.cert ?? '')))
    const send = trusting()
    for (const outcome of [await send(url), await send(url)])
      expect(outcome).toMatchObject({ code: 'network_error', message: expect.stringMatching(message) })
    expect(received).toEqual([])
  })
})

describe('downloads are bounded', () => {
  test.each([
    [undefined, /answered 404/, 1],
    [Buffer.from('<h1>Welcome</h1>'), /holds no certificate/, 1],
    [Buffer.alloc(100_000), /larger than the limit/, 1],
    ['/ca', /redirects too often/, 4],
    ['ftp://ca.example/', /not the address of a web server/, 1],
  ])('and a failure is named and not repeated: %#', async (file, message, requests) => {
    const { url, ca } = await shopWithoutChain(issuing, file)
    const send = trusting()
    expect(textOf(await send(url))).toMatch(message)
    expect(textOf(await send(url))).toMatch(/intermediate certificate is missing.*whole chain/)
    expect(ca.requests).toHaveLength(requests)
  })

  test('for one chain, and none is made for a wrong name', async () => {
    const ca = await repository()
    const issuerUrls = Array.from({ length: 9 }, (_, index) => ca.at(`/${index}`))
    await trusting()((await shop(server('other.example', { issuer: issuing, issuerUrls }))).url)
    expect(ca.requests).toHaveLength(0)
    await trusting()((await shop(server('shop.example', { issuer: issuing, issuerUrls }))).url)
    expect(ca.requests).toHaveLength(4)
  })

  test("by the request's deadline", async () => {
    const { url: silent } = await site(() => {})
    const { url } = await shop(server('shop.example', { issuer: issuing, issuerUrls: [silent] }))
    expect(await trusting()(url, { timeoutMs: 300 })).toMatchObject({ code: 'timeout' })
  })

  test('each minute, for one site and for one host that is asked', async () => {
    const ca = await repository()
    const send = sender()
    let now = 1
    const download = createIssuerDownloads(
      (request) => send(request.url, request),
      undefined,
      () => now,
    )
    const ask = (path: number, from: string) => download(ca.at(`/${path}`), from).catch(() => {})
    for (let path = 0; path < 10; path++) await ask(path, 'shop.example')
    expect(ca.requests).toHaveLength(4)
    for (let path = 10; path < 50; path++) await ask(path, `shop${path}.example`)
    expect(ca.requests).toHaveLength(20)
    now += 61_000
    await ask(0, 'shop.example')
    expect(ca.requests).toHaveLength(21)
  })
})

describe('a server without secure renegotiation', () => {
  const identity = makeCertificate('shop.example')

  test('opens, and is refused when it asks to renegotiate', async () => {
    const { server: legacy, repliesToRenegotiation } = legacyServer(identity)
    const { port, sockets } = await listen(legacy)
    const send = sender({ ca: identity.cert })
    expect(textOf(await send(`https://shop.example:${port}/`))).toBe('open')
    expect(textOf(await send(`https://shop.example:${port}/renegotiate`))).toBe('open')
    expect([repliesToRenegotiation, sockets.length]).toEqual([['alert'], 3])
  })

  test('still needs a trusted certificate', async () => {
    const { port } = await listen(legacyServer(identity).server)
    expect(textOf(await sender()(`https://shop.example:${port}/`))).toMatch(/self-signed/)
  })

  test('takes nothing from one that renegotiates securely', async () => {
    const options = { ...identity, maxVersion: 'TLSv1.2', secureOptions: constants.SSL_OP_NO_TICKET } as const
    const https = createHttpsServer(options, ({ socket }, response) => {
      if (socket instanceof TLSSocket) socket.renegotiate({}, () => response.end('open'))
    })
    const { port } = await listen(https)
    expect(textOf(await sender({ ca: identity.cert })(`https://shop.example:${port}/`))).toBe('open')
  })
})

describe('a failure says its cause and what to do', () => {
  const good = server('shop.example', { issuer: root })
  const stranger = authority('Stranger')
  const underStranger = server('shop.example', { issuer: stranger })

  test.each<[RegExp, Identity, ServerOptions?]>([
    [/expired on .* renew/, server('shop.example', { issuer: root, days: -1 })],
    [/another host name.*other.example.*Check the URL/, server('other.example', { issuer: root })],
    [/is self-signed.*NODE_EXTRA_CA_CERTS/, server('shop.example')],
    [
      /root that is not trusted.*NODE_EXTRA_CA_CERTS/,
      underStranger,
      { cert: underStranger.cert + stranger.cert },
    ],
    [/intermediate.*gives no address.*whole chain/, server('shop.example', { issuer: issuing })],
    [
      /obsolete protocol.*TLS 1.2/,
      good,
      { minVersion: 'TLSv1', maxVersion: 'TLSv1.1', ciphers: 'ALL:@SECLEVEL=0' },
    ],
    [/client certificate/, good, { requestCert: true }],
  ])('%s', async (message, identity, options) => {
    vi.stubEnv('NODE_TLS_REJECT_UNAUTHORIZED', '0')
    onTestFinished(() => void vi.unstubAllEnvs())
    const { url, received } = await shop(identity, options)
    expect(await trusting()(url)).toMatchObject({
      code: 'network_error',
      message: expect.stringMatching(message),
    })
    expect(received).toEqual([])
  })

  test('for plain HTTP on the port', async () => {
    const { port } = await site((_request, response) => response.end())
    expect(textOf(await trusting()(`https://shop.example:${port}/`))).toMatch(/plain HTTP.*http:\/\//)
  })
})
