import { expect, test } from 'vitest'
import { draftOf, policyOf } from '../../apps/dashboard/hosts/policy-draft.ts'
import { timeLeftMs, withSighting } from '../../apps/dashboard/jobs/time-left.ts'

test('the form gives back the policy that it was filled with', () => {
  const policy = {
    delayMs: 0,
    window: { from: '22:00', to: '05:30', timezone: 'Asia/Tokyo' },
    terms: { verdict: 'allows', note: 'Section 4' },
    latency: { enabled: false, minRiseMs: 0, categories: { search: '/s?q=' } },
  } as const
  expect(policyOf(draftOf(policy))).toEqual(policy)
})

test('time left follows the recent pace, not time spent paused', () => {
  const first = [{ at: 1_000_000, done: 100 }]
  expect(timeLeftMs(first, 0, 50, 1_000_000)).toBe(500_000)
  expect(timeLeftMs(withSighting(first, { at: 1_010_000, done: 110 }), 0, 40, 1_010_000)).toBe(40_000)
  expect(timeLeftMs([{ at: 5, done: 0 }], 0, 50, 5)).toBeNull()
})
