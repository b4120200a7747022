import pg from 'pg'
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { blamesItem } from '../../../../apps/core/failed-batches.ts'
import { copyDatabase } from '../../../../apps/core/store/db/copy-database.ts'
import { migrate, readMigrations } from '../../../../apps/core/store/db/migrate.ts'
import { openDatabase } from '../../../../apps/core/store/db/open.ts'
import { isOutage } from '../../../../apps/core/store/db/outage.ts'
import { connectToPostgres } from '../../../../apps/core/store/db/postgres.ts'
import { silentLog } from '../../../support/database.ts'
import {
  hasPgBouncer,
  hasPostgres,
  startPgBouncer,
  startPostgres,
  type TestServer,
} from '../../../support/servers.ts'

let server: TestServer
let databases = 0

async function run(url: string, text: string) {
  const client = new pg.Client(url)
  await client.connect()
  return (await client.query(text).finally(() => client.end())).rows
}

/** `admin` and `app` are its URLs for a superuser and for a role with no rights but those of `setUp`. */
async function newDatabase(setUp = '') {
  const name = `setup${++databases}`
  await run(server.url, `CREATE DATABASE ${name}`)
  const admin = server.url.replace(/postgres$/, name)
  await run(admin, `REVOKE CREATE ON SCHEMA public FROM PUBLIC; ${setUp}`)
  return { name, admin, app: admin.replace('postgres@', 'app@') }
}

async function open(databaseUrl: string) {
  const database = await openDatabase({ databaseUrl, dataDir: undefined, log: silentLog })
  onTestFinished(() => database.close())
  return database
}

/** Writes one host with SQL and one with Prisma, and gives the schemas that have both. */
async function schemasWrittenBy(url: string, admin: string) {
  const database = await open(url)
  await database.query("INSERT INTO hosts (host, lane) VALUES ('raw', 'new')")
  await database.prisma.host.create({ data: { host: 'typed', lane: 'new' } })
  const written = []
  for (const { schemaname } of await run(
    admin,
    "SELECT schemaname FROM pg_tables WHERE tablename = 'hosts'",
  )) {
    const rows = await run(admin, `DELETE FROM "${schemaname}".hosts WHERE lane = 'new' RETURNING host`)
    if (rows.length === 2) written.push(schemaname)
  }
  return written
}

describe.skipIf(!hasPostgres)('Postgres as operators set it up', () => {
  beforeAll(async () => {
    server = await startPostgres()
    await run(server.url, 'CREATE ROLE app LOGIN')
  })
  afterAll(() => server.close())

  test.each([
    ['may only create tables', 'GRANT CREATE ON SCHEMA public TO app', '', 'public'],
    ['has a schema of its own', 'CREATE SCHEMA AUTHORIZATION app', '', 'app'],
    [
      'is given a schema',
      'CREATE SCHEMA "Our crawls" AUTHORIZATION app',
      '?schema=Our%20crawls',
      'Our crawls',
    ],
    ['sets its search path', 'CREATE SCHEMA x AUTHORIZATION app', '?options=-csearch_path%3Dx', 'x'],
  ])('a role that %s', async (_name, setUp, query, schema) => {
    const { admin, app } = await newDatabase(setUp)
    expect(await schemasWrittenBy(app + query, admin)).toEqual([schema])
  })

  test('a role that may create nothing is told so, and can use tables that are up to date', async () => {
    const { admin, app } = await newDatabase('CREATE SCHEMA closed')
    await expect(open(app)).rejects.toThrow(
      /DATABASE_URL.*permission denied for schema public.*create tables/,
    )
    await expect(open(`${app}?schema=closed`)).rejects.toThrow('may not use the schema closed')
    await expect(open(`${app}?options=-csearch_path%3Dtypo`)).rejects.toThrow('no schema on its search_path')
    await open(admin)
    await run(admin, 'GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO app')
    expect(await schemasWrittenBy(app, admin)).toEqual(['public'])
  })

  test("a missing schema is made, beside another program's tables", async () => {
    const { admin } = await newDatabase('CREATE TABLE _prisma_migrations (); CREATE TABLE jobs ()')
    expect(await schemasWrittenBy(`${admin}?schema=crawler`, admin)).toEqual(['crawler'])
    expect(await schemasWrittenBy(`${admin}?schema=crawler`, admin)).toEqual(['crawler'])
  })

  test('data in public is still opened when the URL or the search path names another schema', async () => {
    const { admin } = await newDatabase('CREATE SCHEMA crawler')
    const old = new pg.Pool({ connectionString: admin })
    await migrate(old, readMigrations().slice(0, 3))
    await old.query("INSERT INTO hosts (host, lane) VALUES ('old', 'old')")
    await old.end()
    expect(await schemasWrittenBy(`${admin}?schema=crawler`, admin)).toEqual(['public'])

    await open(`${admin}?options=-csearch_path%3Dcrawler`)
    expect(await schemasWrittenBy(`${admin}?schema=crawler`, admin)).toEqual(['public'])
    await run(admin, "INSERT INTO crawler.hosts (host, lane) VALUES ('own', 'own')")
    expect(await schemasWrittenBy(`${admin}?schema=crawler`, admin)).toEqual(['crawler'])

    await run(admin, 'CREATE SCHEMA postgres')
    expect(await schemasWrittenBy(admin, admin)).toEqual(['public'])
  })

  test('a copy goes into the schema that the URL names', async () => {
    const source = await open((await newDatabase()).admin)
    await source.query("INSERT INTO hosts (host, lane) VALUES ('moved', 'moved')")
    const { admin } = await newDatabase('CREATE TABLE theirs ()')
    const target = await connectToPostgres(`${admin}?schema=crawler`, silentLog)
    await copyDatabase(source.pool, target).finally(() => target.end())
    expect(await run(admin, 'SELECT host FROM crawler.hosts')).toEqual([{ host: 'moved' }])
  })

  test('a read-only database is refused', async () => {
    const { name, admin } = await newDatabase()
    await run(admin, `ALTER DATABASE ${name} SET default_transaction_read_only = on`)
    await expect(open(admin)).rejects.toThrow('DATABASE_URL is read-only')
  })

  test('a statement that timed out ends on the server too, and is not blamed while a table is locked', async () => {
    const { admin } = await newDatabase()
    const database = await open(admin)
    const slow = { text: 'SELECT pg_sleep(600)', query_timeout: 100 }
    const timeout = await database.pool.query(slow).catch((error) => error)
    const running = `SELECT FROM pg_stat_activity WHERE query = '${slow.text}'`
    await vi.waitFor(async () => expect(await run(admin, running)).toEqual([]), 50_000)
    expect(await blamesItem(database, timeout)).toBe(true)
    await database.sqlTransaction(async (operator) => {
      await operator.query('LOCK TABLE pages')
      expect(await blamesItem(database, timeout)).toBe(false)
    })
  })

  test.skipIf(!hasPgBouncer)(
    'behind PgBouncer, a restart is an outage and the schema outlasts it',
    async () => {
      const pooler = await startPgBouncer(server)
      onTestFinished(() => pooler.close())
      const { name, admin } = await newDatabase()
      const database = await open(`${pooler.url.replace(/postgres$/, name)}?schema=pooled`)
      await server.stop()
      const attempts = [database.query('SELECT 1'), database.prisma.job.count()]
      const outages = await Promise.all(attempts.map((attempt) => attempt.catch(isOutage)))
      await server.start()
      expect(outages).toEqual([true, true])
      await vi.waitFor(() => database.query("INSERT INTO hosts (host, lane) VALUES ('back', 'back')"), 50_000)
      expect(await run(admin, 'SELECT host FROM pooled.hosts')).toEqual([{ host: 'back' }])
    },
  )
})
