import axe from 'axe-core'
import { chromium, type Browser, type Locator, type Page } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { chromiumPath } from '../support/servers.ts'
import { html } from '../support/site.ts'

export const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--host-resolver-rules=MAP * ^NOTFOUND, EXCLUDE 127.0.0.1',
]

/** Opens the dashboard in a fresh profile. The test fails on a script error, a CSP breach or a call elsewhere. */
export function useBrowser() {
  let browser: Browser
  beforeAll(async () => void (browser = await chromium.launch({ executablePath: chromiumPath, args: FLAGS })))
  afterAll(() => browser.close())

  return async function open(base: string, path = '/') {
    const context = await browser.newContext({
      baseURL: base,
      timezoneId: 'Europe/Madrid',
      permissions: ['clipboard-read', 'clipboard-write'],
    })
    const page = await context.newPage()
    const faults: string[] = []
    page.setDefaultTimeout(30_000)
    page.on('pageerror', (error) => faults.push(error.message))
    page.on(
      'console',
      (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()),
    )
    context.on('request', (request) => new URL(request.url()).origin !== base && faults.push(request.url()))
    onTestFinished(async () => {
      await context.close()
      expect(faults).toEqual([])
    })
    await page.goto(path)
    return page
  }
}

export const see = (page: Page | Locator, text: string | RegExp) => page.getByText(text).first().waitFor()
export const press = (page: Page | Locator, name: string) =>
  page.getByRole('button', { name, exact: true }).click()
export const follow = (page: Page, name: string | RegExp) => page.getByRole('link', { name }).first().click()
export const box = (page: Page, label: string) => page.getByLabel(label, { exact: true })
export const table = (page: Page, name: string) => page.getByRole('group', { name, exact: true })

export function productPage(name: string, price: number) {
  const product = { '@type': 'Product', name, offers: { '@type': 'Offer', price, priceCurrency: 'EUR' } }
  return html(
    `<h1>${name}</h1><p class="price">€${price}</p>`,
    `<script type="application/ld+json">${JSON.stringify(product)}</script>`,
  )
}

/** What axe-core finds in either theme, and whether the screen fits a phone. */
export async function barriersOn(page: Page) {
  await page.locator('.loading').first().waitFor({ state: 'detached' })
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source)
  const barriers: string[] = []
  for (const [colorScheme, width] of [
    ['light', 1200],
    ['dark', 360],
  ] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' })
    await page.setViewportSize({ width, height: 800 })
    const found = await page.evaluate<axe.Result[]>(
      'axe.run({ preload: false, resultTypes: ["violations"] }).then((results) => results.violations)',
    )
    barriers.push(...found.map(({ id, nodes }) => `${colorScheme}: ${id} at ${nodes[0]?.html}`))
    if (await page.evaluate('document.documentElement.scrollWidth > innerWidth'))
      barriers.push(`wider than ${width}`)
  }
  return barriers
}
