import { PrismaPg } from '@prisma/adapter-pg'
import type { Pool } from 'pg'
import type { Logger } from 'pino'
import { reasonOf } from '../../reason.ts'
import { RequestError } from '../../request-error.ts'
import type { Database } from './database.ts'
import { startEmbedded } from './embedded/start.ts'
import { PrismaClient } from './generated/client.ts'
import { migrate } from './migrate.ts'
import { connectToPostgres } from './postgres.ts'
import { dropUnfinishedTransactions, inPrismaTransaction, inTransaction } from './transaction.ts'

export interface DatabaseOptions {
  /** Undefined for the embedded database. */
  databaseUrl: string | undefined
  /** Where the embedded database lives; undefined keeps it in memory. */
  dataDir: string | undefined
  /** For a database in memory: a file that keeps an empty one between runs, since making it takes seconds. */
  imageCache?: string
  log: Logger
}

interface Backend {
  pool: Pool
  stop(): Promise<void>
}

async function startBackend({ databaseUrl, dataDir, imageCache, log }: DatabaseOptions): Promise<Backend> {
  if (databaseUrl === undefined) return startEmbedded({ dataDir, imageCache }, log)
  const pool = await connectToPostgres(databaseUrl, log)
  return { pool, stop: () => pool.end() }
}

/** Prisma names the schema in every query, while raw SQL goes by the search path. Both must mean the same tables. */
async function openPrisma(pool: Pool): Promise<PrismaClient> {
  const { rows } = await pool.query<{ schema: string }>('SELECT current_schema() AS schema')
  dropUnfinishedTransactions(pool)
  const prisma = new PrismaClient({
    adapter: new PrismaPg(pool, { schema: rows[0]?.schema }),
    errorFormat: 'minimal',
  })
  // The first query loads Prisma's compiler, which blocks for a while. Better now than during a crawl.
  await prisma.schedule.findFirst({ select: { id: true } })
  return prisma
}

function setUpError(error: unknown, { databaseUrl, dataDir }: DatabaseOptions): RequestError {
  const [database, advice] =
    databaseUrl === undefined
      ? [
          `The embedded database in ${dataDir}`,
          'Check that its disk has space left. If it is damaged, restore a backup.',
        ]
      : [
          'The database at DATABASE_URL',
          "Its user must be able to create tables, in a schema without another program's tables.",
        ]
  return new RequestError('unavailable', `${database} cannot be set up (${reasonOf(error)}). ${advice}`)
}

/** Opens Postgres or the embedded database, with all migrations applied. */
export async function openDatabase(options: DatabaseOptions): Promise<Database> {
  const backend = await startBackend(options)
  const { pool } = backend
  try {
    const migrations = await migrate(pool)
    if (migrations.length > 0) options.log.info({ migrations }, 'Applied migrations.')
    const prisma = await openPrisma(pool)
    let closing: Promise<void> | undefined
    return {
      pool,
      prisma,
      isEmbedded: options.databaseUrl === undefined,
      query: (text, values) => pool.query(text, values),
      transaction: (work) => inPrismaTransaction(prisma, work),
      sqlTransaction: (work) => inTransaction(pool, work),
      close: () => (closing ??= prisma.$disconnect().finally(() => backend.stop())),
    }
  } catch (error) {
    await backend.stop()
    throw error instanceof RequestError ? error : setUpError(error, options)
  }
}
