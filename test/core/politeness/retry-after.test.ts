import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { LONGEST_WAIT_MS, requestedWaitMs } from '../../../apps/core/politeness/retry-after.ts'

const now = Date.parse('2027-03-04T10:00:00Z')

test.each([
  ['90', 90_000],
  ['1.5', 1500],
  ['0', 0],
  ['30 seconds', 30_000],
  ['5, 40, 10', 40_000],
  ['later, 7', 7000],
  ['Thu, 04 Mar 2027 10:02:00 GMT', 120_000],
  ['Thursday, 04-Mar-27 10:02:00 GMT', 120_000],
  ['Thu Mar  4 10:02:00 2027', 120_000],
  ['Thu, 04 Mar 2027 11:02:00 +0100', 120_000],
  ['2027-03-04T10:02:00.000Z', 120_000],
  ['Thu, 04 Mar 2027 10:02:00 GMT, 20, Thu, 04 Mar 2027 10:03:00 GMT', 180_000],
  ['Sunday, 06-Nov-94 08:49:37 GMT', 0],
  ['9'.repeat(400), LONGEST_WAIT_MS],
  ['Fri, 31 Dec 9999 23:59:59 GMT', LONGEST_WAIT_MS],
])('Retry-After: %s', (value, ms) => {
  expect(requestedWaitMs({ 'retry-after': value }, now)).toEqual({ ms, reason: 'retry_after' })
})

test.each(['', 'soon', '-5', '0x10', 'Thu, 04 Foo 2027 10:02:00 GMT', 'Thu, 31 Feb 2027 10:02:00 GMT'])(
  '"%s" asks for nothing',
  (value) => {
    expect(requestedWaitMs({ 'retry-after': value }, now)).toBeNull()
  },
)

test("dates are read against the server's clock, where it gives one", () => {
  const headers = { 'retry-after': 'Thu, 04 Mar 2027 10:00:30 GMT' }
  expect(requestedWaitMs({ ...headers, date: 'Thu, 04 Mar 2027 10:00:20 GMT' }, now).ms).toBe(10_000)
  expect(requestedWaitMs({ ...headers, date: 'today' }, now).ms).toBe(30_000)
})

test.each([
  [{ ratelimit: '"burst";r=0;t=12, "daily";r=70;t=8000' }, 12_000],
  [{ ratelimit: 'limit=10, remaining=0, reset=12' }, 12_000],
  [{ 'ratelimit-remaining': '0', 'ratelimit-reset': '12' }, 12_000],
  [{ 'x-ratelimit-remaining': '0.0', 'x-ratelimit-reset': `${now / 1000 + 12}` }, 12_000],
  [{ 'x-rate-limit-remaining': '-1', 'x-rate-limit-reset': `${now + 12_000}` }, 12_000],
  [{ 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '2027-03-04T10:00:12Z' }, 12_000],
  [{ 'x-ratelimit-remaining': '0, 900', 'x-ratelimit-reset': '12, 2000000' }, 12_000],
  [{ 'x-ratelimit-remaining': '0' }, 1000],
  [{ 'retry-after': 'soon', ratelimit: '"a";r=0;t=12' }, 12_000],
  [{ age: '0', ratelimit: '"a";r=0;t=12' }, 12_000],
  [{ age: 'old', ratelimit: '"a";r=0;t=12' }, 12_000],
])('a quota that is used up: %j', (headers, ms) => {
  expect(requestedWaitMs(headers, now)).toEqual({ ms, reason: 'rate_limit' })
})

test.each([
  { ratelimit: '"a";r=10;t=12' },
  { 'x-ratelimit-remaining': '1', 'x-ratelimit-reset': '9' },
  { 'x-ratelimit-remaining': '' },
])('a quota that is not: %j', (headers) => {
  expect(requestedWaitMs(headers, now)).toBeNull()
})

test.each([{ ratelimit: '"a";r=0;t=12' }, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '12' }])(
  '%j gives way to Retry-After, and does not count on an answer from a cache',
  (quota) => {
    const asked = { ms: 2000, reason: 'retry_after' }
    expect(requestedWaitMs({ ...quota, 'retry-after': '2' }, now)).toEqual(asked)
    expect(requestedWaitMs({ ...quota, 'retry-after': '2', age: '5' }, now)).toEqual(asked)
    expect(requestedWaitMs({ ...quota, age: '5' }, now)).toBeNull()
  },
)

test('any headers give a whole number of milliseconds within a year', () => {
  const value = fc.string({
    unit: fc.constantFrom('0', '99999', 'e', '-', ', ', ';r=0', ';t=', '04 Mar 27 10:02:00', '.'),
  })
  const name = fc.constantFrom('retry-after', 'date', 'ratelimit', 'ratelimit-remaining', 'ratelimit-reset')
  const property = fc.property(fc.dictionary(name, value), (headers) => {
    const ms = requestedWaitMs(headers, now)?.ms ?? 0
    expect(Number.isInteger(ms) && ms >= 0 && ms <= LONGEST_WAIT_MS).toBe(true)
  })
  fc.assert(property, { seed: 4, numRuns: 1000 })
})
