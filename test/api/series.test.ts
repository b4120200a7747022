import { describe, expect, test } from 'vitest'
import { createClient } from '../../apps/client/index.ts'
import { getSeries } from '../../apps/core/store/queries/series.ts'
import { indexBatch } from '../../apps/core/store/value-index/index-values.ts'
import { told } from '../records/watch.ts'
import { useTestService } from '../support/service.ts'
import { html, plainPage, status } from '../support/site.ts'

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

describe('the list of watches', () => {
  const daily = (job: object) => service.post('/schedules', { job, cron: '0 6 * * *' })
  const run = async ({ id }) => (await service.result((await service.post(`/schedules/${id}/run`)).id)).job
  const found = async (query: string) => (await service.list(`/series?${query}`)).map(({ title }) => title)

  test('gives the latest changes, which are not what the first run found', async () => {
    const shop = await watchedShop('latest')
    const latest = async () => told((await service.list('/series?q=LATEST&changes=2'))[0].latestChanges)
    await shop.run({ kettle: 30, pan: 20, wok: 10 })
    const doubts = async () => (await service.get(`${shop.path}?changes=0`)).lastRunDoubts
    expect([await latest(), await doubts()]).toEqual([[], ['first_run']])
    await shop.run({ kettle: 25, pan: 20, wok: 10 })
    expect([await latest(), await doubts()]).toEqual([['changed kettle 30>25'], []])
    await shop.run({ kettle: 25, pan: 21, wok: 10, sieve: 5 })
    expect(await latest()).toEqual(['changed pan 20>21', 'new sieve'])
    expect(await service.get(shop.path)).not.toHaveProperty('latestChanges')
  })

  test('cuts long texts near their first difference', async () => {
    const site = await service.site({ '/': ({ nth }) => html(`<p>${'word '.repeat(400)}edition ${nth}</p>`) })
    const request = { series: 'long', urls: [site.url()], extract: { fields: { text: 'p' } } }
    await service.crawl(request)
    await service.crawl(request)
    const [{ fields, diff }] = (await service.get('/series/long?changes=1')).latestChanges
    expect([fields.text.length, diff[0].after]).toEqual([301, expect.stringMatching(/^….{32}edition 2$/)])
  })

  test('names a watch for a person, and finds it by that name, before its first run', async () => {
    const unnamed = await daily({ urls: ['www.unnamed.example/a'] })
    const renamed = await daily({ name: 'Old name', urls: ['shop.example/a', 'shop.example/b'] })
    await service.call('PATCH', `/schedules/${renamed.id}`, { job: { ...renamed.job, name: '100% wool' } })
    expect([await found('q=unnamed.ex'), await found('q=0%25')]).toEqual([['unnamed.example'], ['100% wool']])
    expect(await service.get(`/series/${unnamed.series}`)).toMatchObject({
      lastRun: null,
      attention: [],
      scheduleCount: 1,
      schedules: [{ id: unnamed.id, urlCount: 1, alertCount: 0, nextRunAt: unnamed.nextRunAt }],
    })
  })

  test('puts first what needs attention, until a retry has mended it', async () => {
    const site = await service.site({ '/good': plainPage, '/bad': status(500) })
    const job = (series: string, path: string) => ({ series, urls: [site.url(path)], maxAttempts: 1 })
    await service.crawl(job('order a', '/good'))
    await daily(job('order b', '/good'))
    const failed = await run(await daily(job('order c', '/bad')))
    expect((await service.get('/series/order c')).lastRun.firstIncompleteHost).toBe(site.host)
    await run(await daily(job('order c', '/good')))

    const client = createClient({ baseUrl: service.base })
    const inOrder = []
    for await (const { series, attention } of client.iterate('listSeries', {
      query: { q: 'order ', sort: 'attention', limit: 1 },
    }))
      inOrder.push([series, ...attention])
    expect(inOrder).toEqual([['order c', 'run_not_whole'], ['order b'], ['order a']])
    expect(await found('q=order&only=attention')).toEqual(['order c'])
    expect(await found('q=order&only=scheduled')).toEqual(['order b', 'order c'])

    site.routes['/bad'] = plainPage
    await service.result((await service.post(`/jobs/${failed.id}/retry`)).id)
    expect(await found('q=order&only=attention')).toEqual([])
  })

  test('puts a watch that has changed before one that has not', async () => {
    const [calm, moved] = [await watchedShop('news-a'), await watchedShop('news-b')]
    for (const price of [1, 2]) await Promise.all([calm.run({ pan: 1 }), moved.run({ pan: price })])
    expect(await found('q=news-&sort=attention')).toEqual(['news-b', 'news-a'])
  })

  test('says that a run was skipped, or that no worker has come to it', async () => {
    const site = await service.site({ '/': plainPage })
    const schedule = await daily({ series: 'missed', urls: [site.url()] })
    const attention = async () => (await service.get('/series/missed')).attention
    const { id } = await run(schedule)
    await service.store.database.query(
      `insert into schedule_runs (schedule_id, slot, outcome)
       select schedule_id, slot + interval '1 ms', 'skipped' from schedule_runs where job_id = $1`,
      [id],
    )
    expect(await attention()).toEqual(['run_missed'])
    await run(schedule)
    expect(await attention()).toEqual([])

    // Within a transaction, where the service's own worker cannot start it.
    const late = await service.store.database.transaction(async (db) => {
      await db.query(`update schedules set next_run_at = now() - interval '1 hour' where id = $1`, [
        schedule.id,
      ])
      const series = await getSeries(db, 'missed')
      await db.query('delete from schedules where id = $1', [schedule.id])
      return series
    })
    expect(late.attention).toEqual(['run_missed'])
  })

  test('looks for no repair when asked not to', async () => {
    const shop = await watchedShop('emptied')
    await shop.run({ kettle: 30, pan: 20 })
    await shop.run({ kettle: NaN, pan: NaN })
    const [quick] = await service.list('/series?q=emptied&only=attention&offers=none')
    expect([quick.attention, Object.keys(quick.warnings[0])]).toEqual([
      ['warnings'],
      ['code', 'host', 'field', 'message'],
    ])
    expect((await service.get(shop.path)).warnings[0]).toHaveProperty('noSuggestion')
  })

  test('"run now" starts one run for one Idempotency-Key, also after that run has ended', async () => {
    const site = await service.site({ '/': plainPage })
    const { id } = await daily({ urls: [site.url()] })
    const start = async () =>
      (await service.send('POST', `/schedules/${id}/run`, undefined, { 'idempotency-key': id })).body.id
    const first = await start()
    await service.result(first)
    expect([await start(), (await service.list(`/schedules/${id}/runs`)).length]).toEqual([first, 1])
  })
})
