import type { Pool, QueryResult, QueryResultRow } from 'pg'
import type { PrismaClient } from './generated/client.ts'

/** The pool, or one transaction's connection. */
export interface Sql {
  query<Row extends QueryResultRow>(text: string, values?: unknown[]): Promise<QueryResult<Row>>
}

/**
 * The embedded database is a single session, so using `pool` or `prisma` inside a transaction
 * waits for ever. Use the transaction's own `Sql`.
 */
export interface Database {
  pool: Pool
  prisma: PrismaClient
  isEmbedded: boolean
  /** Commits what `work` did, or rolls it back if it throws. Runs it again after a deadlock. */
  transaction<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result>
  close(): Promise<void>
}
