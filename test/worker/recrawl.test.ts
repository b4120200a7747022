import { describe, expect, test } from 'vitest'
import { useTestService } from '../support/service.ts'
import { html, status, withEtag, type Reply } from '../support/site.ts'

const service = useTestService()
const item = (price, more = '') => html(`<h1>Lamp</h1><b>${price}</b><a href="/care">care</a>${more}`)
const extract = { fields: { price: { css: 'b', type: 'number' } } }

/** Crawls a page once for each reply, and gives the rows and the site. */
async function days(replies: Reply[], request = {}) {
  const site = await service.site({ '/': (hit) => replies[hit.nth - 1] })
  const rows = []
  for (const _ of replies)
    rows.push((await service.crawl({ urls: [site.url()], extract, maxAttempts: 1, ...request })).pages[0])
  return { rows, site }
}

describe('conditional requests', () => {
  test.for([true, false])(
    'with snapshots %s, a 304 gives the records and links of the 200',
    async (snapshots) => {
      const site = await service.site({ '*': (hit) => withEtag(hit, item(12)) })
      const run = async () =>
        (await service.crawl({ urls: [site.url()], follow: true, extract, snapshots })).pages
      await run()
      expect((await run()).map((page) => [page.httpStatus, page.records, page.snapshotId !== null])).toEqual(
        Array.from({ length: 2 }, () => [304, [{ price: 12 }], snapshots]),
      )
    },
  )

  test.for([
    [true, 304],
    [false, 200],
  ] as const)('with snapshots %s, edited rules take effect through a %i', async ([snapshots, httpStatus]) => {
    const site = await service.site({ '/': (hit) => withEtag(hit, item(httpStatus)) })
    await service.crawl({ urls: [site.url()], extract, snapshots })
    const { pages } = await service.crawl({
      urls: [site.url()],
      extract: { fields: { name: 'h1' } },
      snapshots,
    })
    expect(pages[0]).toMatchObject({ httpStatus, records: [{ name: 'Lamp' }] })
  })

  test('a job that wants a snapshot does not rely on a cache entry without one', async () => {
    const site = await service.site({ '/': (hit) => withEtag(hit, item(13)) })
    await service.crawl({ urls: [site.url()], snapshots: false })
    const { pages } = await service.crawl({ urls: [site.url()] })
    expect(await service.get(`/snapshots/${pages[0].snapshotId}/body`)).toBe(item(13))
  })

  test('a bare 304 keeps the validators, new ones replace them, and a 200 without any ends them', async () => {
    const { site } = await days([
      { body: item(1), headers: { etag: '"1"' } },
      { status: 304 },
      status(500),
      { status: 304, headers: { etag: '"2"' } },
      item(2),
      item(2),
    ])
    expect(site.hits('/').map((hit) => hit.headers['if-none-match'])).toEqual([
      undefined,
      '"1"',
      '"1"',
      '"1"',
      '"2"',
      undefined,
    ])
  })

  test('another language is another cache entry', async () => {
    const site = await service.site({ '/': (hit) => withEtag(hit, item(1)) })
    for (const language of ['de', 'fr'])
      await service.crawl({ urls: [site.url()], headers: { 'Accept-Language': language } })
    expect(site.hits('/').map((hit) => [hit.headers['accept-language'], hit.status])).toEqual([
      ['de', 200],
      ['fr', 200],
    ])
  })

  test('an unchanged page adds no body, snapshot or page version', async () => {
    const { prisma } = service.store.database
    const sizes = () =>
      Promise.all([prisma.body.count(), prisma.snapshot.count(), prisma.pageVersion.count()])
    const { site } = await days([item(77)])
    const before = await sizes()
    site.routes['/'] = item(77)
    await service.crawl({ urls: [site.url()], extract })
    expect(await sizes()).toEqual(before)
  })
})

describe('changes', () => {
  test('only a good fetch updates the baseline', async () => {
    const { rows } = await days([
      item('8.5'),
      '',
      status(503),
      { status: 304 },
      item('8.50'),
      status(410),
      item(9),
    ])
    expect(rows.map((row) => row.change ?? row.reason.code)).toEqual([
      'new',
      'bad_response',
      'http_error',
      'bad_response',
      'unchanged',
      'gone',
      'changed',
    ])
    expect(rows[6].diff).toEqual([{ record: 0, field: 'price', before: 8.5, after: 9 }])
  })

  test('without rules the body decides, except for its anti-forgery token', async () => {
    const token = (value) => `<input type="hidden" name="csrf_token" value="${value}">`
    const { rows } = await days([item(1, token('aaa')), item(1, token('bbb')), item(2, token('ccc'))], {
      extract: undefined,
    })
    expect(rows.map((row) => row.change)).toEqual(['new', 'unchanged', 'changed'])
  })

  test('an edited rule is no change, while the fields beside it are still compared', async () => {
    const site = await service.site({ '/': (hit) => item(hit.nth < 3 ? 5 : 6) })
    const run = async (label) =>
      (
        await service.crawl({
          urls: [site.url()],
          series: site.host,
          extract: { fields: { ...extract.fields, label } },
        })
      ).pages[0]
    await run('h1')
    expect(await run('a')).toMatchObject({ change: 'unchanged', records: [{ label: 'care' }] })
    expect((await run('h1')).diff.map((entry) => entry.field)).toEqual(['price'])
  })

  test('a listing in a new order shows that order, and adds no page version', async () => {
    const replies = [html('<li>a<li>b'), html('<li>b<li>a')]
    const series = 'shuffled'
    const { rows, site } = await days(replies, {
      series,
      extract: { each: 'li', key: 'sku', fields: { sku: ':scope' } },
    })
    expect(rows[1]).toMatchObject({ change: 'unchanged', records: [{ sku: 'b' }, { sku: 'a' }] })
    expect(
      await service.list(`/series/${series}/history?url=${encodeURIComponent(site.url())}`),
    ).toHaveLength(1)
  })

  test('a redacting job never sees what a keeping job in its series stored', async () => {
    const site = await service.site({ '/': (hit) => withEtag(hit, html('<p>desk@mail.example</p>')) })
    const request = { urls: [site.url()], series: site.host, extract: { fields: { contact: 'p' } } }
    const kept = await service.crawl({ ...request, personalData: 'keep', legalBasis: 'Contract' })
    expect(kept.pages[0].records).toEqual([{ contact: 'desk@mail.example' }])
    expect(JSON.stringify((await service.crawl(request)).pages)).not.toContain('desk@')
  })

  test('a field that is no longer found gets a warning', async () => {
    const site = await service.site({ '/': (hit) => (hit.nth === 1 ? item(4) : html('<i>4</i>')) })
    const health = async () =>
      service.get(`/jobs/${(await service.crawl({ urls: [site.url()], extract })).job.id}/health`)
    expect((await health()).warnings).toEqual([])
    expect(await health()).toMatchObject({
      fields: { price: { filled: 0, empty: 1 } },
      warnings: [{ field: 'price' }],
    })
  })
})

test('a re-extraction reads the snapshots, sends nothing and changes no baseline', async () => {
  const site = await service.site({
    '/': item(3),
    '/private': html('<b>4</b>', '<meta name="robots" content="noarchive">'),
  })
  const request = { urls: [{ url: site.url(), meta: 7 }, site.url('/private')], extract }
  const { job } = await service.crawl(request)
  const requests = site.log.length
  const { id } = await service.post(`/jobs/${job.id}/reextract`, { extract: { fields: { name: 'h1' } } })
  const { pages } = await service.result(id)
  expect(pages).toMatchObject([
    { records: [{ name: 'Lamp' }], meta: 7, httpStatus: 200 },
    { reason: { code: 'no_snapshot' } },
  ])
  expect(site.log).toHaveLength(requests)
  expect((await service.crawl(request)).job.counts.unchanged).toBe(2)
})

test('a binary document is asked for conditionally, and is not called redacted', async () => {
  const headers = { etag: '"1"', 'content-type': 'application/pdf' }
  const site = await service.site({
    '/': (hit) =>
      hit.headers['if-none-match'] ? { status: 304 } : { headers, body: Buffer.from('%PDF-1.7\n\0\x01') },
  })
  for (const httpStatus of [200, 304])
    expect((await service.crawl({ urls: [site.url()] })).pages[0]).toMatchObject({ httpStatus })
  expect(await service.list(`/snapshots?url=${encodeURIComponent(site.url())}`)).toMatchObject([
    { redacted: false },
  ])
})

test("a 304's own X-Robots-Tag holds for that run", async () => {
  const first = { body: item(14), headers: { etag: '"14"' } }
  const restraining = { status: 304, headers: { 'x-robots-tag': 'noarchive, nofollow' } }
  const { rows, site } = await days([first, restraining, { status: 304 }], { follow: true })
  expect(rows.map((row) => row.snapshotId !== null)).toEqual([true, false, true])
  expect(site.hits('/care')).toHaveLength(2)
})
