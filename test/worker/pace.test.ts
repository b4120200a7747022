import { describe, expect, test } from 'vitest'
import { until, useTestService } from '../support/service.ts'
import { numbered, pauses, plainPage, redirect, status, text } from '../support/site.ts'

const service = useTestService()
const shortest = (hits) => Math.min(...pauses(hits))
const setPolicy = (site, policy) => service.call('PUT', `/hosts/${site.host}/policy`, policy)

describe('the pause', () => {
  test('holds between all requests to a host, across jobs, ports and www', async () => {
    const bare = await service.site({ '*': plainPage }, 'shared.example')
    const www = await service.site({ '*': plainPage }, 'www.shared.example')
    await Promise.all(
      [bare, www, bare].map((site, job) =>
        service.crawl({ urls: numbered(4, `/${job}-`).map(site.url), delayMs: 700 }),
      ),
    )
    expect(bare.paths().length + www.paths().length).toBe(12)
    expect(shortest([...bare.log, ...www.log])).toBeGreaterThanOrEqual(700)
  })

  test('is never under the floor, and the log says what decided it', async () => {
    const site = await service.site({ '*': plainPage })
    const { job } = await service.crawl({ urls: numbered(2).map(site.url), delayMs: 0 })
    expect(shortest(site.log)).toBeGreaterThanOrEqual(100)
    const last = (await service.list(`/jobs/${job.id}/requests`)).at(-1)
    expect(last.waitReason).toBe('floor')
    expect(last.waitedMs).toBeGreaterThanOrEqual(100)
  })

  test('keeps a Crawl-delay of half an hour in full, also on another port of the host', async () => {
    const slow = await service.site({
      '/robots.txt': text('User-agent: *\nCrawl-delay: 1800'),
      '*': plainPage,
    })
    const other = await service.site({ '*': plainPage }, slow.host)
    const { job } = await service.crawl({ urls: [slow.url('/a'), other.url('/b')] })
    expect(job.counts.fetched).toBe(2)
    expect(shortest([...slow.log, ...other.log])).toBeGreaterThanOrEqual(1_800_000)
  })

  test('a Crawl-delay holds from the moment it is read, also for another job on another port', async () => {
    const other = await service.site({ '*': plainPage })
    const slow = await service.site(
      { '/robots.txt': text('User-agent: *\nCrawl-delay: 60'), '*': plainPage },
      other.host,
    )
    await setPolicy(other, { window: closedWindow() })
    const jobs = [
      await service.post('/jobs', { urls: [slow.url()] }),
      await service.post('/jobs', { urls: [other.url()] }),
    ]
    for (const job of jobs) await service.result(job.id)
    const since = [...slow.log, ...other.log].filter((hit) => hit.start >= slow.log[0]!.start)
    expect(since.length).toBeGreaterThanOrEqual(5)
    expect(shortest(since)).toBeGreaterThanOrEqual(60_000)
  })

  test('a Crawl-delay of over an hour ends the job without a page', async () => {
    const site = await service.site({
      '/robots.txt': text('User-agent: *\nCrawl-delay: 4000'),
      '*': plainPage,
    })
    const { job, pages } = await service.crawl({ urls: numbered(3).map(site.url) })
    expect([job.status, ...pages.map((page) => page.reason.code)]).toEqual([
      'failed',
      ...Array(3).fill('host_unavailable'),
    ])
    expect(site.log).toHaveLength(1)
  })

  test("a long delayMs spaces out only its own job's pages", async () => {
    const site = await service.site({ '*': plainPage })
    const slow = await service.post('/jobs', { urls: numbered(2, '/slow').map(site.url), delayMs: 900_000 })
    await until(() => site.paths().length === 1)
    const quick = await service.post('/jobs', { urls: numbered(3).map(site.url) })
    await service.get(`/jobs/${quick.id}?wait=30`)
    await service.result(slow.id)
    expect(site.paths()).toEqual(['/slow0', ...numbered(3), '/slow1'])
    expect(shortest([...site.hits('/slow0'), ...site.hits('/slow1')])).toBeGreaterThanOrEqual(900_000)
  })

  test('jobs on one host take turns', async () => {
    const site = await service.site({ '*': plainPage })
    await setPolicy(site, { window: closedWindow() })
    const jobs = [await service.post('/jobs', { urls: numbered(6, '/a').map(site.url) })]
    jobs.push(await service.post('/jobs', { urls: numbered(6, '/b').map(site.url) }))
    await Promise.all(jobs.map((job) => service.result(job.id)))
    expect(
      site
        .paths()
        .map((path) => path[1])
        .join(''),
    ).toMatch(/^(ab){6}$|^(ba){6}$/)
  })
})

describe('holds', () => {
  test.for([
    ['429 with seconds', status(429, { 'retry-after': '120' }), 120_000],
    ['503 with two values', status(503, { 'retry-after': ['5', '90'] }), 90_000],
    ['429 with nonsense', status(429, { 'retry-after': 'soon' }), 1000],
    ['a redirect', redirect('/moved', { 'retry-after': '45' }), 45_000],
    [
      'an exhausted rate limit',
      { body: plainPage, headers: { 'ratelimit-remaining': '0', 'ratelimit-reset': '30' } },
      30_000,
    ],
  ] as const)('%s holds the whole host', async ([, reply, holdMs]) => {
    const site = await service.site({
      '/first': (hit) => (hit.nth === 1 ? reply : plainPage),
      '*': plainPage,
    })
    const { job } = await service.crawl({ urls: ['/first', '/second'].map(site.url) })
    expect(job.counts.fetched).toBe(2)
    expect(pauses(site.log)[2]).toBeGreaterThanOrEqual(holdMs)
  })

  test('a Retry-After of years is kept, and later jobs skip the host', async () => {
    const site = await service.site({ '*': status(429, { 'retry-after': '99999999999' }) })
    await service.crawl({ urls: numbered(2).map(site.url) })
    const { job, pages } = await service.crawl({ urls: [site.url('/later')] })
    expect([job.status, pages[0].reason.code, site.paths().length]).toEqual(['failed', 'host_unavailable', 1])
  })

  test('a failing URL gets its attempts with growing waits', async () => {
    const site = await service.site({ '/': status(502) })
    const { pages } = await service.crawl({ urls: [site.url()], maxAttempts: 4 })
    expect(pages[0]).toMatchObject({ outcome: 'failed', httpStatus: 502, reason: { code: 'http_error' } })
    const waits = pauses(site.hits('/'))
    expect(waits.map((wait, index) => wait >= 1000 * 2 ** index)).toEqual([true, true, true])
  })

  test('after ten failed URLs in a row the rest are skipped, while other hosts finish', async () => {
    const dead = await service.site({ '*': (_, response) => void response.destroy() })
    const alive = await service.site({ '*': plainPage })
    const { job } = await service.crawl({
      urls: [...numbered(25).map(dead.url), alive.url()],
      maxAttempts: 1,
    })
    expect(job).toMatchObject({
      status: 'completed',
      reason: { code: 'partial' },
      counts: { fetched: 1, failed: 10, skipped: 15 },
    })
    expect(job.reason.message).toContain(dead.host)
    expect(dead.paths()).toHaveLength(10)
  })
})

function closedWindow() {
  const hour = (ahead) => new Date(service.clock.now() + ahead * 3_600_000).toISOString().slice(11, 16)
  return { from: hour(3), to: hour(5), timezone: 'UTC' }
}

describe('host policy', () => {
  test('hosts in one lane take turns, with a pause between', async () => {
    const sites = [await service.site({ '*': plainPage }), await service.site({ '*': plainPage })]
    for (const site of sites) await setPolicy(site, { lane: 'one-operator', delayMs: 800 })
    const { job } = await service.crawl({ urls: sites.flatMap((site) => numbered(3).map(site.url)) })
    expect(job.counts.fetched).toBe(6)
    expect(shortest(sites.flatMap((site) => site.log))).toBeGreaterThanOrEqual(800)
  })

  test('a host may change lane while a request to it is under way', async () => {
    const site = await service.site({
      async '*'(hit) {
        await setPolicy(site, { lane: `lane-${hit.path.slice(1)}` })
        return plainPage
      },
    })
    await service.crawl({ urls: numbered(8).map(site.url) })
    expect(site.paths()).toEqual(numbered(8))
    expect(shortest(site.log)).toBeGreaterThanOrEqual(100)
  })

  test('nothing is sent before the window opens', async () => {
    const site = await service.site({ '*': plainPage })
    const from = service.clock.now()
    await setPolicy(site, { window: closedWindow() })
    const { job } = await service.crawl({ urls: [site.url()] })
    expect(job.counts.fetched).toBe(1)
    expect(site.log[0]!.start - from).toBeGreaterThan(2.9 * 3_600_000)
  })

  test.for([{ doNotCrawl: true }, { terms: { verdict: 'forbids' } }])(
    '%o applies at once to waiting work',
    async (policy) => {
      const site = await service.site({ '*': plainPage })
      await setPolicy(site, { window: closedWindow() })
      const { id } = await service.post('/jobs', { urls: numbered(2).map(site.url) })
      await setPolicy(site, { ...policy, window: closedWindow() })
      expect((await service.get(`/jobs/${id}?wait=30`)).counts.skipped).toBe(2)
      expect((await service.list(`/jobs/${id}/pages`))[0].reason.code).toBe('do_not_crawl')
      expect(site.log).toEqual([])
    },
  )

  test('a host that slows down gets longer pauses', async () => {
    const site = await service.site({
      '*'() {
        service.clock.advance(site.paths().length > 12 ? 3000 : 20)
        return plainPage
      },
    })
    await setPolicy(site, { latency: { burnIn: 10, window: 3, slowDownAfter: 3, stepMs: 7000 } })
    const { job } = await service.crawl({ urls: numbered(24).map(site.url) })
    const log = await service.list(`/jobs/${job.id}/requests`)
    expect(log.at(-1)).toMatchObject({ waitReason: 'latency' })
    expect(pauses(site.log).at(-1)).toBeGreaterThanOrEqual(7000)
  })
})

describe('the time left', () => {
  const MINUTE = 60_000
  /** Pauses of a minute and more dwarf the time that the test itself takes. */
  const crawlDelay = (seconds) => text(`User-agent: *\nCrawl-delay: ${seconds}`)

  async function expectEnd(id, { endsAt, isLowerBound }) {
    const { job } = await service.result(id)
    expect(Math.abs(Date.parse(job.finishedAt) - Date.parse(endsAt))).toBeLessThan(MINUTE)
    expect([isLowerBound, job.estimate]).toEqual([false, null])
  }

  /** Skips pauses until the job has fetched that many pages. */
  function fetched(id, pages) {
    return until(async () => {
      const job = await service.get(`/jobs/${id}`)
      return job.counts.fetched >= pages ? job : service.skipWait()
    })
  }

  test('leaves out the time spent paused, and counts redirects', async () => {
    const site = await service.site({
      '/robots.txt': crawlDelay(120),
      '*': ({ path }) => (path.endsWith('/') ? plainPage : redirect(`${path}/`)),
    })
    const { id } = await service.post('/jobs', { urls: numbered(5).map(site.url) })
    await fetched(id, 2)
    expect((await service.post(`/jobs/${id}/pause`)).estimate).toBeNull()
    await until(async () => (await service.get(`/hosts/${site.host}`)).state === 'idle')
    service.clock.advance(100 * MINUTE)
    await expectEnd(id, (await service.post(`/jobs/${id}/resume`)).estimate)
  })

  test('goes by the slower of two hosts, with its response time', async () => {
    const quick = await service.site({ '*': plainPage })
    const slowly = () => (service.clock.advance(9000), plainPage)
    const slow = await service.site({ '/robots.txt': crawlDelay(120), '*': slowly })
    const urls = [...numbered(5).map(quick.url), ...numbered(12).map(slow.url)]
    const { id } = await service.post('/jobs', { urls })
    const { estimate } = await fetched(id, 6)
    expect(await service.get(`/hosts/${slow.host}`)).toMatchObject({
      reason: { code: 'crawl_delay' },
      delayMs: 120_000,
    })
    await expectEnd(id, estimate)
  })

  test("includes an hour's Retry-After, during which the ETag holds", async () => {
    const site = await service.site({
      '/n1': ({ nth }) => (nth === 1 ? status(429, { 'retry-after': '3600' }) : plainPage),
      '*': plainPage,
    })
    const { id } = await service.post('/jobs', { urls: numbered(4).map(site.url) })
    await until(async () => {
      const { state, reason } = (await service.send('GET', `/hosts/${site.host}`)).body
      return state === 'waiting' && reason.code === 'retry_after'
    })
    const { body, headers } = await service.send('GET', `/jobs/${id}`)
    service.clock.advance(30 * MINUTE)
    const again = await service.send('GET', `/jobs/${id}`, undefined, {
      'if-none-match': headers.get('etag'),
    })
    expect(again.status).toBe(304)
    await expectEnd(id, body.estimate)
  })

  test('counts inputs that have no pages yet, and says that it may be more', async () => {
    const site = await service.site({ '/robots.txt': crawlDelay(60), '*': plainPage })
    const urls = [{ url: site.url('/case/{n}'), inputs: { n: { from: 1, to: 301 } } }]
    const { id } = await service.post('/jobs', { urls })
    const { estimate } = await fetched(id, 1)
    expect(estimate.uncounted).toEqual(['inputs'])
    expect(Date.parse(estimate.endsAt) - site.log.at(-1)!.start).toBeGreaterThan(299 * MINUTE)
    await service.post(`/jobs/${id}/cancel`)
  })
})
