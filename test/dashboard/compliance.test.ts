import { readFile } from 'node:fs/promises'
import type { Page } from 'playwright-core'
import { describe, expect, test } from 'vitest'
import { chromiumPath } from '../support/servers.ts'
import { useTestService } from '../support/service.ts'
import { html, text } from '../support/site.ts'
import { barriersOn, box, follow, press, productPage, see, table, useBrowser } from './browser.ts'

const fact = (page: Page, label: string) => page.locator(`dt:text-is("${label}") + dd`).first()

describe.skipIf(!chromiumPath)('the compliance screens', { timeout: 120_000 }, () => {
  const service = useTestService()
  const browse = useBrowser()

  test('the robots.txt tester shows how it read the input, and keeps it', async () => {
    const page = await browse(service.base, '/#/robots')
    await box(page, 'robots.txt').fill(
      'User-agent: otherbot\nDisallow: /checkout\n\nUser-agent: *\nAllow: /a\nCrawl-delay: 3',
    )
    await box(page, 'URL or path').fill('/a/b')
    await see(page, 'Line 5 decides: Allow: /a')
    await box(page, 'URL or path').fill('checkout.php')
    await box(page, 'Crawler').fill('Mozilla/5.0 (compatible; OtherBot/2.1)')
    await follow(page, 'Erasure')
    await page.goBack()
    await page.reload()
    await see(page, 'Line 2 decides: Disallow: /checkout')
    await see(page, '“checkout.php” was read as part of the path')
    const used = await Promise.all(
      ['Name', 'Group', 'Path'].map((what) => fact(page, `${what} used`).innerText()),
    )
    expect(used).toEqual(['OtherBot', 'Line 1: User-agent: otherbot', '/checkout.php'])
    await box(page, 'URL or path').fill('ftp://shop.example/')
    await see(page.getByRole('alert'), /^“URL or path” .* only http and https/)
    expect(await page.getByText('Not allowed').count()).toBe(0)
  })

  test('the report keeps its filters, names what it lacks, and prints', async () => {
    const site = await service.site({
      '/robots.txt': text('User-agent: *\nDisallow: /cart'),
      '*': html('<p>Tea'),
    })
    await service.crawl({ name: 'Tea shop', urls: [site.url('/a'), site.url('/b')] })
    const page = await browse(service.base, '/#/report')
    await see(page, /^No breach in \d+ requests to 1 host/)
    await see(fact(page, 'Period'), /00:00:00 UTC to now/)

    // The service commits no breach, so the log is made to show one, and to be cut.
    const { database } = service.store
    await database.query('UPDATE requests SET url = $1 WHERE url = $2', [site.url('/cart'), site.url('/a')])
    await database.prisma.logCut.create({ data: { cause: 'retention', at: new Date('2020-01-01') } })
    await service.call('DELETE', `/snapshots?url=${site.url('/b')}`)
    await press(page, 'Whole log')
    await see(page, /^1 breach in/)
    await see(page, '1 request could not be checked against robots.txt')
    await see(page, 'The request log is whole only from 1 Jan 2020, 01:00:00 CET')
    await see(table(page, 'Breaches'), 'Closed by robots.txt')
    expect(await barriersOn(page)).toEqual([])

    await follow(page, site.host)
    await page.reload()
    await page.getByRole('link', { name: 'Tea shop' }).waitFor()
    const [download] = await Promise.all([page.waitForEvent('download'), follow(page, 'Download JSON')])
    expect(download.suggestedFilename()).toBe('conduct-report.json')
    const saved = JSON.parse(await readFile(await download.path(), 'utf8'))
    expect(saved).toMatchObject({ host: site.host, from: null, breachCount: 1 })
    await follow(page, 'Printable report')
    await see(page.getByRole('article'), `Every job, deleted ones too, at ${site.host}`)
    await follow(page, 'Back to the report')

    await box(page, 'From (UTC)').fill('2021-03-02')
    await box(page, 'To (UTC)').fill('2021-03-01')
    await see(page.getByRole('alert'), '“To” is earlier than “From”.')
    await box(page, 'To (UTC)').fill('2021-03-31')
    await see(page, 'The log has no request to report on')
    await see(fact(page, 'Period'), '2 Mar 2021, 00:00:00 UTC to 31 Mar 2021, 23:59:59 UTC')
  })

  test('an erasure is seen first, confirmed, and leaves nothing in any tab', async () => {
    const site = await service.site({ '/cv': productPage('Marker', 5), '*': productPage('Kettle', 9) })
    const job = { name: 'People', urls: [site.url('/cv'), site.url('/k')], extract: { preset: 'product' } }
    const { id } = (await service.crawl(job)).job
    await service.post('/schedules', { cron: '0 0 29 2 *', job })
    const page = await browse(service.base, `/#/jobs/${id}`)
    const other = await page.context().newPage()
    await other.goto(`/#/jobs/${id}`)
    await Promise.all([see(page, 'Marker'), see(other, 'Marker')])

    await page.goto(`/#/erasure?host=${site.host}/cv`)
    await see(page.getByRole('alert'), '“Host” must be a name')
    await page.goto(`/#/erasure?url=${site.url('/cv')}`)
    await see(fact(page, 'Watches'), '1 record of People')
    expect(await barriersOn(page)).toEqual([])
    await press(page, 'Erase this page')
    await see(page.getByRole('dialog'), /1 snapshot, .*1 record with its history .*cannot be undone/)
    await press(page, 'Erase for good')
    await see(page, /^Gone: 1 snapshot/)
    await see(page, 'Yes. A schedule will fetch it')
    await other.getByText('Marker').waitFor({ state: 'detached' })

    // With the service cut off, a screen could show only what the dashboard had kept.
    await page.route('**/jobs/**', (route) => route.abort())
    await page.goto(`/#/jobs/${id}`)
    await see(page, 'The service does not answer')
    expect(await page.locator('main').innerText()).not.toMatch(/Marker|Kettle/)

    await other.goto(`/#/erasure?url=${site.url('/cv')}`)
    await see(other, 'Nothing was found under this address')
    await other.getByRole('radio', { name: 'A whole host' }).check()
    await press(other, 'Erase this host')
    await press(other, 'Erase for good')
    await see(other, `Erased everything from ${site.host}`)
    expect(await service.list(`/snapshots?url=${site.url('/k')}`)).toEqual([])
    await follow(other, 'Mark the host as do-not-crawl')
    await other.getByRole('checkbox', { name: 'Do not crawl this host' }).waitFor()
  })

  test('a re-extraction keeps its draft, makes one job, and asks the site for nothing', async () => {
    const site = await service.site({ '*': html('<h1>Teapot</h1><h2>Own</h2><p class="maker">Hario</p>') })
    const overrides = [{ host: site.host, extract: { fields: { title: 'h2' } } }]
    const urls = [site.url('/pot')]
    const { job } = await service.crawl({
      name: 'Pots',
      urls,
      extract: { fields: { title: 'h1' } },
      overrides,
    })
    const asked = site.log.length
    const page = await browse(service.base, `/#/jobs/${job.id}/reextract`)
    const preview = page.getByRole('region', { name: 'Preview' })
    await page.locator('input[value="h1"]').fill('h1[')
    await press(page, 'Re-extract')
    await see(page.locator('.form-failure'), 'The field “title”')
    await page.locator('input[value="h1["]').fill('h1')
    await box(page, 'Rules for').selectOption(site.host)
    await press(page, 'Use the rules of all sites here')
    await see(preview, 'Teapot')
    await page.locator('input[value="h1"]').fill('.maker')
    await page.reload()
    await see(preview, 'Hario')
    expect(await barriersOn(page)).toEqual([])
    await page.getByRole('button', { name: 'Re-extract' }).dblclick()
    await see(page, 'A new job reads the stored pages again.')
    const made = (await service.list('/jobs')).filter(({ sourceJobId }) => sourceJobId === job.id)
    expect(made).toHaveLength(1)
    expect((await service.result(made[0].id)).pages[0].records).toEqual([{ title: 'Hario' }])
    expect(site.log).toHaveLength(asked)

    const bare = await service.crawl({ urls, snapshots: false })
    await page.goto(`/#/jobs/${bare.job.id}/reextract`)
    await see(page, 'It kept no copies of its pages')
  })
})
