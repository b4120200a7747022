import { spawnSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, statfsSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pino } from 'pino'
import { expect, onTestFinished, test, vi } from 'vitest'
import {
  clusterFolder,
  POSTGRES_MAJOR,
  retiredFolder,
  rewriteFolder,
} from '../../../../apps/core/store/db/embedded/folder.ts'
import { lockFolder } from '../../../../apps/core/store/db/embedded/lock.ts'
import { runUpkeep } from '../../../../apps/core/store/db/embedded/upkeep.ts'
import { openDatabase } from '../../../../apps/core/store/db/open.ts'
import { isOutage } from '../../../../apps/core/store/db/outage.ts'
import { childScript } from '../../../support/child-script.ts'
import { openTestDatabase, silentLog } from '../../../support/database.ts'

const open = (dataDir: string) => openDatabase({ databaseUrl: undefined, dataDir, log: silentLog })

function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'treadlight-data-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

test(
  'a folder outlives a kill during its first start and another after a write, and half a rewrite',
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

    // As a rewrite leaves it when it is killed between its two renames.
    renameSync(clusterFolder(dataDir), retiredFolder(dataDir))
    mkdirSync(rewriteFolder(dataDir))

    const database = await open(dataDir)
    onTestFinished(() => database.close())
    expect(await database.prisma.host.count()).toBe(1)
    expect((await database.pool.query('SHOW fsync')).rows).toEqual([{ fsync: 'on' }])
    expect([retiredFolder(dataDir), rewriteFolder(dataDir)].filter(existsSync)).toEqual([])
  },
)

test('a full disk is an outage that ends when there is room, and loses no commit', async ({ skip }) => {
  const disk = scratchFolder()
  skip(
    spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=120m', 'tmpfs', disk]).status !== 0,
    'needs the right to mount',
  )
  onTestFinished(() => void spawnSync('umount', ['-l', disk]))
  const reasons: string[] = []
  const log = pino({ level: 'error' }, { write: (line) => reasons.push(JSON.parse(line).reason) })
  const database = await openDatabase({ databaseUrl: undefined, dataDir: disk, log })
  onTestFinished(() => database.close())
  const { bavail, bsize } = statfsSync(disk)
  // Room for the table to grow, but not for another 16 MB file of the write-ahead log.
  writeFileSync(join(disk, 'ballast'), Buffer.alloc(bavail * bsize - 15e6))

  let committed = 0
  const add = () =>
    database.query("INSERT INTO bodies VALUES ($1, 'br', 1, $2)", [committed, randomBytes(500_000)])
  const fill = async () => {
    for (; ; committed++) await add()
  }
  expect(await fill().catch(isOutage)).toBe(true)
  expect(reasons).toEqual([expect.stringMatching(/pg_wal.*No space left on device/)])

  rmSync(join(disk, 'ballast'))
  await vi.waitFor(add, { timeout: 50_000, interval: 100 })
  expect(await database.prisma.body.count()).toBe(committed + 1)
})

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

test('upkeep frees dead rows and large values, gathers statistics and bounds the write-ahead log', async () => {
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

  const bodyBytes = await valueOf("pg_table_size('bodies')")
  await pool.query('DELETE FROM bodies WHERE hash::int > 35')
  await runUpkeep(pool)
  expect(await valueOf("pg_table_size('bodies')")).toBeLessThan(0.6 * bodyBytes)
})
