import { describe, expect, test } from 'vitest'
import { chromiumPath } from '../support/servers.ts'
import { until, useTestService } from '../support/service.ts'
import { html } from '../support/site.ts'
import { barriersOn, box, follow, press, see, table, useBrowser } from './browser.ts'

describe.skipIf(!chromiumPath)('watches', { timeout: 120_000 }, () => {
  const service = useTestService()
  const browse = useBrowser()
  const extract = { fields: { name: 'h1', price: { css: '.price', type: 'number' } } }
  const timing = { cron: '0 6 29 2 *', timezone: 'Asia/Tokyo' }

  async function openShop() {
    const shop = { prices: { kettle: 49.9, pan: 12.5, whisk: 7.25 }, priceClass: 'price' }
    const site = await service.site({
      '*': ({ path }) =>
        html(`<h1>The ${path.slice(1)}</h1><b class="${shop.priceClass}">$${shop.prices[path.slice(1)]}</b>`),
    })
    return Object.assign(shop, { site, urls: Object.keys(shop.prices).map((name) => site.url(`/${name}`)) })
  }
  const run = async ({ id }) => service.result((await service.post(`/schedules/${id}/run`)).id)
  const runsOf = ({ id }) => service.list(`/jobs?scheduleId=${id}`)

  test('a new watch is run, shows its changes on the front page, and has its URLs changed', async () => {
    const page = await browse(service.base)
    const welcome = page.getByRole('link', { name: 'Watch prices every day' })
    expect(await welcome.getAttribute('href')).toBe('/#/new/schedule')

    const shop = await openShop()
    const schedule = await service.post('/schedules', { job: { urls: shop.urls, extract }, ...timing })
    await follow(page, 'Schedules')
    await see(table(page, 'Schedules'), '06:00 in Asia/Tokyo')
    await follow(page, 'Open its watch')
    await page.getByRole('heading', { name: shop.site.host }).waitFor()
    await see(page, 'It has not run yet')
    await see(page, /28 Feb \d+, 22:00:00 CET/)
    await see(page, '06:00 in Asia/Tokyo')
    await page.getByRole('button', { name: 'Run now' }).dblclick()
    await service.result((await until(async () => (await runsOf(schedule))[0])).id)
    await see(page, 'The first run found 3 records')
    await table(page, 'Records').waitFor({ timeout: 15_000 })
    expect(await runsOf(schedule)).toHaveLength(1)

    shop.prices.kettle = 44.9
    await run(schedule)
    await follow(page, 'Watches')
    await see(table(page, 'Watches'), '1 changed')
    expect(await table(page, 'Watches').textContent()).toMatch(/The kettle.*49\.90.*44\.90/)

    await follow(page, 'The kettle')
    await page.getByRole('link', { name: shop.site.host, exact: true }).click()
    await follow(page, 'URLs')
    await box(page, 'URLs to add').fill(
      `url\tsku\n${shop.site.url('/wok')}\tW-7\n${shop.urls[0]}\tK-1\nftp://x\tX`,
    )
    await page.reload()
    await see(page, 'Line 4')
    await press(page, 'Drop it')
    await press(page, 'Add URLs')
    await see(page, 'Added 1 URL, for the next run. 1 was on the list already.')
    await see(table(page, 'URLs'), 'sku: W-7')
    expect(await barriersOn(page)).toEqual([])
    await box(page, 'Search the URLs').fill(shop.site.url('/pan'))
    await table(page, 'URLs').getByText('sku: W-7').waitFor({ state: 'detached' })
    await table(page, 'URLs').getByRole('button', { name: 'Remove' }).click()
    await press(page, 'Remove the URL')
    await see(page, 'No URL matches')
    const urls = await service.list(`/schedules/${schedule.id}/urls`)
    expect(urls.map(({ url }) => new URL(url).pathname)).toEqual(['/kettle', '/whisk', '/wok'])
  })

  test("a redesign stands out, and is repaired for its host without undoing anyone's edit", async () => {
    const [redesigned, steady] = [await openShop(), await openShop()]
    const job = { name: 'Two shops', urls: [...redesigned.urls, ...steady.urls], extract, maxAttempts: 2 }
    const schedule = await service.post('/schedules', { job, ...timing })
    const path = `/schedules/${schedule.id}`
    await service.crawl({ name: 'A calm one', urls: [steady.urls[0]], extract })
    await run(schedule)
    redesigned.priceClass = 'pay'
    await run(schedule)
    await run(schedule)

    const page = await browse(service.base)
    const rows = table(page, 'Watches').locator('tbody tr')
    await see(rows.first(), `Records at ${redesigned.site.host} have lost their “price”`)
    await see(rows.first(), 'found no change, but may have missed some')
    await see(rows.first().locator('td').nth(1), redesigned.site.host)
    expect(await barriersOn(page)).toEqual([])
    await press(page, 'Needs attention')
    await page.getByText('A calm one').waitFor({ state: 'detached' })

    await follow(page, 'Two shops')
    await see(page, 'It finds the last good value in 3 of 3 records')
    await page.getByRole('button', { name: 'Apply the suggested rule' }).waitFor()
    expect(await barriersOn(page)).toEqual([])
    await service.post(`${path}/urls`, { remove: [steady.urls[2]] })
    const before = (await service.get(path)).job
    await press(page, 'Apply the suggested rule')
    await see(page, 'someone has edited the schedule')
    expect((await service.get(path)).job).toEqual(before)

    await press(page, 'Apply the suggested rule')
    await see(page, 'The rule is saved')
    const overrides = [
      { host: redesigned.site.host, extract: { fields: { price: { css: '.pay', type: 'number' } } } },
    ]
    expect((await service.get(path)).job).toEqual({ ...before, overrides })
    const [warned] = await runsOf(schedule)
    expect(await page.getByRole('link', { name: 'Re-extract with other' }).getAttribute('href')).toBe(
      `/#/jobs/${warned.id}/reextract`,
    )

    await press(page, 'Re-extract with this rule')
    await page.waitForURL(/#\/jobs\//)
    const { pages } = await service.result(page.url().split('/').at(-1)!)
    expect(pages.map(({ records }) => records[0].price)).toEqual([49.9, 12.5, 7.25, 49.9, 12.5, 7.25])
    await page.goBack()

    const warnings = page.getByRole('region', { name: 'Warnings' })
    await press(warnings, 'Run now')
    await service.result(
      (await until(async () => (await runsOf(schedule)).find(({ id }) => id > warned.id))).id,
    )
    await warnings.waitFor({ state: 'detached' })
    expect(await service.list('/series/Two shops/records?where=price=')).toEqual([])
  })
})
