import { expect, onTestFinished, test } from 'vitest'
import { applyRetention, purgeDeletedJobs } from '../../../apps/core/store/retention/retention.ts'
import { expireHistory } from '../../../apps/core/store/retention/expire-history.ts'
import { startTestService, useTestService } from '../../support/service.ts'
import { html, status, withEtag } from '../../support/site.ts'
import { tablesHolding } from '../../support/tables.ts'

const service = useTestService()
const DAY_MS = 86_400_000
const extract = { fields: { word: 'h1' } }
const statusOfBody = async (page) => (await service.send('GET', `/snapshots/${page.snapshotId}/body`)).status

const tablesWith = (text) => tablesHolding(service.store.database, text)

async function retain(days) {
  await applyRetention(service.store, days)
  await purgeDeletedJobs(service.store)
}

test('deleting a job removes its pages and the snapshots that only it used, and leaves its requests and the baseline', async () => {
  const site = await service.site({
    '/same': html('<h1>Same</h1>'),
    '/moving': (hit) => html(`<h1>Day ${Math.min(hit.nth, 2)}</h1>`),
  })
  const request = { urls: ['/same', '/moving'].map(site.url), extract }
  await service.crawl(request)
  const { job, pages } = await service.crawl(request)
  await service.call('DELETE', `/jobs/${job.id}`)
  await purgeDeletedJobs(service.store)
  expect(await tablesWith(job.id)).toEqual(['deleted_jobs', 'record_versions', 'requests'])
  expect(await Promise.all(pages.map(statusOfBody))).toEqual([200, 404])
  expect((await service.crawl(request)).job.counts.unchanged).toBe(2)
})

test('retention removes old jobs and superseded snapshots, and keeps what a recrawl needs', async () => {
  const site = await service.site({
    '/': (hit) => withEtag(hit, html(`<h1>Issue ${Math.min(hit.nth, 2)}</h1>`)),
  })
  const request = { urls: [site.url()], extract }
  const runs = [await service.crawl(request), await service.crawl(request)]
  service.clock.advance(20 * DAY_MS)
  await retain(30)
  expect(await statusOfBody(runs[0]!.pages[0])).toBe(200)
  service.clock.advance(20 * DAY_MS)
  await retain(30)
  for (const { job } of runs) expect(await tablesWith(job.id)).toEqual(['record_versions'])
  expect(await Promise.all(runs.map(({ pages }) => statusOfBody(pages[0])))).toEqual([404, 200])
  const { job, pages } = await service.crawl(request)
  expect(pages[0]).toMatchObject({ httpStatus: 304, change: 'unchanged' })
  expect(
    await service.list(`/series/${job.series}/history?url=${encodeURIComponent(site.url())}`),
  ).toHaveLength(2)
})

test('old history goes by a setting of its own, except for what was in force at the cut-off', async () => {
  const site = await service.site({
    '/kept': ({ nth }) => html(`<h1>Version ${Math.min(nth, 3)} of it</h1>`),
    '/lost': ({ nth }) => (nth === 1 ? html('<h1>Long lost</h1>') : status(404)),
  })
  const request = { series: site.host, urls: [site.url('/kept'), site.url('/lost')], extract }
  await service.crawl(request)
  await service.crawl(request)
  service.clock.advance(40 * DAY_MS)
  await service.crawl(request)
  await expireHistory(service.store, 30)
  expect(await tablesWith('Long lost')).toEqual(['bodies', 'states'])

  await retain(30)
  await expireHistory(service.store, 30)
  expect(await tablesWith('Long lost')).toEqual(['bodies'])
  expect(await tablesWith('Version 1 of it')).toEqual(['record_versions'])
  const [record, ...others] = await service.list(`/series/${site.host}/records?state=all`)
  const history = await service.list(`/series/${site.host}/records/${record.id}/history`)
  expect([others, history.map(({ fields }) => fields.word)]).toEqual([
    [],
    ['Version 3 of it', 'Version 2 of it'],
  ])
  expect((await service.get(`/series/${site.host}`)).counts).toEqual({ present: 1, gone: 0, unwatched: 0 })
  expect((await service.crawl(request)).pages[0].change).toBe('unchanged')
})

test('a snapshot that was the latest when its job expired goes with the job that replaced it', async () => {
  const site = await service.site({ '/': ({ nth }) => html(`<h1>Monthly ${nth}</h1>`) })
  const runs = []
  for (let month = 0; month < 2; month++) {
    runs.push(await service.crawl({ urls: [site.url()] }))
    service.clock.advance(31 * DAY_MS)
    await retain(30)
  }
  expect(await Promise.all(runs.map(({ pages }) => statusOfBody(pages[0])))).toEqual([404, 200])
})

test('passes that each read only what has grown old leave what one pass over everything would', async () => {
  // Its worker purges too, and so needs the setting.
  const own = await startTestService({ TREADLIGHT_RETAIN_HISTORY_DAYS: '10' })
  onTestFinished(() => own.stop())
  const site = await own.site({
    '/': ({ nth }) => html(`<h1>Week ${nth}.</h1>`),
    '/lost': ({ nth }) => (nth < 3 ? html('<h1>Went in the third</h1>') : status(404)),
  })
  const request = { series: site.host, urls: [site.url(), site.url('/lost')], extract, snapshots: false }
  const historyOf = async (path) =>
    (await own.list(`/series/${site.host}/history?url=${encodeURIComponent(site.url(path))}`)).map(
      ({ records }) => records[0].word,
    )
  let from
  for (let week = 1; week <= 6; week++) {
    await own.crawl(request)
    own.clock.advance(7 * DAY_MS)
    from = await expireHistory(own.store, 10, undefined, from)
    await applyRetention(own.store, 20)
    await purgeDeletedJobs(own.store, own.settings)
  }
  expect([await historyOf('/'), await historyOf('/lost')]).toEqual([['Week 6.', 'Week 5.'], []])
  const [record, ...others] = await own.list(`/series/${site.host}/records?state=all`)
  const versions = await own.list(`/series/${site.host}/records/${record.id}/history`)
  expect([others, versions.map(({ fields }) => fields.word)]).toEqual([[], ['Week 6.', 'Week 5.']])
})

test('a purge that is rejected goes on in smaller batches, and a job that cannot be purged holds up no other', async () => {
  const { database } = service.store
  const site = await service.site({ '*': html('<h1>Purged</h1>') })
  const stuck = await service.crawl({ urls: [site.url('/stuck')] })
  const large = await service.crawl({ urls: ['/1', '/2', '/3'].map(site.url) })
  await database.query(`
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      IF (SELECT count(*) > 1 OR bool_or(url LIKE '%/stuck') FROM deleted) THEN RAISE query_canceled; END IF;
      RETURN NULL;
    END $$;
    CREATE TRIGGER refuse AFTER DELETE ON pages REFERENCING OLD TABLE AS deleted EXECUTE FUNCTION refuse()`)
  onTestFinished(async () => {
    await database.query('DROP FUNCTION refuse CASCADE')
  })
  for (const { job } of [stuck, large]) await service.call('DELETE', `/jobs/${job.id}`)
  await expect(purgeDeletedJobs(service.store)).rejects.toThrow('query_canceled')
  expect(await Promise.all([stuck, large].map(({ pages }) => statusOfBody(pages[0])))).toEqual([200, 404])
})

test('retention takes requests by age, leaves those of a kept job, and the report says from when the log is whole', async () => {
  const own = await startTestService()
  onTestFinished(() => own.stop())
  const site = await own.site({ '*': html('<h1>Logged</h1>') })
  const retainOwn = async (days) => (await applyRetention(own.store, days), purgeDeletedJobs(own.store))
  const deleted = await own.crawl({ urls: [site.url('/deleted')] })
  await own.call('DELETE', `/jobs/${deleted.job.id}`)
  const long = await own.crawl({ urls: [site.url('/long')] })
  own.clock.advance(40 * DAY_MS)
  await own.store.database.query('UPDATE jobs SET finished_at = $2 WHERE id = $1', [
    long.job.id,
    new Date(own.clock.now()),
  ])
  await own.crawl({ urls: [site.url('/recent')] })
  await retainOwn(50)
  expect(await own.get('/report')).toMatchObject({
    requests: site.log.length,
    logWholeSince: null,
    warnings: [],
  })

  await retainOwn(30)
  await retainOwn(365)
  const logged = await own.list(`/hosts/${site.host}/requests`)
  expect(logged.flatMap(({ kind, url }) => (kind === 'page' ? url : []))).toEqual(
    ['/recent', '/long'].map(site.url),
  )
  expect(await tablesHolding(own.store.database, deleted.job.id)).toEqual([])
  const report = await own.get('/report')
  expect(report).toMatchObject({ logCutBy: 'retention', warnings: [{ code: 'log_not_whole' }] })
  expect(Math.round((own.clock.now() - Date.parse(report.logWholeSince)) / DAY_MS)).toBe(30)
  expect((await own.get(`/report?from=${report.logWholeSince}`)).warnings).toEqual([])
  expect(await own.get('/report?format=html')).toContain('Warning: The request log is whole only from')
  expect(await own.get(`/jobs/${long.job.id}/report`)).toMatchObject({
    requests: 1,
    warnings: [{ code: 'log_not_whole' }],
  })
})
