import type { Sql } from '../db/database.ts'

/** A row may be a hundred bytes or a body of many megabytes, so a batch starts small and grows while it is quick. */
const FIRST_BATCH = 100
const LARGEST_BATCH = 2000
/** Short enough that no commit waits noticeably behind a deletion. */
const BATCH_MS = 250

/**
 * Repeats `batch` until it says that it found fewer rows than it was asked to take. One that fails or times out is
 * tried again with fewer, down to a single row.
 */
export async function inBatches(
  batch: (take: number) => Promise<number>,
  signal?: AbortSignal,
): Promise<void> {
  let take = FIRST_BATCH
  let failure: unknown
  while (!signal?.aborted) {
    const start = performance.now()
    try {
      if ((await batch(take)) < take) return
      failure = undefined
      const fitting = Math.ceil((take * BATCH_MS) / (performance.now() - start))
      take = Math.min(fitting, take * 4, LARGEST_BATCH)
    } catch (error) {
      // Inside a transaction, only the first error names the cause.
      failure ??= error
      if (take === 1) throw failure
      take = Math.ceil(take / 10)
    }
  }
}

/** Deletes every row of `table` for which `condition` holds, a batch at a time. */
export function deleteWhere(
  sql: Sql,
  table: string,
  condition: string,
  values: unknown[],
  signal?: AbortSignal,
): Promise<void> {
  return inBatches(async (take) => {
    // The condition is checked again on deletion, for a row that changed after it was picked.
    const { rows } = await sql.query(
      `DELETE FROM ${table} WHERE ctid = ANY(ARRAY(SELECT ctid FROM ${table} WHERE ${condition} LIMIT ${take})) AND (${condition}) RETURNING 1`,
      values,
    )
    return rows.length
  }, signal)
}
