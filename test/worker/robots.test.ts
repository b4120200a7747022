import { expect, test } from 'vitest'
import { useTestService } from '../support/service.ts'
import {
  linksTo,
  numbered,
  pauses,
  plainPage,
  redirect,
  status,
  text,
  typed,
  wallPage,
} from '../support/site.ts'

const service = useTestService()
const DAY_MS = 86_400_000
const closes = (path) => text(`User-agent: *\nDisallow: ${path}\n`)

test('it is read first and once, under our own name, and names the line that closed a URL', async () => {
  const site = await service.site({
    '/robots.txt': closes('/till'),
    '/': linksTo('/till', '/shelf'),
    '*': plainPage,
  })
  const [{ page }] = await Promise.all([1, 2].map(() => service.crawl({ urls: [site.url()], follow: true })))
  expect(site.log[0]!.path).toBe('/robots.txt')
  expect([site.hits('/robots.txt').length, site.hits('/till').length]).toEqual([1, 0])
  expect(page(site.url('/till')).reason.message).toMatch(/Line 2 .*Disallow: \/till/)
  expect(new Set(site.log.map((hit) => hit.headers['user-agent']))).toEqual(
    new Set([service.settings.userAgent]),
  )
})

test('it is read again after a day', async () => {
  const site = await service.site({ '/robots.txt': text(''), '*': plainPage })
  await service.crawl({ urls: [site.url('/a')] })
  site.routes['/robots.txt'] = closes('/')
  service.clock.advance(DAY_MS)
  expect((await service.crawl({ urls: [site.url('/a')] })).pages[0].reason.code).toBe('robots_disallowed')
})

test('when it fails, the last good version is used for 30 days and no longer', async () => {
  const site = await service.site({ '/robots.txt': closes('/till'), '*': plainPage })
  const outcomes = async () =>
    (await service.crawl({ urls: ['/till', '/shelf'].map(site.url), maxAttempts: 2 })).pages.map(
      (page) => page.reason?.code,
    )
  await outcomes()
  site.routes['/robots.txt'] = status(500)
  service.clock.advance(29 * DAY_MS)
  expect(await outcomes()).toEqual(['robots_disallowed', undefined])
  service.clock.advance(2 * DAY_MS)
  expect(await outcomes()).toEqual(['robots_unreachable', 'robots_unreachable'])
})

test('a failure closes the site only until a retry succeeds', async () => {
  const site = await service.site({
    '/robots.txt': (hit) => (hit.nth < 3 ? status(429) : text('')),
    '*': plainPage,
  })
  await service.crawl({ urls: [site.url()] })
  expect(site.log.map((hit) => hit.status)).toEqual([429, 429, 200, 404, 200])
})

test('a file on another host applies to the host that asked, at the pace of the one that serves it', async () => {
  const files = await service.site({
    '/shop.txt': closes('/till'),
    '/robots.txt': status(404),
    '*': plainPage,
  })
  const shop = await service.site({ '/robots.txt': redirect(files.url('/shop.txt')), '*': plainPage })
  await service.crawl({ urls: [shop.url('/till'), shop.url('/shelf'), files.url('/till')] })
  expect(shop.paths()).toEqual(['/shelf'])
  expect(files.hits('/till')).toHaveLength(1)
  expect(Math.min(...pauses(files.log))).toBeGreaterThanOrEqual(100)
})

test('two hosts whose files redirect to each other both finish', async () => {
  const one = await service.site({ '/rules': closes('/b'), '*': plainPage })
  const two = await service.site({
    '/robots.txt': redirect(one.url('/rules')),
    '/rules': closes('/a'),
    '*': plainPage,
  })
  one.routes['/robots.txt'] = redirect(two.url('/rules'))
  const { pages } = await service.crawl({ urls: [one, two].flatMap((site) => ['/a', '/b'].map(site.url)) })
  expect(pages.map((page) => page.outcome)).toEqual(['skipped', 'fetched', 'fetched', 'skipped'])
})

test('a file on a host that we may not contact is unreachable', async () => {
  const closed = await service.site({ '*': text('') })
  await service.call('PUT', `/hosts/${closed.host}/policy`, { doNotCrawl: true })
  const shop = await service.site({ '/robots.txt': redirect(closed.url('/rules')), '*': plainPage })
  expect((await service.crawl({ urls: [shop.url()] })).pages[0].reason.code).toBe('robots_unreachable')
  expect(closed.log).toEqual([])
})

test.for([
  [5, 'skipped'],
  [6, 'fetched'],
] as const)(
  'behind %i redirects, a file that closes everything leaves a page %s',
  async ([hops, outcome]) => {
    const chain = ['/robots.txt', ...numbered(hops, '/hop')]
    const routes = Object.fromEntries(
      chain.map((path, at) => [path, at < hops ? redirect(chain[at + 1]!) : closes('/')]),
    )
    const site = await service.site({ ...routes, '/': plainPage })
    expect((await service.crawl({ urls: [site.url()] })).pages[0].outcome).toBe(outcome)
  },
)

test('403 closes the site unless the policy says otherwise', async () => {
  const denied = { ...typed('application/xml', '<Error><Code>AccessDenied</Code></Error>'), status: 403 }
  const site = await service.site({ '/robots.txt': denied, '*': plainPage })
  expect((await service.crawl({ urls: [site.url()] })).pages[0].reason.message).toContain('403')
  await service.call('PUT', `/hosts/${site.host}/policy`, { robotsForbidden: 'allow' })
  expect((await service.crawl({ urls: [site.url()] })).job.counts.fetched).toBe(1)
})

test('a wall in its place blocks the host', async () => {
  const site = await service.site({ '/robots.txt': wallPage, '*': plainPage })
  const { job, pages } = await service.crawl({ urls: [site.url()] })
  expect([job.status, pages[0].reason.code, site.log.length]).toEqual(['blocked', 'host_blocked', 1])
})

test('the stored version has no address from its comments', async () => {
  const site = await service.site({
    '/robots.txt': text('# Write to desk@mail.example\nUser-agent: *\nDisallow: /@a.example'),
    '*': plainPage,
  })
  await service.crawl({ urls: [site.url()] })
  const file = await service.store.database.prisma.siteFile.findFirstOrThrow({
    where: { kind: 'robots', origin: site.url('') },
  })
  expect(file.text).not.toContain('desk@')
  expect(file.text).toContain('Disallow: /@a.example')
})

test('a long list of closed URLs keeps no other job waiting', async () => {
  const site = await service.site({ '/robots.txt': closes('/n'), '*': plainPage })
  const closed = await service.post('/jobs', { urls: numbered(3000).map(site.url) })
  await service.crawl({ urls: [site.url('/open')] })
  expect((await service.post(`/jobs/${closed.id}/pause`)).counts.pending).toBeGreaterThan(0)
  expect(site.paths()).toEqual(['/open'])
})

test('links that are too costly to check when they are found are still checked at the gate', async () => {
  const rules = `User-agent: *\n${'Disallow: /*n*ever\n'.repeat(3000)}Disallow: /e`
  const closed = numbered(6, `/ever${'n'.repeat(1000)}`)
  const site = await service.site({
    '/robots.txt': text(rules),
    '/': linksTo(...closed, '/open'),
    '*': plainPage,
  })
  const { job } = await service.crawl({ urls: [site.url()], follow: true })
  expect([site.paths(), job.counts.skipped]).toEqual([['/', '/open'], 6])
})
