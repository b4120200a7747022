import { expect, test } from 'vitest'
import { useTestService } from '../support/service.ts'
import { html, linksTo, numbered, redirect, status, text, typed } from '../support/site.ts'
import { pagedShop, TILES, tiles, told, watchOf } from './watch.ts'

const service = useTestService()

const count = async (table: string) =>
  (await service.store.database.query(`SELECT count(*)::int FROM ${table}`)).rows[0]!.count

test('a record is one thing on whichever page it stands', async () => {
  const shop = await pagedShop(service)
  expect((await shop.run({ a: 1, b: 20, c: 3, d: 4 })).changes).toEqual(['new a', 'new b', 'new c', 'new d'])
  const down = await shop.run({ z: 9, a: 1, b: 15, c: 3, d: 4 })
  expect(down.changes).toEqual(['changed b 20>15', 'new z'])
  expect(down.job.records).toEqual({ seen: 5, new: 1, changed: 1, gone: 0, back: 0 })
  const up = await shop.run({ b: 14, c: 3, d: 4 })
  expect(up.changes).toEqual(['changed b 15>14', 'gone a', 'gone z'])
  expect(up.job.warningCount).toBe(0)
  const pages = (await shop.records('sort=sku')).map(({ pageUrl }) => new URL(pageUrl).search)
  expect(pages).toEqual(['', '', '?page=2'])
  expect((await service.get(shop.path)).counts).toEqual({ present: 3, gone: 2, unwatched: 0 })
})

test('an unchanged record is not written, and is known to have been seen', async () => {
  const shop = await pagedShop(service)
  const urls = [{ url: shop.site.url(), meta: { shop: 7 } }]
  await shop.run({ a: 1, b: 2, c: 3 }, { urls })
  const stored = () => service.store.database.query('SELECT ctid::text, id FROM records ORDER BY id')
  const [before, versions] = [await stored(), await count('record_versions')]
  const { job, pages } = await shop.run(undefined, { urls })
  expect([(await stored()).rows, await count('record_versions')]).toEqual([before.rows, versions])
  expect(job.records).toMatchObject({ seen: 3, new: 0, changed: 0 })
  expect(await shop.records('where=sku=c')).toMatchObject([
    { lastSeenAt: pages[1].fetchedAt, meta: { shop: 7 } },
  ])
})

test('a record that the last run could not see says why', async () => {
  const shop = await pagedShop(service)
  async function missed(query = '') {
    const records = await shop.records('sort=sku')
    const { items } = await service.get(
      `${shop.path}/trends?${records.map(({ id }) => `id=${id}`).join('&')}${query}`,
    )
    return records.map(({ id }) => items.find(({ recordId }) => recordId === id).missed?.code)
  }
  const first = await shop.run({ a: 1, b: 2, c: 3, d: 4, e: 5 })
  shop.broken = 2
  const second = await shop.run()
  const whileBroken = [undefined, undefined, 'http_error', 'http_error', 'failed_pages']
  expect(await missed()).toEqual(whileBroken)
  shop.broken = 0
  await shop.run()
  await shop.run(undefined, { urls: [shop.site.url('/?page=9'), shop.site.url('/?page=0')], follow: false })
  expect((await missed()).filter(Boolean)).toEqual([])
  expect((await missed(`&at=${first.job.finishedAt}`)).filter(Boolean)).toEqual([])
  expect(await missed(`&at=${second.job.finishedAt}`)).toEqual(whileBroken)
})

test("a change that came with a redirect has a warning in the record's trend and timeline", async () => {
  const site = await service.site({ '/a': html('<b>10</b>'), '/b': html('<b>500</b>') })
  const watch = watchOf(service, site.host, {
    urls: [site.url('/a')],
    extract: { fields: { price: TILES.fields.price } },
  })
  await watch.run()
  site.routes['/a'] = redirect('/b')
  await watch.run()
  const [{ id }] = await watch.records()
  const [{ points }] = (await service.get(`${watch.path}/trends?id=${id}&field=price`)).items
  expect(points).toMatchObject([
    { value: 10, warning: null },
    { value: 500, warning: { code: 'redirected' } },
  ])
  expect((await service.list(`${watch.path}/records/${id}/timeline`))[0].warning).toEqual(points[1].warning)
})

test('gone is said once, and the history of a record that is back keeps the gap', async () => {
  const shop = await pagedShop(service)
  const first = await shop.run({ a: 1, b: 2 })
  const second = await shop.run()
  expect((await shop.run({ a: 1 })).changes).toEqual(['gone b'])
  expect((await shop.run()).changes).toEqual([])
  const [gone] = await shop.records('state=gone')
  const back = await shop.run({ a: 1, b: 5 })
  expect(back.changes).toEqual(['back b 2>5'])
  const { fetchedAt, snapshotId } = back.pages[0]
  expect(await shop.history(gone.id)).toMatchObject([
    { fields: { price: 5 }, from: fetchedAt, to: fetchedAt, snapshotId },
    { fields: { price: 2 }, from: first.pages[0].fetchedAt, to: second.pages[0].fetchedAt },
  ])
})

test.for([
  ['failed_pages', 2, {}],
  ['capped', 0, { maxPages: 1 }],
  ['too_deep', 0, { maxDepth: 0 }],
] as const)(
  'a run that is incomplete as %s removes nothing, and the next whole one does',
  async ([code, broken, options]) => {
    const shop = await pagedShop(service)
    await shop.run({ a: 1, b: 2, c: 3, d: 4, e: 5 })
    shop.broken = broken
    const partial = await shop.run({ a: 1, c: 3, d: 4, e: 5 }, options)
    expect(partial.changes).toEqual([])
    expect(await partial.hosts()).toMatchObject([{ complete: false, incompleteBecause: { code } }])
    shop.broken = 0
    const whole = await shop.run()
    expect(whole.changes).toEqual(['gone b'])
    expect(await whole.hosts()).toMatchObject([{ complete: true, incompleteBecause: null }])
  },
)

test('when most records vanish at once, they go only if the next complete run agrees', async () => {
  const shop = await pagedShop(service)
  const full = Object.fromEntries(numbered(10, 's').map((sku) => [sku, 5]))
  await shop.run(full)
  const empty = await shop.run({})
  expect([empty.changes, await empty.warnings()]).toEqual([
    [],
    ['many_missing', 'field_empty', 'field_empty'],
  ])
  const mended = await shop.run(full)
  expect([mended.changes, mended.job.warningCount]).toEqual([[], 0])

  expect((await shop.run({ s0: 5, s1: 5, s2: 5 })).changes).toEqual([])
  shop.broken = 2
  const unsure = await shop.run()
  expect([unsure.changes, await unsure.warnings()]).toEqual([[], ['many_missing']])
  shop.broken = 0
  const agreed = await shop.run()
  expect([agreed.job.records.gone, agreed.job.warningCount]).toEqual([7, 0])
})

test('only records reached from the start entries that a run had can go', async () => {
  const item = (name: string) => html(`<h1>${name}</h1>`)
  const site = await service.site({
    '/a': linksTo('/a1', '/a2'),
    '/b': linksTo('/b1'),
    '*': ({ path }) => item(path),
  })
  const extract = { include: ['/a1', '/a2', '/b1'], fields: { name: 'h1' } }
  const watch = watchOf(service, site.host, { urls: [site.url('/a'), site.url('/b')], follow: true, extract })
  await watch.run()
  expect((await watch.run({ follow: false })).changes).toEqual([])
  site.routes['/a'] = linksTo('/a1')
  expect((await watch.run({ urls: [site.url('/a')] })).changes).toEqual(['gone /a2'])
  site.routes['/a'] = linksTo('/a1', '/a2')
  expect((await watch.run()).changes).toEqual(['back /a2'])
})

test('a sitemap that fails twice, or a page that robots.txt closes, hides records and removes none', async () => {
  const site = await service.site({ '*': ({ path }) => html(`<h1>${path}</h1>`) })
  const listing = (...paths: string[]) =>
    typed(
      'application/xml',
      `<urlset>${paths.map((path) => `<url><loc>${site.url(path)}</loc></url>`).join('')}</urlset>`,
    )
  const watch = watchOf(service, site.host, {
    urls: [site.url()],
    sitemaps: true,
    extract: { fields: { name: 'h1' } },
  })
  site.routes['/sitemap.xml'] = listing('/a', '/b')
  await watch.run()
  site.routes['/sitemap.xml'] = status(500)
  expect([(await watch.run()).changes, (await watch.run()).changes]).toEqual([[], []])

  site.routes['/sitemap.xml'] = listing('/a')
  const whole = await watch.run()
  expect(whole.changes).toEqual(['gone /b'])
  expect(await service.list(`/jobs/${whole.job.id}/missing`)).toEqual([{ url: site.url('/b') }])

  site.routes['/robots.txt'] = text('User-agent: *\nDisallow: /a')
  service.clock.advance(2 * 86_400_000)
  const closed = await watch.run()
  expect(closed.changes).toEqual([])
  expect(await closed.hosts()).toMatchObject([{ incompleteBecause: { code: 'skipped_pages' } }])
})

test('copies that differ are one record with a warning, and do not take turns', async () => {
  const site = await service.site({ '/all': html(tiles([['a', 10]])), '/sale': html(tiles([['a', 8]])) })
  const urls = [site.url('/all'), site.url('/sale')]
  const watch = watchOf(service, site.host, { urls, extract: TILES })
  const first = await watch.run()
  expect([first.changes, first.job.records.seen, await first.warnings()]).toEqual([
    ['new a'],
    1,
    ['copies_differ'],
  ])
  const reversed = await watch.run({ urls: urls.toReversed() })
  expect([reversed.changes, await reversed.warnings()]).toEqual([[], ['copies_differ']])
  site.routes['/all'] = html(tiles([['b', 1]]))
  const left = await watch.run()
  expect([left.changes, await left.warnings()]).toEqual([['changed a 10>8', 'new b'], []])

  site.routes['/all'] = html(tiles([['a', 10]]))
  const apart = await watch.run({ series: `${site.host}-apart`, extract: { ...TILES, keyScope: 'page' } })
  expect([apart.changes, apart.job.warningCount]).toEqual([['new a', 'new a'], 0])
})

test('found pages with one canonical URL are one record for as long as they agree', async () => {
  const prices = { '/pot': 20, '/new/pot': 20, '/gifts/pot': 20 }
  const site = await service.site({
    '/': () => linksTo(...Object.keys(prices)),
    '*': ({ path }) => html(`<b>${prices[path]}</b>`, '<link rel="canonical" href="/pot">'),
  })
  const extract = { include: ['/*pot'], fields: { price: { css: 'b', type: 'number' } } }
  const watch = watchOf(service, site.host, { urls: [site.url()], follow: true, extract })
  expect((await watch.run()).changes).toEqual(['new /pot'])
  Object.assign(prices, { '/pot': 18, '/new/pot': 18, '/gifts/pot': 18 })
  expect((await watch.run()).changes).toEqual(['changed /pot 20>18'])
  Object.assign(prices, { '/pot': 17, '/new/pot': 17, '/gifts/pot': 30 })
  const parted = await watch.run()
  expect([parted.changes, parted.job.warningCount]).toEqual([
    ['changed /gifts/pot 18>30', 'changed /pot 18>17'],
    0,
  ])
  expect(await watch.records()).toHaveLength(2)
})

test('a run too large for one transaction is settled in several before it ends', async () => {
  const stock = (size: number) => numbered(size, 's').map((sku): [string, number] => [sku, 1])
  const site = await service.site({ '/': html(tiles(stock(26_000))) })
  const request = { series: site.host, urls: [site.url()], extract: TILES }
  await service.crawl(request)
  site.routes['/'] = html(tiles(stock(20_500)))
  const { job } = await service.crawl(request)
  expect(job.records).toEqual({ seen: 20_500, new: 0, changed: 0, gone: 5500, back: 0 })
}, 180_000)

test('two jobs of a series whose pages are compared at the same time make one record', async () => {
  const targets = await Promise.all([1, 2, 3].map(() => service.site({ '*': html(tiles([['a', 1]])) })))
  const short = await service.site({
    '*': ({ path }) => status(302, { location: targets[Number(path[1])]!.url() }),
  })
  const runs = targets.map((_, index) =>
    service.crawl({ series: short.host, urls: [short.url(`/${index}`)], extract: TILES }),
  )
  expect((await Promise.all(runs)).map(({ job }) => job.counts.fetched)).toEqual([1, 1, 1])
  expect(told(await service.list(`/series/${short.host}/changes`))).toEqual(['new a'])
  expect(targets.map((target) => target.paths().length)).toEqual([1, 1, 1])
})

test('a one-off job that goes less far removes nothing, and takes no page from the watch', async () => {
  const shop = await pagedShop(service)
  await shop.run({ a: 1, b: 2, c: 3 })
  expect((await shop.run({ z: 9, a: 1, b: 2, c: 3 }, { follow: false })).changes).toEqual(['new z'])
  expect((await shop.run()).changes).toEqual([])
  await shop.run(undefined, { urls: [shop.site.url('/?page=2')], follow: false })
  expect((await shop.run({ z: 9, a: 1 })).changes).toEqual(['gone b', 'gone c'])
})

test('a further page that robots.txt closes, or a new nofollow, may hide records', async () => {
  const shop = await pagedShop(service)
  shop.site.routes['/robots.txt'] = text('User-agent: *\nDisallow: /*page=')
  await shop.run({ a: 1, b: 2 })
  expect((await shop.run({ z: 9, a: 1, b: 2 })).changes).toEqual(['new z'])

  const site = await service.site({ '/': linksTo('/a'), '/a': html('<h1>A</h1>') })
  const watch = watchOf(service, site.host, {
    urls: [site.url()],
    follow: true,
    extract: { fields: { name: 'h1' } },
  })
  await watch.run()
  site.routes['/'] = html('<a href="/a">more</a>', '<meta name="robots" content="nofollow">')
  await watch.run()
  const last = await watch.run()
  expect([last.changes, await last.hosts()]).toMatchObject([
    [],
    [{ incompleteBecause: { code: 'nofollow' } }],
  ])
})

test('a listing that has always said nofollow is never complete', async () => {
  const listing = (sku: string) =>
    html(`${tiles([[sku, 1]])}<a href="/2">Next</a>`, '<meta name="robots" content="nofollow">')
  const site = await service.site({ '/': ({ nth }) => listing(nth === 1 ? 'a' : 'z') })
  const watch = watchOf(service, site.host, { urls: [site.url()], follow: ['a'], extract: TILES })
  await watch.run()
  expect((await watch.run()).changes).toEqual(['new z'])
})

test("a variant whose price falls to its sibling's is a change, though they have one canonical URL", async () => {
  const prices = { '/pot?v=s': 20, '/pot?v=l': 25 }
  const site = await service.site({
    '/': linksTo(...Object.keys(prices)),
    '*': ({ path }) => html(`<b>${prices[path]}</b>`, '<link rel="canonical" href="/pot">'),
  })
  const watch = watchOf(service, site.host, {
    urls: [site.url()],
    follow: true,
    extract: { fields: { price: 'b' } },
  })
  await watch.run()
  prices['/pot?v=l'] = 20
  expect((await watch.run()).changes).toEqual(['changed /pot 25>20'])
})
