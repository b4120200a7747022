import { setImmediate as nextTick } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { createBudget } from '../../../apps/core/http/budget.ts'

const TIERS = [
  { upTo: 10, capacity: 20 },
  { upTo: Infinity, capacity: 100 },
]

test('whatever holders ask for, each is served in the end and the bound holds', async () => {
  const holder = fc.record({
    owner: fc.constantFrom('a', 'b', null),
    sizes: fc.array(fc.integer({ min: 0, max: 150 }), { minLength: 1, maxLength: 4 }),
    givesUp: fc.boolean(),
  })
  const property = fc.asyncProperty(
    fc.scheduler(),
    fc.array(holder, { maxLength: 20 }),
    async (order, holders) => {
      const budget = createBudget(...TIERS)
      const held = holders.map(() => 0)
      const all = holders.map(async ({ owner, sizes, givesUp }, index) => {
        const stop = new AbortController()
        const claim = budget.claim(owner, stop.signal)
        if (givesUp) void order.schedule(Promise.resolve()).then(() => stop.abort())
        for (const size of sizes) {
          await order.schedule(Promise.resolve())
          held[index] = 0
          const isHeld = await claim.hold(size).then(
            () => true,
            () => false,
          )
          expect(isHeld || givesUp).toBe(true)
          if (!isHeld) break
          held[index] = size
          expect(held.reduce((sum, bytes) => sum + bytes)).toBeLessThan(20 + 10 + 100 + 150)
        }
        await order.schedule(Promise.resolve())
        held[index] = 0
        claim.release()
      })
      await order.waitFor(Promise.all(all))
      // Nothing is left over: each tier takes just its capacity.
      expect([10, 9, 1, 1, 99, 11, 11].map((size) => budget.claim().tryHold(size))).toEqual([
        true,
        true,
        true,
        false,
        true,
        true,
        false,
      ])
    },
  )
  await fc.assert(property, { seed: 7, numRuns: 150 })
})

test("small claims pass large ones, and one owner's backlog does not hold up another", async () => {
  const budget = createBudget(...TIERS)
  const first = budget.claim('a')
  await first.hold(100)
  const served: string[] = []
  for (const [owner, size] of [
    ['a', 100],
    ['a', 100],
    ['b', 100],
    ['small', 5],
  ] as const) {
    const claim = budget.claim(owner)
    void claim.hold(size).then(() => [served.push(owner), claim.release()])
  }
  await nextTick()
  first.release()
  await nextTick()
  expect(served).toEqual(['small', 'a', 'b', 'a'])
})
