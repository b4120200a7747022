import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { until } from '../support/service.ts'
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
    const site = await openSite({
      '/': ({ nth }) => (nth === 1 ? status(429, { 'retry-after': '12' }) : plainPage),
    })
    const { id } = await first.api.post('/jobs', { urls: [site.url()] })
    const isLogged = async () =>
      (await first.api.list(`/jobs/${id}/requests`)).some(({ httpStatus }) => httpStatus === 429)
    await until(isLogged, PATIENCE_MS)
    await first.stop('SIGKILL')

    const { api } = await start('serve', env)
    expect(await ended(api, id)).toMatchObject({ status: 'completed', counts: { fetched: 1 } })
    expect(pauses(site.hits('/'))[0]).toBeGreaterThanOrEqual(12_000)
  })
})
