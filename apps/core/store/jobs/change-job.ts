import type { JobUpdate } from '../commit/job-update.ts'
import { saveUpdates } from '../commit/save-jobs.ts'
import type { Store } from '../store.ts'
import type { Db, Sql } from '../db/database.ts'
import { addHosts, markDue } from '../hosts/mark-due.ts'

/** Saves a job's update and marks its hosts as due. Gives the lanes to wake once the transaction has committed. */
export async function saveUpdate(sql: Sql, update: JobUpdate, now: number): Promise<string[]> {
  const hosts = await saveUpdates(sql, [update], now)
  await addHosts(sql, hosts)
  return markDue(sql, hosts, now)
}

/**
 * Runs `work` in a transaction, saves the update that it gives, and then wakes the lanes concerned.
 * The caller does not wait for the wake-up: the work is safe in Postgres, and Redis may be unreachable.
 */
export async function changeJob(
  store: Store,
  work: (db: Db, now: number) => Promise<JobUpdate>,
): Promise<string> {
  const { id, lanes } = await store.database.transaction(async (db) => {
    const now = store.clock.now()
    const update = await work(db, now)
    return { id: update.job.id, lanes: await saveUpdate(db, update, now) }
  })
  void store.queue.wake(lanes)
  return id
}
