import { createHash, generateKeyPairSync } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer, get } from 'node:http'
import { connect } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text as readText } from 'node:stream/consumers'
import { afterAll, describe, expect, onTestFinished, test } from 'vitest'
import { DIRECTORY_PATH } from '../../apps/core/http/web-bot-auth.ts'
import { listen } from '../core/http/sites.ts'
import { court, searchOf } from '../sources/sites.ts'
import { chromiumPath } from '../support/servers.ts'
import { startTestService, until, useTestService } from '../support/service.ts'
import {
  numbered,
  openSite,
  plainPage,
  redirect,
  status,
  text,
  type Hit,
  type Site,
} from '../support/site.ts'
import { js, read, running, SHOWN, shownBy } from '../worker/render-pages.ts'
import { isSignedBy, pemOf, requestOf } from './verifier.ts'

const folder = mkdtempSync(join(tmpdir(), 'treadlight-key-'))
afterAll(() => rmSync(folder, { recursive: true }))
const SIGNING = {
  TREADLIGHT_SIGNING_KEY_FILE: join(folder, 'key.pem'),
  TREADLIGHT_SIGNATURE_AGENT: 'https://bot.example',
}
writeFileSync(SIGNING.TREADLIGHT_SIGNING_KEY_FILE, pemOf(generateKeyPairSync('ed25519').privateKey))
const service = useTestService({ ...SIGNING, TREADLIGHT_CHROMIUM_PATH: chromiumPath })

const FORGED = { Signature: 'forged', 'Signature-Input': 'forged', 'SIGNATURE-AGENT': 'forged' }
const signatureHeadersOf = ({ headers }: Hit) =>
  Object.keys(headers).filter((name) => name.startsWith('signature'))

async function serviceWith(env: Record<string, string | undefined>) {
  const other = await startTestService(env)
  onTestFinished(() => other.stop())
  return other
}

/** Each request verifies against the published key, was valid when it arrived, and has a signature of its own. */
async function expectAllSigned(...sites: Site[]) {
  const { keys } = await service.get(DIRECTORY_PATH)
  const hits = sites.flatMap((site) => site.log)
  for (const hit of hits) {
    expect(await isSignedBy(keys, requestOf(hit)), hit.path).toBe(true)
    const [, created, expires] = /created=(\d+);expires=(\d+)/.exec(String(hit.headers['signature-input']))!
    expect(hit.start / 1000).toBeGreaterThan(Number(created))
    expect(hit.start / 1000).toBeLessThan(Number(expires))
  }
  expect(new Set(hits.map((hit) => hit.headers.signature)).size).toBe(hits.length)
}

test('site files, sitemaps, each hop and a late retry are signed', async () => {
  const other = await service.site({ '*': plainPage })
  const site = await service.site({
    '/': redirect('/Größe 1/a|b?q=ü#top'),
    '/away': redirect(other.url('/there?')),
    '/busy': ({ nth }) => (nth === 1 ? status(503, { 'retry-after': '600' }) : plainPage),
    '/sitemap.xml': '<urlset></urlset>',
    '*': plainPage,
  })
  const { job } = await service.crawl({ urls: ['/', '/away', '/busy'].map(site.url), sitemaps: true })
  expect([job.counts.fetched, site.hits('/busy').length, other.paths()[0]]).toEqual([3, 2, '/there?'])
  expect(site.log.map(({ path }) => path)).toEqual(
    expect.arrayContaining(['/robots.txt', '/.well-known/tdmrep.json', '/sitemap.xml']),
  )
  await expectAllSigned(site, other)
})

test('POSTs, preflights and probes are signed', async () => {
  const portal = await service.site(court({ redirects: true }).routes)
  await service.crawl(searchOf(portal, [2019]))
  expect(portal.log.map(({ method }) => method)).toContain('POST')

  const tried = await service.site({ '*': plainPage })
  await service.post('/preflight', { url: tried.url() })
  expect(tried.paths()).toEqual(['/'])

  const refusing = await service.site({ '/': plainPage, '*': status(403) })
  const { job } = await service.crawl({ urls: ['/', ...numbered(6)].map(refusing.url) })
  expect((await service.list(`/jobs/${job.id}/requests`)).map(({ kind }) => kind)).toContain('probe')
  await expectAllSigned(portal, tried, refusing)
})

test('a request through a proxy is signed for the site, and the proxy is asked without a signature', async () => {
  const asked: string[] = []
  const proxy = await listen(
    createServer().on('connect', ({ url, headers }, socket) => {
      asked.push(...Object.keys(headers))
      const onward = connect(Number(url!.split(':')[1]), '127.0.0.1').on('error', () => socket.destroy())
      socket.write('HTTP/1.1 200 OK\r\n\r\n')
      socket.pipe(onward).pipe(socket)
    }),
  )
  const proxied = await serviceWith({
    ...SIGNING,
    TREADLIGHT_PROXY_URL: proxy.url,
    TREADLIGHT_SIGNATURE_AGENT_FORM: 'string',
  })
  const site = await proxied.site({ '*': plainPage })
  await proxied.crawl({ urls: [site.url()] })
  expect(site.hits('/')[0]!.headers['signature-agent']).toBe('"https://bot.example"')
  expect(asked).toContain('host')
  expect(asked).not.toContain('signature')
  await expectAllSigned(site)
})

test('a webhook is not signed with the key', async () => {
  const tool = await openSite({ '*': status(204) })
  const site = await service.site({ '*': plainPage })
  await service.crawl({
    urls: [site.url()],
    webhook: { url: tool.url(), secret: `whsec_${btoa('s'.repeat(32))}` },
  })
  expect(signatureHeadersOf(await until(() => tool.log[0]))).toEqual([])
})

test("the directory needs no API key, and is signed for the agent's host whatever the Host header says", async () => {
  const guarded = await serviceWith({ ...SIGNING, TREADLIGHT_API_KEYS: 'secret' })
  const [response] = await once(
    get(guarded.base + DIRECTORY_PATH, {
      headers: { host: 'other.example', 'x-forwarded-host': 'other.example' },
    }),
    'response',
  )
  const body = await readText(response)
  const { keys } = JSON.parse(body)
  expect(keys.map(Object.keys)).toEqual([['kty', 'crv', 'kid', 'x', 'use']])
  expect(response.headers).toMatchObject({
    'content-type': 'application/http-message-signatures-directory+json',
    'content-digest': `sha-256=:${createHash('sha256').update(body).digest('base64')}:`,
  })
  const holdsAt = (origin: string) =>
    isSignedBy(
      keys,
      { status: 200, headers: response.headers },
      { method: 'GET', url: origin + DIRECTORY_PATH, headers: {} },
    )
  expect([await holdsAt('https://bot.example'), await holdsAt('https://other.example')]).toEqual([
    true,
    false,
  ])
})

test('without a key nothing is signed, and the directory says so', async () => {
  const plain = await serviceWith({})
  const site = await plain.site({ '*': plainPage })
  await plain.crawl({ urls: [site.url()] })
  expect(site.log.map(signatureHeadersOf)).toEqual([[], [], []])
  expect(await plain.send('GET', DIRECTORY_PATH)).toMatchObject({
    status: 404,
    body: { detail: expect.stringContaining('TREADLIGHT_SIGNING_KEY_FILE') },
  })
})

describe.skipIf(!chromiumPath)('a rendered page', () => {
  const render = { waitFor: 'output', allowPost: ['/api'] }

  test('has its requests signed, and can neither set nor see the headers', async () => {
    const other = await service.site({ '*': js('') })
    const site = await service.site({
      '/': running(
        `const request = new Request('/moved', { headers: ${JSON.stringify(FORGED)} })
         const reply = await fetch(request)
         ${read('/api', { method: 'POST', body: '{}', headers: FORGED })}; ${read('/head', { method: 'HEAD' })}
         show(JSON.stringify([[...request.headers], [...reply.headers]]))`,
        `<script src="${other.url('/lib.js')}"></script>`,
      ),
      '/moved': redirect('/data'),
      '*': text(''),
    })
    const { pages } = await service.crawl({ urls: [site.url()], render, extract: SHOWN })
    expect(shownBy(pages[0])).toContain('forged')
    expect(shownBy(pages[0])).not.toContain('sig1')
    expect([site.paths(), other.paths()]).toEqual([['/', '/moved', '/data', '/api', '/head'], ['/lib.js']])
    expect(JSON.stringify(site.log)).not.toContain('forged')
    await expectAllSigned(site, other)
  })

  test("cannot name an agent while signing is off, but keeps its own API's Signature header", async () => {
    const plain = await serviceWith({ TREADLIGHT_CHROMIUM_PATH: chromiumPath })
    const headers = { Signature: 'own', 'Signature-Agent': '"https://other.example"' }
    const site = await plain.site({
      '/': running(`show(${read('/data', { headers })})`),
      '/data': text('read'),
    })
    await plain.crawl({ urls: [site.url()], render })
    expect(site.hits('/data').map(signatureHeadersOf)).toEqual([['signature']])
  })
})
