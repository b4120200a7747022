import fc from 'fast-check'
import { beforeAll, expect, test } from 'vitest'
import type { FieldValue } from '../../../apps/core/reading/extract/rules.ts'
import { RECORD_STATES } from '../../../apps/core/records/record.ts'
import { OPERATORS } from '../../../apps/core/records/where.ts'
import type { RecordFilter } from '../../../apps/core/store/queries/record-filter.ts'
import { readPosition } from '../../../apps/core/store/queries/record-position.ts'
import { findRecords, listRecords } from '../../../apps/core/store/queries/records.ts'
import { findSeries } from '../../../apps/core/store/queries/series.ts'
import { indexBatch, indexValues } from '../../../apps/core/store/value-index/index-values.ts'
import type { Plan } from '../../../apps/core/store/value-index/plan.ts'
import { termsOf } from '../../../apps/core/store/value-index/terms.ts'
import { forgetValues } from '../../../apps/core/store/value-index/write-values.ts'
import { useApi } from '../../api/harness.ts'
import { day, seededSeries } from '../../api/record-seeds.ts'

const api = useApi()

/** It is cut in the middle of a letter. */
const LONG = 'é'.repeat(100)
const SCALARS = [
  true,
  false,
  -1e21,
  -2.5,
  0,
  7,
  20,
  100.5,
  '007',
  '20',
  'a',
  'B',
  '😀',
  LONG,
  `${LONG}a`,
  `${LONG}b`,
]
const HOSTS = ['a.example', 'b.example']

const scalar = fc.constantFrom(...SCALARS)
const value = fc.oneof(
  { arbitrary: scalar, weight: 5 },
  fc.constantFrom<FieldValue>(null, ''),
  fc.array(scalar, { maxLength: 2 }),
)
const version = fc.record({
  day: fc.integer({ min: 1, max: 6 }),
  fields: fc.record({ x: value, y: value }, { requiredKeys: ['x'] }),
  state: fc.constantFrom('present' as const, 'present' as const, ...RECORD_STATES),
})
const field = fc.constantFrom('x', 'y')
const condition = fc.oneof(
  {
    arbitrary: fc.record({ field, operator: fc.constantFrom(...OPERATORS), value: scalar.map(String) }),
    weight: 4,
  },
  fc.record({ field, operator: fc.constantFrom('=', '!='), value: fc.constant('') }),
)
const filter: fc.Arbitrary<RecordFilter> = fc.record({
  state: fc.option(fc.constantFrom(...RECORD_STATES), { nil: undefined, freq: 2 }),
  host: fc.option(fc.constantFrom(...HOSTS), { nil: undefined, freq: 2 }),
  at: fc.option(fc.integer({ min: 0, max: 9 }).map(day), { nil: undefined, freq: 2 }),
  where: fc.array(condition, { maxLength: 2 }),
  sort: fc.option(fc.record({ field, isDescending: fc.boolean() }), { nil: undefined, freq: 3 }),
})

async function indexAll(series: string) {
  while (await indexBatch(api.store.database, series, 25));
}

async function count(rows: string): Promise<number> {
  return (await api.query(`select count(*)::int as count from ${rows}`)).rows[0].count
}

let name: string

/** Some records are indexed once, some twice, some have changed since, and some never were. */
beforeAll(async () => {
  const series = await seededSeries(api, ['x', 'y'])
  name = series.name
  const histories = fc.sample(fc.array(version, { minLength: 1, maxLength: 4 }), { seed: 1, numRuns: 70 })
  const write = (n: number, versions: (typeof histories)[number]) =>
    series.write(`k${n}`, versions, HOSTS[n % 2])
  for (const [n, versions] of histories.entries())
    await write(
      n,
      versions.toSorted((a, b) => a.day - b.day),
    )
  await indexAll(name)
  const later = fc.sample(version, { seed: 2, numRuns: 35 })
  for (const [n, each] of later.slice(0, 20).entries()) await write(n, [{ ...each, day: 6 + (n % 2) }])
  await indexAll(name)
  for (const [n, each] of later.slice(20).entries()) await write(60 + n, [{ ...each, day: 8 }])
})

test('every plan finds what reading all the records finds, from any position', async () => {
  const { database } = api.store
  const series = await findSeries(database, name)
  const outcomes = { found: 0, gaveUp: 0 }
  await fc.assert(
    fc.asyncProperty(filter, fc.nat(), fc.nat(), fc.boolean(), async (filter, start, choice, isSieved) => {
      const all = (await findRecords(database, name, { filter, after: undefined, take: 100 }))!
      const skipped = start % (all.length + 1)
      const after = skipped > 0 ? readPosition(all[skipped - 1]!.position) : undefined
      const expected = all.slice(skipped, skipped + 6).map(({ id }) => id)

      const terms = termsOf(series, filter)
      const term = terms[choice % terms.length]!
      const walked = terms.find(({ field }) => field === filter.sort?.field) ?? term
      const sieves = isSieved ? terms.filter((each) => each !== walked) : []
      const plans: Plan[] = [
        { kind: 'read', term },
        { kind: 'walk', term: walked, sieves, budget: choice % 3 === 0 ? 7 : 1000 },
      ]
      for (const plan of plans) {
        const rows = await findRecords(database, name, { filter, after, take: 6 }, plan)
        if (!rows) outcomes.gaveUp++
        else outcomes.found += rows.length
        expect(rows?.map(({ id }) => id) ?? expected).toEqual(expected)
      }
      const cursor = skipped > 0 ? Buffer.from(all[skipped - 1]!.position).toString('base64url') : undefined
      const { items } = await listRecords(database, series, filter, { limit: 6, cursor })
      expect(items.map(({ id }) => id)).toEqual(expected)
    }),
    { seed: 3, numRuns: 150 },
  )
  expect(outcomes.found).toBeGreaterThan(300)
  expect(outcomes.gaveUp).toBeGreaterThan(0)
})

test('a field that is added later is empty in the records indexed before', async () => {
  const { name, path, writeValues } = await seededSeries(api, ['x'])
  await writeValues('x', [1, 2, 3])
  await indexAll(name)
  await api.query(`update series set fields = '["z", "x"]' where name = $1`, [name])
  do {
    expect(await api.list(`${path}/records?where=z=&sort=z`)).toHaveLength(3)
  } while (await indexBatch(api.store.database, name, 2))
  expect(await api.list(`${path}/records?where=z=&sort=z`)).toHaveLength(3)
  expect((await findSeries(api.store.database, name)).indexedFields).toEqual(['x', 'z'])
})

test('a record whose values are forgotten is still found, and leaves nothing in the index', async () => {
  const { name, path, write } = await seededSeries(api, ['x'])
  const id = await write('a', [{ day: 1, fields: { x: 1 } }])
  await indexAll(name)
  expect(await count(`record_values where record_id = '${id}'`)).toBe(3)
  await api.store.database.sqlTransaction((sql) => forgetValues(sql, [id]))
  expect(await count(`record_values where record_id = '${id}'`)).toBe(0)
  expect(await api.list(`${path}/records?where=x=1`)).toHaveLength(1)
})

test('only large series are indexed', async () => {
  const [small, large] = [await seededSeries(api, ['x']), await seededSeries(api, ['x'])]
  const ids = [
    await small.write('a', [{ day: 1, fields: {} }]),
    await large.write('a', [{ day: 1, fields: {} }]),
  ]
  await api.query('update series_hosts set present = 5000 where series = $1', [large.name])
  await indexValues(api.store.database, new AbortController().signal)
  expect(await count(`records where is_indexed and id = '${ids[0]}'`)).toBe(0)
  expect(await count(`records where is_indexed and id = '${ids[1]}'`)).toBe(1)
})
