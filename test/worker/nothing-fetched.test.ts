import { expect, test } from 'vitest'
import { useTestService } from '../support/service.ts'
import { numbered, plainPage, status, text } from '../support/site.ts'

const service = useTestService()
const closing = (path: string) => ({ '/robots.txt': text(`User-agent: *\nDisallow: ${path}`) })

test.for([
  ['robots_disallowed', closing('/'), {}],
  ['robots_disallowed', { '/robots.txt': status(403) }, {}],
  ['do_not_crawl', {}, { doNotCrawl: true }],
  ['rights_reserved', { '*': { body: plainPage, headers: { 'tdm-reservation': '1' } } }, {}],
  ['login_required', { '*': status(401) }, {}],
] as const)('a job whose pages were all skipped as %s says so', async ([code, routes, policy]) => {
  const site = await service.site(routes)
  await service.call('PUT', `/hosts/${site.host}/policy`, policy)
  const { job, pages } = await service.crawl({ urls: numbered(2).map(site.url) })
  expect([job.status, job.reason?.code]).toEqual(['completed', code])
  expect(job.reason.message).toContain(pages[0].reason.message)
})

test('of several reasons it gives the most common, and counts the others', async () => {
  const site = await service.site({ ...closing('/n'), '*': status(401) })
  const { job } = await service.crawl({ urls: ['/account', ...numbered(2)].map(site.url) })
  expect(job.reason).toMatchObject({
    code: 'robots_disallowed',
    message: expect.stringContaining(`2 of 3 were skipped for the same reason as ${site.url('/n0')}`),
  })
})

test('a job that fetched what it was allowed to has no reason', async () => {
  const site = await service.site({ ...closing('/n0'), '*': plainPage })
  expect((await service.crawl({ urls: numbered(2).map(site.url) })).job.reason).toBeNull()
})
