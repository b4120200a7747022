import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { parquetReadObjects } from 'hyparquet'
import readExcelFile from 'read-excel-file/node'
import { beforeEach, expect, onTestFinished, test } from 'vitest'
import { jobRequestOf } from '../../apps/cli/commands/crawl-request.ts'
import { outputOf } from '../../apps/cli/output/destination.ts'
import { FORMATS } from '../../apps/cli/output/formats.ts'
import { forTerminal } from '../../apps/cli/output/terminal.ts'
import { useTestService } from '../support/service.ts'
import { html } from '../support/site.ts'
import { jsonLines, scratchFolder, treadlight } from './command.ts'

const service = useTestService()
const run = (...parameters: string[]) => treadlight(parameters, { TREADLIGHT_URL: service.base })
const cells = (table: string) =>
  table
    .trimEnd()
    .split('\n')
    .map((line) => line.split(/ {2,}/))
const SERIES = 'prices/eu'
const HOSTILE = 'Pan\u001B[2J\u009B31m'
let lastJob: string

/** A test's site closes with that test, so the first one to run crawls for all. */
beforeEach(async () => {
  if (lastJob) return
  let kettle = 20
  const item = (sku, name, price) => `<li><i>${sku}</i><b>${name}</b><u>${price}</u></li>`
  const site = await service.site({
    '/': () => html(item('007', 'Kettle', kettle) + item('008', HOSTILE, 9) + item('009', 'Wok', 45)),
  })
  const fields = { sku: 'i', name: 'b', price: { css: 'u', type: 'number' } }
  const request = { name: SERIES, urls: [site.url()], extract: { each: 'li', key: 'sku', fields } }
  await service.crawl(request)
  kettle = 15
  lastJob = (await service.crawl(request)).job.id
})

test('series lists each with its counts', async () => {
  expect(cells((await run('series')).stdout)).toContainEqual([
    SERIES,
    expect.any(String),
    'completed',
    '1',
    '3',
    '0',
    '0',
    '0',
  ])
})

test('records are filtered, sorted and cut off with a note', async () => {
  const table = await run('records', SERIES, '--where', 'price<20', '--where', 'price>1', '--sort', '-price')
  expect(cells(table.stdout).map((row) => row.slice(0, 4))).toEqual([
    ['sku', 'name', 'price', 'STATE'],
    ['007', 'Kettle', '15', 'present'],
    ['008', 'Pan [2J 31m', '9', 'present'],
  ])
  const json = await run('records', SERIES, '--sort', 'price', '--limit', '1', '--json')
  expect(jsonLines(json.stdout)).toMatchObject([{ key: '008', fields: { name: HOSTILE } }])
  expect(json.stdout.trimEnd()).not.toMatch(/\p{Cc}/u)
  expect(json.stderr).toContain('There are more records')
  expect(await run('records', SERIES, '-q', 'toaster')).toEqual({
    code: 0,
    stdout: '',
    stderr: 'There are no such records.\n',
  })
})

test('changes are listed for a series or for one job', async () => {
  const { stdout } = await run('changes', lastJob)
  expect(cells(stdout).map((row) => row.slice(1, 6))).toEqual([
    ['KIND', 'RECORD', 'FIELD', 'BEFORE', 'AFTER'],
    ['changed', 'Kettle', 'price', '20', '15'],
  ])
  const json = await run('changes', SERIES, '--kind', 'new', '--kind', 'gone', '--json')
  expect(jsonLines(json.stdout).map(({ kind }) => kind)).toEqual(['new', 'new', 'new'])
})

test("export --view takes the format from the file's name", async () => {
  const [sheet, table] = [join(scratchFolder(), 'a.XLSX'), join(scratchFolder(), 'a.parquet')]
  await run('export', SERIES, '--view', 'records', '-q', 'kettle', '--out', sheet)
  expect((await readExcelFile(sheet))[0]?.data).toEqual([
    expect.anything(),
    expect.arrayContaining(['007', 15]),
  ])
  await run('export', lastJob, '--view', 'changes', '--out', table)
  const file = new Uint8Array(readFileSync(table)).buffer
  expect(await parquetReadObjects({ file })).toMatchObject([
    { field: 'price', beforeNumber: 20, afterNumber: 15 },
  ])
  expect(jsonLines((await run('export', SERIES, '--view', 'history')).stdout)).toHaveLength(4)
})

test('export finds a series whose name is a UUID', async () => {
  const site = await service.site({ '/': html('<h1>Wok</h1>') })
  const { job } = await service.crawl({ urls: [site.url()], extract: { fields: { name: 'h1' } } })
  expect(jsonLines((await run('export', job.series)).stdout)).toMatchObject([{ name: 'Wok' }])
})

test.each([
  [['records', 'nothing'], /nothing/],
  [['records', '..'], /Give the name of a series/],
  [['records', SERIES, '--where', 'colour=red'], /colour/],
  [['changes', SERIES, '--kind', 'moved'], /moved/],
  [['export', SERIES, '--where', 'price<20'], /--where needs --view/],
  [['export', SERIES, '--format', 'parquet'], /needs --view/],
  [['export', SERIES, '--out', 'a.xlsx'], /--view records/],
  [['export', SERIES, '--view', 'records', '--format', 'warc'], /Leave --view out/],
  [['export', SERIES, '--view', 'changes', '--change', 'new'], /give --kind/],
])('%j is bad usage', async (parameters, message) => {
  expect(await run(...parameters)).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) })
})

test('--key-scope goes with --key', async () => {
  const { extract } = await jobRequestOf(['shop.example'], { field: ['id=i'], key: 'id', keyScope: 'page' })
  expect(extract).toMatchObject({ key: 'id', keyScope: 'page' })
  await expect(jobRequestOf(['shop.example'], { field: ['id=i'], keyScope: 'page' })).rejects.toThrow(
    'needs --key',
  )
})

test.each(['xlsx', 'parquet', 'warc'] as const)('a terminal gets no %s', (format) => {
  const { isTTY } = process.stdout
  onTestFinished(() => void (process.stdout.isTTY = isTTY))
  process.stdout.isTTY = true
  expect(() => outputOf({ format }, FORMATS)).toThrow('is not text')
})

test('a terminal gets no control characters, also where chunks divide one', async () => {
  const bytes = [...Buffer.from(`${HOSTILE}\r,é\u202E\r\n`)].map((byte) => Uint8Array.of(byte))
  expect(await text(forTerminal(Readable.from(bytes)))).toBe('Pan\\u001b[2J\\u009b31m,é\\u202e\n')
})
