import { readdirSync } from 'node:fs'
import pg from 'pg'
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { packagePath } from '../../apps/core/package-root.ts'
import { hasPostgres, hasRedis, startPostgres, startRedis, type TestServer } from '../support/servers.ts'
import { until } from '../support/service.ts'
import { openSite, plainPage } from '../support/site.ts'
import { crawlToMidway, ended, expectWhole, HELD_PATH, PATIENCE_MS, start } from './processes.ts'

describe.runIf(hasPostgres && hasRedis)('on Postgres and Redis', { timeout: 2 * PATIENCE_MS }, () => {
  let postgres: TestServer
  let redis: TestServer
  let env: { DATABASE_URL: string; REDIS_URL: string }
  let databases = 0

  async function query(text: string, url = env.DATABASE_URL) {
    const client = new pg.Client(url)
    await client.connect()
    return (await client.query(text).finally(() => client.end())).rows
  }

  beforeAll(async () => void ([postgres, redis] = await Promise.all([startPostgres(), startRedis()])))
  afterAll(() => Promise.all([postgres.close(), redis.close()]))
  beforeEach(async () => {
    await redis.stop()
    await Promise.all([postgres.start(), redis.start()])
    const name = `faults${++databases}`
    await query(`CREATE DATABASE ${name}`, postgres.url)
    env = { DATABASE_URL: new URL(name, postgres.url).href, REDIS_URL: redis.url }
  })

  /** The first worker holds every lane when the second joins. */
  async function twoWorkersMidway() {
    const [{ api }, first] = await Promise.all([start('api', env), start('worker', env)])
    const crawl = await crawlToMidway(api)
    await start('worker', env)
    return { api, first, crawl }
  }

  test('another worker takes over from one that is killed, and repeats only what was in flight', async () => {
    const { api, first, crawl } = await twoWorkersMidway()
    await first.stop('SIGKILL')
    // The processes go by Postgres's clock, so the leases are aged instead.
    await query('UPDATE hosts SET lease_until = now() WHERE lease_until IS NOT NULL')
    expect(await expectWhole(api, crawl)).toEqual([HELD_PATH, HELD_PATH])
  })

  test('on SIGTERM a worker ends its requests and hands its lanes back', async () => {
    const { api, first, crawl } = await twoWorkersMidway()
    const held = await query('SELECT max(fence) AS fence FROM hosts GROUP BY host ORDER BY host')
    const exitCode = first.stop('SIGTERM')
    await until(() => first.output().includes('Stopping'), PATIENCE_MS)
    crawl.letGo()
    expect(await exitCode).toBe(0)
    const leased = await query('SELECT fence, lease_until FROM hosts ORDER BY host')
    for (const [index, { fence, lease_until: leaseUntil }] of leased.entries())
      expect(leaseUntil === null || fence > held[index].fence).toBe(true)
    expect(await expectWhole(api, crawl)).toEqual([])
  })

  test('while Redis is unreachable jobs are accepted, and they run once it is back, empty', async () => {
    const { api } = await start('serve', env)
    const crawl = await crawlToMidway(api)
    await redis.stop('SIGKILL')
    crawl.letGo()
    expect(await api.get('/healthz')).toMatchObject({ status: 'degraded', queue: 'away' })
    const site = await openSite({ '/': plainPage })
    const late = await api.post('/jobs', { urls: [site.url()] })
    expect(await api.get(`/jobs/${late.id}`)).toMatchObject({ id: late.id })

    await redis.start()
    expect(await expectWhole(api, crawl)).toEqual([])
    expect(await ended(api, late.id)).toMatchObject({ status: 'completed', counts: { fetched: 1 } })
    await until(async () => (await api.get('/healthz')).status === 'ok', PATIENCE_MS)
  })

  test('while Postgres is unreachable the API says so, and answers that came meanwhile are kept', async () => {
    const { api } = await start('serve', env)
    const crawl = await crawlToMidway(api)
    await postgres.stop('SIGQUIT')
    crawl.letGo()
    const replies = await Promise.all([
      api.send('GET', '/healthz'),
      api.send('GET', `/jobs/${crawl.id}`),
      api.send('GET', '/jobs'),
      api.send('POST', '/jobs', { urls: [crawl.sites[0]!.url()] }),
    ])
    for (const { status, headers, body } of replies) {
      expect([status, headers.has('retry-after')]).toEqual([503, true])
      expect(body.detail).toMatch(/database/)
    }

    await postgres.start()
    await expectWhole(api, crawl)
    expect(await api.list('/jobs')).toHaveLength(1)
    const sent = crawl.sites.flatMap(({ log }) => log).length
    await until(async () => (await api.list(`/jobs/${crawl.id}/requests`)).length === sent, PATIENCE_MS)
  })

  test('processes that start at once on an empty database migrate it once', async () => {
    const processes = await Promise.all(['api', 'worker', 'worker', 'serve'].map((role) => start(role, env)))
    const migrations = readdirSync(packagePath('prisma/migrations')).filter((name) => /^\d/.test(name))
    const applied = await query('SELECT migration_name AS name FROM _prisma_migrations ORDER BY 1')
    expect(applied.map(({ name }) => name)).toEqual(migrations.toSorted())

    const { api } = processes[0]!
    const crawl = await crawlToMidway(api)
    crawl.letGo()
    expect(await expectWhole(api, crawl)).toEqual([])
    expect(processes.map((each) => each.isRunning())).not.toContain(false)
  })
})
