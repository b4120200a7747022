import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { describe, expect, test } from 'vitest'
import { chromiumPath } from '../support/servers.ts'
import { useTestService } from '../support/service.ts'
import { html } from '../support/site.ts'
import { box, press, see, table, useBrowser } from './browser.ts'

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
})
