import type { Hold, Wall } from '../../jobs/host-state.ts'
import type { Sql } from '../db/database.ts'
import { epochMs, timestamp, toJson } from '../db/rows.ts'

// Each is one statement on one row, so it needs nothing else in the database to work. It counts under any
// lease or none: a Retry-After is valid even if its worker has lost the lease.

/** Which lease got the answer, and when. `fence` is null without a lease. */
export interface Source {
  host: string
  fence: number | null
  at: number
}

/** If another worker has the lease, this asks its turn to end, so that the next one sees the change. */
const RECALL_OTHERS = `due_at = CASE WHEN fence = $2 THEN due_at ELSE least(due_at, ${timestamp('$3')}) END`

export async function saveHold(sql: Sql, { host, fence, at }: Source, hold: Hold): Promise<void> {
  await sql.query(
    `UPDATE hosts
     SET hold_reason = CASE WHEN hold_until >= ${timestamp('$4')} THEN hold_reason ELSE $5 END,
         hold_until = greatest(hold_until, ${timestamp('$4')}), ${RECALL_OTHERS}
     WHERE host = $1`,
    [host, fence, at, hold.until, hold.reason],
  )
}

/** Gives the time since which the host has been blocked. A second report of the wall does not move that. */
export async function saveWall(sql: Sql, { host, fence, at }: Source, wall: Wall): Promise<number> {
  const { rows } = await sql.query<{ since: number }>(
    `UPDATE hosts SET blocked_at = coalesce(blocked_at, ${timestamp('$3')}), wall = $4, ${RECALL_OTHERS}
     WHERE host = $1 RETURNING ${epochMs('blocked_at')} AS since`,
    [host, fence, at, toJson(wall)],
  )
  return rows[0]?.since ?? at
}
