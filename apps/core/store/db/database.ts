import type { Pool, QueryResultRow } from 'pg'
import type { Prisma } from './generated/client.ts'

/** Raw SQL, on the pool or in a transaction. */
export interface Sql {
  query<Row extends QueryResultRow>(text: string, values?: unknown[]): Promise<{ rows: Row[] }>
}

/** Prisma and raw SQL, both on the pool or both in the same transaction. */
export interface Db extends Sql {
  prisma: Prisma.TransactionClient
}

/**
 * Both kinds of transaction commit what `work` did, roll back if it throws, and run it again after a deadlock.
 * Inside one, use only what `work` is given: the embedded database is a single session, so anything else waits for ever.
 */
export interface Database extends Db {
  pool: Pool
  isEmbedded: boolean
  transaction<Result>(work: (db: Db) => Promise<Result>): Promise<Result>
  /** Without Prisma's cost on each statement, for the per-page path and for bulk deletion. */
  sqlTransaction<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result>
  close(): Promise<void>
}
