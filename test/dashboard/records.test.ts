import { readFile } from 'node:fs/promises'
import { describe, expect, test } from 'vitest'
import { chromiumPath } from '../support/servers.ts'
import { useTestService } from '../support/service.ts'
import { html, status } from '../support/site.ts'
import { barriersOn, box, follow, press, see, table, useBrowser } from './browser.ts'

const DAY_MS = 86_400_000
const WAITING = { timeout: 30_000 }

function offer(name: string, price: number, gtin?: string) {
  const offers = { '@type': 'Offer', price, priceCurrency: 'EUR', availability: 'InStock' }
  const product = JSON.stringify({ '@type': 'Product', name, gtin, offers })
  return html(`<h1>${name}</h1>`, `<script type="application/ld+json">${product}</script>`)
}

describe.skipIf(!chromiumPath)("a watch's records", { timeout: 120_000 }, () => {
  const service = useTestService()
  const browse = useBrowser()

  /** Four runs, three days apart. Gives the time of the first. */
  async function watchTwoShops() {
    const [pan, cup] = ['/pan', '/caf%C3%A9-cup']
    const a = await service.site(
      { [pan]: offer('Pan', 40, '036000291452'), [cup]: offer('Cup', 5), '/pot': offer('Pot', 60) },
      'a.example',
    )
    const b = await service.site({ [pan]: offer('Frying pan', 35, '0036000291452') }, 'b.example')
    const urls = [...[pan, cup, '/pot'].map(a.url), b.url(pan)]
    async function run(routes = {}) {
      Object.assign(a.routes, routes)
      await service.crawl({ series: 'Pans / pots', urls, maxAttempts: 1, extract: { preset: 'product' } })
      service.clock.advance(3 * DAY_MS)
    }
    const firstRunAt = service.clock.now()
    await run()
    await run({ [pan]: status(404) })
    await run({ [pan]: offer('Pan', 50, '036000291452') })
    await run({ [pan]: offer('Pan', 30, '036000291452'), [cup]: status(500), '/pot': status(404) })
    return firstRunAt
  }

  test('are sorted, filtered, exported, and shown as of a day, across shops and one by one', async () => {
    const firstRunAt = await watchTwoShops()
    const page = await browse(service.base, '/#/watches/Pans%20%2F%20pots')
    const names = () => table(page, 'Records').locator('a.name').allTextContents()
    const listed = (...expected: string[]) => expect.poll(names, WAITING).toEqual(expected)
    let trendCalls = 0
    await see(page.getByRole('row', { name: /^Cup Not current/ }), 'The site answered with an error')
    await page.getByRole('img', { name: /^price first 40 EUR, last 30 EUR.* with a break/ }).waitFor()

    page.on('request', (request) => request.url().includes('/trends?') && trendCalls++)
    await press(page, 'Price')
    await listed('Cup', 'Pan', 'Frying pan')
    expect(trendCalls).toBeLessThan(3)
    await page.keyboard.press('Enter')
    await listed('Frying pan', 'Pan', 'Cup')
    expect(await page.locator('[aria-sort=descending]').textContent()).toBe('Price')

    await press(page, 'Columns')
    await box(page, 'Page').check()
    await box(page, 'Search values or URLs').fill(
      await page.getByRole('link', { name: /café-cup/ }).innerText(),
    )
    await listed('Cup')
    await box(page, 'Search values or URLs').fill('')

    await press(page, 'Filter')
    await box(page, 'Value').fill('32,50')
    await press(page, 'Add filter')
    await see(page, 'must be a number')
    await box(page, 'Value').fill('32.50')
    await press(page, 'Add filter')
    await listed('Pan', 'Cup')
    expect(await barriersOn(page)).toEqual([])
    await box(page, 'Sort by').selectOption('Name, ascending')
    await page.reload()
    await listed('Cup', 'Pan')

    await press(page, 'Export')
    const [download] = await Promise.all([page.waitForEvent('download'), follow(page, 'Download JSONL')])
    const lines = (await readFile(await download.path(), 'utf8')).trim().split('\n')
    expect(lines.map((line) => JSON.parse(line).name)).toEqual(['Cup', 'Pan'])

    await page.getByRole('button', { name: /Remove filter: Price is less than 32.50/ }).click()
    await press(page, 'All')
    await page.getByRole('row', { name: /^Pot Gone/ }).waitFor()

    await box(page, 'Sort by').selectOption('Price, ascending')
    await page.clock.setFixedTime(service.clock.now())
    await press(page, 'As of')
    await see(page, 'Europe/Madrid')
    await box(page, 'As of the end of').fill(new Date(firstRunAt + DAY_MS).toISOString().slice(0, 10))
    await see(page, /as they were known on .*23:59:59 CES?T/)
    const prices = () => table(page, 'Records').locator('strong').allTextContents()
    await expect.poll(prices, WAITING).toEqual(['5', '35', '40', '60'])
    expect(await page.getByText('Not current').count()).toBe(0)

    await press(page, 'Across shops')
    await see(page, '1 record has no GTIN and is left out.')
    expect(await table(page, 'Products').getByRole('listitem').allTextContents()).toEqual([
      'a.example30 EURCheapestIn stock',
      'b.example35 EURIn stock',
    ])
    expect(await barriersOn(page)).toEqual([])

    await follow(page, 'a.example')
    await page.getByRole('img', { name: 'price over time, between 30 and 50 EUR' }).waitFor()
    const history = table(page, 'History')
    expect(await history.locator('.badge').allTextContents()).toEqual(['Changed', 'Back', 'Gone', 'New'])
    expect((await history.innerText()).match(/\S+%/g)).toEqual(['−40%'])
    await page.getByRole('link', { name: 'b.example' }).waitFor()
    expect(await page.getByRole('link', { name: /^Erase/ }).getAttribute('href')).toMatch(
      /^\/#\/erasure\?url=http.*pan$/,
    )
    expect(await barriersOn(page)).toEqual([])
    await follow(page, 'Snapshots')
    await table(page, 'Versions').waitFor()
  })
})
