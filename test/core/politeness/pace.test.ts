import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { afterAnswer, isRetryable, NO_STRAIN, pauseFor } from '../../../apps/core/politeness/pace.ts'

const delays = { floorMs: 1000, policyMs: 0, jobMs: 0, crawlDelayMs: 0, errorDelayMs: 0, latencyMs: 0 }

function play(answers, { floorMs = 1000, random = 0 } = {}) {
  let strain = NO_STRAIN
  return answers.map((answer, index) => {
    const pauseMs = pauseFor({ ...delays, floorMs, errorDelayMs: strain.errorDelayMs }).ms
    const result = afterAnswer(
      strain,
      { url: `/${index}`, headers: {}, ...answer },
      { pauseMs, now: 0, random },
    )
    strain = result.strain
    return { ...strain, hold: result.hold }
  })
}

const times = (count, answer) => Array.from({ length: count }, () => answer)

test.each([
  [{ jobMs: 1000 }, 1000, 'floor', 1000],
  [{ policyMs: 2000 }, 2000, 'policy', 2000],
  [{ jobMs: 10_000 }, 10_000, 'job', 10_000],
  [{ jobMs: 10_001 }, 1000, 'floor', 1000],
  [{ crawlDelayMs: 7_200_000 }, 7_200_000, 'crawl_delay', 7_200_000],
  [{ crawlDelayMs: 2000, errorDelayMs: 4000 }, 4000, 'error_delay', 2000],
  [{ errorDelayMs: 4000, latencyMs: 5000 }, 5000, 'latency', 1000],
])('the pause with %j', (given, ms, reason, requiredMs) => {
  expect(pauseFor({ ...delays, ...given })).toEqual({ ms, reason, requiredMs })
})

test('holds and the error delay double up to a minute', () => {
  const steps = play(times(8, { status: 503 }))
  expect(steps.map(({ hold }) => hold.ms / 1000)).toEqual([1, 2, 4, 8, 16, 32, 60, 60])
  expect(steps.map(({ errorDelayMs }) => errorDelayMs / 1000)).toEqual([2, 4, 8, 16, 32, 60, 60, 60])
  expect(play(times(1100, { status: null })).at(-1).hold).toEqual({ ms: 60_000, reason: 'backoff' })
})

test('jitter only adds, and a success starts the backoff again', () => {
  const steps = play([{ status: 429 }, { status: 429 }, { status: 200 }, { status: 429 }], { random: 1 })
  expect(steps.map(({ hold }) => hold?.ms)).toEqual([1250, 2500, undefined, 1250])
})

test('one page that keeps answering 500 doubles the error delay once', () => {
  const broken = { url: '/broken', status: 500 }
  expect(play([broken, broken, { status: 200 }, broken]).map(({ errorDelayMs }) => errorDelayMs)).toEqual([
    2000, 2000, 1800, 1800,
  ])
  expect(play(times(2, { url: '/busy', status: 503 })).at(-1).errorDelayMs).toBe(4000)
})

test('the error delay starts from a pause of zero, decays to exactly zero, and not on a refusal', () => {
  expect(play([{ status: 503 }], { floorMs: 0 })[0].errorDelayMs).toBe(100)
  expect(play([...times(9, { status: 503 }), ...times(70, { status: 304 })]).at(-1)).toEqual({
    ...NO_STRAIN,
    hold: null,
  })
  expect(play([{ status: 503 }, { status: 403 }]).at(-1).errorDelayMs).toBe(2000)
})

test.each([
  [429, { 'retry-after': '7200' }, { ms: 7_200_000, reason: 'retry_after' }],
  [429, { 'retry-after': '0' }, { ms: 1000, reason: 'backoff' }],
  [503, { 'retry-after': 'tomorrow' }, { ms: 1000, reason: 'backoff' }],
  [302, { 'retry-after': '5' }, { ms: 5000, reason: 'retry_after' }],
  [200, { ratelimit: '"a";r=0;t=9' }, { ms: 9000, reason: 'rate_limit' }],
  [202, { 'retry-after': '5' }, null],
  [404, {}, null],
])('the hold after %i with %j', (status, headers, hold) => {
  expect(play([{ status, headers }])[0].hold).toEqual(hold)
})

test('only time-outs, rate limits, server errors and unofficial refusals are retried', () => {
  const retried = [408, 418, 420, 429, 430, 444, 468, 499, 500, 599, 600, 999]
  const final = [200, 247, 301, 400, 403, 404, 410, 417, 419, 422, 428, 431, 440, 451]
  expect([...retried, ...final].filter(isRetryable)).toEqual(retried)
})

test.each([430, 999])('%i backs off as a 429 does, with or without Retry-After', (status) => {
  const answers = (code) => [
    { status: code },
    { status: code },
    { status: code, headers: { 'retry-after': '90' } },
  ]
  const steps = play(answers(status))
  expect(steps.map(({ hold }) => hold.ms)).toEqual([1000, 2000, 90_000])
  expect(steps).toEqual(play(answers(429)))
})

test('every failure holds for a second at least, and never less than was asked', () => {
  const answer = fc.record({ status: fc.constantFrom(200, 301, 404, 429, 500, null), seconds: fc.nat(200) })
  const property = fc.property(
    fc.array(answer),
    fc.double({ min: 0, max: 1, noNaN: true }),
    (answers, random) => {
      const steps = play(
        answers.map(({ status, seconds }) => ({ status, headers: { 'retry-after': `${seconds}` } })),
        { random },
      )
      steps.forEach(({ failures, hold, errorDelayMs }, index) => {
        const least = failures > 0 ? Math.max(answers[index].seconds, 1) * 1000 : 0
        expect(hold?.ms ?? 0).toBeGreaterThanOrEqual(least)
        expect(errorDelayMs).toBeLessThanOrEqual(60_000)
      })
    },
  )
  fc.assert(property, { seed: 5 })
})
