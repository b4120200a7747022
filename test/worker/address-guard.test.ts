import { expect, test } from 'vitest'
import { until, useTestService } from '../support/service.ts'
import { openSite, plainPage } from '../support/site.ts'

const service = useTestService({ TREADLIGHT_ALLOW_NETWORKS: '', TREADLIGHT_WEBHOOK_ALLOW_NETWORKS: '' })

test('a name that leads to loopback is skipped, with no request logged and no hold', async () => {
  const site = await service.site({ '*': plainPage })
  const { job, pages } = await service.crawl({ urls: ['/a', '/b'].map(site.url) })
  expect(pages.map((page) => page.reason.code)).toEqual(['private_address', 'private_address'])
  expect([site.log, await service.list(`/jobs/${job.id}/requests`)]).toEqual([[], []])
})

test('a webhook to loopback is not called, and its delivery names the setting', async () => {
  const tool = await openSite({ '*': plainPage })
  const secret = `whsec_${Buffer.alloc(32, 1).toString('base64')}`
  const { job } = await service.crawl({ urls: [tool.url()], webhook: { url: tool.url(), secret } })
  const attempt = await until(async () => (await service.list(`/jobs/${job.id}/deliveries`))[0].attempts[0])
  expect(attempt.error).toContain('TREADLIGHT_WEBHOOK_ALLOW_NETWORKS')
  expect(tool.log).toEqual([])
})
