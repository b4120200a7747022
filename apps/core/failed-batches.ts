import type { Sql } from './store/db/database.ts'
import { isOutage } from './store/db/outage.ts'

// Tells whether a batch failed for what is in it, and so must not be tried again as it is.

const TIMEOUTS = /^(Query read timeout|canceling statement due to statement timeout)/

/** Our own limit on a query's time, or the server's. A smaller query may well work. */
export function isTimeout(error: unknown): boolean {
  return error instanceof Error && TIMEOUTS.test(error.message)
}

/** An outage that has nothing to do with what was asked. */
export function isUnreachable(error: unknown): boolean {
  return isOutage(error) && !isTimeout(error)
}

/** As by VACUUM FULL or CREATE INDEX. True also if the database cannot say. */
function isTableLocked(sql: Sql): Promise<boolean> {
  const locks = sql.query(
    `SELECT FROM pg_locks
     WHERE locktype = 'relation' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
       AND mode IN ('ShareLock', 'ShareRowExclusiveLock', 'ExclusiveLock', 'AccessExclusiveLock') LIMIT 1`,
  )
  return locks.then(
    ({ rows }) => rows.length > 0,
    () => true,
  )
}

/** Whether an item that was tried alone may be the cause of the error, rather than the state of the database. */
export async function blamesItem(sql: Sql, error: unknown): Promise<boolean> {
  return isTimeout(error) ? !(await isTableLocked(sql)) : !isOutage(error)
}

/** Runs `work` for `most` items, and for ever fewer while it fails. Throws if it fails for a single one. */
export async function shrinking<Value>(most: number, work: (size: number) => Promise<Value>): Promise<Value> {
  for (let size = most; ; size = Math.ceil(size / 10)) {
    try {
      return await work(size)
    } catch (error) {
      if (size <= 1 || isUnreachable(error)) throw error
    }
  }
}
