import { setTimeout as wait } from 'node:timers/promises'
import type pg from 'pg'
import type { Db } from './database.ts'
import type { PrismaClient } from './generated/client.ts'
import { isDeadlock, isOutage } from './outage.ts'

const MOST_TRIES = 5
/** Prisma wants a limit. The pool's and the server's own limits end a stuck transaction long before. */
const NO_LIMIT_MS = 24 * 3_600_000

async function rollsBack(client: pg.PoolClient): Promise<boolean> {
  try {
    await client.query('ROLLBACK')
    return true
  } catch {
    return false
  }
}

async function runOnce<Result>(
  pool: pg.Pool,
  work: (sql: pg.PoolClient) => Promise<Result>,
): Promise<Result> {
  const client = await pool.connect()
  let isReusable = true
  try {
    await client.query('BEGIN')
    const result = await work(client)
    const { command } = await client.query('COMMIT')
    // After a failed statement, Postgres answers COMMIT by rolling back, without an error.
    if (command !== 'COMMIT')
      throw new Error('The transaction was rolled back, since a statement in it failed.')
    return result
  } catch (error) {
    isReusable = !isOutage(error) && (await rollsBack(client))
    throw error
  } finally {
    client.release(!isReusable)
  }
}

async function retryingDeadlocks<Result>(run: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await run()
    } catch (error) {
      if (!isDeadlock(error) || tries === MOST_TRIES) throw error
      await wait(Math.random() * 20 * tries)
    }
  }
}

export function inTransaction<Result>(
  pool: pg.Pool,
  work: (sql: pg.PoolClient) => Promise<Result>,
): Promise<Result> {
  return retryingDeadlocks(() => runOnce(pool, work))
}

/** Here raw SQL goes through Prisma, which gives a bigint as a BigInt where pg gives text. Cast such a column. */
export function inPrismaTransaction<Result>(
  client: PrismaClient,
  work: (db: Db) => Promise<Result>,
): Promise<Result> {
  return retryingDeadlocks(() =>
    client.$transaction(
      (prisma) =>
        work({
          prisma,
          query: async (text, values = []) => ({ rows: await prisma.$queryRawUnsafe(text, ...values) }),
        }),
      { maxWait: NO_LIMIT_MS, timeout: NO_LIMIT_MS },
    ),
  )
}

/**
 * Prisma gives a connection back to the pool even when its ROLLBACK timed out. The next user's writes
 * would then be part of a transaction that never commits.
 */
export function dropUnfinishedTransactions(pool: pg.Pool): void {
  pool.on('release', (_error, client) => {
    if (client.getTransactionStatus() !== 'I') client.end().catch(() => {})
  })
}
