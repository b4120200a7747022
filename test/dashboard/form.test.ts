import type { Page } from 'playwright-core'
import { describe, expect, test } from 'vitest'
import { chromiumPath } from '../support/servers.ts'
import { until, useTestService } from '../support/service.ts'
import { html, openSite, status, text, type Hit } from '../support/site.ts'
import { barriersOn, box, follow, press, productPage, see, table, useBrowser } from './browser.ts'

const SECRET = `whsec_${Buffer.alloc(24, 7).toString('base64')}`

function listing(prices: Record<string, string>, next?: string) {
  const items = Object.entries(prices).map(
    ([name, price]) => `<li class="item"><h2>${name}</h2><b class="price">€${price}</b></li>`,
  )
  const pager = next ? `<nav class="pagination"><a class="next" href="${next}">Next</a></nav>` : ''
  return html(`<h1>Kitchen</h1><ul>${items.join('')}</ul>${pager}`)
}

const unfold = (page: Page, title: string) => page.locator('summary', { hasText: title }).first().click()
const hasFocus = (page: Page, label: string) => box(page, label).and(page.locator(':focus')).waitFor()

/** The service takes the call, and the browser never hears of it. */
const loseNextAnswer = (page: Page, path: string) =>
  page.route(`**${path}`, (route) => route.fetch().then(() => route.abort()), { times: 1 })

describe.skipIf(!chromiumPath)('the form for watches and jobs', { timeout: 120_000 }, () => {
  const service = useTestService()
  const browse = useBrowser()
  const open = (path?: string) => browse(service.base, path)

  test('leads from an empty service to a Slack alert on a paged listing', async () => {
    const slack = await openSite({ '/T0KEN': status(200) })
    const shop = await service.site({
      '/': listing({ 'Copper kettle': '49.90', Toaster: '31.50', Teapot: '18.25' }, '/?page=2'),
      '/?page=2': listing({ Blender: '80.00', Whisk: '4.75' }),
    })
    const page = await open()
    await follow(page, 'Watch prices every day')
    await box(page, 'URLs').fill(`${shop.url()}\nkettle\nftp://files.example/`)
    await see(page, 'Line 3: "ftp://files.example/" is not a usable URL')
    await press(page, 'Create watch')
    await hasFocus(page, 'URLs')
    await press(page, 'Go to the first')
    expect(await page.evaluate('String(getSelection())')).toBe('kettle')
    await press(page, 'Drop them')
    await page.getByRole('alert').waitFor({ state: 'detached' })
    expect(shop.log).toEqual([])

    await page.getByText('My own fields').click()
    await box(page, 'The page shows').first().fill('Copper kettle')
    await box(page, 'The page shows').last().fill('49.90')
    await press(page, 'Find these values')
    await press(page, 'Use these rules')
    await see(page, '3 records on this page')
    await press(page, 'Look for a next page')
    await press(page, 'Read its further pages')
    await press(page, 'Add an alert')
    await box(page, 'Slack webhook URL').fill(slack.url('/T0KEN'))
    await press(page, 'Save and send a test')
    await see(page, 'The test message to slack was sent')
    await box(page, 'At').fill('07:30')

    await page.goBack()
    await box(page, 'URLs').waitFor({ state: 'detached' })
    await page.goForward()
    await see(page, 'This is what you typed earlier')
    await page.reload()
    await see(page, 'This is what you typed earlier')
    await press(page, 'Copy as curl')
    await see(page.locator('pre').last(), '"runNow": true')

    await loseNextAnswer(page, '/schedules')
    await press(page, 'Create watch')
    await see(page, 'The service does not answer')
    await page.getByRole('button', { name: 'Create watch' }).dblclick()
    await see(page, 'Every day at 07:30 (Europe/Madrid)')
    const [schedule, ...others] = await service.list('/schedules')
    expect([others, (await service.list(`/schedules/${schedule.id}/runs`)).length]).toEqual([[], 1])
    expect((await service.result(schedule.lastRun.jobId)).pages).toHaveLength(2)

    shop.routes['/?page=2'] = listing({ Blender: '60.00', Whisk: '4.75' })
    await page.reload()
    await press(page, 'Run now')
    const message = await until(() => slack.log.find(({ body }) => body.includes('Blender')))
    expect(message.body).toContain('80 → 60')
    expect(message.body).not.toContain(schedule.series)

    await page.goto('/#/new/schedule')
    expect(await box(page, 'URLs').inputValue()).toBe('')
    await box(page, 'Name').fill(schedule.series)
    await see(page, 'A watch has this name already')
  })

  test('checks every site, and reaches a search form and a shop with rules of its own', async () => {
    const form =
      '<form id="find" action="/cases"><label>Year <input name="year"></label><label>Party <input name="party"></label><button>Search</button></form>'
    const found = ({ path }: Hit) => productPage(`Cases of ${/year=(\d+)/.exec(path)?.[1]}`, 1)
    const court = await service.site({ '/': html(form), '*': found })
    const odd = await service.site({
      '/': listing({ Kettle: '12.00' }, '/2'),
      '/2': listing({ Pot: '7.00' }),
    })
    const closed = await service.site(
      { '/robots.txt': text('User-agent: *\nDisallow: /') },
      'a-shop-with-a-very-long-name-that-goes-on-and-on.and-on.example',
    )
    const page = await open('/#/new/job')
    await box(page, 'URLs').fill([court.url(), odd.url(), closed.url()].join(', '))
    await press(page, 'Check the sites')
    await see(page, 'This page cannot be read')
    await unfold(page, odd.host)
    await press(page, 'Read its further pages')
    await unfold(page, court.host)
    await press(page, 'Search with this form')
    await press(table(page, 'Form field 1'), 'Several values')
    await box(page, '{year} is').selectOption('Each number in a range')
    await box(page, 'From').fill('2021')
    await box(page, 'To').fill('2019')

    await press(table(page, 'Site 1'), 'Edit')
    await press(table(page, 'Site 1'), 'Add a field')
    await box(page, 'Field name').fill('label')
    await box(page, 'CSS selector').fill('h2')
    await press(table(page, 'Search 1'), 'Close')
    await unfold(page, 'Search forms and APIs')
    await press(page, 'Start job')
    await hasFocus(page, '{year} is')
    await see(page, '{year} never gets from 2021 to 2019')
    expect(await barriersOn(page)).toEqual([])
    await press(table(page, 'Site 1'), 'Close')
    await box(page, 'To').fill('2022')
    await box(page, 'Page to try').selectOption(court.url())
    await press(page, 'Fetch a sample page')
    await see(table(page, 'Values found'), 'Cases of 2021')
    await box(page, 'URLs').fill([odd.url(), 'late.example'].join('\n'))
    await see(page, 'Not checked: late.example.')
    await box(page, 'URLs').fill(odd.url())
    await loseNextAnswer(page, '/jobs')
    await press(page, 'Start job')
    await see(page, 'The service does not answer')
    await box(page, 'Name').fill('Changed since')
    await press(page, 'Start job')
    await see(page.locator(':focus'), 'an earlier try did reach the service')
    await press(page, 'Start job')
    await page.waitForURL('**/#/jobs/*')

    const { pages } = await service.result(page.url().split('/').at(-1)!)
    const read = pages.flatMap(({ records }) => records).map(({ name, label }) => label ?? name)
    expect(new Set(read)).toEqual(new Set(['Cases of 2021', 'Cases of 2022', 'Kettle', 'Pot']))
  })

  test("an edit undoes no one else's, loses no typing, and keeps no secret", async () => {
    const site = await service.site({})
    const webhook = { url: site.url('/hook'), secret: SECRET }
    const job = { urls: [site.url('/a')], follow: ['a.item'], maxDepth: 2, webhook }
    const { id } = await service.post('/schedules', { job, cron: '0 6 * * *', paused: true })
    const page = await open(`/#/schedules/${id}/edit`)
    await box(page, 'Name').fill('Mine')
    await unfold(page, 'More options')
    await page.getByLabel('Follow links').uncheck()
    await box(page, 'Webhook secret').fill(SECRET)
    await box(page, 'Pause between requests (seconds)').fill('90000')
    expect(await page.evaluate('JSON.stringify([sessionStorage, localStorage])')).not.toContain('whsec_')

    await service.post(`/schedules/${id}/urls`, { add: [site.url('/b')] })
    await service.call('PATCH', `/schedules/${id}`, { cron: '0 9 * * *' })
    await box(page, 'At').fill('08:00')
    await page.reload()
    await press(page, 'Save changes')
    await see(page, '“Pause between requests” must be from 0 to 86,400 seconds, not 90,000.')
    await hasFocus(page, 'Pause between requests (seconds)')
    await box(page, 'Pause between requests (seconds)').fill('1.5')
    await press(page, 'Save changes')
    await see(
      page.getByRole('alert'),
      'That edit changed the URLs and when it runs. You both changed when it runs.',
    )
    await press(page, 'Take theirs')
    expect(await service.get(`/schedules/${id}`)).toMatchObject({ name: null, urlCount: 2 })

    await service.call('PATCH', `/schedules/${id}`, { paused: false })
    await press(page, 'Save changes')
    await see(page, 'The watch is saved')
    expect(await service.get(`/schedules/${id}`)).toMatchObject({
      name: 'Mine',
      urlCount: 2,
      paused: false,
      cron: '0 9 * * *',
      job: { follow: false, maxDepth: 2, delayMs: 1500, webhook: { url: webhook.url } },
    })
  })
})
