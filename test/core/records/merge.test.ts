import fc from 'fast-check'
import { expect, test } from 'vitest'
import { applySighting } from '../../../apps/core/records/merge.ts'
import { openWorkingSet } from '../../../apps/core/records/working-set.ts'

const RULES = { fields: { sku: 'a', price: 'b' }, identity: 'sku' }
const PAGES = [0, 1, 2]

/** On each day, each product has a price and stands on some of the pages, which are fetched in any order. */
const day = fc.record({
  stock: fc.dictionary(
    fc.constantFrom('a', 'b', 'c', 'd', 'e'),
    fc.record({ price: fc.nat(2), pages: fc.subarray(PAGES) }),
  ),
  order: fc.shuffledSubarray(PAGES, { minLength: PAGES.length }),
})

test('however records move between pages, each change of a value is told once, and nothing else is', () => {
  const property = fc.property(fc.array(day, { maxLength: 6 }), (days) => {
    const set = openWorkingSet('00000000-0000-0000-0000-000000000000', null)
    const known = new Map<string, number>()
    for (const [index, { stock, order }] of days.entries()) {
      const listed = Object.entries(stock).filter(([, { pages }]) => pages.length > 0)
      for (const [nth, page] of order.entries()) {
        const records = listed
          .filter(([, { pages }]) => pages.includes(page))
          .map(([sku, { price }]) => ({ sku, price }))
        applySighting(set, {
          url: `https://shop.example/${page}`,
          at: index * 10 + nth + 1,
          runStartedAt: index * 10,
          jobId: 'job',
          isInitial: false,
          rules: RULES,
          key: 'sku',
          isKeyPerPage: false,
          isListing: true,
          canonical: null,
          records: JSON.stringify(records),
          before: null,
        })
      }
      const expected = listed
        .filter(([sku, { price }]) => known.get(sku) !== price)
        .map(([sku, { price }]) => [sku, known.has(sku) ? 'changed' : 'new', known.get(sku), price].join())
      const told = set.versions
        .splice(0)
        .map(({ fields, kind, diff }) => [fields.sku, kind, diff?.[0]?.before, fields.price].join())
      expect(told.toSorted()).toEqual(expected.toSorted())

      for (const [sku, { price }] of listed) known.set(sku, price)
      const present = [...set.records.values()].filter(({ missing }) => !missing).map(({ key }) => key)
      expect(new Set(present)).toEqual(new Set(listed.map(([sku]) => sku)))
    }
  })
  fc.assert(property, { seed: 11, numRuns: 500 })
})
