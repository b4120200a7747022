import { expect, test } from 'vitest'
import { commitLimits } from '../../apps/worker/batch-limits.ts'

test.each([
  ['one lane hardly waits', 1, 0, 0.7],
  ['many lanes wait up to a limit', 1000, 0, 150],
  ['a backlog of reading lets them wait longer', 100, 400, 200],
  ['but not without limit', 100, 60_000, 300],
])('between commits, %s', (_, lanes, queuedMs, everyMs) => {
  const limits = commitLimits(
    () => lanes,
    () => queuedMs,
  )
  expect(limits.everyMs()).toBe(everyMs)
})
