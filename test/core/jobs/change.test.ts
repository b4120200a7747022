import fc from 'fast-check'
import { expect, test } from 'vitest'
import { compare } from '../../../apps/core/jobs/change.ts'
import { addTallies, fieldWarnings, tallyRecords } from '../../../apps/core/jobs/health.ts'

const listing = (rows, key?: string) => ({
  records: rows.map(([sku, price]) => ({ sku, price })),
  basis: { fields: { sku: 'rule 1', price: 'rule 2' }, key },
})

test('with a key, a record that comes or goes is an entry for each field', () => {
  expect(
    compare(
      listing(
        [
          ['a', 1],
          ['b', 2],
        ],
        'sku',
      ),
      listing(
        [
          ['c', null],
          ['a', 1],
        ],
        'sku',
      ),
    ).diff,
  ).toEqual([
    { record: 'b', field: 'sku', before: 'b', after: null },
    { record: 'b', field: 'price', before: 2, after: null },
    { record: 'c', field: 'sku', before: null, after: 'c' },
    { record: 'c', field: 'price', before: null, after: null },
  ])
})

test('records that share a key, or lack one, are not lost', () => {
  const { diff } = compare(
    listing(
      [
        ['a', 1],
        ['a', 2],
        [null, 3],
      ],
      'sku',
    ),
    listing(
      [
        ['a', 1],
        ['a', 5],
        [null, 6],
      ],
      'sku',
    ),
  )
  expect(diff.map(({ record, after }) => [record, after])).toEqual([
    ['a', 5],
    [2, 6],
  ])
})

test('with a key, order is no change', () => {
  const rows = fc.uniqueArray(fc.tuple(fc.string(), fc.integer()), { selector: ([sku]) => sku })
  const property = fc.property(
    rows,
    (some) => compare(listing(some, 'sku'), listing(some.toReversed(), 'sku')).change === 'unchanged',
  )
  expect(fc.check(property, { seed: 3 }).failed).toBe(false)
})

test('going from a body to fields is no change', () => {
  expect(compare({ records: [], basis: { body: 'x', variant: 'v' } }, listing([['a', 1]])).change).toBe(
    'unchanged',
  )
})

test('health counts empty lists and empty listings as empty, and warns only of a marked fall', () => {
  const rules = {
    fields: { price: { css: 'b', type: 'number' as const, max: 10 }, tags: { css: 'i', all: true } },
  }
  const page = tallyRecords(rules, [
    { price: 0, tags: [] },
    { price: 11, tags: ['x'] },
  ])
  const tallies = addTallies(page, tallyRecords(rules, []))
  expect(tallies).toEqual({
    price: { filled: 2, empty: 1, outOfRange: 1 },
    tags: { filled: 1, empty: 2, outOfRange: 0 },
  })
  const lastRun = { filled: 7, empty: 3, outOfRange: 0 }
  expect(fieldWarnings(tallies, { price: lastRun, tags: lastRun }, null).map(({ field }) => field)).toEqual([
    'tags',
  ])
})
