import { parse } from 'csv-parse/sync'
import { parquetReadObjects } from 'hyparquet'
import { expect, test } from 'vitest'
import { until, useTestService } from '../support/service.ts'
import { html, openSite, status } from '../support/site.ts'
import { watchOf } from './watch.ts'

const service = useTestService()
const extract = { each: 'li', key: 'name', fields: { name: 'i', open: { css: 'b', type: 'boolean' } } }
const listing = (words) =>
  html(words.map((word, index) => `<li><i>${'abc'[index]}</i><b>${word}</b></li>`).join(''))

test('a boolean is counted, compared, alerted on, searched and exported', async () => {
  const site = await service.site({ '/': listing(['Yes', 'No', 'Soon']) })
  const tool = await openSite({ '*': status(200) })
  await service.call('PUT', '/channels/ops', { type: 'ntfy', url: tool.url('/ops') })
  const alerts = [{ channel: 'ops', when: [{ field: 'open', becomes: false }, { kind: 'changed' }] }]
  const watch = watchOf(service, 'offices', { urls: [site.url()], extract, alerts })

  const first = await watch.run()
  const { fields } = await service.get(`/jobs/${first.job.id}/health`)
  expect(fields.open).toMatchObject({ filled: 2, empty: 1 })

  site.routes['/'] = listing(['No', 'Yes', 'Soon'])
  const { job, changes } = await watch.run()
  expect(changes).toEqual(['changed a true>false', 'changed b false>true'])
  const delivery = await until(async () => (await service.list(`/jobs/${job.id}/deliveries`))[0])
  expect(delivery.payload.data.changes).toMatchObject([{ key: 'a', fields: { open: false } }])

  const keys = async (query) => (await watch.records(query)).map(({ key }) => key).join('')
  const queries = [
    'where=open=true',
    'where=open=False',
    'where=open=',
    'where=open!=TRUE&sort=name',
    'sort=-open',
  ]
  expect(await Promise.all(queries.map(keys))).toEqual(['b', 'a', 'c', 'ac', 'bac'])

  const file = async (path) => (await fetch(service.base + path)).arrayBuffer()
  const rows = await parquetReadObjects({ file: await file(`${watch.path}/export?sort=name&format=parquet`) })
  expect(rows.map(({ open }) => open)).toEqual([false, true, null])
  for (const path of [`${watch.path}/export?sort=name&format=csv`, `/jobs/${job.id}/export?format=csv`]) {
    const table = parse(Buffer.from(await file(path)), { columns: true, bom: true })
    expect(table.map(({ open }) => open)).toEqual(['false', 'true', ''])
  }
})

test('false is a key', async () => {
  const site = await service.site({ '/': listing(['No', 'Yes']) })
  const watch = watchOf(service, 'keys', { urls: [site.url()], extract: { ...extract, key: 'open' } })
  await watch.run()
  site.routes['/'] = listing(['Yes', 'No'])
  expect((await watch.run()).changes).toEqual(['changed false a>b', 'changed true b>a'])
})
