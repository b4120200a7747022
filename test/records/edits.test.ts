import { expect, test } from 'vitest'
import { unwatchAllDroppedUrls } from '../../apps/core/store/records/unwatch.ts'
import { useTestService } from '../support/service.ts'
import { html, linksTo, numbered, text, withEtag } from '../support/site.ts'
import { pagedShop, TILES, told, watchOf } from './watch.ts'

const service = useTestService()

const priceIn = (css: string) => ({ fields: { price: { css, type: 'number' } } })
const priced = (list: number, sale: number) => html(`<s>${list}</s><b>${sale}</b>`)

test('after an edited rule, the correction is no change and a real change is found', async () => {
  const site = await service.site({ '/same': priced(50, 40), '/cut': priced(50, 40) })
  const watch = watchOf(service, site.host, {
    urls: [site.url('/same'), site.url('/cut')],
    extract: priceIn('s'),
  })
  await watch.run()
  site.routes['/cut'] = priced(50, 35)
  const { pages, changes } = await watch.run({ extract: priceIn('b') })
  expect(pages).toMatchObject([
    { change: 'unchanged', warnings: [] },
    { change: 'changed', diff: [{ before: 40, after: 35 }] },
  ])
  expect(changes).toEqual(['changed /cut 40>35'])
  expect((await watch.records('sort=price')).map(({ fields }) => fields.price)).toEqual([35, 40])
})

test('without a snapshot, an edited field is not compared, and the page says so', async () => {
  const site = await service.site({ '/': priced(50, 40) })
  const watch = watchOf(service, site.host, { urls: [site.url()], snapshots: false, extract: priceIn('s') })
  await watch.run()
  site.routes['/'] = priced(50, 35)
  const { pages, changes } = await watch.run({ extract: priceIn('b') })
  expect([changes, pages]).toMatchObject([
    [],
    [{ change: 'unchanged', warnings: [{ code: 'not_compared' }] }],
  ])
})

test('what older code misread is read again, also behind a 304', async () => {
  const prices = { '/same': 40, '/cut': 40 }
  const site = await service.site({ '*': (hit) => withEtag(hit, priced(50, prices[hit.path])) })
  const watch = watchOf(service, site.host, {
    urls: Object.keys(prices).map(site.url),
    extract: priceIn('b'),
  })
  await watch.run()
  const wrong = '{"price":4000}'
  await service.store.database.query(`
    UPDATE copies SET readings = json_build_object('pages', json_build_object('older', '{"records":[${wrong}]}'::json))
    WHERE host = '${site.host}';
    UPDATE states SET records = '[${wrong}]', basis = (basis::jsonb || '{"reader":"older"}')::json WHERE host = '${site.host}';
    UPDATE series_pages SET rules = (rules::jsonb || '{"reader":"older"}')::json, digest = gen_random_uuid()
    WHERE url LIKE '%${site.host}%';
    UPDATE records SET fields = '${wrong}', digest = gen_random_uuid()
    WHERE series_host_id IN (SELECT id FROM series_hosts WHERE host = '${site.host}')`)
  prices['/cut'] = 35
  const { pages, changes } = await watch.run()
  expect(pages).toMatchObject([
    { httpStatus: 304, change: 'unchanged', records: [{ price: 40 }] },
    { change: 'changed' },
  ])
  expect(changes).toEqual(['changed /cut 40>35'])
})

test('a record that moves to another page as its rule is edited keeps its real change', async () => {
  const shop = await pagedShop(service)
  await shop.run({ a: 1, b: 2, c: 3, d: 4 })
  const extract = { ...TILES, fields: { sku: 'i', price: { css: 'li > b', type: 'number' } } }
  expect((await shop.run({ b: 2, c: 30, d: 4 }, { extract })).changes).toEqual(['changed c 3>30', 'gone a'])
  expect((await shop.run({ z: 1, b: 2, c: 33, d: 4 })).changes).toEqual(['changed c 30>33', 'new z'])
})

test('an edit of the key is no change, and hides none', async () => {
  const shop = await pagedShop(service, { extract: { ...TILES, key: undefined } })
  await shop.run({ a: 1, b: 2 })
  expect((await shop.run({ a: 5 }, { extract: TILES })).changes).toEqual(['changed a 1>5', 'gone b'])
  expect((await shop.records()).map(({ key }) => key)).toEqual(['a'])
})

test('an edit of the key in a run where records move up tells of no false arrival or loss', async () => {
  const shop = await pagedShop(service, { extract: { ...TILES, key: undefined } })
  await shop.run({ a: 1, b: 2, c: 3, d: 4, e: 5 })
  expect((await shop.run({ b: 2, c: 3, d: 4, e: 5 }, { extract: TILES })).changes).toEqual(['gone a'])
})

test("a job is not warned of another job's host in its series", async () => {
  const [well, broken] = [
    await service.site({ '/': priced(1, 1) }),
    await service.site({ '/': priced(1, 1) }),
  ]
  const watch = watchOf(service, well.host, { follow: true, extract: priceIn('b') })
  await watch.run({ urls: [well.url(), broken.url()] })
  broken.routes['/'] = html('<u>1</u>')
  await watch.run({ urls: [broken.url()] })
  expect((await watch.run({ urls: [well.url()] })).job.warningCount).toBe(0)
  await watch.run({ urls: [well.url()], extract: undefined })
  expect((await service.get(watch.path)).warnings).toMatchObject([{ host: broken.host }])
})

test('a page about one thing keeps its record on a day when its key is not found', async () => {
  const site = await service.site({ '/': html('<i>a</i><b>1</b>') })
  const watch = watchOf(service, site.host, { urls: [site.url()], extract: { ...TILES, each: undefined } })
  await watch.run()
  site.routes['/'] = html('<b>1</b>')
  expect((await watch.run()).changes).toEqual(['changed a a>null'])
})

test('two watches of one URL with different headers each keep their baseline and their records', async () => {
  const prices = { es: 10, de: 20 }
  const site = await service.site({ '/': ({ headers }) => priced(99, prices[headers['accept-language']!]) })
  const watch = watchOf(service, site.host, { urls: [site.url()], extract: priceIn('b') })
  const both = async () => {
    const runs = []
    for (const language of ['es', 'de'])
      runs.push(await watch.run({ headers: { 'Accept-Language': language } }))
    return runs.map(({ pages, changes }) => [pages[0].change, ...changes])
  }
  await both()
  expect(await both()).toEqual([['unchanged'], ['unchanged']])
  Object.assign(prices, { es: 11, de: 22 })
  expect(await both()).toEqual([
    ['changed', 'changed / 10>11'],
    ['changed', 'changed / 20>22'],
  ])
})

test("a field's warning is its host's, and stays until the field fills", async () => {
  let tag = 'b'
  const sites = await Promise.all(
    [0, 1, 2, 3].map((index) => service.site({ '*': () => html(index ? '<b>5</b>' : `<${tag}>5</${tag}>`) })),
  )
  const urls = sites.flatMap((site) => numbered(2).map(site.url))
  const watch = watchOf(service, sites[0]!.host, { urls, extract: priceIn('b') })
  const counts = []
  for (tag of ['b', 'u', 'u', 'b', 'u']) counts.push((await watch.run()).job.warningCount)
  expect(counts).toEqual([0, 1, 1, 0, 1])
  await watch.run({ urls: urls.slice(2) })
  expect((await service.get(watch.path)).warnings).toMatchObject([{ host: sites[0]!.host, field: 'price' }])
  expect(await (await watch.run({ extract: priceIn('b, em') })).warnings()).toEqual(['field_not_found'])
  expect((await watch.run({ extract: priceIn('b, u') })).job.warningCount).toBe(0)
  expect((await service.get(watch.path)).warnings).toEqual([])
})

async function scheduled(request: object) {
  const { id, series } = await service.post('/schedules', { cron: '0 6 1 1 *', job: request })
  const start = () => service.post(`/schedules/${id}/run`)
  return {
    path: `/schedules/${id}`,
    start,
    run: async () =>
      told(await service.list(`/jobs/${(await service.result((await start()).id)).job.id}/changes`)),
    names: async (state: string) =>
      (await service.list(`/series/${series}/records?sort=name&state=${state}`)).map(
        ({ fields }) => fields.name,
      ),
  }
}

test('what a schedule no longer reaches is unwatched, and is watched again without a change', async () => {
  const site = await service.site({
    '/a': linksTo('/a1'),
    '/b': linksTo('/b1', '/b2'),
    '*': ({ path }) => html(`<h1>${path}</h1>`),
  })
  const job = { urls: [site.url('/a'), site.url('/b')], follow: true, extract: { fields: { name: 'h1' } } }
  const watch = await scheduled(job)
  await watch.run()
  await service.post(`${watch.path}/urls`, { remove: [site.url('/a')] })
  expect(await watch.names('unwatched')).toEqual(['/a1'])
  await service.call('PATCH', watch.path, {
    job: { ...job, exclude: ['/b2'], headers: { 'Accept-Language': 'fr' } },
  })
  expect(await watch.run()).toEqual([])
  expect([await watch.names('present'), await watch.names('unwatched')]).toEqual([['/a1', '/b1'], ['/b2']])
})

test('the records of a sitemap that is taken off a schedule are unwatched', async () => {
  const site = await service.site({ '*': ({ path }) => html(`<h1>${path}</h1>`) })
  site.routes['/map.txt'] = text(site.url('/a'))
  const job = { urls: [site.url()], extract: { fields: { name: 'h1' } } }
  const watch = await scheduled({ ...job, sitemaps: [site.url('/map.txt')] })
  await watch.run()
  await service.call('PATCH', watch.path, { job })
  expect(await watch.names('unwatched')).toEqual(['/a'])
})

test('a URL that is taken off during a run is unwatched when the run has ended', async () => {
  let release!: () => void
  const held = new Promise<void>((resolve) => (release = resolve))
  const site = await service.site({ '*': ({ path }) => held.then(() => html(`<h1>${path}</h1>`)) })
  const watch = await scheduled({
    urls: [site.url('/a'), site.url('/b')],
    extract: { fields: { name: 'h1' } },
  })
  const { id } = await watch.start()
  await service.post(`${watch.path}/urls`, { remove: [site.url('/b')] })
  release()
  await service.result(id)
  await unwatchAllDroppedUrls(service.store)
  expect([await watch.names('present'), await watch.names('unwatched')]).toEqual([['/a'], ['/b']])
})
