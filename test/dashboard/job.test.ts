import { describe, expect, test } from 'vitest'
import { TILES, tiles } from '../records/watch.ts'
import { chromiumPath } from '../support/servers.ts'
import { useTestService } from '../support/service.ts'
import { html, numbered, redirect, status, text } from '../support/site.ts'
import { barriersOn, box, follow, press, productPage, see, table, useBrowser } from './browser.ts'

describe.skipIf(!chromiumPath)("a job's screens", { timeout: 120_000 }, () => {
  const service = useTestService()
  const browse = useBrowser()
  const open = (path?: string) => browse(service.base, path)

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
      Requests: 'Gap before',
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

    await follow(page, /^Pages$/)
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

  test('reaches every record and change of a long listing, in its job and in its watch', async () => {
    const listing = (skus: string[], price: number) => html(tiles(skus.map((sku) => [sku, price])))
    const skus = numbered(130, 'item')
    const site = await service.site({ '/': listing(skus.slice(0, 128), 20) })
    const request = { series: 'Listing', urls: [site.url()], extract: TILES }
    await service.crawl(request)
    site.routes['/'] = listing(skus.slice(3), 15)
    const { job } = await service.crawl(request)
    const page = await open(`/#/jobs/${job.id}`)
    const rows = page.locator('tbody tr')
    await see(page, 'item102')
    await press(page, 'Next')
    await see(page, 'item129')
    expect(await rows.count()).toBe(27)
    expect(await page.locator('.figures').textContent()).toContain('New2Changed125Gone3')

    await follow(page, 'Changes 130')
    await press(page, 'Changed (125)')
    await press(page, 'Next')
    await see(page, 'Part 2')
    await press(page, 'Next')
    await page.reload()
    await table(page, 'Changes').waitFor()
    expect(await rows.count()).toBe(25)
    const csv = await service.get((await page.getByRole('link', { name: 'CSV' }).getAttribute('href'))!)
    expect(csv.match(/,changed,price,20,15,/g)).toHaveLength(125)

    await follow(page, 'All runs')
    await see(page, '125 changed')
    await see(page, '3 gone')
    await page.goBack()
    await see(page, 'Part 3')

    await page.goto('/#/watches/Listing/changes')
    await press(page, 'Gone')
    await box(page, 'Host').fill(site.url())
    await box(page, 'From').fill('2020-01-02')
    await page.reload()
    await table(page, 'Changes').waitFor()
    expect((await rows.getByRole('link').allTextContents()).toSorted()).toEqual(skus.slice(0, 3))
    expect(await barriersOn(page)).toEqual([])
    await box(page, 'To').fill('2020-01-01')
    await see(page, '“From” is later than “To”.')
    await box(page, 'To').fill('2020-01-02')
    await see(page, 'No recorded change matches')
    await press(page, 'Show all changes')
    await see(page, '−25%')
  })

  test('says no more than a run could tell', async () => {
    const priced = (name: string, price: number | string, currency = 'EUR') =>
      html(`<h1>${name}</h1><b>${price}</b><i>${currency}</i>`)
    const site = await service.site({
      '/lamp': priced('Brass lamp', ''),
      '/th%C3%A9i%C3%A8re': priced('Teapot', ''),
      '/sofa/lamp': priced('Velvet sofa', 4000),
      '/old': status(410),
    })
    const fields = { name: 'h1', price: { css: 'b', type: 'number' }, currency: 'i' }
    const urls = ['/lamp', '/théière', '/old'].map(site.url)
    const page = await open()
    async function run(routes = {}) {
      Object.assign(site.routes, routes)
      const { job } = await service.crawl({ name: 'Home', urls, extract: { fields }, maxAttempts: 1 })
      await page.goto(`/#/jobs/${job.id}/changes`)
      return job
    }
    const retry = page.getByRole('button', { name: 'Retry' })

    await run()
    await see(page, 'Done, with 1 warning')
    await see(page, 'This is the first run')
    await see(page.getByRole('region', { name: 'Warnings' }), 'No rule can be suggested')
    await run({ '/lamp': priced('Brass lamp', 80), '/th%C3%A9i%C3%A8re': priced('Teapot', 30) })
    await run()
    await see(page, 'Nothing changed')
    await press(page, 'No longer linked')
    await see(page, 'Nothing is missing')
    await see(page, '1 page is not there')
    expect([await page.locator('.heading .badge').textContent(), await retry.count()]).toEqual([
      'Completed',
      0,
    ])

    const partial = await run({ '/lamp': status(500) })
    await see(page, 'could not tell for sure')
    await see(page, 'Pages failed for another reason')
    for (const _tab of [1, 2]) {
      await page.goto(`/#/jobs/${partial.id}`)
      await retry.dblclick()
      await see(page, 'an earlier job')
    }
    const retries = (await service.list('/jobs')).filter(({ sourceJobId }) => sourceJobId === partial.id)
    expect(retries).toHaveLength(1)
    await service.result(retries[0].id)

    const job = await run({
      '/lamp': redirect('/sofa/lamp'),
      '/th%C3%A9i%C3%A8re': priced('Teapot', 330, 'SEK'),
    })
    for (const screen of [`jobs/${job.id}`, 'watches/Home']) {
      await page.goto(`/#/${screen}/changes`)
      await see(page, /now redirects to .*sofa/)
      expect(await table(page, 'Changes').textContent()).not.toMatch(/\d%(?![\dA-F])/)
    }

    await page.goto(`/#/jobs/${job.id}/pages`)
    await see(page, /Led to .*sofa/)
    const printed = await page.getByRole('link', { name: /théière$/ }).textContent()
    await page.getByRole('searchbox').fill(printed!)
    await press(page, 'Fetched')
    await page.reload()
    await table(page, 'Pages').waitFor()
    expect(await page.locator('tbody a').allTextContents()).toEqual([printed])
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
})
