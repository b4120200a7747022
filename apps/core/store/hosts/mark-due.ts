import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { timestamp } from '../db/rows.ts'

/** Makes sure that each host has a row. In name order, like every statement that locks hosts. */
export async function addHosts(sql: Sql, hosts: string[]): Promise<void> {
  await sql.query(
    `INSERT INTO hosts (host, lane) SELECT host, host FROM unnest($1::text[]) AS host ORDER BY host
     ON CONFLICT DO NOTHING`,
    [hosts],
  )
}

/** SQL that locks the hosts for which `condition` holds. Jobs are always locked first, then hosts. */
export function lockedHosts(condition: string): string {
  return `SELECT * FROM hosts WHERE ${condition} ORDER BY host FOR NO KEY UPDATE`
}

/**
 * Marks hosts as due, which also asks a turn under way there to end and look again.
 * Gives the lanes to wake once the transaction has committed.
 */
export async function markDue(sql: Sql, hosts: string[], now: number): Promise<string[]> {
  if (hosts.length === 0) return []
  const { rows } = await sql.query<Pick<Row<'Host'>, 'lane'> & { isFree: boolean }>(
    `WITH locked AS MATERIALIZED (${lockedHosts('host = ANY($1)')})
     UPDATE hosts h SET due_at = least(h.due_at, ${timestamp('$2')}), woken_at = ${timestamp('$2')}
     FROM locked WHERE h.host = locked.host
     RETURNING h.lane, h.lease_until IS NULL AS "isFree"`,
    [hosts, now],
  )
  // A leased lane wakes itself when its turn ends.
  return [...new Set(rows.filter((row) => row.isFree).map((row) => row.lane))]
}
