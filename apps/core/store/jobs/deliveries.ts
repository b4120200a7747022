import type { Sql } from '../db/database.ts'
import { timestamp, toJson } from '../db/rows.ts'

export interface DeliveryAttempt {
  at: string
  httpStatus: number | null
  error: string | null
}

export interface DueDelivery {
  id: string
  jobId: string
  /** The body, as it is signed. */
  payload: string
  attempts: DeliveryAttempt[]
  url: string
  secret: string | null
}

/** Takes due deliveries, and keeps other workers off them until `until`, when they are due again. */
export async function claimDeliveries(
  sql: Sql,
  now: number,
  until: number,
  limit: number,
): Promise<DueDelivery[]> {
  const { rows } = await sql.query<DueDelivery>(
    `WITH claimed AS (
       UPDATE deliveries SET next_attempt_at = ${timestamp('$2')}
       WHERE id = ANY(ARRAY(SELECT id FROM deliveries WHERE next_attempt_at <= ${timestamp('$1')}
                            ORDER BY next_attempt_at, id LIMIT $3 FOR UPDATE SKIP LOCKED))
       RETURNING *
     )
     SELECT d.id, d.job_id AS "jobId", d.payload::text, d.attempts, j.spec->'webhook'->>'url' AS url,
            j.webhook_secret AS secret
     FROM claimed d JOIN jobs j ON j.id = d.job_id WHERE j.deleted_at IS NULL ORDER BY d.id`,
    [now, until, limit],
  )
  return rows
}

export async function recordAttempt(
  sql: Sql,
  delivery: DueDelivery,
  attempt: DeliveryAttempt,
  next: { status: 'pending'; at: number } | { status: 'delivered' | 'failed' },
): Promise<void> {
  await sql.query(
    `UPDATE deliveries SET status = $2, attempts = $3, next_attempt_at = ${timestamp('$4')} WHERE id = $1`,
    [
      delivery.id,
      next.status,
      toJson([...delivery.attempts, attempt]),
      next.status === 'pending' ? next.at : null,
    ],
  )
}
