import { beforeAll, describe, expect, test } from 'vitest'
import { problem, useApi } from './harness.ts'
import { day, seededSeries } from './record-seeds.ts'

const api = useApi()

async function values(path: string, query: string | string[][]) {
  const records = await api.list(`${path}/records?${new URLSearchParams(query).toString()}`)
  return records.map((record) => record.fields.x)
}

describe('a field with values of every type', () => {
  const all = [20, '007', null, -3.5, ['M', 9], 'Éclair 50%', 7, '', 100, '2026-03-01', [], '20', 0]
  let path: string
  beforeAll(async () => {
    const series = await seededSeries(api, ['x', 'later'])
    await series.writeValues('x', all)
    path = series.path
  })

  test.each([
    ['x=007', ['007', 7]],
    ['x=20', [20, '20']],
    ['x = 2e1', [20]],
    ['x=M', [['M', 9]]],
    ['x=-0', [0]],
    ['x<-1', [-3.5]],
    ['x>=2026-03', [['M', 9], 'Éclair 50%', '2026-03-01']],
    ['x>99', [['M', 9], 'Éclair 50%', 100]],
    ['x=', [null, '', []]],
    ['x!=', [20, '007', -3.5, ['M', 9], 'Éclair 50%', 7, 100, '2026-03-01', '20', 0]],
    ['x!=20', all.filter((value) => value !== 20 && value !== '20')],
    ['later=', all],
    ["x='; drop table records; --", []],
  ])('where=%s', async (where, expected) => {
    expect(await values(path, [['where', where]])).toEqual(expected)
  })

  test('every where must hold', async () => {
    expect(await values(path, 'where=x>=7&where=x<=7')).toEqual([7])
  })

  test('empty values sort last both ways', async () => {
    const filled = [-3.5, 0, 7, 20, 100, '007', '20', '2026-03-01', 'Éclair 50%', ['M', 9]]
    expect(await values(path, 'sort=x')).toEqual([...filled, null, '', []])
    expect(await values(path, 'sort=-x')).toEqual([...filled.toReversed(), [], '', null])
  })

  test.each([
    ['éCLAIR', ['Éclair 50%']],
    ['%', ['Éclair 50%']],
    ['.', [-3.5]],
    ['m', [['M', 9]]],
    ['x', []],
    ['null', []],
    ['"[(\\ß', []],
  ])('q=%s is looked for in values only, as plain text', async (q, expected) => {
    expect(await values(path, [['q', q]])).toEqual(expected)
  })

  test.each([
    ['where=y=1', 'no field "y". Its fields are: x, later.'],
    ['sort=-y', 'no field "y"'],
    ['where=x', 'such as price<20'],
    ['where=x<', 'no value to compare with'],
    ['at=soon', 'at must be an ISO 8601'],
    ['state=lost', 'must be one of present, gone, unwatched, all'],
    ['cursor=abc', 'cursor is not from this list'],
    ['where=x=1&'.repeat(21), 'the limit is 20'],
  ])('%s is refused', async (query, detail) => {
    expect(problem(await api.send('GET', `${path}/records?${query}`), 400)).toContain(detail)
  })

  test('a cursor is refused in another order', async () => {
    const { nextCursor } = await api.get(`${path}/records?sort=x&limit=1`)
    problem(await api.send('GET', `${path}/records?sort=-x&cursor=${nextCursor}`), 400)
  })
})

test('large records come in shorter slices, with short cursors', async () => {
  const { path, writeValues } = await seededSeries(api, ['x'])
  await writeValues(
    'x',
    ['a', 'b', 'c'].map((letter) => letter.repeat(2_500_000)),
  )
  for (const list of ['records?sort=x', 'changes?kind=new']) {
    const first = await api.get(`${path}/${list}`)
    const second = await api.get(`${path}/${list}&cursor=${first.nextCursor}`)
    expect([first.items.length, second.items.length, second.nextCursor]).toEqual([2, 1, null])
    expect(first.nextCursor.length).toBeLessThan(1000)
  }
})

describe('a record that changed, went and came back', () => {
  let path: string
  let id: string
  beforeAll(async () => {
    const series = await seededSeries(api, ['x'])
    path = series.path
    id = await series.write('a', [
      { day: 2, fields: { x: 1 } },
      { day: 4, fields: { x: 2 } },
      { day: 6, fields: { x: 2 }, state: 'gone' },
      { day: 8, fields: { x: 3 } },
    ])
    await series.write('b', [{ day: 5, fields: { x: 9 } }], 'b.example')
  })

  test.each([
    ['at=2026-01-01', []],
    ['at=2026-01-04', [2]],
    ['at=2026-01-07', [9]],
    ['at=2026-01-07&state=gone', [2]],
    ['at=2026-01-05&where=x<3', [2]],
    ['at=2026-01-05&sort=-x', [9, 2]],
    ['host=WWW.b.example', [9]],
    ['sort=changedAt', [9, 3]],
    ['sort=-changedAt', [3, 9]],
    ['at=2026-01-05&sort=-changedAt', [9, 2]],
    ['sort=-host', [9, 3]],
  ])('records?%s', async (query, expected) => {
    expect(await values(path, query)).toEqual(expected)
  })

  test('has the times that were known then', async () => {
    const [record] = await api.list(`${path}/records?at=2026-01-07&state=gone`)
    const times = [record.firstSeenAt, record.lastSeenAt, record.changedAt, record.goneAt]
    expect(times).toEqual([2, 4, 6, 6].map((number) => day(number).toISOString()))
  })

  test('has a gap in its history', async () => {
    const history = await api.list(`${path}/records/${id}/history`)
    expect(history.map(({ fields, from }) => [fields.x, new Date(from)])).toEqual([
      [3, day(8)],
      [2, day(4)],
      [1, day(2)],
    ])
  })

  test('is read by its id, with a timeline that names the gap', async () => {
    expect(await api.get(`${path}/records/${id}`)).toEqual((await api.list(`${path}/records`))[0])
    const timeline = await api.list(`${path}/records/${id}/timeline`)
    expect(timeline.map(({ kind, to, diff }) => [kind, to && new Date(to), diff[0]?.before])).toEqual([
      ['back', day(8), 2],
      ['gone', null, undefined],
      ['changed', day(4), 1],
      ['new', day(2), undefined],
    ])
  })

  test('has a trend with no value while it was gone, and none from after a date', async () => {
    const trend = async (query: string) =>
      (await api.get(`${path}/trends?id=${id}&${query}`)).items.map(({ points }) =>
        points.map(({ value }) => value),
      )
    expect(await trend('field=x')).toEqual([[1, 2, null, 3]])
    expect(await trend('field=x&at=2026-01-05')).toEqual([[1, 2]])
    expect(await trend('field=x&at=2026-01-01')).toEqual([])
  })

  test.each([
    ['trends', 'id'],
    ['trends?id=7', 'id must be the id of a record'],
    ['trends?id=7&field=y', 'no field "y"'],
    [`trends?${'id=7&'.repeat(101)}`, 'the limit is 100'],
    ['products', 'no field named gtin'],
  ])('bad question %# is refused', async (query, detail) => {
    expect(problem(await api.send('GET', `${path}/${query}`), 400)).toContain(detail)
  })

  test.each([
    ['', ['back', 'gone', 'new', 'changed', 'new']],
    ['kind=gone,changed,gone', ['gone', 'changed']],
    ['host=b.example', ['new']],
    ['from=2026-01-04&to=2026-01-05', ['new', 'changed']],
  ])('changes?%s', async (query, kinds) => {
    expect((await api.list(`${path}/changes?${query}`)).map((change) => change.kind)).toEqual(kinds)
  })

  test('a wrong filter of changes is named', async () => {
    expect(problem(await api.send('GET', `${path}/changes?kind=chnged`), 400)).toContain('Did you mean')
    expect(problem(await api.send('GET', `${path}/changes?to=x`), 400)).toMatch(/^to must be/)
    problem(await api.send('GET', `${path}/changes?from=2026-02-01&to=2026-01-01`), 400)
  })

  test('is not found through another series', async () => {
    const other = await seededSeries(api, ['x'])
    problem(await api.send('GET', `${other.path}/records/${id}/history`), 404)
    problem(await api.send('GET', `${path}/records/7/history`), 404)
    problem(await api.send('GET', `${other.path}/records/${id}`), 404)
    expect(await api.get(`${other.path}/trends?id=${id}`)).toEqual({ items: [] })
  })
})

test('a trend has only the latest versions', async () => {
  const { path, write } = await seededSeries(api, ['x'])
  const id = await write(
    'a',
    Array.from({ length: 35 }, (_, x) => ({ day: x + 1, fields: { x } })),
  )
  const [{ points }] = (await api.get(`${path}/trends?id=${id}&field=x`)).items
  expect([points.length, points[0].value, points.at(-1).value]).toEqual([30, 5, 34])
})

test("search, but not q, finds a page's URL as people see it", async () => {
  const { path, write } = await seededSeries(api, ['x'])
  const id = await write('a', [{ day: 1, fields: { x: 1 } }])
  await write('b', [{ day: 2, fields: { x: 2 } }])
  const url = 'https://www.a.example/caf%C3%A9%20cr%c3%a8me/(1)?size=50%25'
  await api.query('update record_versions set page_url = $2 where record_id = $1', [id, url])
  for (const q of [url, 'http://www.a.example/caf', 'a.example/café crème/(1)', 'CAFÉ', 'size=50%']) {
    expect(await values(path, [['search', q]]), q).toEqual([1])
    expect(
      await values(path, [
        ['search', q],
        ['at', '2026-02-01'],
      ]),
      q,
    ).toEqual([1])
  }
  expect(await values(path, 'search=a.example/cafe')).toEqual([])
  expect(await values(path, 'q=a.example')).toEqual([])
})

test('products are grouped by GTIN however it is written', async () => {
  const { path, write } = await seededSeries(api, ['name', 'price', 'currency', 'EAN'])
  const offers = [
    ['a', '036000291452', 12, 'EUR'],
    ['b', '0 036000 29145-2', 9, 'eur'],
    ['c', '00036000291452', 5, 'GBP'],
    ['d', 36000291452, null, 'EUR'],
    ['a', '4006381333931', 3, 'EUR'],
    ['b', '96385074', 4, 'EUR'],
    ['a', '0000000000000', 1, 'EUR'],
    ['b', 'n/a', 1, 'EUR'],
    ['c', null, 1, 'EUR'],
  ] as const
  for (const [index, [shop, EAN, price, currency]] of offers.entries())
    await write(
      String(index),
      [{ day: 1, fields: { name: `Item ${index}`, EAN, price, currency } }],
      `${shop}.example`,
    )
  await write('gone', [{ day: 1, fields: { EAN: '036000291452', price: 1 }, state: 'gone' }])

  const products = await api.list(`${path}/products`)
  expect(products.map(({ gtin, shops }) => `${gtin} ${shops}`)).toEqual([
    '00036000291452 4',
    '00000096385074 1',
    '04006381333931 1',
  ])
  expect(products[0].offers.map(({ price, currency }) => `${price} ${currency}`)).toEqual([
    '9 EUR',
    '12 EUR',
    '5 GBP',
    'null EUR',
  ])
  for (const query of ['gtin=036000291452', 'search=item 2'])
    expect(await api.get(`${path}/products?${query}`)).toEqual({
      items: [products[0]],
      nextCursor: null,
      withoutGtin: query.startsWith('gtin') ? undefined : 3,
    })
  expect(await api.list(`${path}/products?gtin=none`)).toEqual([])
})

test('a series sums its hosts, and shows only the first of many warnings', async () => {
  const { name, path, write } = await seededSeries(api, ['x'], 'Läden / 2026')
  for (const host of ['a.example', 'b.example']) await write('k', [{ day: 1, fields: { x: 1 } }], host)
  const warnings = Array.from({ length: 15 }, () => ({
    code: 'field_empty',
    host: null,
    field: 'x',
    message: 'Empty.',
  }))
  await api.query('update series_hosts set present = 3, gone = 1, warnings = $2 where series = $1', [
    name,
    JSON.stringify(warnings),
  ])
  const series = await api.get(path)
  expect(series).toMatchObject({ series: name, hosts: 2, lastRun: null, warningCount: 30 })
  expect([series.counts, series.warnings.length]).toEqual([{ present: 6, gone: 2, unwatched: 0 }, 20])
  expect(await api.list('/series')).toContainEqual(series)
})

test.each(['', '/records', '/changes', '/export'])('an unknown series has no %s', async (part) => {
  expect(problem(await api.send('GET', `/series/none${part}`), 404)).toContain('no series named "none"')
})
