import type { Pool, PoolClient } from 'pg'
import { RequestError } from '../../request-error.ts'
import { migrate, readMigrations, type Migration } from './migrate.ts'
import { patient } from './rows.ts'
import { inTransaction } from './transaction.ts'

export interface CopiedTable {
  name: string
  rows: number
}

/** Names are quoted where SQL needs it. */
interface Table {
  name: string
  columns: { name: string; type: string }[]
  parents: string[]
}

const BATCH_ROWS = 2000
const BATCH_BYTES = 2 * 1024 * 1024

/** Leaves out the table of migrations, which the target fills itself as it applies them. */
const LIST_TABLES = `
  SELECT quote_ident(c.relname) AS name,
    (SELECT coalesce(json_agg(json_build_object(
        'name', quote_ident(attname), 'type', format_type(atttypid, atttypmod)) ORDER BY attnum), '[]')
      FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '') AS columns,
    (SELECT coalesce(json_agg(quote_ident(p.relname)), '[]')
      FROM pg_constraint k JOIN pg_class p ON p.oid = k.confrelid
      WHERE k.conrelid = c.oid AND p.oid <> c.oid) AS parents
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE n.nspname = current_schema() AND c.relkind = 'r' AND c.relname <> '_prisma_migrations'
  ORDER BY c.relname`

/** Unlike setval, ALTER SEQUENCE is undone with its transaction. */
const SEQUENCE_RESTARTS = `
  SELECT format('ALTER SEQUENCE %I RESTART WITH %s', sequencename, last_value + increment_by) AS statement
  FROM pg_sequences WHERE schemaname = current_schema() AND last_value IS NOT NULL`

/** Without the second, the planner may read a whole table again for each batch. */
const SOURCE_SETTINGS = `
  SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
  SET LOCAL enable_seqscan = off`

/** The target sits idle while the source is read. */
const TARGET_SETTINGS = 'SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL statement_timeout = 0'

async function listTables(sql: Pool | PoolClient): Promise<Table[]> {
  return (await sql.query<Table>(LIST_TABLES)).rows
}

async function appliedMigrations(pool: Pool): Promise<string[]> {
  const history = await pool.query("SELECT WHERE to_regclass('_prisma_migrations') IS NOT NULL")
  if (history.rowCount === 0) return []
  const { rows } = await pool.query<{ name: string }>(
    'SELECT migration_name AS name FROM _prisma_migrations WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL',
  )
  return rows.map(({ name }) => name)
}

function notEmpty(what: string): RequestError {
  return new RequestError(
    'conflict',
    `The database at DATABASE_URL is not empty: ${what}. Create a new one to copy into.`,
  )
}

/** The target gets the schema that the source has. The service applies any later migration when it starts. */
async function sharedMigrations(source: Pool, target: Pool): Promise<Migration[]> {
  const applied = await appliedMigrations(source)
  const migrations = readMigrations().filter(({ name }) => applied.includes(name))
  if (migrations.length < applied.length) {
    throw new RequestError(
      'conflict',
      'The embedded database was written by a later Treadlight. Upgrade this one first.',
    )
  }
  const inTarget = await appliedMigrations(target)
  const ahead = inTarget.find((name) => !applied.includes(name))
  if (ahead) throw notEmpty(`it has the migration ${ahead}, which the embedded database lacks`)
  const [foreign] = inTarget.length === 0 ? await listTables(target) : []
  if (foreign) throw notEmpty(`it has a table named ${foreign.name}`)
  return migrations
}

function parentsFirst(tables: Table[]): Table[] {
  const isWaiting = (table: Table): boolean => tables.some(({ name }) => table.parents.includes(name))
  const ready = tables.filter((table) => !isWaiting(table))
  // In a cycle no order is right, and the constraint says so.
  return ready.length === 0 ? tables : [...ready, ...parentsFirst(tables.filter(isWaiting))]
}

/** Reads sizes ahead of rows, since one body may be as large as a hundred thousand other rows. */
async function* batchesOf(source: PoolClient, { name, columns }: Table): AsyncGenerator<string[]> {
  const sizes = columns.map(({ name: column, type }) => {
    const size = type === 'bytea' ? `2 * octet_length(${column})` : `octet_length(${column}::text)`
    return `coalesce(${size}, 0)::float8`
  })
  await source.query(
    `DECLARE places NO SCROLL CURSOR FOR SELECT ctid::text, ${sizes.join(' + ')} AS size FROM ${name}`,
  )
  for (;;) {
    const { rows } = await source.query<{ ctid: string; size: number }>(`FETCH ${BATCH_ROWS} FROM places`)
    if (rows.length === 0) break
    let batch: string[] = []
    let bytes = 0
    for (const { ctid, size } of rows) {
      if (batch.length > 0 && bytes + size > BATCH_BYTES) {
        yield batch
        batch = []
        bytes = 0
      }
      batch.push(ctid)
      bytes += size
    }
    yield batch
  }
  await source.query('CLOSE places')
}

/** Values travel as Postgres's own text: as JavaScript values they would lose microseconds and the order of keys. */
async function copyRows(source: PoolClient, target: PoolClient, table: Table): Promise<void> {
  const { name, columns } = table
  const names = columns.map((column) => column.name)
  const read = `SELECT ${names.map((column) => `${column}::text`).join()} FROM ${name} WHERE ctid = ANY($1::tid[])`
  const insert = `
    INSERT INTO ${name} (${names.join()}) OVERRIDING SYSTEM VALUE
    SELECT ${columns.map((column) => `${column.name}::${column.type}`).join()}
    FROM unnest(${columns.map((_, index) => `$${index + 1}::text[]`).join()}) AS batch (${names.join()})`
  for await (const ctids of batchesOf(source, table)) {
    const { rows } = await source.query<(string | null)[]>({ text: read, values: [ctids], rowMode: 'array' })
    const values = columns.map((_, index) => rows.map((row) => row[index]))
    await target.query(patient(insert, values))
  }
}

async function countRows(sql: PoolClient, { name }: Table): Promise<number> {
  const { rows } = await sql.query<{ count: string }>(patient(`SELECT count(*) FROM ${name}`))
  return Number(rows[0]?.count)
}

async function copyTables(
  source: PoolClient,
  target: PoolClient,
  onTable: (name: string) => void,
): Promise<CopiedTable[]> {
  await source.query(SOURCE_SETTINGS)
  await target.query(TARGET_SETTINGS)
  const tables = parentsFirst(await listTables(source))
  for (const { name } of tables) {
    // A service that is already running there can write nothing until the copy is whole.
    await target.query(`LOCK TABLE ${name} IN EXCLUSIVE MODE`)
    const { rowCount } = await target.query(`SELECT FROM ${name} LIMIT 1`)
    if (rowCount !== 0) throw notEmpty(`${name} has rows`)
  }

  const copied: CopiedTable[] = []
  for (const table of tables) {
    onTable(table.name)
    await copyRows(source, target, table)
    const [rows, arrived] = await Promise.all([countRows(source, table), countRows(target, table)])
    if (rows !== arrived) throw new Error(`${table.name} has ${rows} rows, and ${arrived} arrived`)
    await target.query(patient(`ANALYZE ${table.name}`))
    copied.push({ name: table.name, rows })
  }
  const restarts = await source.query<{ statement: string }>(SEQUENCE_RESTARTS)
  for (const { statement } of restarts.rows) await target.query(statement)
  return copied
}

/** Copies every row into an empty database, in one transaction. A failure leaves only empty tables there. */
export async function copyDatabase(
  source: Pool,
  target: Pool,
  onTable: (name: string) => void = () => {},
): Promise<CopiedTable[]> {
  await migrate(target, await sharedMigrations(source, target))
  return inTransaction(target, (writer) =>
    inTransaction(source, (reader) => copyTables(reader, writer, onTable)),
  )
}
