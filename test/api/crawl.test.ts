import { expect, test } from 'vitest'
import { fits } from '../../apps/api/validation.ts'
import { COMPONENTS } from '../../apps/api/schemas/common.ts'
import { useTestService } from '../support/service.ts'
import { html, linksTo, plainPage, redirect, status, text, wallPage, withEtag } from '../support/site.ts'

const service = useTestService()

/** Reads a path, and checks what a real worker wrote against the reference. */
async function read(component, path) {
  const body = await service.get(path)
  expect(fits(COMPONENTS[component], body), `${component}: ${JSON.stringify(body)}`).toBe(true)
  return body
}

test('two days of a shop, as every call shows them', async () => {
  let price = 10
  const shop = await service.site({
    '/robots.txt': text('User-agent: *\nDisallow: /cart\nCrawl-delay: 0.3\n'),
    '/': () => linksTo('/old-kettle', '/cart', ...(price === 10 ? ['/toaster'] : [])),
    '/old-kettle': redirect('/kettle'),
    '/kettle': (hit) => (hit.nth === 1 ? status(429, { 'retry-after': '3' }) : html(`<b>${price}</b>`)),
    '/about': (hit) => withEtag(hit, html('<p>desk@shop.example</p>')),
    '*': plainPage,
  })
  const extract = { include: ['*kettle'], fields: { price: { css: 'b', type: 'number' } } }
  const request = {
    name: 'a/b',
    urls: [shop.url(), shop.url('/about')],
    follow: true,
    sitemaps: true,
    extract,
  }
  const first = (await service.crawl(request)).job
  const [conduct] = (await read('ConductReport', `/jobs/${first.id}/report`)).hosts
  expect(conduct).toMatchObject({
    requests: shop.log.length,
    requiredPauseMs: 300,
    breaches: [],
    uncheckedRequests: 0,
    closedByRobots: 1,
    refusals: [{ httpStatus: 429, holdMs: expect.closeTo(3000, -3) }],
    personalDataRemoved: { emails: 1 },
  })

  price = 12
  const { id } = (await service.crawl(request)).job
  const kettle = `url=${encodeURIComponent(shop.url('/old-kettle'))}`
  expect((await read('PageList', `/jobs/${id}/pages?${kettle}`)).items).toMatchObject([
    { finalUrl: shop.url('/kettle'), diff: [{ field: 'price', before: 10, after: 12 }] },
  ])
  expect((await read('MissingPageList', `/jobs/${id}/missing`)).items).toEqual([
    { url: shop.url('/toaster') },
  ])
  expect((await read('StateList', `/series/a%2Fb/history?${kettle}`)).items).toHaveLength(2)
  expect((await read('SnapshotList', `/snapshots?${kettle}`)).items).toHaveLength(2)
  expect((await read('ConductReport', `/jobs/${id}/report`)).hosts).toMatchObject([
    { notModified: 1, breaches: [] },
  ])
  expect((await read('RequestList', `/hosts/${shop.host}/requests`)).items).toHaveLength(shop.log.length)
  expect((await read('HostLatency', `/hosts/${shop.host}/latency`)).categories).not.toEqual([])
  expect(await service.get(`/jobs/${id}/export?format=csv&change=changed`)).toMatch(
    /old-kettle,[^,]+Z,12\r\n$/,
  )
})

test("a long delay between a job's own pages is no breach", async () => {
  const shop = await service.site({ '/a': redirect('/b'), '*': plainPage })
  const { job } = await service.crawl({ urls: [shop.url('/a'), shop.url('/c')], delayMs: 20_000 })
  const [conduct] = (await read('ConductReport', `/jobs/${job.id}/report`)).hosts
  expect(conduct).toMatchObject({ requiredPauseMs: 20_000, pageSpacingMs: 20_000, breaches: [] })
})

test('a wall shows on the job, its host and its report', async () => {
  const shop = await service.site({ '*': wallPage })
  const { job } = await service.crawl({ urls: [shop.url()] })
  expect((await read('Job', `/jobs/${job.id}`)).status).toBe('blocked')
  expect((await read('JobHostList', `/jobs/${job.id}/hosts`)).items).toMatchObject([{ blocked: true }])
  expect(await read('Host', `/hosts/${shop.host}`)).toMatchObject({
    state: 'blocked',
    wall: { url: shop.url() },
  })
  expect((await read('ConductReport', `/jobs/${job.id}/report`)).hosts).toMatchObject([{ walls: 1 }])
})

test('a preflight answers as the reference says', async () => {
  const shop = await service.site({ '/robots.txt': text('User-agent: *\nAllow: /\n'), '*': plainPage })
  const preflight = await service.post('/preflight', { url: ` ${shop.url()}#top` })
  expect(preflight).toMatchObject({ url: shop.url(), httpStatus: 200, robots: { allowed: true } })
  expect(fits(COMPONENTS.Preflight, preflight)).toBe(true)
})
