import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { POSTGRES_MAJOR } from '../../../../apps/core/store/db/embedded/folder.ts'
import { lockFolder } from '../../../../apps/core/store/db/embedded/lock.ts'
import { runUpkeep } from '../../../../apps/core/store/db/embedded/upkeep.ts'
import { openDatabase } from '../../../../apps/core/store/db/open.ts'
import { childScript } from '../../../support/child-script.ts'
import { openTestDatabase, silentLog } from '../../../support/database.ts'

const open = (dataDir: string) => openDatabase({ databaseUrl: undefined, dataDir, log: silentLog })

function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'treadlight-data-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

test(
  'a folder outlives a kill during its first start and another after a write',
  { timeout: 120_000 },
  async () => {
    const dataDir = join(scratchFolder(), 'a long näme '.repeat(12), 'data')
    const script = `
    const database = await (await core('store/db/open.js')).openDatabase({ dataDir: ${JSON.stringify(dataDir)}, log })
    await database.pool.query("INSERT INTO hosts (host, lane) VALUES ('shop.example', 'shop.example')")
    console.log('written')`
    const first = childScript(script)
    await vi.waitUntil(() => existsSync(join(dataDir, 'postgres.draft/base')), {
      timeout: 60_000,
      interval: 5,
    })
    await first.kill()

    const second = childScript(script)
    await second.printed
    await expect(open(dataDir)).rejects.toThrow('in use by another Treadlight process')
    await second.kill()

    const database = await open(dataDir)
    onTestFinished(() => database.close())
    expect(await database.prisma.host.count()).toBe(1)
    expect((await database.pool.query('SHOW fsync')).rows).toEqual([{ fsync: 'on' }])
  },
)

test('of several that start together, one gets the folder, and the next after it', async () => {
  const folder = scratchFolder()
  const results = await Promise.allSettled([1, 2, 3].map(() => lockFolder(folder)))
  const winners = results.filter((result) => result.status === 'fulfilled')
  expect(winners).toHaveLength(1)
  await winners[0]!.value()
  await (
    await lockFolder(folder)
  )()
})

test('a folder from another Postgres, or one that cannot be made, is refused', async () => {
  const folder = scratchFolder()
  mkdirSync(join(folder, 'postgres'))
  writeFileSync(join(folder, 'postgres/PG_VERSION'), '16\n')
  await expect(open(folder)).rejects.toThrow('written by Postgres 16')
  await expect(open(join(folder, 'postgres/PG_VERSION'))).rejects.toThrow('TREADLIGHT_DATA_DIR')
})

test('the embedded Postgres is the major version that existing folders need', async () => {
  const database = await openTestDatabase()
  onTestFinished(() => database.close())
  const { rows } = await database.pool.query('SHOW server_version')
  expect([rows[0].server_version.split('.')[0], POSTGRES_MAJOR]).toEqual(['19', '19'])
})

test('upkeep frees dead rows, gathers statistics and bounds the write-ahead log', async () => {
  const { pool, close } = await openTestDatabase()
  onTestFinished(close)
  const valueOf = async (expression: string) =>
    Number((await pool.query(`SELECT ${expression} AS n`)).rows[0].n)
  await pool.query('INSERT INTO hosts (host, lane) SELECT n, n FROM generate_series(1, 5000) n')
  await pool.query(
    "INSERT INTO bodies SELECT n, 'br', 1, repeat('x', 1000000)::bytea FROM generate_series(1, 70) n",
  )
  const size = await valueOf("pg_relation_size('hosts')")
  await pool.query('DELETE FROM hosts WHERE host::int > 100')
  await runUpkeep(pool)
  expect(await valueOf("pg_relation_size('hosts')")).toBeLessThan(size / 10)
  expect(await valueOf("(SELECT reltuples FROM pg_class WHERE relname = 'hosts')")).toBe(100)
  expect(await valueOf('pg_current_wal_insert_lsn() - (pg_control_checkpoint()).redo_lsn')).toBeLessThan(64e6)
})
