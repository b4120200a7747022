import { expect, test } from 'vitest'
import { backfillJobs } from '../../apps/core/store/backfill/progress.ts'
import { createReader } from '../../apps/core/reading/threads/reader.ts'
import { createBackfiller } from '../../apps/worker/background/backfill.ts'
import { pagedShop, told, watchOf } from '../records/watch.ts'
import { silentLog } from '../support/database.ts'
import { useTestService } from '../support/service.ts'
import { html, linksTo, status } from '../support/site.ts'

const service = useTestService()

/** Leaves the page versions as format 1 stored them, and converts them. */
async function convertAgain(host: string) {
  await service.store.database.query(`
    TRUNCATE records, record_versions, record_values, placements, series_pages, series_hosts;
    UPDATE states SET variant = NULL, basis = (basis::jsonb - '{reader,bodyHash,subject,count,digest}'::text[])::json;
    UPDATE jobs SET records = '{}', warnings = NULL, settled_host = NULL;
    INSERT INTO backfills (host) VALUES ('${host}')`)
  const reader = createReader({ threads: 1 })
  // Two workers at once.
  const workers = [0, 1].map(() => createBackfiller({ store: service.store, reader, log: silentLog }))
  await Promise.all(workers.map((worker) => worker.run(new AbortController().signal)))
  await reader.close()
  expect(await backfillJobs(service.store.database)).toBe(false)
}

test('the page versions of a listing give the records, changes and counts that its runs would have', async () => {
  const shop = await pagedShop(service)
  const days = [
    { a: 1, b: 20, c: 3 },
    { z: 9, a: 1, b: 15, c: 3 },
    { z: 9, b: 15, c: 3 },
    { z: 9, b: 15, c: 3 },
    { a: 2, b: 15, c: 3 },
  ]
  const ids: string[] = []
  for (const stock of days) ids.push((await shop.run(stock)).job.id)
  const known = async () => ({
    records: (await shop.records('state=all&sort=sku')).map(
      ({ key, fields, state, firstSeenAt, lastSeenAt }) => [key, fields, state, firstSeenAt, lastSeenAt],
    ),
    changes: await Promise.all(ids.map(async (id) => told(await service.list(`/jobs/${id}/changes`)))),
    counts: await Promise.all(ids.map(async (id) => (await service.get(`/jobs/${id}`)).records)),
    states: (await service.get(shop.path)).counts,
  })
  const live = await known()
  expect(live.changes.at(-1)).toEqual(['back a 1>2', 'gone z'])
  await convertAgain(shop.site.host)
  expect(await known()).toEqual(live)
  expect((await shop.run({ a: 2, b: 10 })).changes).toEqual(['changed b 15>10', 'gone c'])
})

test('a page that answered 404 is gone, and the first run afterwards is judged against the history', async () => {
  const site = await service.site({ '/a': html('<b>1</b>'), '/b': html('<b>2</b>') })
  const watch = watchOf(service, site.host, {
    urls: [site.url('/a'), site.url('/b')],
    extract: { fields: { price: 'b' } },
  })
  await watch.run()
  site.routes['/b'] = status(404)
  const { job } = await watch.run()
  await convertAgain(site.host)
  expect(told(await service.list(`/jobs/${job.id}/changes`))).toEqual(['gone /b'])
  site.routes['/a'] = html('<u>1</u>')
  const redesigned = await watch.run()
  expect([redesigned.changes, await redesigned.warnings()]).toEqual([['changed /a 1>null'], ['field_empty']])
})

test("a schedule does not remove another's converted records, whose start URL is not known", async () => {
  const routes = { '/a': linksTo('/p'), '/b': linksTo('/p'), '/p': html('<b>1</b>') }
  const sites = [await service.site(routes), await service.site(routes)]
  const ids: string[] = []
  const run = async (id: string) =>
    (await service.result((await service.post(`/schedules/${id}/run`)).id)).job
  for (const site of sites) {
    const job = {
      name: 'shops',
      urls: [site.url('/a'), site.url('/b')],
      follow: true,
      extract: { fields: { price: 'b' } },
    }
    ids.push((await service.post('/schedules', { cron: '0 6 1 1 *', job })).id)
    await run(ids.at(-1)!)
  }
  await convertAgain(sites[1]!.host)
  expect((await run(ids[0]!)).records.gone).toBe(0)
  expect((await service.get('/series/shops')).counts).toMatchObject({ gone: 0, unwatched: 0 })
})
