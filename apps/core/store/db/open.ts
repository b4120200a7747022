import { PrismaPg } from '@prisma/adapter-pg'
import type { Pool } from 'pg'
import type { Logger } from 'pino'
import type { Database } from './database.ts'
import { startEmbedded } from './embedded/start.ts'
import { PrismaClient } from './generated/client.ts'
import { migrate } from './migrate.ts'
import { connectToPostgres } from './postgres.ts'
import { inTransaction } from './transaction.ts'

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

/** Opens Postgres or the embedded database, with all migrations applied. */
export async function openDatabase(options: DatabaseOptions): Promise<Database> {
  const backend = await startBackend(options)
  const { pool } = backend
  try {
    const migrations = await migrate(pool)
    if (migrations.length > 0) options.log.info({ migrations }, 'Applied migrations.')
  } catch (error) {
    await backend.stop()
    throw error
  }
  const prisma = new PrismaClient({
    adapter: new PrismaPg(pool),
    errorFormat: 'minimal',
    transactionOptions: { maxWait: 10_000, timeout: 30_000 },
  })
  let closing: Promise<void> | undefined
  return {
    pool,
    prisma,
    isEmbedded: options.databaseUrl === undefined,
    transaction: (work) => inTransaction(pool, work),
    close: () => (closing ??= prisma.$disconnect().finally(() => backend.stop())),
  }
}
