import { gunzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { useTestService } from '../support/service.ts'
import { html, plainPage, redirect, status, text, typed, wallPage, withEtag } from '../support/site.ts'

const service = useTestService()
const TDMREP = '/.well-known/tdmrep.json'
const reserving = typed('application/json', JSON.stringify([{ location: '/papers/', 'tdm-reservation': 1 }]))

test('tdmrep.json is read once, and what it reserves is not requested until a licence is recorded', async () => {
  const site = await service.site({ [TDMREP]: reserving, '*': plainPage })
  const request = { urls: ['/papers/1', '/about'].map(site.url) }
  for (const _ of [1, 2]) expect((await service.crawl(request)).pages[0].reason.code).toBe('rights_reserved')
  expect([site.hits(TDMREP).length, site.hits('/papers/1').length]).toEqual([1, 0])
  await service.call('PUT', `/hosts/${site.host}/policy`, { licence: 'Contract 12' })
  expect((await service.crawl(request)).job.counts.fetched).toBe(2)
})

test('tdmrep.json says nothing where robots.txt closes it', async () => {
  const site = await service.site({
    '/robots.txt': text('User-agent: *\nDisallow: /.well-known'),
    [TDMREP]: reserving,
    '*': plainPage,
  })
  expect((await service.crawl({ urls: [site.url('/papers/1')] })).job.counts.fetched).toBe(1)
  expect(site.hits(TDMREP)).toEqual([])
})

test('tdmrep.json is followed to where it has moved, but not to a front page', async () => {
  const moved = await service.site({
    [TDMREP]: redirect('/static/tdmrep.json'),
    '/static/tdmrep.json': reserving,
  })
  const careless = await service.site({ [TDMREP]: redirect('/'), '*': plainPage })
  const { pages } = await service.crawl({ urls: [moved.url('/papers/1'), careless.url('/papers/1')] })
  expect(pages.map((page) => page.outcome)).toEqual(['skipped', 'fetched'])
  expect(careless.paths()).toEqual(['/papers/1'])
})

describe('tdmrep.json behind a redirect to another origin', () => {
  const codesOf = ({ pages }) => pages.map((page) => page.reason?.code ?? page.outcome)
  const pointingAt = (url, host?) => service.site({ [TDMREP]: redirect(url), '*': plainPage }, host)

  test.each(['another host', 'the same host'])('is read at %s, after its robots.txt', async (where) => {
    const files = await service.site({ '/shop/tdmrep.json': reserving })
    const site = await pointingAt(
      files.url('/shop/tdmrep.json'),
      where === 'the same host' ? files.host : undefined,
    )
    const crawled = await service.crawl({ urls: ['/papers/1', '/about'].map(site.url) })
    expect(codesOf(crawled)).toEqual(['rights_reserved', 'fetched'])
    expect(files.log.map(({ path }) => path)).toEqual(['/robots.txt', '/shop/tdmrep.json'])
  })

  test('is read by a preflight', async () => {
    const files = await service.site({ '/tdmrep.json': reserving })
    const site = await pointingAt(files.url('/tdmrep.json'))
    const { obstacle } = await service.post('/preflight', { url: site.url('/papers/1') })
    expect(obstacle.code).toBe('rights_reserved')
  })

  test.each(['/', `/login?next=${TDMREP}`])('is not looked for at %s', async (path) => {
    const other = await service.site({ '*': plainPage }, 'tdm.example')
    const site = await pointingAt(other.url(path))
    expect(codesOf(await service.crawl({ urls: [site.url()] }))).toEqual(['fetched'])
    expect(other.log).toEqual([])
  })

  test('ends where two origins point at each other', async () => {
    const one = await service.site({ '*': plainPage })
    const other = await pointingAt(one.url(TDMREP))
    one.routes[TDMREP] = redirect(other.url(TDMREP))
    expect(codesOf(await service.crawl({ urls: [one.url(), other.url()] }))).toEqual(['fetched', 'fetched'])
    expect([one, other].map((site) => site.hits(TDMREP).length)).toEqual([2, 2])
  })

  describe.each([
    ['disallows it', text('User-agent: *\nDisallow: /')],
    ['refuses robots.txt', status(403)],
    ['fails to serve robots.txt', status(503)],
    ['puts up a wall', wallPage],
    ['may not be crawled', text(''), { doNotCrawl: true }],
  ])('reserves nothing where that origin %s', (_, robots, policy = {}) => {
    async function sites() {
      const files = await service.site({ '/robots.txt': robots, '/tdmrep.json': reserving })
      await service.call('PUT', `/hosts/${files.host}/policy`, policy)
      return { files, site: await pointingAt(files.url('/tdmrep.json')) }
    }

    test('in a job', async () => {
      const { files, site } = await sites()
      const crawled = await service.crawl({ urls: [site.url('/papers/1'), files.url('/a')] })
      expect(crawled.pages.map((page) => page.outcome)).toEqual(['fetched', 'skipped'])
      expect([site.hits(TDMREP).length, files.paths()]).toEqual([1, []])
    })

    test('in a preflight', async () => {
      const { files, site } = await sites()
      expect((await service.post('/preflight', { url: site.url('/papers/1') })).obstacle).toBeNull()
      expect([site.hits(TDMREP).length, files.paths()]).toEqual([1, []])
    })
  })
})

test('the path of a Content-Usage line is not taken for personal data', async () => {
  const site = await service.site({
    '/robots.txt': text('User-agent: *\nContent-Usage: /by/ana@press.example/ bots=n'),
    '*': plainPage,
  })
  const { pages } = await service.crawl({ urls: [site.url('/by/ana@press.example/1')] })
  expect(pages[0].reason.code).toBe('rights_reserved')
})

test("a crawler's name holds within its own X-Robots-Tag line, also once that is stored", async () => {
  const tagged = (lines) => (hit) =>
    hit.headers['if-none-match']
      ? status(304)
      : { body: plainPage, headers: { etag: '"1"', 'x-robots-tag': lines } }
  const site = await service.site({
    '/two': tagged(['otherbot: nosnippet', 'noindex']),
    '/one': tagged(['otherbot: nosnippet, noindex']),
  })
  const urls = ['/two', '/one'].map(site.url)
  const { job } = await service.crawl({ urls })
  const warc = await fetch(`${service.base}/jobs/${job.id}/export?format=warc`)
  expect(String(gunzipSync(await warc.arrayBuffer()))).toContain(
    'x-robots-tag: otherbot: nosnippet\r\nx-robots-tag: noindex\r\n',
  )
  // Other rules, so that the stored body and headers are read again.
  const { pages } = await service.crawl({ urls, purpose: 'search', extract: { fields: { name: 'h1' } } })
  expect(pages).toMatchObject([
    { httpStatus: 304, reason: { code: 'rights_reserved' } },
    { httpStatus: 304, outcome: 'fetched' },
  ])
})

test('a reservation in a page also holds when another purpose stored it and it answers 304', async () => {
  const site = await service.site({
    '/': (hit) => withEtag(hit, html('<h1>Hidden</h1>', '<meta name="robots" content="noindex">')),
  })
  expect((await service.crawl({ urls: [site.url()] })).job.counts.fetched).toBe(1)
  const { pages } = await service.crawl({ urls: [site.url()], purpose: 'search' })
  expect(pages[0]).toMatchObject({ httpStatus: 304, snapshotId: null, reason: { code: 'rights_reserved' } })
})

test('noarchive gives records and 304s, but no snapshot', async () => {
  const site = await service.site({
    '/': (hit) => withEtag(hit, html('<h1>Fleeting</h1>', '<meta name="robots" content="noarchive">')),
  })
  for (const httpStatus of [200, 304]) {
    const { pages } = await service.crawl({ urls: [site.url()], extract: { fields: { name: 'h1' } } })
    expect(pages[0]).toMatchObject({ httpStatus, snapshotId: null, records: [{ name: 'Fleeting' }] })
  }
})
