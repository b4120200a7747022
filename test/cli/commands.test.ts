import { readFileSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { VERSION } from '../../apps/core/package-root.ts'
import { freePort } from '../support/servers.ts'
import { startTestService, until, useTestService } from '../support/service.ts'
import { html, linksTo, plainPage, status, text, wallPage } from '../support/site.ts'
import { jsonLines, launch, scratchFolder, treadlight } from './command.ts'

const service = useTestService()
const run = (parameters: string[], input = '') =>
  treadlight(parameters, { TREADLIGHT_URL: service.base }, input)
const kettle = html('<h1>Kettle</h1><p class="price">1.299 €</p><img src="/k.png">')

describe('crawl', () => {
  test('prints only records on stdout, and what is missing on stderr', async () => {
    const site = await service.site({
      '/robots.txt': text('User-agent: *\nDisallow: /basket'),
      '/': linksTo('/p/kettle', '/basket'),
      '/p/kettle': kettle,
    })
    const fields = ['name=h1', 'price:number=.price', 'image:url=img@src', 'sku=.skew']
    const flags = ['--follow', '--locale', 'de-DE', '--extract-from', '/p/']
    const result = await run([
      'crawl',
      site.url(),
      ...flags,
      ...fields.flatMap((field) => ['--field', field]),
    ])
    expect(result.code).toBe(0)
    expect(jsonLines(result.stdout)).toMatchObject([
      { pageUrl: site.url('/p/kettle'), name: 'Kettle', price: 1299, image: site.url('/k.png'), sku: null },
    ])
    expect(result.stderr).toMatch(
      /completed: 2 fetched, 1 skipped.*Disallow: \/basket.*"sku" was found on no page/s,
    )
    expect(result.stderr).not.toContain('\x1b')
  })

  test('without fields gives a row for each page, with the columns of its list', async () => {
    const site = await service.site({ '/': plainPage })
    const { stdout } = await run(
      ['crawl', '--urls', '-'],
      `sku;url\n07;${site.url()}\n08;${site.url('/old')}`,
    )
    expect(jsonLines(stdout)).toMatchObject([
      { pageUrl: site.url(), outcome: 'fetched', httpStatus: 200, meta: { sku: '07' } },
      { pageUrl: site.url('/old'), outcome: 'failed', reason: 'http_error', meta: { sku: '08' } },
    ])
  })

  test('writes the format that the name of --out asks for', async () => {
    const site = await service.site({ '/': kettle })
    const folder = scratchFolder()
    const result = await run(['crawl', site.url(), '--field', 'name=h1', '--out', join(folder, 'out.CSV')])
    expect(result).toMatchObject({ code: 0, stdout: '' })
    expect(readdirSync(folder)).toEqual(['out.CSV'])
    expect(readFileSync(join(folder, 'out.CSV'), 'utf8')).toMatch(
      /^\uFEFFpageUrl,fetchedAt,name\r\n.*,Kettle\r\n$/,
    )
  })

  test('will not write over its own list of URLs', async () => {
    const list = join(scratchFolder(), 'list.csv')
    writeFileSync(list, 'https://shop.example/')
    expect((await run(['crawl', '--urls', list, '--out', list])).code).toBe(2)
    expect(readFileSync(list, 'utf8')).toBe('https://shop.example/')
  })

  test.each([
    ['blocked', 3, wallPage],
    ['failed', 4, status(404)],
  ])('exits from a %s job with %i', async (state, code, reply) => {
    const site = await service.site({ '/': reply })
    expect(await run(['crawl', site.url()])).toMatchObject({ code, stderr: expect.stringContaining(state) })
  })

  test('cancels the job at Ctrl-C, and prints what it had', async () => {
    const site = await service.site({ '/': kettle, '/slow': () => {} })
    const parameters = ['crawl', site.url(), site.url('/slow'), '--field', 'name=h1', '--name', 'cut short']
    const { child, ended } = launch('cli/main.js', [...parameters, '--service', service.base])
    const job = async () => (await service.list('/jobs?series=cut short'))[0]
    await until(async () => (await job())?.counts.fetched === 1)
    child.kill('SIGINT')
    const { code, stdout } = await ended
    expect(code).toBe(130)
    expect(jsonLines(stdout)).toMatchObject([{ name: 'Kettle' }])
    expect((await job()).status).toBe('cancelled')
  })

  test('is quiet about a closed pipe', async () => {
    const site = await service.site({ '/': plainPage })
    const { child, ended } = launch('cli/main.js', ['crawl', site.url(), '--service', service.base])
    child.stdout.destroy()
    expect(await ended).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/^Job \S+ completed: 1 fetched.\n$/),
    })
  })
})

test.each([
  [['crawl'], 'Give a URL'],
  [['crawl', 'urls.txt'], '--urls urls.txt'],
  [['crawl', '--urls', 'absent.csv'], 'no such file'],
  [['crawl', 'shop.example', '--max-pages', '1,000'], 'in digits only'],
  [['crawl', 'shop.example', '--field', 'name=h1['], 'extract.fields.name'],
  [['crawl', 'shop.example', '--out', 'absent/out.csv'], 'cannot be written'],
  [['crawl', 'shop.example', '--out', 'out.xlsx'], '.csv'],
  [['crawl', 'shop.example', '--folow'], 'Did you mean --follow?'],
  [['export', 'never made'], 'treadlight jobs'],
])('%j is bad usage', async (parameters, message) => {
  expect(await run(parameters)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) })
})

test('--version and --help', async () => {
  expect(await run(['--version'])).toEqual({ code: 0, stdout: `${VERSION}\n`, stderr: '' })
  expect(await run(['crawl', '--help'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Examples:'),
  })
})

test('jobs lists the newest first, and export takes an id or a series', async () => {
  const site = await service.site({ '/': (hit) => html(`<h1>Day ${hit.nth}</h1>`) })
  const request = {
    name: 'daily\x1b[2J',
    series: 'daily',
    urls: [site.url()],
    extract: { fields: { day: 'h1' } },
  }
  const [first, second] = [await service.crawl(request), await service.crawl(request)]

  const listed = await run(['jobs', '--series', 'daily', '--json'])
  expect(jsonLines(listed.stdout)).toEqual([second.job, first.job])
  const table = await run(['jobs', '--series', 'daily', '--limit', '1'])
  expect(table.stdout).toMatch(
    new RegExp(`^ID .*\\n${second.job.id} .* completed +1 +0 +0 +0 +daily \\[2J\\n$`),
  )

  expect(jsonLines((await run(['export', first.job.id])).stdout)).toMatchObject([{ day: 'Day 1' }])
  expect(jsonLines((await run(['export', 'daily', '--change', 'changed'])).stdout)).toMatchObject([
    { day: 'Day 2' },
  ])
})

describe('robots', () => {
  const robotsTxt = 'User-agent: *\nDisallow: /basket\n\nUser-agent: PriceWatch\nDisallow: /\nCrawl-delay: 5'

  test('checks a saved file for any agent', async () => {
    const ours = await run(['robots', '--file', '-', '/kettle'], robotsTxt)
    expect(ours).toMatchObject({ code: 0, stdout: 'allowed  /kettle  (no rule matches)\n' })
    const theirs = await run(
      ['robots', '--file', '-', '--agent', 'PriceWatch/2', '--json', '/kettle'],
      robotsTxt,
    )
    expect(theirs.code).toBe(3)
    expect(JSON.parse(theirs.stdout)).toMatchObject({ allowed: false, rule: { line: 5 }, crawlDelay: 5 })
  })

  test("reads a site's own file, and leaves a closed page alone", async () => {
    const site = await service.site({ '/robots.txt': text(robotsTxt) })
    const result = await run(['robots', site.url('/basket')])
    expect(result).toMatchObject({ code: 3, stdout: expect.stringContaining('line 2: Disallow: /basket') })
    expect(site.paths()).toEqual([])
  })
})

test('a service that is unreachable or wants a key is an error that says how to fix it', async () => {
  const unreachable = await treadlight(['jobs', '--service', `127.0.0.1:${await freePort()}`])
  expect(unreachable).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/No answer from.*ECONNREFUSED/),
  })

  const keyed = await startTestService({ TREADLIGHT_API_KEYS: 'a-key-of-some-length' })
  onTestFinished(keyed.stop)
  const jobs = (env) => treadlight(['jobs', '--service', keyed.base], env)
  expect(await jobs({})).toMatchObject({ code: 1, stderr: expect.stringContaining('TREADLIGHT_API_KEY') })
  expect((await jobs({ TREADLIGHT_API_KEY: 'a-key-of-some-length' })).code).toBe(0)
})
