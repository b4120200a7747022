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
  })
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
