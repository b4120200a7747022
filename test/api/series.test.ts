import { expect, test } from 'vitest'
import { createClient } from '../../apps/client/index.ts'
import { indexBatch } from '../../apps/core/store/value-index/index-values.ts'
import { useTestService } from '../support/service.ts'
import { html } from '../support/site.ts'

const service = useTestService()

const extract = { each: 'li', key: 'name', fields: { name: 'i', price: { css: 'b', type: 'number' } } }

async function watchedShop(series: string) {
  let prices: Record<string, number> = {}
  const items = () => Object.entries(prices).map(([name, price]) => `<li><i>${name}</i><b>${price}</b></li>`)
  const site = await service.site({ '/': () => html(`<ul>${items().join('')}</ul>`) })
  return {
    host: new URL(site.url()).hostname,
    path: `/series/${series}`,
    async run(now: Record<string, number>) {
      prices = now
      const { job } = await service.crawl({ series, urls: [{ url: site.url(), meta: { shop: 1 } }], extract })
      service.clock.advanceTo(service.clock.now() + 60_000)
      return job
    },
    async index() {
      while (await indexBatch(service.store.database, series, 100));
    },
  }
}

test.each([false, true])(
  'the records at a time are those that were listed then (indexed: %s)',
  async (isIndexed) => {
    const shop = await watchedShop(`past-${isIndexed}`)
    const days: Record<string, number>[] = [
      { a: 9, b: 100, c: 30 },
      { a: 9, b: 100, c: 30 },
      { a: 9, b: 20, d: 4 },
      { a: 9, b: 20, c: 31, d: 4 },
    ]
    const listed = new Map<string, unknown>()
    for (const prices of days) {
      const job = await shop.run(prices)
      listed.set(job.finishedAt, await service.list(`${shop.path}/records?state=all&sort=price`))
      if (isIndexed) await shop.index()
    }
    for (const [at, records] of listed) {
      expect(await service.list(`${shop.path}/records?state=all&sort=price&at=${at}`)).toEqual(records)
    }
  },
)

test('a run shows in its series, its changes, the history and the exports', async () => {
  const shop = await watchedShop('runs')
  await shop.run({ a: 9, b: 100, c: 30 })
  const job = await shop.run({ a: 9, b: 20, d: 4 })
  expect(await service.get(shop.path)).toMatchObject({
    fields: ['name', 'price'],
    lastRun: { id: job.id, records: { new: 1, changed: 1, gone: 1 } },
    counts: { present: 3, gone: 1, unwatched: 0 },
  })
  const changes = await service.list(`/jobs/${job.id}/changes`)
  expect(changes.map(({ key, kind }) => `${key} ${kind}`).toSorted()).toEqual([
    'b changed',
    'c gone',
    'd new',
  ])

  const client = createClient({ baseUrl: service.base })
  const path = { series: 'runs' }
  const { items } = await client.call('listRecords', { path, query: { where: ['price>10', 'price<50'] } })
  expect(items).toMatchObject([{ key: 'b', host: shop.host, meta: { shop: 1 }, headers: {} }])
  const history = () => service.list(`${shop.path}/records/${items[0]!.id}/history`)
  expect(await history()).toMatchObject(
    [20, 100].map((price) => ({ fields: { price }, snapshotId: expect.any(String) })),
  )
  await service.store.database.query('delete from snapshots')
  expect(await history()).toMatchObject([{ snapshotId: null }, { snapshotId: null }])

  const lines = async (view: 'records' | 'history' | 'changes') =>
    (await client.call('exportSeries', { path, query: { view, jobId: job.id } })).trim().split('\n').length
  expect([await lines('records'), await lines('history'), await lines('changes')]).toEqual([2, 2, 3])
})

test('erasure leaves the series known, and nothing in the value index', async () => {
  const shop = await watchedShop('erased')
  await shop.run({ Quillfeather: 1 })
  await shop.index()
  const entries = async () =>
    (
      await service.store.database.query(
        `select from record_values where position('Quillfeather' in value) > 0`,
      )
    ).rows
  expect(await entries()).toHaveLength(1)
  await service.call('DELETE', `/snapshots?host=${shop.host}`)
  expect(await entries()).toEqual([])
  expect(await service.list(`${shop.path}/records?state=all`)).toEqual([])
})
