import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, describe, expect, onTestFinished, test } from 'vitest'
import { readSettings } from '../../apps/service/read-settings.ts'
import { startService } from '../../apps/service/start.ts'
import { skippingClock } from '../support/clock.ts'
import { silentLog } from '../support/database.ts'
import { apiAt, LOOPBACK, until } from '../support/service.ts'
import { openSite, pauses, plainPage, status } from '../support/site.ts'
import { crawlToMidway, ended, expectWhole, HELD_PATH, launch, PATIENCE_MS, start } from './processes.ts'

// The tests share one data folder, since making it takes seconds.
const env = { TREADLIGHT_DATA_DIR: mkdtempSync(join(tmpdir(), 'treadlight-faults-')) }
afterAll(() => rmSync(env.TREADLIGHT_DATA_DIR, { recursive: true, force: true }))

describe('on the embedded database', { timeout: 2 * PATIENCE_MS }, () => {
  test('a second process is refused, and a killed one goes on where it was', async () => {
    const first = await start('serve', env)
    const second = launch('serve', env)
    expect(await second.exitCode).toBe(1)
    expect(second.output()).toContain(`${env.TREADLIGHT_DATA_DIR} is in use by another Treadlight process`)

    const crawl = await crawlToMidway(first.api)
    await first.stop('SIGKILL')
    const { api } = await start('serve', env)
    expect(await expectWhole(api, crawl)).toEqual([HELD_PATH, HELD_PATH])
  })

  test('a Retry-After outlives a kill', async () => {
    const first = await start('serve', env)
    const clock = skippingClock()
    const site = await openSite(
      { '/': ({ nth }) => (nth === 1 ? status(429, { 'retry-after': '600' }) : plainPage) },
      { now: clock.now },
    )
    const { id } = await first.api.post('/jobs', { urls: [site.url()] })
    const isLogged = async () =>
      (await first.api.list(`/jobs/${id}/requests`)).some(({ httpStatus }) => httpStatus === 429)
    await until(isLogged, PATIENCE_MS)
    await first.stop('SIGKILL')

    const { settings } = readSettings({ ...LOOPBACK, ...env }, 'serve')
    const service = await startService('serve', settings, silentLog, { clock, tickMs: 25 })
    onTestFinished(() => service.stop())
    const api = apiAt(service.url!)
    const { nextRequestAt } = await api.get(`/hosts/${site.host}`)
    clock.advanceTo(Date.parse(nextRequestAt) - 2000)
    expect(await ended(api, id)).toMatchObject({ status: 'completed', counts: { fetched: 1 } })
    expect(pauses(site.hits('/'))[0]).toBeGreaterThanOrEqual(599_990)
  })
})
