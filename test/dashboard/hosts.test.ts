import { describe, expect, test } from 'vitest'
import { chromiumPath } from '../support/servers.ts'
import { until, useTestService } from '../support/service.ts'
import { numbered, plainPage, status, wallPage } from '../support/site.ts'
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
    await page.goto(jobUrl)
    await press(page, 'Retry')
    await see(page, 'an earlier job')
    const [retry] = await service.list('/jobs')
    expect((await service.result(retry.id)).job).toMatchObject({ kind: 'retry', status: 'completed' })
  })

  test('says why a job waits, pages through it, and pauses and cancels it from the keyboard', async () => {
    const site = await service.site({ '*': status(429, { 'retry-after': '600' }) })
    const { id } = await service.post('/jobs', { name: 'Long', urls: numbered(120).map(site.url) })
    await until(
      async () => (await service.send('GET', `/hosts/${site.host}`)).body.reason?.code === 'retry_after',
    )
    const page = await open(`/#/jobs/${id}`)
    await see(page, 'It asked for a wait, with Retry-After.')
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
