import { createHash, randomBytes } from 'node:crypto'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { COMPARISONS } from '../../apps/core/records/operations.ts'
import { until, useTestService } from '../support/service.ts'
import { html, linksTo, numbered, plainPage, typed, withEtag } from '../support/site.ts'

const service = useTestService()
const long = 'word '.repeat(4000)
const listing = html('<li>x</li>'.repeat(20_000), `<meta name="description" content="${long}">`)
const wide = { each: 'li', fields: { about: { meta: 'description' } } }
const overLimit = (cause: string) => ({
  code: 'too_complex',
  message: expect.stringMatching(`${cause}.* limit of 32 MB`),
})

test('large bodies pass sites that stall, and each is asked for once and stored whole', async () => {
  const noise = randomBytes(9e6)
  const stalled: (() => void)[] = []
  const slow = await Promise.all(
    numbered(5).map(() =>
      service.site({
        '/'(_hit, response) {
          response
            .writeHead(200, { 'content-type': 'application/zip' })
            .write(noise, () => stalled.push(() => response.end()))
        },
      }),
    ),
  )
  const slowJob = await service.post('/jobs', {
    urls: slow.map((site) => site.url()),
    snapshots: false,
    timeoutMs: 120_000,
  })
  await until(() => stalled.length === 5)

  const file = Buffer.concat([noise.subarray(0, 2e6), Buffer.alloc(7e6)])
  const headers = { 'content-type': 'application/zip', 'content-encoding': 'gzip' }
  const site = await service.site({ '/': { headers, body: gzipSync(file, { level: 1 }) } })
  const { pages } = await service.crawl({ urls: [site.url()] })
  const { rows } = await service.store.database.query('SELECT body_hash FROM snapshots WHERE id = $1', [
    pages[0].snapshotId,
  ])
  expect(rows).toEqual([{ body_hash: createHash('sha256').update(file).digest('hex') }])

  for (const end of stalled) end()
  expect((await service.result(slowJob.id)).job.counts).toMatchObject({ fetched: 5 })
  expect([site, ...slow].flatMap((one) => one.paths())).toHaveLength(6)
})

test('records that repeat a long field fail their page alone: in a crawl, a re-extraction and a trial', async () => {
  const site = await service.site({ '/': listing, '/small': html('<li>x</li>') })
  const urls = [site.url(), site.url('/small')]
  const stored = await service.crawl({ urls })
  const again = await service.post(`/jobs/${stored.job.id}/reextract`, { extract: wide })
  for (const { page } of [await service.result(again.id), await service.crawl({ urls, extract: wide })]) {
    expect(page(site.url()).reason).toEqual(overLimit('records'))
    expect(page(site.url('/small')).records).toEqual([{ about: null }])
  }
  const trial = await service.send('POST', '/extract', { html: listing, extract: wide })
  expect([trial.status, trial.body.detail]).toEqual([422, expect.stringContaining('limit of 32 MB')])
})

test('so does a long field that is carried to many records', async () => {
  const site = await service.site({ '/': html(`<a href="/list">list</a><p>${long}</p>`), '/list': listing })
  const follow = [{ css: 'a', carry: { about: 'p' } }]
  const { page } = await service.crawl({
    urls: [site.url()],
    follow,
    extract: { each: 'li', fields: { name: ':scope' } },
  })
  expect(page(site.url('/list')).reason).toEqual(overLimit('records'))
})

test('so do links that repeat a long base, or a long meta', async () => {
  const links = numbered(5000, '')
    .map((href) => `<a href="${href}">x</a>`)
    .join('')
  const site = await service.site({
    '/base': html(links, `<base href="/${'a'.repeat(7500)}/">`),
    '/meta': html(links),
  })
  const { page } = await service.crawl({
    urls: [site.url('/base'), { url: site.url('/meta'), meta: { note: long } }],
    follow: true,
    extract: { fields: { note: { input: 'note' } } },
  })
  expect(page(site.url('/base')).reason).toEqual(overLimit('links'))
  expect(page(site.url('/meta')).reason).toEqual(overLimit('meta'))
})

test('a diff that repeats a long key is cut, and says so', () => {
  const fields = Object.fromEntries(numbered(100).map((name) => [name, 'rule']))
  const basis = { fields, key: '/n0' }
  const records = JSON.stringify(numbered(20).map((name) => ({ '/n0': name + long })))
  const { diff, isDiffCut, change } = COMPARISONS.diffPage({
    baseline: { records: '[]', basis },
    reread: null,
    now: { records, basis },
  })
  expect([change, isDiffCut, Math.round(JSON.stringify(diff).length / 2 ** 20)]).toEqual([
    'changed',
    true,
    32,
  ])
})

test('a 304 stands for records that are too large to load with other cache entries', async () => {
  const site = await service.site({ '/': (hit) => withEtag(hit, html(`<li>${long}</li>`.repeat(20))) })
  const job = { urls: [site.url()], snapshots: false, extract: { each: 'li', fields: { text: ':scope' } } }
  await service.crawl(job)
  const { pages } = await service.crawl(job)
  expect(pages).toMatchObject([{ httpStatus: 304, change: 'unchanged' }])
  expect(pages[0].records).toEqual(numbered(20).map(() => ({ text: long.trim() })))
})

test('a link on a page that fails when it is compared is taken from the next page that has it', async () => {
  const closed = html('<h1>Page not found</h1><p>Sorry, this page does not exist.</p><a href="/c">more</a>')
  const site = await service.site({
    '/a': closed.replace('Practice', '404 Not Found'),
    '/b': linksTo('/c'),
    '/c': plainPage,
  })
  const { page } = await service.crawl({ urls: [site.url('/a'), site.url('/b')], follow: true })
  expect(page(site.url('/a')).reason.code).toBe('not_found')
  expect(page(site.url('/c'))?.outcome).toBe('fetched')
})

// Last, since its thread stays busy until the service stops.
test('slow trials hold up no crawl, and only so many may wait', async () => {
  const slow = { html: `${'a'.repeat(60)}!`, extract: { fields: { a: { pattern: '^(a|a?)+\\1$' } } } }
  const left = new AbortController()
  const statuses: number[] = []
  const call = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(slow),
    signal: left.signal,
  }
  for (const _ of numbered(258))
    fetch(`${service.base}/extract`, call).then(
      ({ status }) => statuses.push(status),
      () => {},
    )
  await until(() => statuses.length === 2)

  const site = await service.site({ '/': typed('text/plain', 'Plain') })
  expect((await service.crawl({ urls: [site.url()] })).job.counts.fetched).toBe(1)
  expect(statuses).toEqual([503, 503])
  left.abort()
})
