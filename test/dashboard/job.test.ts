import { describe, expect, test } from 'vitest'
import { chromiumPath } from '../support/servers.ts'
import { useTestService } from '../support/service.ts'
import { html, numbered, text } from '../support/site.ts'
import { barriersOn, follow, press, productPage, see, table, useBrowser } from './browser.ts'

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
