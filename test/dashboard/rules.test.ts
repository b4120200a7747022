import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { describe, expect, test } from 'vitest'
import { chromiumPath } from '../support/servers.ts'
import { useTestService } from '../support/service.ts'
import { html, redirect } from '../support/site.ts'
import { barriersOn, box, press, see, table, useBrowser } from './browser.ts'

describe.skipIf(!chromiumPath)('rules in the form', { timeout: 120_000 }, () => {
  const service = useTestService()
  const browse = useBrowser()
  const open = (path?: string) => browse(service.base, path)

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
    await see(page, 'A run may read other values')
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

  test('reads a listing from one example, and previews what the run then stores', async () => {
    const inGerman = (body: string) => ({
      body: html(body),
      headers: { 'content-type': 'text/html', 'content-language': 'de' },
    })
    const card = ([name, price]: string[], at: number) =>
      `<li class="tile"><a href="${at}">${name}</a> <b class="cost">${price} €</b></li>`
    const items = [
      ['Kupferkessel', '49,90'],
      ['Schraube', '1,250'],
      [`Pfanne ${'sehr'.repeat(30)}`, '12,50'],
    ]
    const site = await service.site({
      '/one': inGerman('<h1>Topf</h1><p class="price">5,00 €</p><b class="now">4,00 €</b>'),
      '/old': redirect('/shop/list'),
      '/shop/list': inGerman(
        `<h1>Küche</h1><ul>${items.map(card).join('<li class="ad">Kredit ab 3 €</li>')}</ul>`,
      ),
    })
    const page = await open('/#/new/job')
    const preview = page.getByRole('region', { name: 'Preview' })
    await box(page, 'URLs').fill(`${site.url('/one')}\n${site.url('/old')}`)

    await page.getByText('Variants and further details').click()
    await page.getByLabel('List price').check()
    await see(page.locator('summary'), 'list price')
    await press(page, 'Add a field')
    await box(page, 'Field name').fill('price')
    await box(page, 'CSS selector').fill('.now')
    expect(await box(page, 'Read as').inputValue()).toBe('number')
    await box(page, 'Read as').selectOption('Text')
    await press(page, 'Read it as a number')
    expect(site.hits()).toEqual([])
    await press(page, 'Fetch a sample page')
    await see(table(page, 'Values found'), /^4$/)

    await press(page, 'Give an example')
    await box(page, 'Page to try').selectOption(site.url('/old'))
    const [name, price] = [1, 2].map((row) =>
      page.getByRole('group', { name: `Example ${row}` }).getByLabel('The page shows'),
    )
    await name!.fill('Kupferkessel')
    await price!.fill('77.70')
    await price!.press('Enter')
    await see(page, '"price" has no rule')
    await price!.fill('49.90')
    await press(page, 'Find these values')
    await see(page, 'They replace your rules for price')
    await see(page, 'This page lists 3 items')

    expect(await barriersOn(page)).toEqual([])
    await press(page, 'Use these rules')
    await see(page.locator('summary'), 'a record for each .tile · identified by link')
    await see(preview, '3 records on this page')
    await see(preview, 'after a redirect')
    await see(table(page, 'Values found'), /^1.25$/)

    await press(page, 'Start job')
    await see(table(page, 'Records'), 'Schraube')

    const [job] = await service.list('/jobs')
    expect(job.spec.extract).toEqual({
      each: '.tile',
      key: 'link',
      fields: expect.objectContaining({ price: { css: '.cost', type: 'number' } }),
    })
    expect((await service.list(`/jobs/${job.id}/pages`)).flatMap(({ records }) => records)).toContainEqual({
      name: 'Schraube',
      price: 1.25,
      link: site.url('/shop/1'),
    })
  })
})
