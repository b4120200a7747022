import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { loadBody } from '../../../../apps/core/store/bodies/bodies.ts'
import { compactAllVersions } from '../../../../apps/core/store/bodies/deltas/versions.ts'
import { copyDatabase } from '../../../../apps/core/store/db/copy-database.ts'
import { migrate } from '../../../../apps/core/store/db/migrate.ts'
import { connectToPostgres } from '../../../../apps/core/store/db/postgres.ts'
import { openTestDatabase, silentLog } from '../../../support/database.ts'
import { hasPostgres, startPostgres } from '../../../support/servers.ts'
import { pageOf, storeVersion } from '../../../support/versions.ts'

/** Tables that no code knows of, named so that the child sorts before its parent. */
const LATER_TABLES = `
  CREATE TABLE "Z parent" (id bigserial PRIMARY KEY, "order" timestamptz(6), doc json, note text, tags text[], ratio float8);
  CREATE TABLE a_child (id int GENERATED ALWAYS AS IDENTITY, parent bigint REFERENCES "Z parent", bytes bytea)`

const ROWS = `
  INSERT INTO "Z parent" ("order", doc, note, tags, ratio) VALUES
    ('2026-03-01 12:00:00.123456+00', '{"z": 1.50,  "a": "\\u0000", "z": 12345678901234567890}', E'"\\\\ €\\n', '{a,NULL}', 0.1::float8 + 0.2::float8),
    (NULL, 'null', 'NULL', '{}', 'NaN'),
    ('infinity', NULL, '', NULL, NULL);
  INSERT INTO a_child (parent, bytes) SELECT 1, decode(repeat('00ff5c22', 300000), 'hex') FROM generate_series(1, 3);
  INSERT INTO a_child (parent, bytes) SELECT 2, int4send(n) FROM generate_series(1, 4500) n;
  INSERT INTO hosts (host, lane, last_response_at) VALUES ('shop.example', 'shop.example', '2026-03-01 12:00:00.000001+00');
  INSERT INTO shared_lanes VALUES (gen_random_uuid(), 'server', '{a.example,shop.example}');
  INSERT INTO log_cuts VALUES ('upgrade', now())`

async function contents(pool) {
  const digests = ['"Z parent"', 'a_child', 'hosts', 'shared_lanes', 'log_cuts'].map(
    (table) => `(SELECT md5(string_agg(t::text, '' ORDER BY t::text COLLATE "C")) FROM ${table} t)`,
  )
  return (await pool.query({ text: `SELECT ${digests.join()}`, rowMode: 'array' })).rows[0]
}

describe.skipIf(!hasPostgres)('copying the embedded database', () => {
  let postgres
  let source
  const versions: { hash: string; bytes: Buffer }[] = []
  let databases = 0

  beforeAll(async () => {
    postgres = await startPostgres()
    source = await openTestDatabase()
    await source.pool.query(`${LATER_TABLES}; ${ROWS}`)
    for (const day of ['Monday', 'Tuesday', 'Wednesday'])
      versions.push(await storeVersion(source, 'http://shop.example/', pageOf('shop', day)))
    await compactAllVersions(source)
  })
  afterAll(() => Promise.all([postgres.close(), source.close()]))

  async function emptyDatabase() {
    const name = `target${++databases}`
    const admin = await connectToPostgres(postgres.url, silentLog)
    await admin.query(`CREATE DATABASE ${name}`)
    await admin.end()
    const pool = await connectToPostgres(postgres.url.replace(/postgres$/, name), silentLog)
    onTestFinished(() => pool.end())
    return pool
  }

  async function migratedDatabase() {
    const pool = await emptyDatabase()
    await migrate(pool)
    await pool.query(LATER_TABLES)
    return pool
  }

  test('keeps every table, value and sequence, and refuses to do it twice', async () => {
    const target = await migratedDatabase()
    const copied = await copyDatabase(source.pool, target)
    expect(copied).toContainEqual({ name: 'a_child', rows: 4503 })
    expect(copied).toContainEqual({ name: 'deltas', rows: 2 })
    for (const { hash, bytes } of versions) expect(await loadBody(target, hash)).toEqual(bytes)
    expect(await contents(target)).toEqual(await contents(source.pool))
    expect((await target.query('INSERT INTO a_child DEFAULT VALUES RETURNING id')).rows).toEqual([
      { id: 4504 },
    ])
    await expect(copyDatabase(source.pool, target)).rejects.toThrow('is not empty')
  })

  test('leaves no row after a late failure, and can be run again', async () => {
    const target = await migratedDatabase()
    await target.query('ALTER TABLE a_child ADD CONSTRAINT small CHECK (id < 4400)')
    await expect(copyDatabase(source.pool, target)).rejects.toThrow('small')
    expect(await contents(target)).toEqual([null, null, null, null, null])
    await target.query('ALTER TABLE a_child DROP CONSTRAINT small')
    await copyDatabase(source.pool, target)
    expect(await contents(target)).toEqual(await contents(source.pool))
  })

  test('notices rows that did not arrive', async () => {
    const target = await migratedDatabase()
    await target.query('CREATE RULE lose AS ON INSERT TO hosts DO INSTEAD NOTHING')
    await expect(copyDatabase(source.pool, target)).rejects.toThrow('hosts has 1 rows, and 0 arrived')
  })

  test("adds nothing to another program's database", async () => {
    const target = await emptyDatabase()
    await target.query('CREATE TABLE invoices (id int)')
    await expect(copyDatabase(source.pool, target)).rejects.toThrow('a table named invoices')
    expect((await target.query("SELECT FROM pg_tables WHERE schemaname = 'public'")).rowCount).toBe(1)
  })
})
