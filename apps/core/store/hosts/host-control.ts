import type { HostPolicy } from '../../politeness/policy.ts'
import { RequestError } from '../../request-error.ts'
import type { Store } from '../store.ts'
import type { Sql } from '../db/database.ts'
import { addHosts, markDue } from './mark-due.ts'
import { toJson } from '../db/rows.ts'

async function changeHost(store: Store, host: string, change: (sql: Sql) => Promise<void>): Promise<void> {
  const lanes = await store.database.transaction(async (sql) => {
    await change(sql)
    // Only a host with work or a turn has anything to reconsider; any other stays idle.
    const { rows } = await sql.query<{ host: string }>(
      'SELECT host FROM hosts WHERE host = $1 AND (due_at IS NOT NULL OR lease_until IS NOT NULL)',
      [host],
    )
    return markDue(
      sql,
      rows.map((row) => row.host),
      store.clock.now(),
    )
  })
  void store.queue.wake(lanes)
}

export function setHostPolicy(store: Store, host: string, policy: HostPolicy): Promise<void> {
  return changeHost(store, host, async (sql) => {
    await addHosts(sql, [host])
    await sql.query('UPDATE hosts SET policy = $2, lane = $3 WHERE host = $1', [
      host,
      toJson(policy),
      policy.lane ?? host,
    ])
  })
}

/** Lifts a block. A hold that the host asked for stays. */
export function unblockHost(store: Store, host: string): Promise<void> {
  return changeHost(store, host, async (sql) => {
    const { rowCount } = await sql.query(
      `UPDATE hosts SET blocked_at = NULL, wall = NULL, memory = (memory::jsonb - 'refusals')::json WHERE host = $1`,
      [host],
    )
    if (rowCount === 0) throw new RequestError('not_found', `No job or policy has named the host ${host}.`)
  })
}
