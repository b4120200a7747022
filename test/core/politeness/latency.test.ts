import { expect, test } from 'vitest'
import { describeLatency, latencyDelayMs, observeLatency } from '../../../apps/core/politeness/latency.ts'

const HOUR = 3_600_000

function simulatedHost(policy) {
  const host = {
    state: null,
    now: 0,
    /** Gives the delay after each of `count` answers. */
    answer(count, duration, { path = '/', status = 200, lag = 0 } = {}) {
      return Array.from({ length: count }, (_, index) => {
        const durationMs = (typeof duration === 'function' ? duration(index) : duration) + lag
        host.now += Math.max(1000, latencyDelayMs(host.state, policy)) + durationMs
        const sample = {
          url: `https://shop.example${path}`,
          status,
          durationMs,
          ownLagMs: lag,
          now: host.now,
        }
        host.state = observeLatency(host.state, sample, policy)
        return latencyDelayMs(host.state, policy)
      })
    },
    categories: () => describeLatency(host.state, policy).categories,
  }
  return host
}

function seeded(seed) {
  let state = seed * 7919
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647
}

const normal = (random) => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random())

test.each([
  ['even noise', (random) => 50 + 900 * random()],
  ['log-normal noise', (random) => 200 * Math.exp(1.2 * normal(random))],
  ['a Pareto tail', (random) => Math.min(80 / random() ** (1 / 1.3), 30_000)],
  ['a stall once in a hundred', (random) => (random() < 0.01 ? 20_000 : 40)],
])('a steady host with %s is never slowed', (_, draw) => {
  for (let seed = 1; seed <= 20; seed++) {
    const random = seeded(seed)
    expect(Math.max(...simulatedHost().answer(3000, () => draw(random)))).toBe(0)
  }
})

test('a straining host is slowed step by step, and the pace comes back', () => {
  const host = simulatedHost()
  host.answer(100, 80)
  const strained = host.answer(200, 900)
  expect(strained.indexOf(5000)).toBe(24)
  expect([...new Set(strained)]).toEqual([0, 5000, 10_000, 15_000, 20_000, 25_000, 30_000])
  expect(host.categories()[0].phase).toBe('strained')
  expect([...new Set(host.answer(150, 80))]).toEqual([30_000, 25_000, 20_000, 15_000, 10_000, 5000, 0])
})

test('a rise within minRiseMs is no strain', () => {
  const host = simulatedHost()
  host.answer(100, 5)
  expect(Math.max(...host.answer(200, 100))).toBe(0)
})

test('a cold start does not hide later strain', () => {
  const host = simulatedHost()
  host.answer(100, (index) => (index === 0 ? 25_000 : 80))
  expect(host.answer(30, 900).at(-1)).toBe(5000)
})

test('our own lag never slows a host', () => {
  const host = simulatedHost()
  host.answer(100, 80)
  expect(Math.max(...host.answer(200, 80, { lag: 3000 }))).toBe(0)
})

test("lag that overlapped the host's own time during burn-in does not slow it later", () => {
  const host = simulatedHost()
  host.answer(100, 0, { lag: 400 })
  expect(Math.max(...host.answer(200, 400))).toBe(0)
})

test('errors never count as fast, and time-outs count as slow', () => {
  const host = simulatedHost()
  host.answer(100, 80)
  expect(host.answer(30, 30_000, { status: null }).at(-1)).toBe(5000)
  for (const status of [503, 404, 301, null]) expect(host.answer(100, 2, { status }).at(-1)).toBe(5000)
  expect(host.categories()[0].baseline.meanMs).toBe(80)
})

test('categories and 304s have baselines of their own', () => {
  const host = simulatedHost({ categories: { search: '/find' } })
  const delays = [
    ...host.answer(150, 5, { status: 304 }),
    ...host.answer(150, 200),
    ...host.answer(150, 2000, { path: '/find?q=a' }),
  ]
  expect(Math.max(...delays)).toBe(0)
  expect(host.categories().map(({ name, baseline }) => [name, baseline.meanMs])).toEqual([
    ['default (304)', 5],
    ['default', 200],
    ['search', 2000],
  ])
})

test('a baseline is renewed after a day, but not from strain until that has lasted a day', () => {
  const host = simulatedHost()
  host.answer(100, 80)
  host.now += 25 * HOUR
  host.answer(100, 120)
  expect(host.categories()[0].baseline.meanMs).toBe(120)

  host.now += 25 * HOUR
  expect(host.answer(2000, 900).at(-1)).toBe(30_000)
  expect(host.categories()[0].baseline.meanMs).toBe(120)
  expect(host.answer(1200, 900).at(-1)).toBe(0)
  expect(host.categories()[0].baseline.meanMs).toBe(900)
})

test("yesterday's strain does not slow today's run", () => {
  const host = simulatedHost()
  host.answer(100, 80)
  host.answer(200, 900)
  host.now += 12 * HOUR
  expect(Math.max(...host.answer(100, 80))).toBe(0)
})

test('the policy sets every parameter, and can switch the delay off', () => {
  const policy = {
    burnIn: 4,
    burnInDelayMs: 700,
    window: 2,
    slowDownAfter: 2,
    speedUpAfter: 1,
    stepMs: 300,
    maxMs: 500,
    minRiseMs: 10,
    chokePoint: undefined,
  }
  const host = simulatedHost(policy)
  expect(latencyDelayMs(null, policy)).toBe(700)
  expect(host.answer(4, 20)).toEqual([700, 700, 700, 0])
  expect(host.answer(4, 60)).toEqual([0, 300, 300, 500])
  expect(latencyDelayMs(host.state, { ...policy, enabled: false })).toBe(0)
  expect(host.answer(3, 20)).toEqual([500, 200, 0])
})

test('the state stays small, survives JSON and is summarised', () => {
  const host = simulatedHost()
  host.answer(1000, (index) => 1 + (index % 100))
  const stored = JSON.stringify(host.state)
  expect(stored.length).toBeLessThan(3000)
  expect(JSON.parse(stored)).toEqual(host.state)
  const [category] = host.categories()
  expect(category).toMatchObject({
    phase: 'steady',
    minMs: 1,
    medianMs: 50,
    p95Ms: 95,
    maxMs: 100,
    windowMeanMs: 88,
    thresholdMs: 150.5,
  })
  expect(category.samples.at(-1)).toEqual({ at: host.now, ms: 100 })
  expect(describeLatency(null, undefined)).toEqual({ enabled: true, delayMs: 0, categories: [] })
})
