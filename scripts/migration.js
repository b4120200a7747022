// Writes the next migration: what schema.prisma has gained since the copy kept with the last one.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pino } from 'pino'
import { startEmbedded } from '../dist/apps/core/store/db/embedded/start.js'
import { diffSchemas } from './schema-diff.js'

const FOLDER = 'prisma/migrations'
const LAST_SCHEMA = join(FOLDER, 'last-schema.txt')

/** What a Prisma schema cannot say. */
const FIRST_MIGRATION_ENDING = `
-- Bodies arrive compressed, so Postgres need not try again.
ALTER TABLE bodies ALTER bytes SET STORAGE EXTERNAL;
`

const name = process.argv[2] ?? ''
if (!/^[a-z0-9_]+$/.test(name)) {
  console.error('Name the migration in lower case, as in: npm run migration -- add_page_titles')
  process.exit(2)
}

mkdirSync(FOLDER, { recursive: true })
const count = readdirSync(FOLDER).filter((entry) => existsSync(join(FOLDER, entry, 'migration.sql'))).length
const schema = readFileSync('prisma/schema.prisma', 'utf8')
const before = count === 0 ? undefined : readFileSync(LAST_SCHEMA, 'utf8')

const embedded = await startEmbedded({}, pino())
const sql = await diffSchemas(before, schema, embedded.pool).finally(() => embedded.stop())

if (sql.includes(';')) {
  const folder = join(FOLDER, `${String(count + 1).padStart(4, '0')}_${name}`)
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'migration.sql'), `${sql.trim()}\n${count === 0 ? FIRST_MIGRATION_ENDING : ''}`)
  writeFileSync(LAST_SCHEMA, schema)
  console.log(`Wrote ${folder}/migration.sql. Read it before you commit it.`)
} else {
  console.log('The migrations already match prisma/schema.prisma.')
}
