import { readFile } from 'node:fs/promises'
import { describe, expect, test } from 'vitest'
import { createClient } from '../../apps/client/index.ts'
import { chromiumPath } from '../support/servers.ts'
import { useTestService } from '../support/service.ts'
import { barriersOn, box, follow, press, productPage, see, useBrowser } from './browser.ts'

const [WRITER, READER] = ['a-key-that-writes-0123456789', 'a-key-that-reads-0123456789']

describe.skipIf(!chromiumPath)('the dashboard with keys', () => {
  const service = useTestService({ TREADLIGHT_API_KEYS: WRITER, TREADLIGHT_READ_KEYS: READER })
  const browse = useBrowser()

  test('asks for a key, then exports and prints with it, and forgets it', async () => {
    const site = await service.site({ '/': productPage('Teapot', 38.5) })
    const client = createClient({ baseUrl: service.base, apiKey: WRITER })
    const { id } = await client.createJob({ name: 'Tea', urls: [site.url()], extract: { preset: 'product' } })
    await client.waitForJob(id)
    const page = await browse(service.base, `/#/jobs/${id}`)
    const urls: string[] = []
    page.on('request', (request) => urls.push(request.url()))

    await box(page, 'API key').fill('a-wrong-key')
    await page.keyboard.press('Enter')
    await see(page, 'The service does not know this key.')
    expect(await barriersOn(page)).toEqual([])
    await box(page, 'API key').fill(` Bearer ${READER} `)
    await press(page, 'Continue')
    await see(page, 'Teapot')
    await page.reload()
    await see(page, 'Read-only key')

    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download CSV')])
    expect(download.suggestedFilename()).toBe(`job-${id}.csv`)
    expect(await readFile(await download.path(), 'utf8')).toContain('Teapot,38.5,EUR')

    await press(page, 'Delete')
    await press(page, 'Delete the job')
    await see(page, 'This key can only read')
    await press(page, 'Dismiss')

    await follow(page, 'Conduct')
    await follow(page, 'Printable report')
    await page.getByRole('heading', { name: 'Conduct report' }).waitFor()
    expect(await barriersOn(page)).toEqual([])
    await page.emulateMedia({ media: 'print' })
    expect(await page.locator('body').innerText()).toMatch(/^Conduct report\s+No breach/)
    await page.emulateMedia({ media: 'screen' })

    await page.goto(`/#/erasure?host=${site.host}`)
    await see(page, 'This key may not erase')

    const [other, away] = [await page.context().newPage(), await page.context().newPage()]
    for (const tab of [other, away]) {
      await tab.goto('/#/jobs')
      await box(tab, 'API key').fill(WRITER)
      await press(tab, 'Continue')
      await see(tab, 'Admin key')
    }
    await away.goto('/healthz')
    await press(page, 'Forget key')
    await away.goBack()
    for (const tab of [page, other, away]) {
      await see(tab, 'Enter your key')
      expect(await tab.evaluate('JSON.stringify([localStorage, sessionStorage])')).not.toContain('a-key-that')
    }
    expect(urls.join()).not.toContain(READER)
  })

  test('the API reference opens without a key, and takes one to try a call', async () => {
    const page = await browse(service.base, '/docs#/Jobs/listJobs')
    const status = page.locator('.live-responses-table tbody .response-col_status')
    await press(page, 'Try it out')
    await press(page, 'Execute')
    await see(status, '401')

    await press(page, 'Authorize')
    await page.locator('.auth-container input').fill(READER)
    await press(page, 'Apply credentials')
    await press(page, 'Close')
    await press(page, 'Execute')
    await see(status, '200')
    expect(await page.evaluate('localStorage.length + sessionStorage.length')).toBe(0)
  })
})
