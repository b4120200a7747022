import { createHash, randomUUID } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Pool, PoolClient, QueryConfig } from 'pg'
import { packagePath } from '../../package-root.ts'
import { RequestError } from '../../request-error.ts'
import { inTransaction } from './transaction.ts'

export interface Migration {
  name: string
  sql: string
}

interface Applied {
  name: string
  checksum: string
}

/** The lock and the table are Prisma's own, so that its command line agrees with what is done here. */
const TAKE_LOCK = 'SELECT pg_advisory_xact_lock(72707369)'

const CREATE_HISTORY = `
  CREATE TABLE _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`

const FIND_HISTORY = `
  SELECT to_regclass('_prisma_migrations') IS NOT NULL AS "hasHistory",
    current_schema() IS NOT NULL AS "hasSchema", current_setting('search_path') AS "quotedSchema"`

/** Prisma begins the first migration with this. It needs the right to create schemas, even where `public` exists. */
const CREATE_PUBLIC = 'CREATE SCHEMA IF NOT EXISTS "public";'

const LIST_APPLIED = `
  SELECT migration_name AS name, checksum FROM _prisma_migrations
  WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL`

const RECORD_APPLIED = `
  INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
  VALUES ($1, $2, $3, clock_timestamp(), 1)`

export function readMigrations(folder: string = packagePath('prisma/migrations')): Migration[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name)
    .toSorted()
    .map((name) => ({ name, sql: readFileSync(join(folder, name, 'migration.sql'), 'utf8') }))
}

/** Git may check a file out with other line ends, which is no edit. */
function checksumOf(migration: Migration): string {
  return createHash('sha256').update(migration.sql.replaceAll('\r\n', '\n')).digest('hex')
}

/** Changing a large table, or waiting for the process that does, outlasts the limit on a query. */
function patient(text: string): QueryConfig & { query_timeout: number } {
  return { text, query_timeout: 24 * 3_600_000 }
}

function checkHistory(applied: Applied[], migrations: Migration[]): void {
  for (const { name, checksum } of applied) {
    const known = migrations.find((migration) => migration.name === name)
    if (!known) {
      throw new RequestError(
        'conflict',
        `The database has the migration ${name}, which this version of Treadlight does not know. ` +
          'Upgrade Treadlight, or give it a database of its own.',
      )
    }
    if (checksumOf(known) !== checksum) {
      throw new RequestError(
        'conflict',
        `The migration ${name} was edited after it was applied to this database. ` +
          'Restore that file, and put the change in a new migration.',
      )
    }
  }
}

/** Not IF NOT EXISTS, which needs the right to create even when there is nothing to do. */
async function ensureHistory(sql: PoolClient): Promise<void> {
  const { rows } = await sql.query<{ hasHistory: boolean; hasSchema: boolean; quotedSchema: string }>(
    FIND_HISTORY,
  )
  const { hasHistory, hasSchema, quotedSchema } = rows[0] ?? {}
  if (!hasSchema) await sql.query(`CREATE SCHEMA ${quotedSchema}`)
  if (!hasHistory) await sql.query(CREATE_HISTORY)
}

/** Applies all pending migrations or none, one process at a time. Returns the names of those applied. */
export function migrate(pool: Pool, migrations: Migration[] = readMigrations()): Promise<string[]> {
  return inTransaction(pool, async (sql) => {
    await sql.query(patient(TAKE_LOCK))
    await ensureHistory(sql)
    const { rows: applied } = await sql.query<Applied>(LIST_APPLIED)
    checkHistory(applied, migrations)
    const pending = migrations.filter(({ name }) => !applied.some((row) => row.name === name))
    for (const migration of pending) {
      await sql.query(patient(migration.sql.replace(CREATE_PUBLIC, '')))
      await sql.query(RECORD_APPLIED, [randomUUID(), checksumOf(migration), migration.name])
    }
    return pending.map(({ name }) => name)
  })
}
