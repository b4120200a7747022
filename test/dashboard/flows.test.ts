import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { describe, expect, test } from 'vitest'
import { chromiumPath } from '../support/servers.ts'
import { until, useTestService } from '../support/service.ts'
import { html, numbered, plainPage, status, text, wallPage } from '../support/site.ts'
import { barriersOn, box, follow, press, productPage, see, table, useBrowser } from './browser.ts'

describe.skipIf(!chromiumPath)('the dashboard', { timeout: 120_000 }, () => {
  const service = useTestService()
  const browse = useBrowser()
  const open = (path?: string) => browse(service.base, path)

  test('leads from an empty service to a scheduled price watch, which can be edited', async () => {
    const site = await service.site({ '/kettle': productPage('Copper kettle', 49.9) })
    const page = await open()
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

  test('starts a job with fields tried on pasted HTML, and its curl command starts the same job', async () => {
    const site = await service.site({ '*': html('<b data-id="7">£1,250</b>') })
    const name = `It's "$HOME" \`id\` \\n !`
    const page = await open('/#/new/job')
    await box(page, 'URLs').fill(site.url('/a'))
    await page.getByText('My own fields').click()
    await press(page, 'Start job')
    await see(page.getByRole('alert'), 'Add at least one field')

    await press(page, 'Pasted HTML')
    await box(page, 'The page’s HTML or JSON').fill('<b data-id="7">£99</b>')
    await box(page, 'Field name').fill('cost')
    await box(page, 'CSS selector').fill('b[')
    await see(page.getByRole('region', { name: 'Preview' }).getByRole('alert'), 'cost')
    await box(page, 'CSS selector').fill("b[data-id='7']")
    await box(page, 'Read as').selectOption('Number')
    await see(table(page, 'Values found'), /^99$/)
    await box(page, 'Name').fill(name)
    await press(page, 'Copy as curl')
    await see(page, 'Copied.')
    const command = await page.evaluate<string>('navigator.clipboard.readText()')
    await press(page, 'Start job')
    await see(table(page, 'Records'), '1250')

    const [made] = await service.list('/jobs')
    const { stdout } = await promisify(execFile)('sh', ['-c', command], { env: { PATH: process.env.PATH } })
    expect(JSON.parse(stdout)).toMatchObject({ name, spec: made.spec })
  })

  test('shows what changed, why pages were missed, and a page’s versions', async () => {
    const site = await service.site({
      '/robots.txt': text('User-agent: *\nDisallow: /cart'),
      '/pan': productPage('Pan', 40),
    })
    await service.call('PUT', `/hosts/${site.host}/policy`, { latency: { burnIn: 2 } })
    const request = {
      name: 'Pans',
      urls: ['/pan', '/cart', '/none'].map(site.url),
      extract: { preset: 'product' },
    }
    await service.crawl(request)
    await service.crawl(request)
    site.routes['/pan'] = productPage('Pan', 30)
    service.clock.advance(60_000)
    const { job } = await service.crawl(request)
    const page = await open(`/#/jobs/${job.id}`)

    const sights = {
      'Skipped and failed': /Line 2 of .*robots.txt closes it: Disallow: \/cart/,
      'Field health': 'In 1 of 1 records',
      Pages: 'Closed by robots.txt',
      Hosts: 'Open a host',
      Requests: 'Pause before',
      Options: '"preset": "product"',
      Conduct: /No breach in \d+ requests to 1 host/,
      Records: 'EUR',
      Changes: '−25%',
    }
    for (const [name, words] of Object.entries(sights)) {
      await page.getByRole('navigation', { name: 'Results' }).getByRole('link', { name }).click()
      await page.getByText(words).first().waitFor({ state: 'attached' })
      expect(await barriersOn(page), name).toEqual([])
    }
    expect(await page.locator('del, ins').allTextContents()).toEqual(['40', '30'])

    await follow(page, /\/pan$/)
    await page.getByRole('img', { name: 'price over time, between 30 and 40' }).waitFor()
    await table(page, 'Differences').waitFor()
    expect(await page.locator('del, ins').allTextContents()).toEqual(['€40', '€30'])
    expect(await barriersOn(page)).toEqual([])

    await page.goto(`/#/hosts/${site.host}`)
    await see(page, /^Threshold \d/)
    await page.getByRole('img', { name: /A timeline of \d+ requests/ }).waitFor()
    await page.getByText('Lane, robots.txt').click()
    expect(await barriersOn(page)).toEqual([])
  })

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

  test('reaches every record of a listing that is longer than one part', async () => {
    const items = numbered(130, 'item').map((name) => `<li>${name}</li>`)
    const site = await service.site({ '/': html(items.join('')) })
    const { job } = await service.crawl({
      urls: [site.url()],
      extract: { each: 'li', fields: { name: ':scope' } },
    })
    const page = await open(`/#/jobs/${job.id}`)
    await see(page, 'item99')
    await press(page, 'Next')
    await see(page, 'item129')
    expect(await page.locator('tbody tr').count()).toBe(30)
  })

  test('polls a job by its ETag, not while hidden, and says when the service is unreachable', async () => {
    const site = await service.site({ '*': status(429, { 'retry-after': '600' }) })
    const { id } = await service.post('/jobs', { urls: [site.url()] })
    const page = await open()
    await page.clock.install()
    await page.goto(`/#/jobs/${id}`)
    const isPoll = (request: { url(): string }) => request.url().endsWith(`${service.base}/jobs/${id}`)
    await page.waitForRequest(
      async (request) => isPoll(request) && 'if-none-match' in (await request.allHeaders()),
    )

    const setVisibility = (value: string) =>
      page.evaluate(`Object.defineProperty(document, 'visibilityState', { value: '${value}', configurable: true })
        document.dispatchEvent(new Event('visibilitychange', { bubbles: true }))`)
    await setVisibility('hidden')
    await page.evaluate(
      'window.calls = 0; window.fetch = () => Promise.reject(new TypeError(String(++calls))); 0',
    )
    await page.clock.runFor(60_000)
    expect(await page.evaluate('calls')).toBe(0)
    await setVisibility('visible')
    await see(page, 'The service does not answer')
    await see(page, '0 of 1 page')
    await service.post(`/jobs/${id}/cancel`)
  })

  test('keeps hostile crawled content as text', async () => {
    const site = await service.site({}, '127.0.0.1')
    const markup = `<img src="${site.url('/beacon')}" onerror="window.ran=1"><script>window.ran=1</script>`
    const written = markup.replaceAll('<', '&lt;')
    const hostile = (day: number) =>
      html(`<h1>${written}${day}</h1><i>javascript:window.ran=1</i><u>${site.url('/next')}</u>${markup}`)
    const request = {
      name: markup,
      urls: ['/', '/closed<b>'].map(site.url),
      extract: { fields: { title: 'h1', script: 'i', link: 'u' } },
    }
    Object.assign(site.routes, {
      '/': hostile(1),
      '/robots.txt': text('User-agent: *\nDisallow: /closed<b>'),
    })
    await service.crawl(request)
    site.routes['/'] = hostile(2)
    const { job } = await service.crawl(request)

    const page = await open(`/#/jobs/${job.id}`)
    await see(table(page, 'Records'), `${markup}2`)
    expect(await page.getByRole('link', { name: site.url('/next') }).getAttribute('rel')).toBe('noreferrer')
    const screens = {
      [`jobs/${job.id}`]: 'javascript:window.ran=1',
      [`jobs/${job.id}/changes`]: `${markup}1`,
      [`jobs/${job.id}/missed`]: 'Disallow: /closed<b>',
      [`jobs/${job.id}/print`]: 'Identified as',
      'pages/javascript:window.ran=1': 'Open the live page',
      [`pages/${encodeURIComponent(site.url())}`]: `${markup}2`,
    }
    for (const [screen, words] of Object.entries(screens)) {
      await page.goto(`/#/${screen}`)
      await see(page, words)
      expect(await page.locator('main :is(img, script, b, [href^="javascript"])').count(), screen).toBe(0)
    }
    await press(page, 'Source')
    await see(table(page, 'Differences'), '<h1>&lt;img')
    expect(await page.evaluate('window.ran')).toBeUndefined()
    expect(site.hits('/beacon')).toEqual([])
  })

  test('tests a robots.txt as it is typed, and remembers a theme', async () => {
    const page = await open('/#/robots')
    await box(page, 'robots.txt').fill(
      'User-agent: otherbot\nDisallow: /\n\nUser-agent: *\nAllow: /a\nCrawl-delay: 3',
    )
    await box(page, 'URL or path').fill('/a/b')
    await see(page, 'Line 5 decides: Allow: /a')
    await box(page, 'Crawler').fill('OtherBot/2.0')
    await see(page, 'Line 2 decides: Disallow: /')
    await press(page, 'Switch to the dark theme')
    await page.reload()
    await see(page, 'Not allowed')
    expect(await page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe('rgb(17, 21, 19)')
    await press(page, 'Switch to the light theme')
    expect(await barriersOn(page)).toEqual([])

    // The check itself must be able to fail, in each theme.
    await page.evaluate(`document.querySelector('h1').style.color = 'light-dark(#eee, #222)'`)
    expect((await barriersOn(page)).join()).toMatch(/light: color-contrast.*dark: color-contrast/)
  })

  test('lists every call at /docs, and opens the one that a link names', async () => {
    const { paths } = await service.get('/openapi.json')
    const calls = Object.values<object>(paths).flatMap(Object.values)
    const page = await open('/docs#/Schedules/createSchedule')
    await page.getByRole('tab', { name: 'Schema' }).first().waitFor()
    expect(await page.locator('.opblock').count()).toBe(calls.length)
    await see(page.locator('.opblock.is-open'), 'everySeconds')
    await page.goto('/#/jobs/nonsense')
    await see(page.getByRole('alert'), 'nonsense')
  })
})
