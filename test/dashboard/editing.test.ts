import { describe, expect, test } from 'vitest'
import { chromiumPath } from '../support/servers.ts'
import { useTestService } from '../support/service.ts'
import { box, press, see, useBrowser } from './browser.ts'

describe.skipIf(!chromiumPath)('editing in the dashboard', { timeout: 120_000 }, () => {
  const service = useTestService()
  const browse = useBrowser()

  test("undoes no one else's edit of a schedule, and needs no secret", async () => {
    const site = await service.site({})
    const webhook = { url: site.url('/hook'), secret: `whsec_${Buffer.alloc(24).toString('base64')}` }
    const { id } = await service.post('/schedules', {
      job: { urls: [site.url('/a')], webhook },
      cron: '0 6 * * *',
      paused: true,
    })
    const page = await browse(service.base, `/#/schedules/${id}/edit`)
    await box(page, 'Name').fill('Mine')
    await service.post(`/schedules/${id}/urls`, { add: [site.url('/b')] })
    const reloaded = page.waitForResponse(`**/schedules/${id}`)
    await page.evaluate('window.dispatchEvent(new Event("visibilitychange"))')
    await reloaded
    await press(page, 'Save changes')
    await see(page.getByRole('alert'), 'someone else has edited this schedule')

    await page.reload()
    await box(page, 'Name').fill('Mine')
    await press(page, 'Save changes')
    await see(page, 'The schedule is saved')
    expect(await service.get(`/schedules/${id}`)).toMatchObject({
      name: 'Mine',
      urlCount: 2,
      job: { webhook: { url: webhook.url } },
    })
  })

  test("undoes no one else's edit of a policy", async () => {
    const path = '/hosts/shop.example/policy'
    await service.call('PUT', path, {})
    const page = await browse(service.base, '/#/hosts/shop.example')
    await box(page, 'Shortest pause (seconds)').fill('5')
    await page.route(
      `**${path}`,
      async (route) => {
        await service.call('PUT', path, { doNotCrawl: true })
        await route.continue()
      },
      { times: 1 },
    )
    await press(page, 'Save policy')
    await see(page.getByRole('alert'), 'someone else has just changed this policy')
    await box(page, 'Shortest pause (seconds)').fill('5')
    await press(page, 'Save policy')
    await see(page, 'The policy is saved')
    expect((await service.get('/hosts/shop.example')).policy).toEqual({ doNotCrawl: true, delayMs: 5000 })
  })
})
