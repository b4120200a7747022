import { expect, test } from 'vitest'
import { useTestService } from '../support/service.ts'
import { html, redirect, status, typed, withEtag } from '../support/site.ts'
import { column, json, queryOf } from './sites.ts'

const service = useTestService()

async function board() {
  const cities = { cook: 'Lugo' }
  const site = await service.site({
    '/': () =>
      html(
        `<li><a href="/job/1">Cook</a><i>${cities.cook}</i></li><li><a href="/job/2">Clerk</a><i>Vigo</i></li>`,
      ),
    '/job/1': (hit) => withEtag(hit, html('<h1>Cook</h1><p>Full time</p>')),
    '/job/2': (hit) => withEtag(hit, html('<h1>Clerk</h1><address>Ourense</address>')),
  })
  const job = {
    name: site.host,
    urls: [{ url: site.url(), meta: { firm: 'Acme', team: 'North' } }],
    follow: [{ each: 'li', css: 'a', carry: { city: 'i', label: 'a' } }],
    extract: { include: ['/job/'], fields: { title: 'h1', city: 'address', firm: { input: 'firm' } } },
  }
  return { site, job, cities }
}

test("carried fields and the entry's meta reach a page, its health and its export, and are fresh after a 304", async () => {
  const { site, job, cities } = await board()
  const first = await service.crawl(job)
  expect(first.pages.flatMap((page) => page.records)).toEqual([
    { title: 'Cook', city: 'Lugo', firm: 'Acme', label: 'Cook' },
    { title: 'Clerk', city: 'Ourense', firm: 'Acme', label: 'Clerk' },
  ])
  expect((await service.get(`/jobs/${first.job.id}/health`)).fields.label).toMatchObject({
    filled: 2,
    empty: 0,
  })
  expect(await service.get(`/jobs/${first.job.id}/export?format=csv`)).toMatch(
    /title,city,firm,label.*Cook,Lugo,Acme,Cook/s,
  )

  cities.cook = 'Soria'
  const second = await service.crawl({ ...job, urls: [{ url: site.url(), meta: { firm: 'Acme SA' } }] })
  expect(second.page(site.url('/job/1'))).toMatchObject({
    httpStatus: 304,
    change: 'changed',
    records: [{ city: 'Soria', firm: 'Acme SA' }],
  })
})

test('a change in a carried field is seen on the day that another rule is edited', async () => {
  const { site, job, cities } = await board()
  await service.crawl(job)
  cities.cook = 'Soria'
  const edited = await service.crawl({
    ...job,
    extract: { ...job.extract, fields: { ...job.extract.fields, hours: 'p' } },
  })
  expect(edited.page(site.url('/job/1')).diff).toMatchObject([
    { field: 'city', before: 'Lugo', after: 'Soria' },
  ])
})

test('a re-extraction and a retry keep what was carried, and can read other keys of the meta', async () => {
  const { site, job } = await board()
  const working = site.routes['/job/2']!
  site.routes['/job/2'] = status(400)
  const { id } = (await service.crawl(job)).job
  const extract = { include: ['/job/'], fields: { team: { input: 'team' } } }
  const again = await service.result((await service.post(`/jobs/${id}/reextract`, { extract })).id)
  expect(again.page(site.url('/job/1')).records).toEqual([{ team: 'North', city: 'Lugo', label: 'Cook' }])
  site.routes['/job/2'] = working
  const retry = await service.result((await service.post(`/jobs/${id}/retry`)).id)
  expect(retry.pages).toMatchObject([{ records: [{ firm: 'Acme', label: 'Clerk' }] }])
})

test('a paged API leads to its documents, which get the carried fields alone', async () => {
  const site = await service.site({
    '/a.txt': typed('text/plain', 'First'),
    '/b.txt': typed('text/plain', 'Second'),
    '*': (hit) =>
      json(
        [[{ url: '/a.txt', no: 1 }], [{ url: '/b.txt', no: 2 }]][Number(queryOf(hit).get('page') ?? 1) - 1] ??
          [],
      ),
  })
  const follow = [{ each: '$', json: 'url', carry: { no: { json: 'no', type: 'number' } } }]
  const { job, pages } = await service.crawl({
    urls: [site.url('/api')],
    paginate: { param: 'page' },
    follow,
  })
  expect([column(pages, 'no'), job.records.seen]).toEqual([[1, 2], 2])
})

test('the first override that fits a URL applies there alone, also in a re-extraction', async () => {
  const page = html('<h1>Kettle</h1><b>20</b><u>7</u><i>Ana Blanco</i>')
  const [plain, odd] = [await service.site({ '*': page }), await service.site({ '*': page })]
  const overrides = [
    {
      host: `www.${odd.host}`,
      include: ['/sale'],
      extract: { fields: { price: 'u', was: 'b' } },
      redactSelectors: ['i'],
    },
    { host: odd.host, extract: { fields: { price: 'u' } } },
  ]
  const urls = [plain.url('/sale'), odd.url('/sale'), odd.url()]
  const { job, pages } = await service.crawl({
    urls,
    overrides,
    extract: { fields: { price: 'b', by: 'i' } },
  })
  expect(pages.map(({ records }) => records[0])).toEqual([
    { price: '20', by: 'Ana Blanco' },
    { price: '7', by: null, was: '20' },
    { price: '7', by: 'Ana Blanco' },
  ])
  expect(await service.get(`/jobs/${job.id}/export?format=csv`)).toContain('price,by,was')
  const again = await service.result(
    (await service.post(`/jobs/${job.id}/reextract`, { extract: { fields: { name: 'h1', price: 'b' } } })).id,
  )
  expect(again.pages.map(({ records: [{ name, price }] }) => `${name} ${price}`)).toEqual([
    'Kettle 20',
    'Kettle 7',
    'Kettle 7',
  ])
})

test('an override holds where the URL that it fits redirects', async () => {
  const site = await service.site({ '/sale': redirect('/kettle'), '/kettle': html('<b>20</b><u>7</u>') })
  const { pages } = await service.crawl({
    urls: [site.url('/sale')],
    extract: { fields: { price: 'b' } },
    overrides: [{ include: ['/sale'], extract: { fields: { price: 'u' } } }],
  })
  expect(pages[0].records).toEqual([{ price: '7' }])
})

test('erasing a page that failed erases what was carried to it', async () => {
  const { site, job } = await board()
  site.routes['/job/1'] = status(404)
  const run = await service.crawl(job)
  await service.call('DELETE', `/snapshots?url=${encodeURIComponent(site.url('/job/1'))}`)
  const { rows } = await service.store.database.query('SELECT p::text FROM pages p WHERE job_id = $1', [
    run.job.id,
  ])
  expect([/Lugo/, /Vigo/].map((city) => city.test(JSON.stringify(rows)))).toEqual([false, true])
})
