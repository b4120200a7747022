import { readFileSync } from 'node:fs'
import pg from 'pg'
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { packagePath } from '../../../../apps/core/package-root.ts'
import type { Database } from '../../../../apps/core/store/db/database.ts'
import { migrate, readMigrations } from '../../../../apps/core/store/db/migrate.ts'
import { openDatabase } from '../../../../apps/core/store/db/open.ts'
import { isDataError, isOutage } from '../../../../apps/core/store/db/outage.ts'
import { diffSchemas } from '../../../../scripts/schema-diff.js'
import { openTestDatabase, silentLog } from '../../../support/database.ts'
import { freePort, hasPostgres, startPostgres, type TestServer } from '../../../support/servers.ts'

const open = (databaseUrl: string) => openDatabase({ databaseUrl, dataDir: undefined, log: silentLog })
const errorOf = (attempt: PromiseLike<unknown>) =>
  attempt.then(
    () => 'no error',
    (error: unknown) => error,
  )
const ADD_HOST = 'INSERT INTO hosts (host, lane) VALUES ($1, $1)'

let database: Database

function contract() {
  test('a transaction that throws leaves nothing, and does not take others with it', async () => {
    const doomed = database.sqlTransaction(async (sql) => {
      await sql.query(ADD_HOST, ['doomed'])
      await sql.query('SELECT 1 / 0')
    })
    const [error] = await Promise.all([errorOf(doomed), database.pool.query(ADD_HOST, ['kept'])])
    expect(error).toMatchObject({ code: '22012' })
    expect(await database.prisma.host.findMany({ select: { host: true } })).toEqual([{ host: 'kept' }])
  })

  test('Prisma and raw SQL share one transaction', async () => {
    const doomed = database.transaction(async (db) => {
      await db.query(ADD_HOST, ['raw'])
      await db.prisma.host.create({ data: { host: 'typed', lane: 'raw' } })
      expect((await db.query("SELECT host FROM hosts WHERE lane = 'raw'")).rows).toHaveLength(2)
      throw new Error('Changed my mind.')
    })
    await expect(doomed).rejects.toThrow('Changed my mind.')
    expect(await database.prisma.host.count({ where: { lane: 'raw' } })).toBe(0)
  })

  test('a connection that comes back inside a transaction is not used again', async () => {
    const client = await database.pool.connect()
    await client.query('BEGIN')
    await client.query(ADD_HOST, ['unfinished'])
    client.release()
    expect(await database.prisma.host.count({ where: { host: 'unfinished' } })).toBe(0)
  })

  test('a transaction that swallowed an error does not pass for committed', async () => {
    await expect(database.sqlTransaction((sql) => errorOf(sql.query('SELECT 1 / 0')))).rejects.toThrow(
      'rolled back',
    )
  })

  test('a dropped connection rolls its transaction back', async () => {
    const client = await database.pool.connect()
    await client.query('BEGIN')
    await client.query(ADD_HOST, ['dropped'])
    client.release(true)
    expect(await database.prisma.host.count({ where: { host: 'dropped' } })).toBe(0)
  })

  test('each of many queries gets its own answer, among errors and named statements', async () => {
    const values = Array.from({ length: 200 }, (_, index) => (index % 7 === 0 ? 'bad' : index))
    const ask = (value: unknown) =>
      database.pool.query({ name: 'echo', text: 'SELECT $1::int AS n', values: [value] }).then(
        ({ rows }) => rows[0].n,
        () => 'bad',
      )
    expect(await Promise.all(values.map(ask))).toEqual(values)
  })

  test('a large value comes back whole', async () => {
    const bytes = Buffer.alloc(6_000_000, 'page')
    const { rows } = await database.pool.query('SELECT $1::bytea AS bytes', [bytes])
    expect(bytes.equals(rows[0].bytes)).toBe(true)
  })

  test('a value that is nested too deeply fails only its statement', async () => {
    const error = await errorOf(database.pool.query('SELECT $1::json', ['['.repeat(200_000)]))
    expect(isDataError(error)).toBe(true)
  })

  test('an error in a statement is no outage, whatever text it quotes', async () => {
    const text = 'Connection terminated'
    expect(isOutage(await errorOf(database.pool.query('SELECT $1::int', [text])))).toBe(false)
    expect(isOutage(await errorOf(database.prisma.$queryRaw`SELECT ${text}::int`))).toBe(false)
  })

  test('migrations apply once, all or none, and edited or unknown ones are refused', async () => {
    const known = readMigrations()
    const good = { name: '9998_good', sql: 'CREATE TABLE extra (n int)' }
    expect(
      await migrate(
        database.pool,
        known.map((one) => ({ ...one, sql: one.sql.replaceAll('\n', '\r\n') })),
      ),
    ).toEqual([])
    await expect(migrate(database.pool, [...known, good, { name: '9999_bad', sql: 'oops' }])).rejects.toThrow(
      'oops',
    )
    expect(await migrate(database.pool, [...known, good])).toEqual([good.name])
    await expect(migrate(database.pool, [...known, { ...good, sql: '' }])).rejects.toThrow(
      '9998_good was edited',
    )
    await expect(migrate(database.pool)).rejects.toThrow('Upgrade Treadlight')
  })
}

describe('embedded', () => {
  beforeAll(async () => {
    database = await openTestDatabase()
  })
  afterAll(() => database.close())
  contract()

  /** Leaves out the indexes on an expression, which Prisma cannot describe. */
  async function catalogAfter(script: string) {
    await database.pool.query(`DROP SCHEMA public CASCADE; CREATE SCHEMA public; ${script}`)
    const { rows } = await database.pool.query(`
      SELECT concat_ws(' ', table_name, column_name, udt_name, datetime_precision, character_maximum_length,
        is_nullable, column_default) AS line FROM information_schema.columns WHERE table_schema = 'public'
      UNION SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
        AND indexname NOT IN (SELECT indexrelid::regclass::text FROM pg_index WHERE indexprs IS NOT NULL)
      UNION SELECT conname || ' ' || pg_get_constraintdef(oid) FROM pg_constraint
        WHERE connamespace = 'public'::regnamespace AND contype <> 'n'
      UNION SELECT enumtypid::regtype || ' ' || enumlabel FROM pg_enum ORDER BY 1`)
    return rows.map(({ line }) => line)
  }

  test('the migrations build what schema.prisma describes (if not: npm run migration -- NAME)', async () => {
    const schema = readFileSync(packagePath('prisma/schema.prisma'), 'utf8')
    const describedBy = async (text: string) =>
      catalogAfter(await diffSchemas(undefined, text, database.pool))
    const migrated = await catalogAfter(
      readMigrations()
        .map(({ sql }) => sql)
        .join('\n'),
    )
    expect(migrated).toEqual(await describedBy(schema))
    expect(migrated).not.toEqual(
      await describedBy(schema.replace('model Job {', 'model Job {\n  drift Int?')),
    )
  })
})

describe.skipIf(!hasPostgres)('Postgres', () => {
  let server: TestServer
  beforeAll(async () => {
    server = await startPostgres()
    database = await open(server.url)
  })
  afterAll(async () => {
    await database.close()
    await server.close()
  })
  contract()

  test('several starts at once migrate once, and get their session settings', async () => {
    await database.pool.query('CREATE DATABASE together')
    await database.pool.query("ALTER DATABASE together SET timezone = 'Asia/Tokyo'")
    const all = await Promise.all([1, 2, 3, 4].map(() => open(server.url.replace(/postgres$/, 'together'))))
    for (const one of all) onTestFinished(() => one.close())
    const { rows } = await all[0]!.pool.query(`
      SELECT count(*)::int, current_setting('jit') AS jit, current_setting('timezone') AS zone,
        current_setting('idle_in_transaction_session_timeout') AS idle FROM _prisma_migrations`)
    expect(rows).toEqual([{ count: readMigrations().length, jit: 'off', zone: 'UTC', idle: '10s' }])
  })

  test('Prisma finds the tables of a role that has a schema of its own', async () => {
    await database.query('CREATE DATABASE shared')
    await database.query('CREATE ROLE tenant LOGIN; GRANT CREATE ON DATABASE shared TO tenant')
    const url = Object.assign(new URL(server.url), { username: 'tenant', pathname: '/shared' }).href
    const client = new pg.Client(url)
    await client.connect()
    await client.query('CREATE SCHEMA tenant').finally(() => client.end())
    const own = await open(url)
    onTestFinished(() => own.close())
    await own.query('INSERT INTO tenant.hosts (host, lane) VALUES ($1, $1)', ['theirs'])
    expect(await own.prisma.host.findMany({ select: { host: true } })).toEqual([{ host: 'theirs' }])
  })

  test('a wrong URL is refused with its cause, and without its password', async () => {
    await expect(open(`${server.url}_missing`)).rejects.toThrow(/DATABASE_URL.*does not exist/)
    await expect(open('mysql://db.example')).rejects.toThrow('postgres://')
    const error = await errorOf(open(`postgres://user:secret@127.0.0.1:${await freePort()}/db`))
    expect(String(error)).toMatch(/DATABASE_URL.*ECONNREFUSED/)
    expect(String(error)).not.toContain('secret')
  })

  test.each(['transaction', 'sqlTransaction'] as const)(
    'the loser of a deadlock runs its %s again',
    async (kind) => {
      let locked = 0
      const lockBoth = (first: number, second: number) =>
        database[kind](async (sql) => {
          await sql.query('SELECT 1 FROM pg_advisory_xact_lock($1)', [first])
          locked++
          await vi.waitUntil(() => locked >= 2, 8000)
          await sql.query('SELECT 1 FROM pg_advisory_xact_lock($1)', [second])
        })
      await Promise.all([lockBoth(1, 2), lockBoth(2, 1)])
      expect(locked).toBe(3)
    },
  )

  test('a crash is an outage through pg and Prisma, and the pool recovers', async () => {
    const cutShort = database.transaction(async (sql) => {
      await server.stop('SIGKILL')
      await sql.query('SELECT 1')
    })
    const errors = [
      await errorOf(cutShort),
      await errorOf(database.sqlTransaction((sql) => sql.query('SELECT 1'))),
      await errorOf(database.pool.query('SELECT 1')),
      await errorOf(database.prisma.job.count()),
      await errorOf(database.prisma.$queryRaw`SELECT 1`),
      await errorOf(database.prisma.$transaction([database.prisma.job.count()])),
    ]
    expect(errors.filter((error) => !isOutage(error))).toEqual([])
    await server.start()
    expect(await database.prisma.job.count()).toBe(0)
  })

  test('a query to a frozen server has its connection cut, while a slow one is left to finish', async () => {
    expect((await database.pool.query('SELECT pg_sleep(3.5)')).rowCount).toBe(1)
    server.signal('SIGSTOP')
    const error = await errorOf(database.pool.query('SELECT 1')).finally(() => server.signal('SIGCONT'))
    expect([isOutage(error), String(error)]).toEqual([true, expect.stringContaining('terminated')])
    expect(await database.prisma.job.count()).toBe(0)
  })

  test('a frozen server is given up on at start', async () => {
    server.signal('SIGSTOP')
    onTestFinished(() => server.signal('SIGCONT'))
    await expect(open(server.url)).rejects.toMatchObject({ kind: 'unavailable' })
  })
})
