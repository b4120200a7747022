import { execFileSync } from 'node:child_process'
import { setTimeout as wait } from 'node:timers/promises'
import { describe, expect, onTestFinished, test } from 'vitest'
import { chromiumPath } from '../support/servers.ts'
import { startTestService, until, useTestService } from '../support/service.ts'
import { numbered, pauses, plainPage, text } from '../support/site.ts'
import { running, SHOWN, shownBy } from './render-pages.ts'

const service = useTestService({ TREADLIGHT_CHROMIUM_PATH: chromiumPath })
const RENDERED = { render: { waitFor: 'output' }, extract: SHOWN }

/** A page that asks again and again, until `/ask` says "done". */
const asking = running(
  `for (let n = 0; (await (await fetch('/ask?' + n)).text()) !== 'done'; n++); show('done')`,
)
const slowly = (answer: () => string) => async () => text(await wait(50).then(answer))

/** The browsers that this process has started. */
function ownBrowsers() {
  const table = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' })
  return table
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter((row) => Number(row[1]) === process.pid && row.includes('--remote-debugging-pipe'))
    .map((row) => Number(row[0]))
}

describe.skipIf(!chromiumPath)('a render', () => {
  test('that loops, runs out of memory or leaves the web fails alone', async () => {
    const scripts = [
      'for (;;);',
      'const kept = []; for (;;) kept.push(new Array(1e6).fill(0.5))',
      `setTimeout(() => (location.href = 'about:blank'), 100)`,
      `show('fine')`,
      `show('fine')`,
      `show('fine')`,
    ]
    const sites = await Promise.all(scripts.map((script) => service.site({ '/': running(script) })))
    const { page } = await service.crawl({
      urls: sites.map((site) => site.url()),
      ...RENDERED,
      timeoutMs: 8000,
    })
    const [loop, greedy, blank, ...others] = sites.map((site) => shownBy(page(site.url())))
    expect(loop).toMatch(/^timeout/)
    expect(greedy).toMatch(/^(render_failed: The page crashed|timeout)/)
    expect(blank).toMatch(/^render_failed/)
    expect(others).toEqual(['fine', 'fine', 'fine'])
  })

  test('runs again in a new browser when Chromium dies', async () => {
    let answer = 'wait'
    const site = await service.site({ '/': asking, '*': slowly(() => answer) })
    const { id } = await service.post('/jobs', { urls: [site.url()], ...RENDERED })
    await until(() => site.hits('/ask?0').length > 0)
    expect(ownBrowsers()).toHaveLength(1)
    process.kill(ownBrowsers()[0]!, 'SIGKILL')
    await until(() => site.hits('/ask?0').length > 1)
    answer = 'done'
    expect(shownBy((await service.result(id)).pages[0])).toBe('done')
    expect(site.hits('/')).toHaveLength(1)
  })

  test('of a scrape does not wait for all the pages before it', async () => {
    const done = new Set()
    const sites = await Promise.all(
      numbered(9).map((_, index) =>
        service.site({ '/': asking, '*': slowly(() => (done.has(index) ? 'done' : 'wait')) }),
      ),
    )
    const inBrowser = () => sites.flatMap((site, index) => (site.hits('/ask?0').length > 0 ? index : []))
    const { id } = await service.post('/jobs', {
      urls: sites.map((site) => site.url()),
      ...RENDERED,
      timeoutMs: 600_000,
    })
    await until(() => inBrowser().length === 4 && sites.every((site) => site.hits('/')[0]?.end))
    const wanted = await service.site({ '/': running(`show('now')`) })
    const scrape = await service.post('/scrape?wait=1', { url: wanted.url(), ...RENDERED })
    await until(() => wanted.hits('/')[0]?.end)
    for (const index of inBrowser().slice(0, 2)) done.add(index)
    await until(async () => (await service.get(`/jobs/${scrape.id}`)).finishedAt)
    expect(shownBy((await service.result(scrape.id)).pages[0])).toBe('now')
    expect(inBrowser().length).toBeLessThanOrEqual(6)
    await service.post(`/jobs/${id}/cancel`)
    await service.result(id)
  })

  test('is shared only with a job that waits for the same', async () => {
    const site = await service.site({ '/': running(`show('once')`) })
    const scrape = (options = {}) =>
      service.post('/scrape', { url: site.url(), ...RENDERED, maxAgeSeconds: 3600, ...options })
    await scrape()
    expect(await scrape()).toMatchObject({ fromSnapshot: true, records: [{ shown: 'once' }] })
    expect((await scrape({ render: true })).fromSnapshot).toBe(false)
    expect((await scrape({ render: false })).fromSnapshot).toBe(false)
  })

  test('that waits long for a slot is not taken for dead', async () => {
    const routes = {
      '/': running(`await fetch('/began'); setTimeout(() => show('done'), 4000)`),
      '/began': text(''),
    }
    const sites = await Promise.all(numbered(5).map(() => service.site(routes)))
    const { id } = await service.post('/jobs', { urls: sites.map((site) => site.url()), ...RENDERED })
    await until(() => sites.filter((site) => site.hits('/began')[0]?.end).length === 4)
    for (let round = 0; round < 2; round++) {
      await until(async () => {
        const { rows } = await service.store.database.pool.query(
          `SELECT (SELECT count(*) FROM hosts WHERE lease_until IS NOT NULL)::int AS leases, min(busy_until) AS first
           FROM job_hosts WHERE job_id = $1`,
          [id],
        )
        return rows[0].leases === 0 && rows[0].first - service.clock.now() > 45_000
      })
      service.clock.advance(40_000)
    }
    expect((await service.result(id)).pages.map(shownBy)).toEqual(Array(5).fill('done'))
    expect(sites.map((site) => site.hits('/').length)).toEqual([1, 1, 1, 1, 1])
  })

  test('takes turns with another job at its host, and the pause holds between them', async () => {
    let answer = 'wait'
    const site = await service.site({
      '/': asking,
      '*': ({ path }) => (path.startsWith('/n') ? plainPage : text(answer)),
    })
    const rendered = await service.post('/jobs', { urls: [site.url()], ...RENDERED })
    await until(() => site.hits('/ask?0').length > 0)
    const { job } = await service.crawl({ urls: numbered(10).map((path) => site.url(path)) })
    answer = 'done'
    expect(job.status).toBe('completed')
    expect(shownBy((await service.result(rendered.id)).pages[0])).toBe('done')
    const paths = site.paths()
    expect(paths.indexOf('/n9') - paths.indexOf('/n0')).toBeLessThan(30)
    expect(Math.min(...pauses(site.log))).toBeGreaterThanOrEqual(99)
  })

  async function fallsSilent(log: unknown[]) {
    await until(async () => log.length === (await wait(700).then(() => log.length)))
    expect(log.length).toBeLessThan(40)
  }

  test.each([
    ['POST', '/cancel'],
    ['DELETE', ''],
  ])('sends no more after %s /jobs/ID%s', async (method, path) => {
    const site = await service.site({ '/': asking, '*': slowly(() => 'wait') })
    const { id } = await service.post('/jobs', { urls: [site.url()], ...RENDERED })
    await until(() => site.hits('/ask?1').length > 0)
    await service.call(method, `/jobs/${id}${path}`)
    await fallsSilent(site.log)
  })

  test('is done again once its paused job is resumed', async () => {
    let answer = 'wait'
    const site = await service.site({ '/': asking, '*': slowly(() => answer) })
    const { id } = await service.post('/jobs', { urls: [site.url()], ...RENDERED })
    await until(() => site.hits('/ask?1').length > 0)
    await service.post(`/jobs/${id}/pause`)
    await fallsSilent(site.log)
    answer = 'done'
    await service.post(`/jobs/${id}/resume`)
    expect(shownBy((await service.result(id)).pages[0])).toBe('done')
    expect(site.hits('/')).toHaveLength(2)
  })

  test('is handed back when its worker stops, which leaves no browser behind', async () => {
    const before = ownBrowsers()
    const own = await startTestService({ TREADLIGHT_CHROMIUM_PATH: chromiumPath })
    const site = await own.site({ '/': asking, '*': slowly(() => 'wait') })
    await own.post('/jobs', { urls: [site.url()], ...RENDERED })
    await until(() => site.hits('/ask?1').length > 0)
    const { database } = own.store
    const close = database.close.bind(database)
    let left: unknown
    database.close = async () => {
      left ??= (await database.pool.query('SELECT pending, failed, busy_until FROM job_hosts')).rows
      await close()
    }
    await own.stop()
    expect(left).toEqual([{ pending: 1, failed: 0, busy_until: null }])
    expect(ownBrowsers().filter((pid) => !before.includes(pid))).toEqual([])
  })
})

test.each([
  ['has no Chromium', undefined, /^render_failed: .*Install it on PATH or set TREADLIGHT_CHROMIUM_PATH/],
  ['cannot start it', process.execPath, /^render_failed: Chromium could not be started/],
])('a worker that %s fails the page and says so', async (_name, path, message) => {
  const own = await startTestService({ PATH: '', TREADLIGHT_CHROMIUM_PATH: path })
  onTestFinished(() => own.stop())
  // The worker has read the setting by now. The API must believe in a browser, or it refuses the job.
  own.settings.chromiumPath = process.execPath
  const site = await own.site({ '/': plainPage })
  const { id } = await own.post('/jobs', { urls: [site.url()], render: true })
  expect(shownBy((await own.result(id)).pages[0])).toMatch(message)
})
