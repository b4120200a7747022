import { describe, expect, test } from 'vitest'
import { chromiumPath } from '../support/servers.ts'
import { useTestService } from '../support/service.ts'
import { barriersOn, box, follow, press, productPage, see, table, useBrowser } from './browser.ts'

describe.skipIf(!chromiumPath)('the form for jobs and schedules', { timeout: 120_000 }, () => {
  const service = useTestService()
  const browse = useBrowser()
  const open = (path?: string) => browse(service.base, path)

  test('leads from an empty service to a scheduled price watch, which can be edited', async () => {
    const site = await service.site({ '/kettle': productPage('Copper kettle', 49.9) })
    const page = await open('/#/jobs')
    await see(page, 'No jobs yet')
    expect(await barriersOn(page)).toEqual([])
    await follow(page, 'Watch prices every day')
    await box(page, 'URLs').fill(site.url('/kettle'))
    await see(page, 'There is no snapshot of this page yet')
    expect(site.log).toEqual([])

    await press(page, 'Check the site')
    await see(page, 'It has structured data: Product')
    await press(page, 'Fetch a sample page')
    await see(table(page, 'Values found'), '49.90')
    await box(page, 'At').fill('07:30')
    await press(page, 'Add a field')
    await page.getByText('More options').click()
    expect(await barriersOn(page)).toEqual([])
    await press(page, 'Create schedule')
    await see(page, 'Every day at 07:30 (Europe/Madrid)')
    await see(page, 'Open the job')
    expect(await barriersOn(page)).toEqual([])

    const [{ id }] = await service.list('/schedules')
    const before = await service.get(`/schedules/${id}`)
    expect(before).toMatchObject({ cron: '30 7 * * *', job: { extract: { preset: 'product' } } })
    await follow(page, 'Edit')
    await box(page, 'Run').selectOption('Every week')
    expect(await barriersOn(page)).toEqual([])
    await press(page, 'Save changes')
    await see(page, 'Every Monday at 07:30')
    expect(await service.get(`/schedules/${id}`)).toMatchObject({ series: before.series, job: before.job })

    await follow(page, 'Schedules')
    await press(table(page, 'Schedules'), 'Pause')
    await see(page, 'Paused')
    expect(await barriersOn(page)).toEqual([])
  })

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
})
