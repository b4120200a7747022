import { expect, test } from 'vitest'
import { until, useTestService } from '../support/service.ts'
import { html, status, text, wallPage } from '../support/site.ts'
import { jsonLines, launch, treadlight } from './command.ts'

const service = useTestService()
const run = (...parameters: string[]) => treadlight(parameters, { TREADLIGHT_URL: service.base })

const prose = 'The ferry runs again from Monday, after the harbour was dredged over the winter. '
  .repeat(8)
  .trim()
const story = html(
  `<nav><a href="/">Home</a></nav><article><h1>Ferry is *back*</h1><p>${prose}</p></article>`,
)

test('prints the headline and the main content, and nothing else', async () => {
  const site = await service.site({ '/': story })
  const stdout = `# Ferry is \\*back\\*\n\n${prose}\n`
  expect(await run('scrape', site.url())).toEqual({ code: 0, stdout, stderr: '' })
  const again = await run('scrape', site.url(), '--max-age', '1h')
  expect(again).toEqual({ code: 0, stdout, stderr: expect.stringContaining('Read from the snapshot of') })
  expect(site.paths()).toEqual(['/'])
})

test('prints records for fields, and is listed by jobs only on request', async () => {
  const site = await service.site({ '/': story })
  expect((await run('scrape', site.url(), '--field', 'title=h1')).stdout).toBe(
    '{"title":"Ferry is *back*"}\n',
  )
  const [{ jobId }] = jsonLines((await run('scrape', site.url(), '--json')).stdout)
  expect((await run('jobs', '--host', site.host)).stdout).toBe('')
  expect((await run('jobs', '--host', site.host, '--scrapes')).stdout).toContain(jobId)
})

test.each([
  ['/shut', 3, 'robots_disallowed: Line 2'],
  ['/wall', 3, 'wall: '],
  ['/missing', 4, 'answered 404'],
  ['/empty', 4, 'add --render'],
])('%s prints no text, and exits with %i', async (path, code, cause) => {
  const site = await service.site({
    '/robots.txt': text('User-agent: *\nDisallow: /shut'),
    '/wall': wallPage,
    '/empty': html('<div id="app"></div>'),
  })
  expect(await run('scrape', site.url(path))).toEqual({
    code,
    stdout: '',
    stderr: expect.stringContaining(cause),
  })
})

test('Ctrl-C cancels a scrape that waits', async () => {
  const site = await service.site({ '/': status(429, { 'retry-after': '600' }) })
  const { child, ended } = launch('cli/main.js', ['scrape', site.url()], { TREADLIGHT_URL: service.base })
  await until(() => site.hits('/')[0]?.end)
  child.kill('SIGINT')
  expect((await ended).code).toBe(130)
  expect(await service.list(`/jobs?host=${site.host}&scrapes=only`)).toMatchObject([{ status: 'cancelled' }])
})
