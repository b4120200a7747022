import type { Sql } from '../db/database.ts'

/** Rows to a statement: few enough that no commit waits noticeably behind a deletion. */
export const BATCH = 2000

/** Repeats `batch` until it says that it found less than a full one. */
export async function inBatches(batch: () => Promise<number>, signal?: AbortSignal): Promise<void> {
  while (!signal?.aborted && (await batch()) >= BATCH);
}

/** Deletes every row of `table` for which `condition` holds, a batch at a time. */
export function deleteWhere(
  sql: Sql,
  table: string,
  condition: string,
  values: unknown[],
  signal?: AbortSignal,
): Promise<void> {
  // The condition is checked again on deletion, for a row that changed after it was picked.
  const query = `DELETE FROM ${table} WHERE ctid = ANY(ARRAY(SELECT ctid FROM ${table} WHERE ${condition} LIMIT ${BATCH})) AND (${condition})`
  return inBatches(async () => (await sql.query(query, values)).rowCount ?? 0, signal)
}

/**
 * Deletes snapshots, and the bodies that only they used. Call it in a transaction. A commit holds the body
 * of every snapshot that it writes or extends, so once the bodies are locked, `condition` sees all uses.
 */
export async function deleteSnapshots(sql: Sql, ids: string[], condition: string = 'true'): Promise<void> {
  if (ids.length === 0) return
  const { rows } = await sql.query<{ hash: string }>(
    `SELECT hash FROM bodies WHERE hash = ANY(ARRAY(SELECT body_hash FROM snapshots WHERE id = ANY($1)))
     ORDER BY hash FOR UPDATE`,
    [ids],
  )
  await sql.query(`DELETE FROM snapshots s WHERE id = ANY($1) AND (${condition})`, [ids])
  await sql.query(
    'DELETE FROM bodies b WHERE hash = ANY($1) AND (SELECT true FROM snapshots WHERE body_hash = b.hash LIMIT 1) IS NULL',
    [rows.map((row) => row.hash)],
  )
}
