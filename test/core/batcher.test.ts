import { setImmediate as nextTick } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { batched } from '../../apps/core/batcher.ts'

const LIMITS = { size: 4, everyMs: () => 0 }

test('a batch ends at its count or its bytes, and a larger input goes alone', async () => {
  const batches: number[][] = []
  const call = batched(async (megabytes: number[]) => (batches.push(megabytes), megabytes), LIMITS, {
    bytesOf: (megabytes) => megabytes * 1024 * 1024,
  })
  await Promise.all([5, 3, 1, 20, 0, 0, 0, 0, 0].map(call))
  expect(batches).toEqual([[5, 3], [1], [20], [0, 0, 0, 0], [0]])
})

test.each([
  ['Query read timeout', ['fulfilled', 'rejected', 'fulfilled']],
  ['Connection terminated', ['rejected', 'rejected', 'rejected']],
])('a read that fails with "%s" is halved only if that may help', async (message, statuses) => {
  async function read(keys: string[]) {
    if (keys.includes('bad')) throw new Error(message)
    return keys
  }
  const outcomes = await Promise.allSettled(['a', 'bad', 'b'].map(batched(read, LIMITS, { halves: true })))
  expect(outcomes.map(({ status }) => status)).toEqual(statuses)
})

test('a batch that is gathering starts as soon as it has enough', async () => {
  const batches: number[][] = []
  const limits = { size: 10, everyMs: () => 3_600_000, enough: () => 3 }
  const call = batched(async (inputs: number[]) => (batches.push(inputs), inputs), limits)
  await Promise.all([1, 2].map(call))
  const early = [call(3), nextTick().then(() => call(4))]
  await nextTick()
  await nextTick()
  await Promise.all([...early, call(5)])
  expect(batches).toEqual([
    [1, 2],
    [3, 4, 5],
  ])
})
