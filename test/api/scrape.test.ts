import { describe, expect, onTestFinished, test } from 'vitest'
import { createClient } from '../../apps/client/index.ts'
import { startTestService, until, useTestService } from '../support/service.ts'
import { html, numbered, pauses, plainPage, redirect, status, text } from '../support/site.ts'

const service = useTestService()

const prose = 'The ferry runs again from Monday, after the harbour was dredged over the winter. '.repeat(8)
const story = html(`<nav><a href="/">Home</a></nav><article><h1>Ferry is back</h1><p>${prose}</p></article>`)
const heading = { fields: { title: 'h1' } }
const ids = async (query: string) => (await service.list(`/jobs?${query}`)).map(({ id }) => id)

describe('the answer', () => {
  test('is the row of the page, read as an article', async () => {
    const site = await service.site({ '/story': story })
    const { jobId, ...page } = await service.post('/scrape', { url: site.url('/story'), meta: { desk: 4 } })
    expect(page).toMatchObject({ outcome: 'fetched', fromSnapshot: false, meta: { desk: 4 } })
    expect(page.records).toMatchObject([{ title: 'Ferry is back', markdown: prose.trim() }])
    expect(await service.list(`/jobs/${jobId}/pages`)).toEqual([page])
    expect(await service.get(`/jobs/${jobId}`)).toMatchObject({ status: 'completed', isScrape: true })
  })

  test('says why a page was skipped or has failed', async () => {
    const site = await service.site({ '/robots.txt': text('User-agent: *\nDisallow: /shut') })
    const outcomeOf = async (path: string) =>
      (await service.post('/scrape', { url: site.url(path) })).reason.code
    expect([await outcomeOf('/shut'), await outcomeOf('/missing')]).toEqual([
      'robots_disallowed',
      'http_error',
    ])
    expect(site.paths()).toEqual(['/missing'])
  })

  test('can be that of a POST', async () => {
    const site = await service.site({ '/find': ({ body }) => html(`<h1>${body}</h1>`) })
    const page = await service.post('/scrape', {
      url: site.url('/find'),
      form: { q: 'ferry' },
      extract: heading,
    })
    expect(page.records).toEqual([{ title: 'q=ferry' }])
  })

  test('is what the URL leads to now, whatever an earlier scrape found', async () => {
    const product = (name: string, sku: string) =>
      html(
        `<h1>${name}</h1>`,
        `<script type="application/ld+json">${JSON.stringify({ '@type': 'Product', name, sku, offers: { price: 20, priceCurrency: 'EUR' } })}</script>`,
      )
    const site = await service.site({
      '/deal': redirect('/p/kettle'),
      '/p/kettle': product('Copper kettle', 'K1'),
      '/p/toaster': product('Steel toaster', 'T2'),
    })
    const scrape = (options = {}) =>
      service.post('/scrape', { url: site.url('/deal'), extract: { preset: 'product' }, ...options })
    await Promise.all([scrape(), scrape({ name: 'deal' })])
    site.routes['/deal'] = redirect('/p/toaster')
    expect((await scrape()).records).toMatchObject([{ name: 'Steel toaster' }])
    expect(await scrape({ name: 'deal' })).toMatchObject({ records: [], warnings: [{ code: 'redirected' }] })
  })

  test('is the job when the wait runs out, which goes on', async () => {
    const site = await service.site({
      '/story': ({ nth }) => (nth > 1 ? story : status(429, { 'retry-after': '600' })),
    })
    const reply = await service.send('POST', '/scrape?wait=0.2', { url: site.url('/story') })
    expect([reply.status, reply.headers.get('location')]).toEqual([202, `/jobs/${reply.body.id}`])
    expect((await service.result(reply.body.id)).pages[0].records[0].title).toBe('Ferry is back')
    expect(pauses(site.hits('/story'))[0]).toBeGreaterThanOrEqual(600_000)
  })

  test('is waited for by the client after a 202', async () => {
    const site = await service.site({ '/story': story })
    const impatient = (url: string, init: RequestInit) =>
      fetch(url.replace(/\/scrape$/, '/scrape?wait=0'), init)
    const page = await createClient({ baseUrl: service.base, fetch: impatient }).scrape({
      url: site.url('/story'),
    })
    expect(page).toMatchObject({ jobId: expect.any(String), records: [{ title: 'Ferry is back' }] })
  })

  test('is the same for the same Idempotency-Key', async () => {
    const site = await service.site({ '/': story })
    const send = () => service.send('POST', '/scrape', { url: site.url() }, { 'idempotency-key': 'once' })
    const [first, second] = await Promise.all([send(), send()])
    expect(second.body).toEqual(first.body)
    expect(site.paths()).toEqual(['/'])
  })

  test.each([
    [{ url: ' ' }, /^url .*is not a usable URL/],
    [{ url: 'ftp://files.example/a' }, /^url \("ftp:.* is not a usable URL/],
    [{ urls: ['https://shop.example'] }, 'url'],
    [{ url: 'shop.example', follow: true }, 'start a job with POST /jobs'],
    [{ url: 'shop.example', overrides: [{ host: 'shop.example', paginate: true }] }, 'reads one page'],
    [{ url: 'shop.example', json: {}, form: {} }, /^The request has both json and form/],
    [{ url: 'shop.example', form: { password: 'x' } }, /^form.password looks like a password/],
    [{ url: 'shop.example', maxAgeSeconds: -1 }, 'maxAgeSeconds'],
  ])('to %j is an error that names the cause', async (request, cause) => {
    const { status, body } = await service.send('POST', '/scrape', request)
    expect([status, body.detail]).toEqual([400, expect.stringMatching(cause)])
  })
})

describe('in the lists', () => {
  test('scrapes show only on request, and a series only if it has a name', async () => {
    const site = await service.site({ '*': story })
    const { job } = await service.crawl({ urls: [site.url()] })
    const once = await service.post('/scrape', { url: site.url() })
    const named = await service.post('/scrape', { url: site.url(), name: 'ferry' })
    expect(await ids(`host=${site.host}`)).toEqual([job.id])
    expect(await ids(`host=${site.host}&scrapes=only`)).toEqual([named.jobId, once.jobId])
    expect(await ids(`host=${site.host}&scrapes=include`)).toEqual([named.jobId, once.jobId, job.id])
    expect(await ids('series=ferry')).toEqual([named.jobId])
    const listed = (await service.list('/series')).map(({ series }) => series)
    expect(listed).toContain('ferry')
    expect(listed).not.toContain((await service.get(`/jobs/${once.jobId}`)).series)
  })

  test('a scrape does not take the change that a watch of the same page will find', async () => {
    const site = await service.site({ '/': html('<h1>Open</h1>') })
    await service.crawl({ urls: [site.url()], extract: heading })
    site.routes['/'] = html('<h1>Closed</h1>')
    await service.post('/scrape', { url: site.url(), extract: heading })
    expect((await service.crawl({ urls: [site.url()], extract: heading })).pages[0].change).toBe('changed')
  })

  test('jobs are found by host and by the time in which they ran', async () => {
    const [shop, other] = [await service.site({ '*': plainPage }), await service.site({ '*': plainPage })]
    const early = (await service.crawl({ urls: [shop.url()] })).job.id
    await service.crawl({ urls: [other.url()] })
    service.clock.advance(5000)
    const between = new Date(service.clock.now()).toISOString()
    service.clock.advance(5000)
    const late = (await service.crawl({ urls: [shop.url(), other.url()] })).job.id
    const host = `host=https://WWW.${shop.host}/`
    expect(await ids(host)).toEqual([late, early])
    expect([await ids(`${host}&from=${between}`), await ids(`${host}&to=${between}`)]).toEqual([
      [late],
      [early],
    ])
    expect((await service.send('GET', '/jobs?from=2026-02-02&to=2026-02-01')).body.detail).toContain(
      'Swap them',
    )
  })
})

describe('at a busy host', () => {
  /** Holds the crawl's first request until the scrapes have been accepted, and then ends its turn. */
  async function orderWith(scrapes: number, pages: number) {
    const site = await service.site({
      async '*'({ path }) {
        for (const wanted of path === '/n0' ? numbered(scrapes, '/s') : [])
          await service.post('/scrape?wait=0', { url: site.url(wanted) })
        service.clock.advance(10_000)
        return plainPage
      },
    })
    await service.crawl({ urls: numbered(pages).map((path) => site.url(path)) })
    await until(() => site.paths().length === scrapes + pages)
    expect(Math.min(...pauses(site.log))).toBeGreaterThanOrEqual(100)
    return site.paths().join(' ')
  }

  test('scrapes go first, each after the pause', async () => {
    expect(await orderWith(3, 3)).toBe('/n0 /s0 /s1 /s2 /n1 /n2')
  })

  test('another job has every fifth request, however many scrapes wait', async () => {
    expect(await orderWith(10, 4)).toBe('/n0 /s0 /s1 /s2 /s3 /n1 /s4 /s5 /s6 /s7 /n2 /s8 /s9 /n3')
  })
})

test('a scrape is served while slow hosts fill every slot, and their backlog stays in order', async () => {
  const small = await startTestService({ TREADLIGHT_CONCURRENCY: '2' })
  const stuck: (() => void)[] = []
  onTestFinished(() => small.stop())
  let isSlow = true
  const slow = () =>
    isSlow ? new Promise<string>((resolve) => stuck.push(() => resolve(plainPage))) : plainPage
  const hosts = await Promise.all(numbered(6).map(() => small.site({ '*': slow })))
  const waiting = await small.site({ '/moved': () => redirect(paper.url('/story')), '*': plainPage })
  const paper = await small.site({ '/story': story })
  const backlog = await small.post('/jobs', { urls: hosts.map((site) => site.url()) })
  await until(() => stuck.length === 2)
  const behind = await small.post('/jobs', { urls: numbered(5).map((path) => waiting.url(path)) })

  const page = await small.post('/scrape', { url: waiting.url('/moved') })
  expect(page.records[0].title).toBe('Ferry is back')
  expect(stuck.length).toBe(2)
  expect(waiting.paths().length).toBeLessThanOrEqual(2)

  isSlow = false
  for (const answer of stuck) answer()
  expect((await small.result(backlog.id)).job.counts.fetched).toBe(6)
  expect((await small.result(behind.id)).job.counts.fetched).toBe(5)
})
