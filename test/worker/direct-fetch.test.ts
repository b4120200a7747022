import { expect, test } from 'vitest'
import { inLine } from '../../apps/worker/scheduling/direct-lease.ts'
import { useTestService } from '../support/service.ts'
import { pauses, plainPage, redirect, status, text } from '../support/site.ts'

// A preflight is the simplest direct fetch.
const service = useTestService()
const preflight = (url: string) => service.post('/preflight', { url })

test('waits out a hold that ends in time, and gives up at once on one that does not', async () => {
  const site = await service.site({
    '/short': status(429, { 'retry-after': '25' }),
    '/long': status(429, { 'retry-after': '600' }),
    '/': plainPage,
  })
  await preflight(site.url('/short'))
  expect((await preflight(site.url())).obstacle).toBeNull()
  expect(pauses(site.log).at(-1)).toBeGreaterThanOrEqual(25_000)
  await preflight(site.url('/long'))
  const before = service.clock.now()
  expect((await preflight(site.url())).obstacle.code).toBe('timeout')
  expect(service.clock.now() - before).toBeLessThan(30_000)
  expect(site.paths()).toEqual(['/short', '/', '/long'])
})

test("follows robots.txt to another host, and checks a redirect's target against it", async () => {
  const files = await service.site({ '/shared.txt': text('User-agent: *\nDisallow: /closed') })
  const site = await service.site({
    '/robots.txt': redirect(files.url('/shared.txt')),
    '/': redirect('/closed'),
  })
  expect(await preflight(site.url())).toMatchObject({
    finalUrl: site.url('/closed'),
    obstacle: { code: 'robots_disallowed' },
  })
  expect(site.paths()).toEqual(['/'])
})

test('keeps a cookie for one chain of redirects', async () => {
  const site = await service.site({
    '/': ({ headers }) => (headers.cookie ? plainPage : redirect('/', { 'set-cookie': 'seen=1' })),
  })
  expect((await preflight(site.url())).obstacle).toBeNull()
  await preflight(site.url())
  expect(site.hits('/').map(({ headers }) => headers.cookie)).toEqual([
    undefined,
    'seen=1',
    undefined,
    'seen=1',
  ])
})

test('asks for the site files once when several preflights need them', async () => {
  const site = await service.site({ '*': plainPage })
  await Promise.all(['/a', '/b', '/c'].map((path) => preflight(site.url(path))))
  expect(site.log).toHaveLength(5)
  expect(Math.min(...pauses(site.log))).toBeGreaterThanOrEqual(99)
})

test('a host queue continues after a failure, and is forgotten when empty', async () => {
  const line = new Map<string, Promise<unknown>>()
  const failing = inLine(line, 'a', () => Promise.reject(new Error('broken')))
  const next = inLine(line, 'a', async () => 'went on')
  await expect(failing).rejects.toThrow('broken')
  expect(await next).toBe('went on')
  await expect.poll(() => line.size).toBe(0)
})
