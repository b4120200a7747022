import { expect, onTestFinished, test } from 'vitest'
import { skippingClock } from '../support/clock.ts'
import { startTestService } from '../support/service.ts'
import { openUpgraded, saveFormat, savedFormats } from './saved-format.ts'
import { fillDatabase, openWeb } from './scenario.ts'

test.for(savedFormats())(
  'a database in the format $migration opens whole, and its work goes on',
  async (saved) => {
    const clock = skippingClock(saved.savedAt)
    const { site, env } = await openWeb({ kettle: 35 }, clock.now)
    const service = await startTestService(env, { clock, openDatabase: () => openUpgraded(saved) })
    onTestFinished(() => service.stop())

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
    expect(site.hits('/mug')).toMatchObject([{ status: 304 }])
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
  },
)

if (import.meta.env.MODE === 'save') {
  test('saves the current format', async () => {
    const prices = { kettle: 44.9 }
    const { env } = await openWeb(prices, Date.now)
    const service = await startTestService(env)
    onTestFinished(() => service.stop())
    await saveFormat(service, await fillDatabase(service, prices))
    expect(savedFormats().at(-1)?.tables.jobs).toHaveLength(4)
  })
}
