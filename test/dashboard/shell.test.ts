import { describe, expect, test } from 'vitest'
import { chromiumPath } from '../support/servers.ts'
import { useTestService } from '../support/service.ts'
import { numbered, status } from '../support/site.ts'
import { barriersOn, press, see, useBrowser } from './browser.ts'

describe.skipIf(!chromiumPath)('what all screens share', { timeout: 120_000 }, () => {
  const service = useTestService()
  const browse = useBrowser()
  const open = (path?: string) => browse(service.base, path)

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

  test('remembers a theme', async () => {
    const page = await open('/#/robots')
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

  test("keeps a list's part and scroll position over Back and a reload", async () => {
    const site = await service.site({ '*': status(429, { 'retry-after': '600' }) })
    const { id } = await service.post('/jobs', { urls: numbered(120).map(site.url) })
    await service.post(`/jobs/${id}/cancel`)
    const page = await open(`/#/jobs/${id}/pages`)
    await press(page, 'Next')
    const link = page.getByRole('link', { name: /\/n90$/ })
    await link.scrollIntoViewIfNeeded()
    const place = await page.evaluate<number>('scrollY')
    expect(place).toBeGreaterThan(500)
    await link.click()
    await see(page, 'Open the live page')
    for (const comeBack of [() => page.goBack(), () => page.reload()]) {
      await comeBack()
      await see(page, 'Part 2')
      await expect.poll(() => page.evaluate('scrollY'), { timeout: 20_000 }).toBe(place)
    }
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
