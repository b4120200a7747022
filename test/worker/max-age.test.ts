import { createHash } from 'node:crypto'
import { expect, test } from 'vitest'
import { until, useTestService } from '../support/service.ts'
import { html, linksTo, redirect, status, text, withEtag, type Route, type Site } from '../support/site.ts'

const service = useTestService()

const priced = (price: number) =>
  html(`<h1>Kettle</h1><p class="price">${price}</p><p>Ask sales@shop.example</p>`)
const extract = { fields: { price: { css: '.price', type: 'number' } } }
const scrape = (site: Site, options: object = {}, path = '/') =>
  service.post('/scrape', { url: site.url(path), extract, ...options })
const recent = (site: Site, options: object = {}, path = '/') =>
  scrape(site, { maxAgeSeconds: 600, ...options }, path)

async function fetchedOnce(page: Route = priced(20), options: object = {}) {
  const site = await service.site({ '/': page })
  return { site, first: await scrape(site, options) }
}

test("another job's snapshot is read with this job's rules, and keeps the time of its fetch", async () => {
  const { site, first } = await fetchedOnce()
  service.clock.advance(60_000)
  expect(await recent(site, { extract: { fields: { name: 'h1' } } })).toMatchObject({
    outcome: 'fetched',
    fromSnapshot: true,
    httpStatus: 200,
    records: [{ name: 'Kettle' }],
    snapshotId: first.snapshotId,
    fetchedAt: first.fetchedAt,
  })
  expect(site.paths()).toEqual(['/'])
})

test('reading a snapshot does not make it younger, but a 304 does', async () => {
  const { site } = await fetchedOnce((hit) => withEtag(hit, priced(20)))
  const fromSnapshot = []
  for (let round = 0; round < 4; round++) {
    service.clock.advance(400_000)
    fromSnapshot.push((await recent(site)).fromSnapshot)
  }
  expect(fromSnapshot).toEqual([true, false, true, false])
  expect(site.hits('/').map((hit) => hit.status)).toEqual([200, 304, 304])
})

test('callers who ask at the same time share one request', async () => {
  const site = await service.site({ '/': priced(20) })
  const pages = await Promise.all([1, 2, 3, 4, 5].map(() => recent(site)))
  expect(pages.map(({ records }) => records)).toEqual(pages.map(() => [{ price: 20 }]))
  expect(site.paths()).toEqual(['/'])
})

test('a crawl follows the links of its snapshots, and asks only for the pages that have none', async () => {
  const site = await service.site({ '/': linksTo('/a', '/b'), '/a': priced(1), '/b': priced(2) })
  await service.crawl({ urls: [site.url(), site.url('/a')] })
  const { pages } = await service.crawl({ urls: [site.url()], follow: true, maxAgeSeconds: 600 })
  expect(pages.map((page) => page.fromSnapshot)).toEqual([true, true, false])
  expect(site.paths()).toEqual(['/', '/a', '/b'])
})

test('a watch finds a change in a snapshot, and can later read that snapshot with new rules', async () => {
  const site = await service.site({ '/': priced(20) })
  const watch = { urls: [site.url()], name: 'shared', extract, maxAgeSeconds: 600 }
  await service.crawl(watch)
  site.routes['/'] = priced(15)
  await scrape(site)
  service.clock.advance(60_000)
  const { job, pages } = await service.crawl(watch)
  expect(pages[0]).toMatchObject({ fromSnapshot: true, diff: [{ before: 20, after: 15 }] })
  expect(job.records).toMatchObject({ changed: 1, gone: 0 })

  site.routes['/'] = priced(15).replace('Kettle', 'Urn')
  service.clock.advance(700_000)
  const later = await service.crawl({ ...watch, extract: { fields: { ...extract.fields, name: 'h1' } } })
  expect(later.pages[0]).toMatchObject({ warnings: [], diff: [{ before: 'Kettle', after: 'Urn' }] })
})

test('a redirect is not asked for again, but its target passes the gate', async () => {
  const target = await service.site({ '/kettle': priced(20) })
  const site = await service.site({ '/': redirect(target.url('/kettle')) })
  await scrape(site)
  expect(await recent(site)).toMatchObject({ fromSnapshot: true, finalUrl: target.url('/kettle') })
  await service.call('PUT', `/hosts/${target.host}/policy`, { doNotCrawl: true })
  expect((await recent(site)).reason.code).toBe('do_not_crawl')
  expect([site.paths(), target.paths()]).toEqual([['/'], ['/kettle']])
})

test.each([
  ['answers 404', status(404), []],
  ['leads to a missing page', redirect('/missing'), []],
  ['leads to a page that was then fetched itself', redirect('/urn'), [{ price: 35 }]],
])('a redirect is not taken again once its URL %s', async (_what, answer, records) => {
  const site = await service.site({ '/': redirect('/kettle'), '/kettle': priced(20), '/urn': priced(35) })
  await scrape(site)
  site.routes['/'] = answer
  await scrape(site)
  await scrape(site, {}, '/urn')
  expect((await recent(site)).records).toEqual(records)
})

test('a redirect grows old, however often its target is fetched', async () => {
  const site = await service.site({ '/': redirect('/kettle'), '/kettle': priced(20) })
  await scrape(site)
  await service.store.database.query(
    `UPDATE snapshots SET last_seen_at = last_seen_at + '700 s' WHERE host = $1`,
    [site.host],
  )
  service.clock.advance(700_000)
  expect((await recent(site)).fromSnapshot).toBe(true)
  expect(site.paths()).toEqual(['/', '/kettle', '/'])
})

test('a redirect for one language is not taken for another', async () => {
  const site = await service.site({
    '/': ({ headers }) => redirect(headers['accept-language'] === 'de' ? '/de' : '/en'),
    '/de': priced(19),
    '/en': priced(20),
  })
  const german = { headers: { 'accept-language': 'de' } }
  await scrape(site)
  await scrape(site, german, '/en')
  expect((await recent(site, german)).records).toEqual([{ price: 19 }])
})

test('robots.txt holds as it is now', async () => {
  const { site } = await fetchedOnce()
  site.routes['/robots.txt'] = text('User-agent: *\nDisallow: /')
  service.clock.advance(25 * 3_600_000)
  const page = await recent(site, { maxAgeSeconds: 7 * 86_400 })
  expect(page).toMatchObject({ reason: { code: 'robots_disallowed' }, records: [], snapshotId: null })
})

test.each([
  ['with the page', () => ({ body: priced(20), headers: { 'content-signal': 'ai-input=no' } })],
  [
    'later, with the same body',
    ({ nth }) => ({ body: priced(20), headers: nth > 1 ? { 'content-signal': 'ai-input=no' } : {} }),
  ],
  [
    'later, with a 304',
    ({ nth }) =>
      nth > 1
        ? { status: 304, headers: { 'content-signal': 'ai-input=no' } }
        : { body: priced(20), headers: { etag: '"a"' } },
  ],
] as [string, Route][])(
  "a use that was reserved %s is refused for this job's purpose",
  async (_when, page) => {
    const { site } = await fetchedOnce(page)
    await scrape(site)
    expect(await recent(site, { purpose: 'ai-input' })).toMatchObject({
      reason: { code: 'rights_reserved' },
      records: [],
    })
    expect((await recent(site)).fromSnapshot).toBe(true)
    expect(site.paths()).toEqual(['/', '/'])
  },
)

test.each([
  ['a 404', status(404), {}],
  ['a reservation', { body: priced(20), headers: { 'tdm-reservation': '1' } }, {}],
  ['noarchive', { body: priced(15), headers: { 'x-robots-tag': 'noarchive' } }, {}],
  ['a redirect', redirect('/missing'), {}],
  ['a page that was not stored', priced(15), { snapshots: false }],
])('a snapshot is not used once another job has met %s', async (_what, answer, options) => {
  const { site } = await fetchedOnce()
  site.routes['/'] = answer
  await scrape(site, options)
  expect((await recent(site)).fromSnapshot).toBe(false)
  expect(site.hits('/')).toHaveLength(3)
})

test('a noarchive page that was kept under a licence is not used without it', async () => {
  const site = await service.site({ '/': { body: priced(20), headers: { 'x-robots-tag': 'noarchive' } } })
  await service.call('PUT', `/hosts/${site.host}/policy`, { licence: 'Agreement 12' })
  await scrape(site)
  expect((await recent(site)).fromSnapshot).toBe(true)
  await service.call('PUT', `/hosts/${site.host}/policy`, {})
  expect(await recent(site, { snapshots: false })).toMatchObject({
    fromSnapshot: false,
    records: [{ price: 20 }],
  })
})

test.each([
  ['kept personal data', { personalData: 'keep', legalBasis: 'Contract' }],
  ['emptied other parts', { redactSelectors: ['.price'] }],
  ['asked for another language', { headers: { 'accept-language': 'de' } }],
  ['had a session', { cookies: true }],
])('a snapshot is not shared with or by a job that %s', async (_what, options) => {
  const theirs = await fetchedOnce(priced(20), options)
  expect((await recent(theirs.site)).fromSnapshot).toBe(false)
  const ours = await fetchedOnce()
  expect((await recent(ours.site, options)).fromSnapshot).toBe(false)
})

test('a listing is asked for whole', async () => {
  const { site } = await fetchedOnce()
  const { pages } = await service.crawl({ urls: [site.url()], extract, paginate: true, maxAgeSeconds: 600 })
  expect(pages[0].fromSnapshot).toBe(false)
})

test('an erased page is asked for again', async () => {
  const { site } = await fetchedOnce()
  await service.call('DELETE', `/snapshots?url=${site.url()}`)
  service.clock.advance(1000)
  expect(await recent(site)).toMatchObject({ fromSnapshot: false, records: [{ price: 20 }] })
})

test('a snapshot answers during a hold, also behind a scrape that waits for it', async () => {
  const { site } = await fetchedOnce()
  site.routes['/busy'] = ({ nth }) => (nth > 1 ? priced(1) : status(429, { 'retry-after': '300' }))
  const held = await service.post('/scrape?wait=0', { url: site.url('/busy') })
  await until(() => site.hits('/busy')[0]?.end)
  expect((await recent(site)).fromSnapshot).toBe(true)
  expect(site.paths()).toEqual(['/', '/busy'])
  expect((await service.result(held.id)).job.status).toBe('completed')
})

test("a snapshot answers outside its host's hours", async () => {
  const { site } = await fetchedOnce()
  const inHours = (hours: number) =>
    new Date(service.clock.now() + hours * 3_600_000).toISOString().slice(11, 16)
  await service.call('PUT', `/hosts/${site.host}/policy`, { window: { from: inHours(5), to: inHours(6) } })
  expect((await recent(site)).fromSnapshot).toBe(true)
})

test('a snapshot answers ahead of the scrapes that wait for a pause', async () => {
  const { site } = await fetchedOnce()
  await service.call('PUT', `/hosts/${site.host}/policy`, { delayMs: 2000 })
  const ids: string[] = []
  site.routes['*'] = async ({ path }) => {
    for (const wanted of path === '/first' ? ['/a', '/b', '/c', '/'] : [])
      ids.push((await service.post('/scrape?wait=0', { url: site.url(wanted), maxAgeSeconds: 600 })).id)
    if (path === '/first') service.clock.advance(10_000)
    return priced(1)
  }
  await scrape(site, {}, '/first')
  const ends = []
  for (const id of ids) ends.push((await service.result(id)).job.finishedAt)
  expect(ends[3] < ends[1]).toBe(true)
})

test('a snapshot has the hash of the bytes before redaction', async () => {
  const { site } = await fetchedOnce()
  const sha256 = (body: string) => createHash('sha256').update(body).digest('hex')
  const [snapshot] = await service.list(`/snapshots?url=${site.url()}`)
  expect(snapshot.originalSha256).toBe(sha256(priced(20)))
  expect(snapshot.sha256).not.toBe(snapshot.originalSha256)
})
