import type { Database } from '../db/database.ts'
import { inIndexOrder } from '../queries/listing.ts'
import { LOGGED_AT } from '../queries/request-log.ts'
import { deleteWhere, inBatches } from './batches.ts'

/** SQL for whether a job has requests in the log, in a form that only the index on jobs can serve. */
export function hasRequests(jobId: string): string {
  return `(SELECT job_id = ${jobId} FROM requests WHERE job_id >= ${jobId} ORDER BY job_id LIMIT 1)`
}

/**
 * Deletes the requests that began before the cut-off, except those of a job that is still kept, whose report needs them.
 * The statement that deletes any also notes the cut-off, so the log never passes for whole when it is not.
 */
export async function expireRequests(
  database: Database,
  before: number,
  signal?: AbortSignal,
): Promise<void> {
  const cutOff = new Date(before).toISOString()
  let from = '-infinity'
  await inBatches(async (take) => {
    const rows = await inIndexOrder<{ count: number; last: string | null }>(
      database,
      `WITH batch AS (
         SELECT id, job_id, ${LOGGED_AT} AS at FROM requests WHERE ${LOGGED_AT} > $1 AND ${LOGGED_AT} < $2
         ORDER BY ${LOGGED_AT} FETCH FIRST ${take} ROWS WITH TIES
       ), deleted AS (
         DELETE FROM requests WHERE id = ANY(ARRAY(
           SELECT id FROM batch WHERE (SELECT deleted_at IS NULL FROM jobs WHERE id = batch.job_id) IS NOT TRUE
         )) RETURNING 1
       ), noted AS (
         INSERT INTO log_cuts AS cut (cause, at) SELECT 'retention', $2 AT TIME ZONE 'UTC' FROM deleted LIMIT 1
         ON CONFLICT (cause) DO UPDATE SET at = greatest(cut.at, excluded.at)
       )
       SELECT count(*)::int, max(at)::text AS last FROM batch`,
      [from, cutOff],
    )
    from = rows[0]!.last ?? from
    return rows[0]!.count
  }, signal)
  const isUnneeded = `finished_at < $1 AND ${hasRequests('deleted_jobs.id')} IS NOT TRUE`
  await deleteWhere(database, 'deleted_jobs', isUnneeded, [cutOff], signal)
}
