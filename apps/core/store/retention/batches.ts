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
  const query = `DELETE FROM ${table} WHERE ctid = ANY(ARRAY(SELECT ctid FROM ${table} WHERE ${condition} LIMIT ${BATCH})) AND (${condition}) RETURNING 1`
  return inBatches(async () => (await sql.query(query, values)).rows.length, signal)
}
