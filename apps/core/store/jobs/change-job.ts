import type { Ledger } from '../commit/job-update.ts'
import { saveLedgers } from '../commit/save-jobs.ts'
import type { Store } from '../store.ts'
import type { Sql } from '../db/database.ts'
import { addHosts, nudgeHosts } from '../hosts/mark-due.ts'

/** Saves a ledger and nudges its hosts. Gives the lanes to wake once the transaction has committed. */
export async function closeLedger(sql: Sql, ledger: Ledger, now: number): Promise<string[]> {
  const hosts = await saveLedgers(sql, [ledger], now)
  await addHosts(sql, hosts)
  return nudgeHosts(sql, hosts, now)
}

/**
 * Runs `work` in a transaction, saves the ledger that it gives, and then wakes the lanes concerned.
 * The caller does not wait for the wake-up: the work is safe in Postgres, and Redis may be away.
 */
export async function changeJob(
  store: Store,
  work: (sql: Sql, now: number) => Promise<Ledger>,
): Promise<string> {
  const { id, lanes } = await store.database.transaction(async (sql) => {
    const now = store.clock.now()
    const ledger = await work(sql, now)
    return { id: ledger.job.id, lanes: await closeLedger(sql, ledger, now) }
  })
  void store.queue.wake(lanes)
  return id
}
