import { parse } from 'csv-parse/sync'
import { parquetReadObjects } from 'hyparquet'
import { expect, test } from 'vitest'
import { seriesTable } from '../../apps/core/exports/series-table.ts'
import { findSeries } from '../../apps/core/store/queries/series.ts'
import { problem, useApi } from './harness.ts'
import { seededSeries } from './record-seeds.ts'

const api = useApi()

async function rowsOf(path: string, query: string) {
  const { body, statusCode } = await api.send('GET', `${path}/export?${query}`)
  expect(statusCode, body).toBe(200)
  return body
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
}

async function shop() {
  const series = await seededSeries(api, ['sku', 'price'])
  await series.write('a', [
    { day: 1, fields: { sku: '007', price: 30 } },
    { day: 3, fields: { sku: '008', price: 20 } },
  ])
  await series.write('b', [
    { day: 2, fields: { sku: '100', price: 25 } },
    { day: 4, fields: { sku: '100', price: 25 }, state: 'gone' },
  ])
  return series
}

test.each([
  ['', [20]],
  ['state=all&sort=-price', [25, 20]],
  ['at=2026-01-02&sort=price', [25, 30]],
  ['where=price>99', []],
  ['view=history', [30, 20, 25]],
  ['view=history&state=gone', [25]],
  ['view=history&at=2026-01-02', [30, 25]],
  ['view=history&from=2026-01-02&to=2026-01-02', [25]],
  ['view=changes&kind=new', [25, 30]],
])('export?%s', async (query, prices) => {
  expect((await rowsOf((await shop()).path, query)).map((row) => row.price)).toEqual(prices)
})

test('a change has a row for each changed field', async () => {
  const rows = await rowsOf((await shop()).path, 'view=changes&from=2026-01-03')
  expect(rows.map(({ kind, field, before, after }) => [kind, field, before, after])).toEqual([
    ['gone', null, null, null],
    ['changed', 'sku', '007', '008'],
    ['changed', 'price', 30, 20],
  ])
})

test('a Parquet column is of numbers only if all its values are', async () => {
  const { path, write } = await shop()
  await write('c', [{ day: 5, fields: { sku: 7, price: null } }])
  const { rawPayload } = await api.send('GET', `${path}/export?format=parquet`)
  const rows = await parquetReadObjects({ file: new Uint8Array(rawPayload).buffer })
  expect(rows.map(({ sku, price }) => [sku, price])).toEqual([
    ['008', 20],
    ['7', null],
  ])
})

test('a field with the name of a fixed column keeps its value', async () => {
  const { path, write } = await seededSeries(api, ['state', 'fields.state', 'constructor'], 'a"\r\nb/é')
  await write('a', [{ day: 1, fields: { state: 'Ohio', 'fields.state': 'Utah' } }])
  const reply = await api.send('GET', `${path}/export?format=csv`)
  expect(reply.headers['content-disposition']).toBe('attachment; filename="a-b-records.csv"')
  expect(parse(reply.body, { columns: true, bom: true })).toMatchObject([
    { state: 'present', 'fields.state': 'Ohio', 'fields.state_2': 'Utah', constructor: '' },
  ])
})

test('nothing is lost or repeated between batches', async () => {
  const { path, write } = await seededSeries(api, ['n', 'text'])
  const versions = Array.from({ length: 120 }, (_, n) => ({
    day: 1,
    fields: { n, text: 'x'.repeat(4000) },
  }))
  await write('long', versions)
  for (let n = 120; n < 340; n++) await write(`k${n}`, [{ day: n, fields: { n, text: 'x'.repeat(n * 5) } }])
  const numbers = Array.from({ length: 340 }, (_, n) => n)
  const exported = async (query: string) => (await rowsOf(path, query)).map((row) => row.n)
  expect(await exported('view=history')).toEqual(numbers)
  expect(await exported('view=changes')).toEqual(numbers.toReversed())
  expect(await exported('sort=-n')).toEqual(numbers.slice(119).toReversed())
})

test.each(['records', 'history'] as const)(
  'an export of %s fails if a record is deleted meanwhile',
  async (view) => {
    const { name } = await shop()
    const { database } = api.store
    const series = await findSeries(database, name)
    const table = await seriesTable(
      database,
      series,
      { view, filter: {} },
      'csv',
      new AbortController().signal,
    )
    await api.query(`delete from records where key::text = '"a"'`)
    const readAll = async () => {
      for await (const rows of table.batches) expect(rows).toBeDefined()
    }
    await expect(readAll()).rejects.toThrow('deleted during the export')
  },
)

test.each([
  ['view=changes&sort=price', 'sort does not apply to view=changes'],
  ['kind=new', 'kind does not apply to view=records'],
  ['jobId=7', 'jobId must be the id of a job'],
])('export?%s is refused', async (query, detail) => {
  expect(problem(await api.send('GET', `${(await shop()).path}/export?${query}`), 400)).toContain(detail)
})
