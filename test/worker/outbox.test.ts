import { expect, test } from 'vitest'
import { webhookReceiver } from '../../apps/core/outbox/delivery.ts'
import { until, useTestService } from '../support/service.ts'
import { numbered, openSite, plainPage, status } from '../support/site.ts'

const service = useTestService()
const secret = `whsec_${Buffer.alloc(32, 7).toString('base64')}`

async function jobFor(url: string, events = ['job.finished']) {
  const site = await service.site({ '/': plainPage })
  return (await service.crawl({ urls: [site.url()], webhook: { url, secret, events } })).job
}

function queue(job, count: number, receiver: string) {
  return service.store.database.query(
    `INSERT INTO deliveries (id, job_id, type, payload, receiver, next_attempt_at, created_at)
     SELECT gen_random_uuid(), $1, 'page.changed', '{}', $3, '2020-01-01', '2020-01-01' FROM generate_series(1, $2)`,
    [job.id, count, receiver],
  )
}

test('a backlog is sent, each delivery once', async () => {
  const tool = await openSite({ '*': status(204) })
  const job = await jobFor(tool.url(), ['page.changed'])
  await queue(job, 150, webhookReceiver(tool.url()))
  await until(async () => (await service.list(`/jobs/${job.id}/deliveries?status=delivered`)).length === 150)
  expect(new Set(tool.log.map(({ headers }) => headers['webhook-id'])).size).toBe(tool.log.length)
})

test('forty receivers that hang, one with a long backlog, hold up no other', async () => {
  const hung = await openSite({ '*': () => {} })
  const busy = await jobFor(hung.url(), ['page.changed'])
  for (const [index, path] of numbered(40).entries())
    await queue(busy, index === 0 ? 20_000 : 20, webhookReceiver(hung.url(path)))
  await until(() => hung.log.length >= 128)

  const well = await openSite({ '*': status(204) })
  const job = await jobFor(well.url())
  await until(() => well.log.length > 0, 10_000)
  await queue(job, 50, webhookReceiver(well.url()))
  await until(() => well.log.length === 51, 10_000)
  expect(hung.log.filter(({ end }) => end === undefined).length).toBeLessThanOrEqual(40 * 4)
})
