import { expect, test } from 'vitest'
import { useTestService } from '../support/service.ts'
import { html, numbered, plainPage, redirect, status, wallPage } from '../support/site.ts'

const service = useTestService()
const codes = (pages) => pages.map((page) => page.reason?.code ?? page.outcome)

test.for([200, 202, 403, 429, 503])('a wall sent as %i is not stored, retried or passed', async (code) => {
  const site = await service.site({ '/n1': { status: code, body: wallPage }, '*': plainPage })
  const { job, pages } = await service.crawl({ urls: numbered(4).map(site.url) })
  expect(codes(pages)).toEqual(['fetched', 'wall', 'host_blocked', 'host_blocked'])
  expect([job.status, pages[1].snapshotId, site.paths()]).toEqual(['blocked', null, ['/n0', '/n1']])
})

test('a block outlasts its job, and after it is lifted a retry fetches what was left', async () => {
  const site = await service.site({ '/n0': plainPage, '*': wallPage })
  const { job } = await service.crawl({ urls: numbered(3).map(site.url) })
  site.routes['*'] = plainPage
  service.clock.advance(90 * 86_400_000)
  expect((await service.crawl({ urls: [site.url('/n0')] })).job.status).toBe('blocked')
  await service.post(`/hosts/${site.host}/unblock`)
  const retry = await service.result((await service.post(`/jobs/${job.id}/retry`)).id)
  expect([retry.job.status, retry.job.series]).toEqual(['completed', job.series])
  expect(site.paths()).toEqual(['/n0', '/n1', '/n1', '/n2'])
})

test('five 403s in a row are no wall while a page served before is still served', async () => {
  const site = await service.site({ '/open': plainPage, '/last': plainPage, '*': status(403) })
  const { job } = await service.crawl({ urls: ['/open', ...numbered(6), '/last'].map(site.url) })
  expect(site.paths()).toEqual(['/open', ...numbered(5), '/open', '/n5', '/last'])
  expect([job.status, job.counts.fetched]).toEqual(['completed', 2])
})

test('they are one when that page is refused too', async () => {
  const site = await service.site({
    '/open': (hit) => (hit.nth === 1 ? plainPage : status(403)),
    '*': status(403),
  })
  const { job } = await service.crawl({ urls: ['/open', ...numbered(9)].map(site.url) })
  expect(site.paths()).toEqual(['/open', ...numbered(5), '/open'])
  expect(job.status).toBe('blocked')
})

test('and when the host has served none', async () => {
  const site = await service.site({ '*': status(403) })
  const { job } = await service.crawl({ urls: numbered(9).map(site.url) })
  expect([job.status, site.paths().length]).toEqual(['blocked', 5])
})

test.for([430, 999])('a host that answers %i to every page is held, and then given up', async (code) => {
  const site = await service.site({ '*': status(code) })
  const { job, pages } = await service.crawl({ urls: numbered(14).map(site.url), maxAttempts: 1 })
  expect(codes(pages)).toEqual([...Array(10).fill('http_error'), ...Array(4).fill('host_unavailable')])
  expect(pages[0].httpStatus).toBe(code)
  const { items } = await service.get(`/jobs/${job.id}/requests`)
  const refused = items.filter(({ httpStatus }) => httpStatus === code)
  expect(refused.filter(({ waitReason }) => waitReason === 'backoff').length).toBeGreaterThan(4)
})

test('a 999 for robots.txt closes the site', async () => {
  const site = await service.site({ '/robots.txt': status(999), '*': plainPage })
  const { pages } = await service.crawl({ urls: [site.url('/a')] })
  expect([codes(pages), site.paths()]).toEqual([['robots_unreachable'], []])
})

test('a waiting room is not read as the page, and does not block the host', async () => {
  const site = await service.site({ '/n0': html('<h1>You are now in line</h1>'), '*': plainPage })
  const { pages } = await service.crawl({ urls: numbered(2).map(site.url) })
  expect(codes(pages)).toEqual(['maintenance', 'fetched'])
})

test('a refusal of tdmrep.json is no wall', async () => {
  const site = await service.site({
    '/.well-known/tdmrep.json': { status: 403, body: wallPage },
    '*': plainPage,
  })
  expect((await service.crawl({ urls: [site.url()] })).job.counts.fetched).toBe(1)
})

test('logins and paywalls are left alone, and nothing of them is kept', async () => {
  const article = JSON.stringify({ '@type': 'NewsArticle', isAccessibleForFree: false })
  const site = await service.site({
    '/basic': status(401),
    '/pay': status(402),
    '/account': redirect('/sign-in'),
    '/sign-in': html(
      '<h1>Sign in</h1><form method="post"><input name="user"><input type="password" name="word"></form>',
    ),
    '/article': html('<h1>Story</h1>', `<script type="application/ld+json">${article}</script>`),
  })
  const { pages } = await service.crawl({ urls: ['/basic', '/pay', '/account', '/article'].map(site.url) })
  expect(codes(pages)).toEqual(Array(4).fill('login_required'))
  expect(pages.map((page) => page.snapshotId)).toEqual(Array(4).fill(null))
})
