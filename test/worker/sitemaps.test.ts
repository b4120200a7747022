import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { useTestService } from '../support/service.ts'
import { numbered, plainPage, redirect, status, text, typed, withEtag } from '../support/site.ts'

const service = useTestService()
const urlset = (urls) => `<urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`
const index = (urls) =>
  `<sitemapindex>${urls.map((url) => `<sitemap><loc>${url}</loc></sitemap>`).join('')}</sitemapindex>`

test('those in robots.txt are read, on any host, once each, within the scope', async () => {
  const files = await service.site({})
  const site = await service.site({ '/robots.txt': text(`Sitemap: ${files.url('/all')}`), '*': plainPage })
  files.routes['/all'] = index([files.url('/all'), files.url('/part')])
  files.routes['/part'] = typed('image/png', gzipSync(urlset([site.url('/a'), files.url('/foreign')])))
  const { job, pages } = await service.crawl({ urls: [site.url()], sitemaps: true })
  expect(pages.map((page) => page.url)).toEqual([site.url(), site.url('/a')])
  expect([files.paths(), job.reason]).toEqual([['/all', '/part'], null])
})

test('they are looked for where the start URL leads', async () => {
  const home = await service.site({ '/sitemap.xml': () => urlset([home.url('/a')]), '*': plainPage })
  const old = await service.site({ '/': redirect(home.url()) })
  await service.crawl({ urls: [old.url()], sitemaps: true })
  expect(home.paths()).toEqual(['/', '/sitemap.xml', '/a'])
})

test('a given one is asked for conditionally, and a 304 lists the same pages', async () => {
  const site = await service.site({
    '/map': (hit) => withEtag(hit, urlset(numbered(2).map(site.url))),
    '*': plainPage,
  })
  for (const _ of [1, 2])
    expect(
      (await service.crawl({ urls: [site.url()], sitemaps: [site.url('/map')] })).job.counts.fetched,
    ).toBe(3)
  expect(site.hits('/map').map((hit) => hit.status)).toEqual([200, 304])
})

test('no more are read than the cap needs', async () => {
  const site = await service.site({
    '/sitemap.xml': () => index(numbered(50, '/map').map(site.url)),
    '*': ({ path }) =>
      path.startsWith('/map') ? urlset(numbered(3, `/in${path}-`).map(site.url)) : plainPage,
  })
  const { job } = await service.crawl({ urls: [site.url()], sitemaps: true, maxPages: 7 })
  expect([job.counts.fetched, job.reason.code]).toEqual([7, 'capped'])
  expect(site.paths().filter((path) => path.startsWith('/map'))).toEqual(['/map0', '/map1'])
})

test.for([
  [404, undefined],
  [500, 'partial'],
] as const)('one that answers %i leaves the job with the reason %s', async ([code, reason]) => {
  const site = await service.site({ '/sitemap.xml': status(code), '*': plainPage })
  const { job } = await service.crawl({ urls: [site.url()], sitemaps: true, maxAttempts: 2 })
  expect([job.status, job.reason?.code, job.counts.failed]).toEqual(['completed', reason, 0])
})
