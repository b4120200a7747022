import { describe, expect, test } from 'vitest'
import { chromiumPath } from '../support/servers.ts'
import { until, useTestService } from '../support/service.ts'
import { numbered, plainPage, status, text, wallPage } from '../support/site.ts'
import { barriersOn, box, follow, press, see, table, useBrowser } from './browser.ts'

describe.skipIf(!chromiumPath)('hosts and waits', { timeout: 120_000 }, () => {
  const service = useTestService()
  const browse = useBrowser()
  const open = (path?: string) => browse(service.base, path)

  test('explains a wall, saves a policy, unblocks and retries', async () => {
    const site = await service.site({ '/': { status: 403, body: wallPage } })
    await service.call('PUT', `/hosts/${site.host}/policy`, {
      latency: { stepMs: 700, categories: { search: '/s?q=' } },
    })
    await service.crawl({ name: 'Walled', urls: [site.url()] })
    const page = await open('/#/jobs?status=blocked')
    await see(page, 'The site put up a wall')
    expect(await barriersOn(page)).toEqual([])
    await follow(page, 'Walled')
    await follow(page, 'See the hosts')
    expect(await page.locator('main').innerText()).not.toContain('POST /')
    const jobUrl = page.url()
    await follow(page, site.host)

    await box(page, 'Shortest pause (seconds)').fill('0.25')
    await box(page, 'Crawl only from').fill('01:00')
    await press(page, 'Save policy')
    await see(page.getByRole('alert'), 'both a start and an end')
    await box(page, 'Crawl only from').fill('')
    await page.getByText('2 settings for response times').click()
    await box(page, 'Answers that make a baseline').fill('1')
    await page.getByText('3 settings for response times').click()
    await press(page, 'Save policy')
    await see(page.getByRole('alert'), '“Answers that make a baseline” must be from 2 to 10,000')
    await box(page, 'Answers that make a baseline').fill('')
    await box(page, 'Shortest pause (seconds)').fill('90000')
    await press(page, 'Save policy')
    await see(page.getByRole('alert'), '“Shortest pause” must be from 0 to 86,400 seconds, not 90,000')
    await box(page, 'Shortest pause (seconds)').fill('0.25')
    await press(page, 'Save policy')
    await see(page, 'The policy is saved')
    expect((await service.get(`/hosts/${site.host}`)).policy).toEqual({
      delayMs: 250,
      latency: { stepMs: 700, categories: { search: '/s?q=' } },
    })

    site.routes['/'] = plainPage
    await press(page, 'Unblock')
    expect(await barriersOn(page)).toEqual([])
    await press(page, 'Lift the block')
    await see(page, 'The block is lifted')
    await follow(page, 'Hosts')
    await table(page, 'Hosts').waitFor()
    expect(await barriersOn(page)).toEqual([])
    await page.getByRole('searchbox').fill(site.url('/some/page?a=1'))
    await page.getByText('Idle').first().click()
    await follow(page, site.host)
    await page.goBack()
    await page.reload()
    await see(table(page, 'Hosts'), '250 ms host policy')
    expect(await page.getByRole('searchbox').inputValue()).toBe(site.url('/some/page?a=1'))
    expect(page.url()).toContain('state=idle')
    await page.goto(jobUrl)
    await press(page, 'Retry')
    await see(page, 'an earlier job')
    const [retry] = await service.list('/jobs')
    expect((await service.result(retry.id)).job).toMatchObject({ kind: 'retry', status: 'completed' })
  })

  test('says why a job waits, pages through it, and pauses and cancels it from the keyboard', async () => {
    const site = await service.site({
      '/robots.txt': text('User-agent: *\nCrawl-delay: 2'),
      '*': status(429, { 'retry-after': '600' }),
    })
    const { id } = await service.post('/jobs', { name: 'Long', urls: numbered(120).map(site.url) })
    await until(
      async () => (await service.send('GET', `/hosts/${site.host}`)).body.reason?.code === 'retry_after',
    )
    const page = await open(`/#/jobs/${id}`)
    await see(page, 'It asked for a wait, with Retry-After.')
    await see(page, /about 1\d min left/)
    await see(page, /\/n49$/)
    expect(await page.locator('tbody tr').count()).toBe(50)
    await press(page, 'Next')
    await see(page, /\/n50$/)
    await page.getByRole('searchbox').fill(site.url('/n117'))
    await see(page, /\/n117$/)

    await page.getByRole('button', { name: 'Pause' }).press('Enter')
    await see(page, 'Resume')
    for (const key of ['Tab', 'Enter', 'Tab', 'Enter']) await page.keyboard.press(key)
    await see(page, 'Delete')
    expect((await service.get(`/jobs/${id}`)).status).toBe('cancelled')
  })

  test("keeps what is typed into a policy, and undoes no one else's edit", async () => {
    const path = '/hosts/shop.example/policy'
    const saved = async () => (await service.get('/hosts/shop.example')).policy
    const page = await open('/#/hosts/shop.example')
    const pause = box(page, 'Shortest pause (seconds)')
    await pause.fill('5')
    await page.reload()
    await see(page, 'This is what you typed earlier')

    // The host was not known when the form was filled.
    const editFirst = (route) => service.call('PUT', path, { doNotCrawl: true }).then(() => route.continue())
    await page.route(`**${path}`, editFirst, { times: 1 })
    await press(page, 'Save policy')
    await see(page, 'Nothing was saved')
    await see(page, 'Do not crawl this host: was not ticked, is now ticked.')
    expect([await pause.inputValue(), await saved()]).toEqual(['5', { doNotCrawl: true }])
    await press(page, 'Keep my changes too')
    await page.keyboard.press('Enter')
    await see(page, 'The policy is saved')
    expect(await saved()).toEqual({ doNotCrawl: true, delayMs: 5000 })

    await pause.fill('7')
    await service.call('PUT', path, { delayMs: 9000, licence: 'Agreement 12' })
    await page.evaluate('dispatchEvent(new Event("visibilitychange"))')
    await see(page, 'was “5”, is now “9”. Your “7” would replace that.')
    await press(page, 'Save policy')
    await see(page, 'Nothing was saved')
    expect([await pause.inputValue(), await box(page, 'Licence').inputValue()]).toEqual(['7', 'Agreement 12'])
    expect(await barriersOn(page)).toEqual([])
    await press(page, 'Discard my changes')
    expect([await pause.inputValue(), await saved()]).toEqual([
      '9',
      { delayMs: 9000, licence: 'Agreement 12' },
    ])
  })
})
