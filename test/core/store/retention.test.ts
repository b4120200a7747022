import { describe, expect, test } from 'vitest'
import { applyRetention, purgeDeletedJobs } from '../../../apps/core/store/retention/retention.ts'
import { expireHistory } from '../../../apps/core/store/retention/expire-history.ts'
import { useTestService } from '../../support/service.ts'
import { html, openSite, redirect, status, withEtag } from '../../support/site.ts'

const service = useTestService()
const DAY_MS = 86_400_000
const extract = { fields: { word: 'h1' } }
const statusOfBody = async (page) => (await service.send('GET', `/snapshots/${page.snapshotId}/body`)).status

/** The tables in which any row has the text. Compressed bodies are counted apart. */
async function tablesWith(text) {
  const { pool } = service.store.database
  const { rows } = await pool.query(`SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1`)
  const found = []
  for (const { tablename } of rows) {
    if ((await pool.query(`SELECT FROM ${tablename} t WHERE strpos(t::text, $1) > 0`, [text])).rowCount)
      found.push(tablename)
  }
  return found
}

describe('erasure', () => {
  test.for(['url', 'final url', 'host', 'final host'])(
    'by %s leaves nothing that was read from the page',
    async (by) => {
      const marker = `Marker${by.replace(' ', '')}`
      const { prisma } = service.store.database
      const bodies = await prisma.body.count()
      const tool = await openSite({ '*': status(500) })
      const home = await service.site({
        '*': (hit) => withEtag(hit, html(`<h1>${marker} ${hit.nth}</h1>`)),
      })
      const old = await service.site({ '/': redirect(home.url('/page')) })
      const webhook = { url: tool.url(), secret: `whsec_${Buffer.alloc(32).toString('base64')}` }
      const { job } = await service.crawl({ urls: [old.url()], extract, webhook })
      await service.crawl({ urls: [old.url()], extract, webhook, snapshots: false })
      await service.result((await service.post(`/jobs/${job.id}/reextract`, { extract })).id)
      expect(await tablesWith(marker)).toEqual([
        'copies',
        'deliveries',
        'pages',
        'record_versions',
        'records',
        'states',
      ])

      const site = by.startsWith('final') ? home : old
      const query = by.endsWith('host')
        ? `host=${site.host}`
        : `url=${encodeURIComponent(site.url(site === home ? '/page' : '/'))}`
      await service.call('DELETE', `/snapshots?${query}`)
      expect(await tablesWith(marker)).toEqual([])
      expect(await prisma.body.count()).toBe(bodies)
      expect((await service.crawl({ urls: [old.url()], extract })).pages[0]).toMatchObject({
        httpStatus: 200,
        change: 'new',
      })
    },
  )

  test("of a redirect's earlier target reaches the next run's diff, webhook and changes", async () => {
    const tool = await openSite({ '*': status(500) })
    const site = await service.site({
      '/': ({ nth }) => redirect(nth === 1 ? '/first' : '/second'),
      '/first': html('<h1>Earlier target</h1>'),
      '/second': html('<h1>Later</h1>'),
    })
    const webhook = { url: tool.url(), secret: `whsec_${Buffer.alloc(32).toString('base64')}` }
    await service.crawl({ urls: [site.url()], extract, webhook })
    const { job, pages } = await service.crawl({ urls: [site.url()], extract, webhook })
    expect(pages[0].diff).toMatchObject([{ before: 'Earlier target' }])
    await service.call('DELETE', `/snapshots?url=${encodeURIComponent(site.url('/first'))}`)
    expect(await tablesWith('Earlier target')).toEqual([])
    expect(await service.list(`/jobs/${job.id}/pages`)).toMatchObject([{ records: [{ word: 'Later' }] }])
  })

  test('of one URL leaves another, even with the same body', async () => {
    const site = await service.site({ '*': html('<h1>Twin</h1>') })
    const { job, pages } = await service.crawl({ urls: ['/a', '/b'].map(site.url), extract })
    await service.call('DELETE', `/snapshots?url=${encodeURIComponent(site.url('/a'))}`)
    expect(await Promise.all(pages.map(statusOfBody))).toEqual([404, 200])
    expect((await service.list(`/jobs/${job.id}/pages`)).map((page) => page.records)).toEqual([
      [],
      [{ word: 'Twin' }],
    ])
  })

  test('between a conditional request and its 304 makes the page be fetched in full', async () => {
    const site = await service.site({
      async '/'(hit) {
        if (hit.nth === 2) await service.call('DELETE', `/snapshots?host=${site.host}`)
        return withEtag(hit, html('<h1>Raced</h1>'))
      },
    })
    await service.crawl({ urls: [site.url()] })
    const { pages } = await service.crawl({ urls: [site.url()] })
    expect(site.hits('/').map((hit) => hit.status)).toEqual([200, 304, 200])
    expect(await statusOfBody(pages[0])).toBe(200)
  })
})

test("deleting a job removes its rows and the snapshots that only it used, and leaves the series' baseline", async () => {
  const site = await service.site({
    '/same': html('<h1>Same</h1>'),
    '/moving': (hit) => html(`<h1>Day ${Math.min(hit.nth, 2)}</h1>`),
  })
  const request = { urls: ['/same', '/moving'].map(site.url), extract }
  await service.crawl(request)
  const { job, pages } = await service.crawl(request)
  await service.call('DELETE', `/jobs/${job.id}`)
  await purgeDeletedJobs(service.store)
  expect(await tablesWith(job.id)).toEqual(['record_versions'])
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
  await applyRetention(service.store, 30)
  expect(await statusOfBody(runs[0]!.pages[0])).toBe(200)
  service.clock.advance(20 * DAY_MS)
  await applyRetention(service.store, 30)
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
  expect(await tablesWith('Long lost')).toEqual(['states'])

  await applyRetention(service.store, 30)
  await expireHistory(service.store, 30)
  expect(await tablesWith('Long lost')).toEqual([])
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
