import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { packagePath } from '../../apps/core/package-root.ts'
import { migrate, readMigrations } from '../../apps/core/store/db/migrate.ts'
import { openTestDatabase } from '../support/database.ts'
import type { TestService } from '../support/service.ts'

/** A database as a release wrote it, with what that release answered. Its file is named after its last migration. */
interface SavedFormat {
  migration: string
  savedAt: number
  /** Each row in Postgres's own text form. */
  tables: Record<string, string[]>
  sequences: { name: string; value: string }[]
  answers: Record<string, any>
}

const FOLDER = packagePath('test/upgrade/fixtures')

export function savedFormats(folder = FOLDER): SavedFormat[] {
  return readdirSync(folder).map((name) => JSON.parse(readFileSync(`${folder}/${name}`, 'utf8')))
}

export async function saveFormat(service: TestService, paths: string[], file?: string) {
  const select = async (text: string) => (await service.store.database.pool.query(text)).rows
  const saved: SavedFormat = {
    migration: readMigrations().at(-1)!.name,
    savedAt: Math.ceil(service.clock.now()),
    tables: {},
    sequences: await select(
      'SELECT sequencename AS name, last_value::text AS value FROM pg_sequences WHERE last_value > 0',
    ),
    answers: {},
  }
  for (const { name } of await select(
    `SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public' AND tablename <> '_prisma_migrations'`,
  ))
    saved.tables[name] = (await select(`SELECT t::text AS row FROM ${name} t`)).map(({ row }) => row)
  for (const path of paths) saved.answers[path] = await service.get(path)
  writeFileSync(file ?? `${FOLDER}/${saved.migration}.json`, `${JSON.stringify(saved, null, 1)}\n`, {
    flag: 'wx',
  })
}

/** Builds the saved database in its own schema version, lets `edit` add to it, then applies the later migrations. */
export async function openUpgraded({ migration, tables, sequences }: SavedFormat, edit = async (_sql) => {}) {
  const database = await openTestDatabase()
  await database.query('DROP SCHEMA public CASCADE; CREATE SCHEMA public')
  await migrate(
    database.pool,
    readMigrations().filter(({ name }) => name <= migration),
  )
  await database.sqlTransaction(async (sql) => {
    // Turns foreign key checks off, so that the tables can come in any order.
    await sql.query('SET LOCAL session_replication_role = replica')
    for (const [name, rows] of Object.entries(tables))
      await sql.query(`INSERT INTO ${name} SELECT (row::${name}).* FROM unnest($1::text[]) row`, [rows])
    for (const { name, value } of sequences) await sql.query('SELECT setval($1, $2)', [name, value])
    await edit(sql)
  })
  await migrate(database.pool)
  return database
}
