import type { Db, Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { jsonValue, timestamp } from '../db/rows.ts'

type Delivery = Row<'Delivery'>

export interface DueDelivery extends Pick<Delivery, 'id' | 'jobId' | 'attempts'> {
  /** The body, as it is signed. */
  payload: string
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
  { prisma }: Db,
  { id, attempts }: DueDelivery,
  attempt: Delivery['attempts'][number],
  next: Pick<Delivery, 'status' | 'nextAttemptAt'>,
): Promise<void> {
  await prisma.delivery.updateMany({
    where: { id },
    data: { ...next, attempts: jsonValue([...attempts, attempt]) },
  })
}
