import { Webhook } from 'standardwebhooks'
import { expect, test } from 'vitest'
import { until, useTestService } from '../support/service.ts'
import { html, openSite, redirect, status, wallPage } from '../support/site.ts'

const service = useTestService()
const secret = `whsec_${Buffer.from('thirty-two bytes of test secret!').toString('base64')}`
const extract = { fields: { price: { css: 'b', type: 'number' } } }
const deliveries = (job) => service.list(`/jobs/${job.id}/deliveries`)
const attempted = (job, times) =>
  until(async () => (await deliveries(job)).find((delivery) => delivery.attempts.length === times))

// First, while the clock is still close to the time that the library checks against.
test('events are signed, and report changes, blocks and the end of a job', async () => {
  const tool = await openSite({ '*': status(204) })
  const replies = [html('<b>1</b>'), html('<b>1</b>'), html('<b>2</b>'), status(404), status(404), wallPage]
  const site = await service.site({ '/': (hit) => replies[hit.nth - 1] })
  for (const _ of replies)
    await service.crawl({ urls: [site.url()], extract, webhook: { url: tool.url(), secret } })
  await until(() => tool.log.filter((call) => call.status).length === 9)
  const events: any[] = tool.log.map((call) =>
    new Webhook(secret).verify(call.body, call.headers as Record<string, string>),
  )
  const dataOf = (type) =>
    events
      .filter((event) => event.type === type)
      .toSorted((a, b) => a.timestamp.localeCompare(b.timestamp))
      .map((event) => event.data)
  expect(dataOf('page.changed')).toMatchObject([
    { url: site.url(), change: 'changed', diff: [{ before: 1, after: 2 }] },
    { change: 'gone' },
  ])
  expect(dataOf('host.blocked')).toMatchObject([{ host: site.host }])
  expect(dataOf('job.finished').map((job) => job.status)).toEqual([
    'completed',
    'completed',
    'completed',
    'failed',
    'failed',
    'blocked',
  ])
  expect(dataOf('job.finished')[0].health.fields.price.filled).toBe(1)
})

test('a failed call is made again under its id, over days, and then given up', async () => {
  const tool = await openSite({ '/hook': redirect('/elsewhere') }, { now: service.clock.now })
  const site = await service.site({ '/': html('<b>1</b>') })
  const { job } = await service.crawl({ urls: [site.url()], webhook: { url: tool.url('/hook'), secret } })
  let delivery = await attempted(job, 1)
  while (delivery.status === 'pending') {
    service.clock.advanceTo(Date.parse(delivery.nextAttemptAt) + 1)
    delivery = await attempted(job, delivery.attempts.length + 1)
  }
  expect(delivery.status).toBe('failed')
  expect(new Set(tool.log.map((call) => `${call.path} ${String(call.headers['webhook-id'])}`)).size).toBe(1)
  expect(tool.log.at(-1)!.start - tool.log[0]!.start).toBeGreaterThan(2 * 86_400_000)
})

test('410 stops it, and events picks the types', async () => {
  const tool = await openSite({ '*': status(410) })
  const site = await service.site({ '/': wallPage })
  const { job } = await service.crawl({
    urls: [site.url()],
    webhook: { url: tool.url(), secret, events: ['host.blocked'] },
  })
  await attempted(job, 1)
  expect(await deliveries(job)).toMatchObject([{ type: 'host.blocked', status: 'failed' }])
})
