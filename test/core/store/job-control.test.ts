import { expect, test } from 'vitest'
import { toJson } from '../../../apps/core/store/db/rows.ts'
import { until, useTestService } from '../../support/service.ts'
import { html, numbered, plainPage } from '../../support/site.ts'

const service = useTestService()
const isIdle = async (site) => (await service.get(`/hosts/${site.host}`)).state === 'idle'

test('a paused job sends nothing, and its time does not count against its duration', async () => {
  const site = await service.site({ '*': plainPage })
  const { id } = await service.post('/jobs', {
    urls: numbered(3).map(site.url),
    delayMs: 60_000,
    maxDurationSeconds: 600,
  })
  await until(() => site.paths().length === 1)
  await service.post(`/jobs/${id}/pause`)
  await until(() => isIdle(site))
  service.clock.advance(86_400_000)
  await service.crawl({ urls: [site.url('/other')] })
  expect(site.paths()).toEqual(['/n0', '/other'])
  await service.post(`/jobs/${id}/resume`)
  expect((await service.result(id)).job).toMatchObject({
    status: 'completed',
    reason: null,
    counts: { fetched: 3 },
  })
})

test('cancelling accounts for every URL once, also the one under way, whose request stays in the log', async () => {
  const site = await service.site({
    async '*'() {
      const [job] = await service.list('/jobs?status=running')
      await service.post(`/jobs/${job.id}/cancel`)
      return plainPage
    },
  })
  const { id } = await service.post('/jobs', { urls: numbered(12_000).map(site.url) })
  await until(() => site.log[2]?.status)
  await until(() => isIdle(site))
  expect(await service.get(`/jobs/${id}`)).toMatchObject({
    status: 'cancelled',
    counts: { pending: 0, fetched: 0, skipped: 12_000 },
  })
  expect(await service.list(`/jobs/${id}/requests`)).toHaveLength(3)
  expect(site.paths()).toEqual(['/n0'])
})

test('a page that the database refuses fails alone', async () => {
  const { pool } = service.store.database
  await pool.query(`ALTER TABLE states ADD CONSTRAINT poison CHECK (records::text NOT LIKE '%Poison%')`)
  const sites = await Promise.all(
    ['Fine', 'Poison', 'Fine'].map((word) => service.site({ '*': html(`<h1>${word}</h1>`) })),
  )
  const { job, pages } = await service.crawl({
    urls: sites.map((site) => site.url()),
    extract: { fields: { word: 'h1' } },
  })
  await pool.query('ALTER TABLE states DROP CONSTRAINT poison')
  expect(pages.map((page) => page.outcome)).toEqual(['fetched', 'failed', 'fetched'])
  expect(await service.list(`/jobs/${job.id}/requests`)).toHaveLength(9)
})

test('text that Postgres cannot hold is replaced, and text that only looks like it is not', () => {
  expect(JSON.parse(toJson(['a\0b', '\ud800', '😀', String.raw`\u0000`]))).toEqual([
    'a\uFFFDb',
    '\uFFFD',
    '😀',
    String.raw`\u0000`,
  ])
})
