import { existsSync } from 'node:fs'
import { join } from 'node:path'
import pg from 'pg'
import { describe, expect, onTestFinished, test } from 'vitest'
import { lockFolder } from '../../apps/core/store/db/embedded/lock.ts'
import { startShop } from '../../apps/demo/shop.ts'
import { hasPostgres, hasRedis, startPostgres, startRedis } from '../support/servers.ts'
import { LOOPBACK } from '../support/service.ts'
import { jsonLines, scratchFolder, treadlight } from './command.ts'

test('a data folder in use points to --service', async () => {
  const folder = scratchFolder()
  onTestFinished(await lockFolder(folder))
  const result = await treadlight(['crawl', 'shop.example'], { TREADLIGHT_DATA_DIR: folder, PORT: '3100' })
  expect(result).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--service http://127.0.0.1:3100'),
  })
})

test('commands that read make no data folder', async () => {
  const env = { TREADLIGHT_DATA_DIR: join(scratchFolder(), 'data') }
  expect((await treadlight(['jobs'], env)).code).toBe(2)
  expect(
    (await treadlight(['move-to-postgres'], { ...env, DATABASE_URL: 'postgres://127.0.0.1:1/x' })).code,
  ).toBe(2)
  expect(existsSync(env.TREADLIGHT_DATA_DIR)).toBe(false)
})

describe.skipIf(!hasPostgres || !hasRedis)('with Postgres and Redis', () => {
  test('a crawl on the embedded database goes on in Postgres, with 304s', { timeout: 180_000 }, async () => {
    const [shop, postgres] = await Promise.all([startShop(), startPostgres()])
    onTestFinished(() => shop.close())
    onTestFinished(() => postgres.close())
    const embedded = { ...LOOPBACK, TREADLIGHT_DATA_DIR: scratchFolder() }
    const moved = { ...embedded, DATABASE_URL: postgres.url }
    const urls = ['copper-kettle', 'pepper-mill'].map((slug) => `${shop.url}/products/${slug}`)
    const crawl = ['crawl', ...urls, '--preset', 'product', '--name', 'prices']

    const first = await treadlight(crawl, embedded)
    expect(jsonLines(first.stdout)).toMatchObject([{ price: 49.9 }, { price: 16.8 }])
    expect(await treadlight(['move-to-postgres'], moved)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^pages +2$/m),
    })
    expect((await treadlight(['export', 'prices'], moved)).stdout).toBe(first.stdout)

    shop.nextDay()
    shop.hits.length = 0
    const second = await treadlight(crawl, moved)
    expect(jsonLines(second.stdout)).toMatchObject([{ price: 44.9 }, { price: 16.8 }])
    expect(second.stderr).toContain('1 changed, 1 unchanged')
    expect(shop.hits.map(({ status }) => status)).toEqual([200, 304])
    expect((await treadlight(['export', 'prices'], embedded)).stdout).toBe(first.stdout)
  })

  test('health tells which part is unreachable, and applies no migration', async () => {
    const [postgres, redis] = await Promise.all([startPostgres(), startRedis()])
    onTestFinished(() => postgres.close())
    onTestFinished(() => redis.close())
    const env = { DATABASE_URL: postgres.url, REDIS_URL: redis.url }
    expect(await treadlight(['health'], env)).toMatchObject({ code: 0, stderr: '' })
    const client = new pg.Client(postgres.url)
    await client.connect()
    const { rows } = await client.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    await client.end()
    expect(rows).toEqual([])

    await redis.stop()
    expect(await treadlight(['health'], env)).toEqual({
      code: 1,
      stdout: 'Postgres answers.\n',
      stderr: expect.stringContaining('REDIS_URL'),
    })
    expect((await treadlight(['health'])).code).toBe(1)
  })
})
