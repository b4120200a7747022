import { setTimeout as wait } from 'node:timers/promises'
import pg from 'pg'
import { isOutage } from './outage.ts'

const DEADLOCK = '40P01'
const MOST_TRIES = 5

export function isDeadlock(error: unknown): boolean {
  return error instanceof pg.DatabaseError && error.code === DEADLOCK
}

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

/** Commits what `work` did, or rolls it back if it throws. Runs it again after a deadlock. */
export async function inTransaction<Result>(
  pool: pg.Pool,
  work: (sql: pg.PoolClient) => Promise<Result>,
): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await runOnce(pool, work)
    } catch (error) {
      if (!isDeadlock(error) || tries === MOST_TRIES) throw error
      await wait(Math.random() * 20 * tries)
    }
  }
}
