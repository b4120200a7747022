import { expect, test } from 'vitest'
import { observeLatency } from '../../apps/core/politeness/latency.ts'
import { problem, useApi } from './harness.ts'
import { NOON, at, seedRequest } from './seeds.ts'

const api = useApi()
const atNoon = () => api.variant({ store: { clock: { now: () => NOON } } })
const seedHost = (host, columns) => api.insert('hosts', { host, lane: host, ...columns })

test('a host says why it waits, and until when', async () => {
  const noon = await atNoon()
  await seedHost('held.example', { hold_until: at(90_000), hold_reason: 'retry_after' })
  expect(await noon.get('/hosts/held.example')).toMatchObject({
    state: 'waiting',
    reason: { code: 'retry_after' },
    nextRequestAt: at(90_000).toISOString(),
    delayMs: 1000,
  })

  await noon.post('/jobs', { urls: ['slow.example', 'night.example', 'ready.example'] })
  await api.query("update hosts set memory = $1, last_response_at = $2 where host = 'slow.example'", [
    JSON.stringify({ crawlDelay: { ms: 30_000, origin: 'https://slow.example', until: NOON + 86_400_000 } }),
    at(-10_000),
  ])
  expect(await noon.get('/hosts/slow.example')).toMatchObject({
    reason: { code: 'crawl_delay' },
    nextRequestAt: at(20_000).toISOString(),
    delayMs: 30_000,
    delayReason: 'crawl_delay',
  })

  const window = { from: '23:00', to: '6:00', timezone: 'Europe/Madrid' }
  expect(await noon.call('PUT', '/hosts/night.example/policy', { window })).toMatchObject({
    state: 'waiting',
    reason: { code: 'window' },
    nextRequestAt: '2026-03-01T22:00:00.000Z',
  })
  expect(await noon.get('/hosts/ready.example')).toMatchObject({
    state: 'waiting',
    reason: { code: 'queued' },
  })
})

test("a lane's hosts share its hold, and each keeps its own pause", async () => {
  const noon = await atNoon()
  const latency = { delayMs: 5000, burningIn: false }
  await seedHost('a.lane.example', { lane: 'rack', last_response_at: at(0) })
  await seedHost('b.lane.example', { lane: 'rack', latency })
  const { id } = await noon.post('/jobs', { urls: ['b.lane.example'] })
  const paced = { delayMs: 5000, delayReason: 'latency' }
  expect(await noon.get('/hosts/b.lane.example')).toMatchObject({ reason: { code: 'latency' }, ...paced })

  await api.query(
    "update hosts set hold_until = $1, hold_reason = 'retry_after' where host = 'a.lane.example'",
    [at(90_000)],
  )
  const reason = { code: 'retry_after', message: expect.stringContaining('a lane with a.lane.example') }
  const wait = { host: 'b.lane.example', reason, nextRequestAt: at(90_000).toISOString(), ...paced }
  expect(await noon.list('/hosts?name=lane.example')).toMatchObject([{ delayMs: 1000, laneSize: 2 }, wait])
  expect(await noon.get(`/jobs/${id}/waits`)).toEqual({ hosts: [wait], isWhole: true })

  await api.query("update hosts set lease_until = now() + interval '1 hour' where lane = 'rack'")
  expect(await noon.list('/hosts?name=lane.example&state=active')).toMatchObject([{ host: 'b.lane.example' }])
  await noon.post(`/jobs/${id}/pause`)
  expect((await noon.get(`/jobs/${id}/waits`)).hosts).toEqual([])
})

test('a job with many hosts is estimated from its slowest, as a lower bound', async () => {
  const noon = await atNoon()
  await seedHost('z.many.example', { hold_until: at(600_000), hold_reason: 'retry_after' })
  const urls = Array.from({ length: 250 }, (_, index) => `${index}.many.example`)
  const { id } = await noon.post('/jobs', { urls: [...urls, 'z.many.example'] })
  await seedRequest(api, id, 'https://z.many.example/', -1000, { duration_ms: 500 })
  const estimate = { endsAt: at(600_500).toISOString(), uncounted: ['new_hosts', 'many_hosts'] }
  expect(await noon.get(`/jobs/${id}`)).toMatchObject({ estimate })
  expect(await noon.list('/jobs?host=z.many.example')).toMatchObject([{ estimate }])
  const { hosts, isWhole } = await noon.get(`/jobs/${id}/waits`)
  expect([hosts.length, hosts[0].host, isWhole]).toEqual([200, 'z.many.example', false])
})

test('of several first policies, one is saved', async () => {
  await seedHost('crawled.first.example', {})
  for (const host of ['crawled.first.example', 'unknown.first.example']) {
    const put = (delayMs) => api.send('PUT', `/hosts/${host}/policy`, { delayMs }, { 'if-none-match': '*' })
    const replies = await Promise.all([put(2000), put(3000)])
    expect(replies.map(({ statusCode }) => statusCode).toSorted((a, b) => a - b)).toEqual([200, 412])
  }
})

test('hosts are filtered by state and name, and a block is lifted', async () => {
  const wall = { url: 'https://c.filter.example/', httpStatus: 403, evidence: 'a human check' }
  await seedHost('a.filter.example', {})
  await seedHost('b.filter.example', { lease_until: new Date(Date.now() + 600_000) })
  await seedHost('c.filter.example', { blocked_at: at(0), wall })
  const states = async (query) => (await api.list(`/hosts?${query}`)).map((host) => host.state)
  expect(await states('name=FILTER')).toEqual(['idle', 'active', 'blocked'])
  expect(await states('name=%25')).toEqual([])
  const [blocked] = await api.list('/hosts?state=blocked')
  expect(blocked).toMatchObject({
    wall,
    reason: { code: 'wall', message: expect.stringContaining('a human check') },
  })
  expect(await api.post('/hosts/c.filter.example/unblock')).toMatchObject({ state: 'idle', wall: null })
  problem(await api.send('POST', '/hosts/never-met.example/unblock'), 404)
})

test('a policy is replaced whole, under any spelling of the host', async () => {
  await api.call('PUT', `/hosts/${encodeURIComponent('WWW.Bücher.example:8443')}/policy`, {
    doNotCrawl: true,
  })
  expect((await api.get('/hosts/xn--bcher-kva.example')).reason.code).toBe('do_not_crawl')
  const host = await api.call('PUT', '/hosts/xn--bcher-kva.example/policy', { delayMs: 4000, lane: 'books' })
  expect(host).toMatchObject({ reason: null, delayMs: 4000, lane: 'books' })
  expect(host.policy).toEqual({ delayMs: 4000, lane: 'books' })
})

test.each([
  [{ window: { from: '1am', to: '06:00' } }, /^window.from/],
  [{ window: { from: '01:00', to: '06:00', timezone: 'Europe/Madird' } }, /Did you mean "Europe\/Madrid"/],
  [{ latency: { categories: { search: 'search' } } }, /^latency.categories.search/],
  [{ latency: { window: 0 } }, /^latency.window/],
  [{ terms: { url: 'https://shop.example/terms' } }, /^terms.verdict is required/],
  [{ terms: { verdict: 'allows', reviewedAt: 'last week' } }, /^terms.reviewedAt/],
  [{ licence: ' ' }, /^licence is blank/],
  [{ license: 'Agreement' }, /Did you mean "licence"/],
])('the policy %j is refused', async (policy, detail) => {
  expect(problem(await api.send('PUT', '/hosts/shop.example/policy', policy), 400)).toMatch(detail)
})

test('latency shows samples against their baseline', async () => {
  const policy = { latency: { burnIn: 4, window: 2 } }
  let latency = null
  for (let second = 0; second < 6; second++) {
    const sample = { url: 'https://timed.example/', status: 200, durationMs: 50, ownLagMs: 0 }
    latency = observeLatency(latency, { ...sample, now: NOON + second * 1000 }, policy.latency)
  }
  await seedHost('timed.example', { policy, latency })
  const [category] = (await api.get('/hosts/timed.example/latency')).categories
  expect(category).toMatchObject({ baseline: { meanMs: 50 }, thresholdMs: 150, medianMs: 50 })
  expect(category.samples[0]).toEqual({ at: at(0).toISOString(), ms: 50 })
})

test("polls share a costly reading of a job's hosts, while a small job's is always fresh", async () => {
  const noon = await atNoon()
  for (const [length, after] of [
    [120, 1000],
    [2, 7000],
  ] as const) {
    const urls = Array.from({ length }, (_, n) => `https://shop${n}.of${length}.example/`)
    const { id } = await noon.post('/jobs', { urls })
    const pause = async () =>
      Math.max(...(await noon.get(`/jobs/${id}/waits`)).hosts.map(({ delayMs }) => delayMs))
    expect(await pause()).toBe(1000)
    await noon.send('PUT', `/hosts/shop0.of${length}.example/policy`, { delayMs: 7000 })
    expect(await pause()).toBe(after)
  }
})
