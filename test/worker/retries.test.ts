import { describe, expect, test } from 'vitest'
import { column, json, queryOf, verdict } from '../sources/sites.ts'
import { until, useTestService } from '../support/service.ts'
import { html, linksTo, numbered, plainPage, redirect, status, text, wallPage } from '../support/site.ts'

const service = useTestService()
const urlset = (urls) => `<urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`
const index = (urls) =>
  `<sitemapindex>${urls.map((url) => `<sitemap><loc>${url}</loc></sitemap>`).join('')}</sitemapindex>`
const retry = async ({ job }) => service.result((await service.post(`/jobs/${job.id}/retry`)).id)
const refusal = async ({ job }) => (await service.send('POST', `/jobs/${job.id}/retry`)).status
const WHOLE = ['completed', null]

async function unblockAndRetry(site, run) {
  expect(run.job.status).toBe('blocked')
  await service.post(`/hosts/${site.host}/unblock`)
  return retry(run)
}

/** Nine pages: the front page, and four in each of two sitemaps. Each of `walls` is a wall the first time. */
async function shop(...walls: string[]) {
  const site = await service.site({})
  const files = {
    '/robots.txt': () => text(''),
    '/sitemap.xml': () => index(['/a.xml', '/b.xml'].map(site.url)),
    '/a.xml': () => urlset(numbered(4, '/a').map(site.url)),
    '/b.xml': () => urlset(numbered(4, '/b').map(site.url)),
  }
  site.routes['*'] = site.routes['/robots.txt'] = ({ path, nth }) =>
    walls.includes(path) && nth === 1
      ? { status: 403, body: wallPage }
      : (files[path]?.() ?? html(`<h1>${path}</h1>`))
  const served = () =>
    site.log.flatMap((hit) => (hit.status === 200 && hit.path !== '/robots.txt' ? hit.path : [])).toSorted()
  return { site, served }
}

const ALL = ['/', '/sitemap.xml', '/a.xml', '/b.xml', ...numbered(4, '/a'), ...numbered(4, '/b')].toSorted()

describe('sitemaps', () => {
  test.for(['/robots.txt', '/', '/sitemap.xml', '/a1', '/b.xml'])(
    'after a wall at %s, the job and its retry get everything once',
    async (path) => {
      const { site, served } = await shop(path)
      const again = await unblockAndRetry(site, await service.crawl({ urls: [site.url()], sitemaps: true }))
      expect([verdict(again), served(), await refusal(again)]).toEqual([WHOLE, ALL, 409])
    },
  )

  test('so do retries of retries, also one that starts while the host is blocked', async () => {
    const { site, served } = await shop('/a1', '/b.xml')
    const first = await service.crawl({ urls: [site.url()], sitemaps: [site.url('/sitemap.xml')] })
    const last = await unblockAndRetry(site, await unblockAndRetry(site, await retry(first)))
    expect([verdict(last), served()]).toEqual([WHOLE, ALL])
  })

  test('a start URL that is tried again does not bring back those that were read', async () => {
    const { site, served } = await shop()
    site.routes['/'] = ({ nth }) => (nth === 1 ? status(404) : plainPage)
    await retry(await service.crawl({ urls: [site.url()], sitemaps: true }))
    expect(served()).toEqual(ALL)
  })

  test('one that failed is cause for a retry, and one that is missing, closed or beyond a cap is not', async () => {
    const { site } = await shop()
    site.routes['/robots.txt'] = text('User-agent: *\nDisallow: /closed')
    site.routes['/none'] = status(404)
    site.routes['/b.xml'] = ({ nth }) => (nth === 1 ? status(400) : urlset([site.url('/b0')]))
    const sitemaps = ['/closed', '/none', '/b.xml'].map(site.url)
    const again = await retry(await service.crawl({ urls: [site.url()], sitemaps }))
    expect([verdict(again), await refusal(again)]).toEqual([WHOLE, 409])
    expect(again.pages.map(({ url }) => url)).toEqual([site.url('/b0')])
    expect(await refusal(await service.crawl({ urls: [site.url()], sitemaps: true, maxPages: 2 }))).toBe(409)
  })

  test.for(['stored', 'missing'])('with its state %s, one keeps its scope and its entry', async (state) => {
    const files = await service.site({})
    const site = await service.site({ '/robots.txt': text(`Sitemap: ${files.url('/map')}`), '*': plainPage })
    files.routes['/map'] = ({ nth }) => (nth === 1 ? wallPage : urlset([site.url('/a'), files.url('/x')]))
    const old = await service.site({ '/': redirect(site.url()) })
    const run = await service.crawl({
      urls: [{ url: old.url(), meta: { shop: 'Acme' } }],
      sitemaps: true,
      extract: { fields: { title: 'h1', shop: { input: 'shop' } } },
    })
    if (state === 'missing')
      await service.store.database.query('UPDATE job_sitemaps SET state = NULL WHERE job_id = $1', [
        run.job.id,
      ])
    const { pages } = await unblockAndRetry(files, run)
    expect(pages).toMatchObject([{ url: site.url('/a'), records: [{ shop: 'Acme' }] }])
  })

  test("a retry takes no record for gone, and its records have their entry's meta", async () => {
    const { site } = await shop()
    const request = {
      name: 'watched shop',
      urls: [{ url: site.url(), meta: { shop: 'Acme' } }],
      sitemaps: true,
      extract: { each: 'h1', key: 'id', fields: { id: { css: ':scope' } } },
    }
    await service.crawl(request)
    site.routes['/a1'] = ({ nth }) => (nth === 2 ? wallPage : html('<h1>/a1</h1>'))
    const { job } = await unblockAndRetry(site, await service.crawl(request))
    const records = await service.list('/series/watched%20shop/records')
    expect([job.counts.fetched, job.records.gone]).toEqual([7, 0])
    expect(records.map(({ meta }) => meta)).toEqual(numbered(9).map(() => ({ shop: 'Acme' })))
  })
})

describe('a cancelled job', () => {
  async function cancelAt(site, path: string, request: object) {
    let isCancelled = false
    site.routes[path] = () => until(() => isCancelled && plainPage)
    const { id } = await service.post('/jobs', request)
    await until(() => site.hits(path).length > 0)
    const job = await service.post(`/jobs/${id}/cancel`)
    isCancelled = true
    return { job }
  }

  test('goes on with its pages and its sitemaps', async () => {
    const { site } = await shop()
    const again = await retry(await cancelAt(site, '/a2', { urls: [site.url()], sitemaps: true }))
    expect([verdict(again), again.pages.map(({ url }) => url)]).toEqual([
      WHOLE,
      ['/a2', '/a3', ...numbered(4, '/b')].map(site.url),
    ])
  })

  test('goes on with the combinations that it never started', async () => {
    const site = await service.site({ '*': plainPage })
    const urls = [{ url: site.url('/{n}'), inputs: { n: { from: 1, to: 53 } } }]
    const { job } = await retry(await cancelAt(site, '/2', { urls }))
    expect([job.counts.fetched, job.inputs]).toEqual([52, { total: 3, started: 3 }])
  })

  test('goes on with the part of a long list that had no rows yet', async () => {
    const site = await service.site({ '*': wallPage })
    const { id } = await service.post('/jobs', { urls: numbered(2100).map(site.url), delayMs: 9000 })
    await service.post(`/jobs/${id}/cancel`)
    const again = await service.post(`/jobs/${id}/retry`)
    await service.post(`/jobs/${again.id}/cancel`)
    expect(again.counts.pending + again.counts.skipped).toBe(2100)
  })
})

test.for([
  ['a wall', wallPage],
  ['an error in place of records', json({ error: 'Try later' })],
  ['fewer records than its total', json({ items: [] })],
] as const)('a listing that stopped at %s is read to its end', async ([, reply]) => {
  const site = await service.site({
    '*': (hit) => {
      const page = Number(queryOf(hit).get('page') ?? 1)
      if (page === 2 && hit.nth === 1) return reply
      return json({ total: 3, items: page > 3 ? [] : [{ id: `item ${page}` }] })
    },
  })
  const run = await service.crawl({
    urls: [site.url('/api')],
    paginate: { param: 'page', total: { json: 'total' } },
    extract: { each: 'items', key: 'id', fields: { id: { json: 'id' } } },
  })
  await service.post(`/hosts/${site.host}/unblock`)
  const again = await retry(run)
  expect([verdict(again), column(again.pages, 'id')]).toEqual([WHOLE, ['item 1', 'item 2', 'item 3']])
  expect(await refusal(again)).toBe(409)
})

test('a found page keeps the scope of a start URL that redirected', async () => {
  const home = await service.site({ '/': linksTo('/list') })
  const old = await service.site({ '/': redirect(home.url()), '*': plainPage })
  home.routes['/list'] = ({ nth }) => (nth < 3 ? status(400) : linksTo(old.url('/item')))
  await retry(await retry(await service.crawl({ urls: [old.url()], follow: true })))
  expect(old.paths()).toEqual(['/', '/item'])
})
