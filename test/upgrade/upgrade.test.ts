import { hash } from 'node:crypto'
import { expect, onTestFinished, test } from 'vitest'
import { hostOf } from '../../apps/core/host-name.ts'
import { keyOf } from '../../apps/core/keys.ts'
import { packBody } from '../../apps/core/reading/packing.ts'
import { loadBody } from '../../apps/core/store/bodies/bodies.ts'
import { compactAllVersions } from '../../apps/core/store/bodies/deltas/versions.ts'
import { skippingClock } from '../support/clock.ts'
import { startTestService, until } from '../support/service.ts'
import { openSite, status } from '../support/site.ts'
import { tablesHolding } from '../support/tables.ts'
import { pageOf } from '../support/versions.ts'
import { openUpgraded, saveFormat, savedFormats } from './saved-format.ts'
import { fillDatabase, openWeb } from './scenario.ts'

/** The saved bodies are too small for deltas, so each format gets larger ones, in the columns that all formats have. */
const LARGER = ['Monday', 'Tuesday', 'Wednesday'].map((day) => pageOf('archive', day))

async function addLargerVersions(sql) {
  for (const [day, page] of LARGER.entries()) {
    const { codec, bytes } = packBody(page)
    await sql.query(
      `WITH body AS (INSERT INTO bodies (hash, codec, size, bytes) VALUES ($1, $2, $3, $4))
       INSERT INTO snapshots (id, url, url_key, host, variant, body_hash, headers, first_seen_at, last_seen_at)
       VALUES (gen_random_uuid(), 'http://archive.example/', $5, 'archive.example', $5, $1, '{}', $6, $6)`,
      [
        hash('sha256', page),
        codec,
        page.length,
        Buffer.from(bytes),
        keyOf('http://archive.example/'),
        new Date(day),
      ],
    )
  }
}

test.for(savedFormats())(
  'a database in the format $migration opens whole, and its work goes on',
  async (saved) => {
    const clock = skippingClock(saved.savedAt)
    const { site, env } = await openWeb({ kettle: 35 }, clock.now)
    const database = await openUpgraded(saved, addLargerVersions)
    const service = await startTestService(env, { clock, openDatabase: async () => database })
    onTestFinished(() => service.stop())

    await compactAllVersions(database)
    expect(await database.prisma.delta.count()).toBe(2 + (saved.tables.deltas?.length ?? 0))
    for (const page of LARGER) expect(await loadBody(database, hash('sha256', page))).toEqual(page)

    // Answers may gain fields.
    for (const [path, body] of Object.entries(saved.answers))
      expect({ [path]: await service.get(path) }).toMatchObject({ [path]: body })

    const [schedule] = saved.answers['/schedules'].items
    const run = await service.result((await service.post(`/schedules/${schedule.id}/run`)).id)
    expect(run.page('http://shop.example/kettle').diff).toMatchObject([
      { field: 'price', before: 39.9, after: 35 },
    ])
    expect(run.page('http://shop.example/mug')).toMatchObject({
      change: 'unchanged',
      records: [{ name: 'Mug', price: 6 }],
    })
    // Before format 6, an earlier redaction took something out of this body, so it cannot stand in for the page.
    expect(site.hits('/mug')).toMatchObject([{ status: saved.migration < '0006' ? 200 : 304 }])
    expect(site.hits('/')).toMatchObject([{ status: 304 }])
    expect(site.hits('/robots.txt')).toEqual([])

    expect(run.job.records).toEqual({ seen: 2, new: 0, changed: 1, gone: 0, back: 0 })
    const [kettle] = await service.list('/series/prices/records?sort=-price')
    const history = await service.list(`/series/prices/records/${kettle.id}/history`)
    expect(history.map(({ fields, snapshotId }) => [fields.price, snapshotId !== null])).toEqual([
      [35, true],
      [39.9, true],
      [44.9, true],
    ])

    const walled = await service.crawl({ urls: ['http://walled.example/mug'] })
    expect(walled.pages).toMatchObject([{ reason: { code: 'host_blocked' } }])

    // The paused job stands in the middle of a redirect, with a cookie and a Retry-After of ten minutes.
    const held = saved.answers['/jobs'].items.find(({ name }) => name === 'held')
    await service.post(`/jobs/${held.id}/resume`)
    expect((await service.result(held.id)).job.status).toBe('completed')
    expect(site.hits('/door')).toEqual([])
    expect(site.hits('/inside')).toMatchObject([{ status: 200 }])
    expect(site.hits('/inside')[0]!.start - saved.savedAt).toBeGreaterThan(540_000)

    // From format 3 on, another stands between two pages of a search, with its session.
    for (const search of saved.answers['/jobs'].items.filter(({ name }) => name === 'search')) {
      await service.post(`/jobs/${search.id}/resume`)
      expect((await service.result(search.id)).pages.flatMap(({ records }) => records)).toEqual([
        { title: 'First', year: '2019' },
        { title: 'Second', year: '2019' },
      ])
      expect(site.hits('/search')).toMatchObject([{ method: 'POST', status: 200 }])
    }
  },
)

test.for(savedFormats().filter(({ migration }) => migration < '0006'))(
  'the report says what the log of the format $migration cannot',
  async (saved) => {
    const database = await openUpgraded(saved, async (sql) => {
      await sql.query(`UPDATE hosts SET lane = 'one'`)
    })
    const service = await startTestService({}, { openDatabase: async () => database })
    onTestFinished(() => service.stop())
    const report = await service.get(`/report?to=${new Date(saved.savedAt).toISOString()}`)
    expect(report).toMatchObject({
      requests: saved.tables.requests!.length,
      breachCount: 0,
      logCutBy: 'upgrade',
      warnings: [{ code: 'log_not_whole' }, { code: 'older_requests' }],
    })
    const shop = report.hosts.find(({ host }) => host === 'shop.example')
    expect(shop).toMatchObject({
      olderRequests: shop.requests,
      personalDataRemoved: null,
      renderedPages: null,
    })
    expect(shop.uses[0].purpose).toBe('analysis')
    const page = await service.get('/report?host=shop.example&format=html')
    expect([page.includes('Not known for'), page.includes('0 email addresses')]).toEqual([true, false])
    expect((await service.get(`/report?from=${report.logWholeSince}`)).warnings).toEqual([])

    await service.call('DELETE', '/snapshots?url=http://shop.example/mug')
    expect(await database.prisma.request.count({ where: { url: 'http://shop.example/mug' } })).toBe(0)
    expect((await service.get('/report?host=shop.example')).requests).toBe(shop.requests)
  },
)

test('a webhook that was waiting in format 1 is still sent', async () => {
  const saved = savedFormats().find(({ migration }) => migration === '0001_init')!
  const tool = await openSite({ '*': status(204) })
  const [job] = saved.answers['/jobs'].items
  const time = '2020-01-01 00:00:00+00'
  const deliveries = [`(${job.id},${job.id},job.finished,{},,pending,[],${time},${time})`]
  const database = await openUpgraded({ ...saved, tables: { ...saved.tables, deliveries } })
  await database.query(`UPDATE jobs SET spec = (spec::jsonb || $2)::json WHERE id = $1`, [
    job.id,
    { webhook: { url: tool.url(), events: ['job.finished'] } },
  ])
  const service = await startTestService({}, { openDatabase: async () => database })
  onTestFinished(() => service.stop())
  await until(() => tool.log.length > 0)
  expect(tool.log[0]!.headers['webhook-id']).toBe(job.id)
})

test('erasure finds the redirects and carried fields of format 3', async () => {
  const saved = savedFormats().find(({ migration }) => migration === '0003_sources')!
  const database = await openUpgraded(saved, async (sql) => {
    const [{ id }] = (
      await sql.query(`SELECT id FROM jobs WHERE series = 'prices' AND kind = 'crawl' LIMIT 1`)
    ).rows
    await sql.query(
      `INSERT INTO pages (job_id, url, url_key, host, depth, outcome, final_url, state_id)
       VALUES ($1, 'http://old.example/', $1, 'old.example', 0, 'fetched', 'http://shop.example/kettle', $1),
              ($1, 'http://old.example/www', gen_random_uuid(), 'old.example', 0, 'fetched', 'https://www.shop.example.:8443/é', NULL)`,
      [id],
    )
    await sql.query(
      `UPDATE pages SET lineage = '{"carried": {"row": "Carried"}}' WHERE url = 'http://shop.example/mug' AND entry_key IS NOT NULL`,
    )
  })
  const service = await startTestService({}, { openDatabase: async () => database })
  onTestFinished(() => service.stop())
  const odd = 'https://www.shop.example.:8443/é'
  expect(await database.prisma.pageSource.findFirst({ where: { finalUrl: odd } })).toMatchObject({
    finalKey: keyOf(odd),
    finalHost: hostOf(odd),
  })
  expect(await service.list('/snapshots?url=http://old.example/')).toHaveLength(2)
  await service.call('DELETE', '/snapshots?host=old.example')
  expect(await tablesHolding(database, 'Théière')).toEqual([])

  expect(await service.list('/series/prices/records')).toMatchObject([{ fields: { name: 'Mug' } }])
  await service.call('DELETE', '/snapshots?url=http://shop.example/')
  expect([await service.list('/series/prices/records'), await tablesHolding(database, 'Carried')]).toEqual([
    [],
    [],
  ])
})

if (import.meta.env.MODE === 'save') {
  test('saves the current format', async () => {
    const prices = { kettle: 44.9 }
    const { site, env } = await openWeb(prices, Date.now)
    const service = await startTestService(env)
    onTestFinished(() => service.stop())
    await saveFormat(service, await fillDatabase(service, prices, site))
    expect(savedFormats().at(-1)?.tables.jobs).toHaveLength(5)
    expect(savedFormats().at(-1)?.tables.deltas).toHaveLength(1)
  })
}
