import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { useTestService } from '../support/service.ts'
import { plainPage } from '../support/site.ts'
import { scratchFolder, treadlight } from './command.ts'

const service = useTestService()
const report = (...flags: string[]) => treadlight(['report', ...flags], { TREADLIGHT_URL: service.base })

test('report prints JSON with its warnings apart, or writes a page', async () => {
  const site = await service.site({ '*': plainPage })
  await service.crawl({ urls: [site.url()] })
  await service.store.database.query(`INSERT INTO log_cuts VALUES ('retention', '2020-01-01Z')`)

  const printed = await report('--host', site.url('/any/page'))
  expect(JSON.parse(printed.stdout)).toMatchObject({ host: site.host, requests: site.log.length })
  expect(printed).toMatchObject({ code: 0, stderr: expect.stringContaining('whole only from 2020-01-01') })

  const file = join(scratchFolder(), 'quarter.html')
  expect(await report('--from', '2020-01-01', '-o', file)).toEqual({ code: 0, stdout: '', stderr: '' })
  expect(readFileSync(file, 'utf8')).toContain(`No breach in ${site.log.length} requests to 1 host.`)
})

test.for([
  [['--from', '2026-02-01', '--to', '2026-01-01'], 'from is later than to'],
  [['-o', 'quarter.pdf'], 'End the name in .html'],
] as const)('report refuses %j', async ([flags, message]) => {
  expect(await report(...flags)).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  })
})
