import type { Destination } from '../../alerts/channel.ts'
import type { Attempt, Outgoing } from '../../outbox/delivery.ts'
import type { Db, Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { jsonValue, timestamp } from '../db/rows.ts'

type Delivery = Row<'Delivery'>

export interface DueDelivery extends Outgoing, Pick<Delivery, 'attempts' | 'channel'> {
  /** Null for a job's webhook, or if the channel has been deleted. */
  destination: Destination | null
  /** The job's webhook. */
  url: string | null
  secret: string | null
}

/**
 * The receivers that have a delivery due, in random order. It steps through the index from one receiver
 * to the next, so the length of a backlog costs nothing.
 */
export async function dueReceivers(sql: Sql, now: number, limit: number): Promise<string[]> {
  const first = (condition: string): string =>
    `SELECT receiver AS id, next_attempt_at FROM deliveries WHERE next_attempt_at IS NOT NULL AND ${condition}
     ORDER BY receiver, next_attempt_at LIMIT 1`
  const { rows } = await sql.query<{ id: string }>(
    `WITH RECURSIVE waiting AS (
       (${first('true')})
       UNION ALL SELECT following.* FROM waiting, LATERAL (${first('receiver > waiting.id')}) following
     )
     SELECT id FROM waiting WHERE next_attempt_at <= ${timestamp('$1')} ORDER BY random() LIMIT $2`,
    [now, limit],
  )
  return rows.map(({ id }) => id)
}

/** Takes a receiver's next due delivery, and keeps other workers off it until `until`, when it is due again. */
export async function claimDelivery(
  sql: Sql,
  receiver: string,
  now: number,
  until: number,
): Promise<DueDelivery | undefined> {
  const { rows } = await sql.query<DueDelivery>(
    `WITH claimed AS (
       UPDATE deliveries SET next_attempt_at = ${timestamp('$3')}
       WHERE id = (SELECT id FROM deliveries WHERE receiver = $1 AND next_attempt_at <= ${timestamp('$2')}
                   ORDER BY next_attempt_at, id LIMIT 1 FOR UPDATE SKIP LOCKED)
       RETURNING *
     )
     SELECT d.id, d.payload::text, d.attempts, d.channel, c.destination, j.spec->'webhook'->>'url' AS url,
            j.webhook_secret AS secret
     FROM claimed d LEFT JOIN jobs j ON j.id = d.job_id LEFT JOIN channels c ON c.name = d.channel
     WHERE j.deleted_at IS NULL`,
    [receiver, now, until],
  )
  return rows[0]
}

export async function recordAttempt(
  { prisma }: Db,
  { id, attempts }: DueDelivery,
  attempt: Attempt,
  next: Pick<Delivery, 'status' | 'nextAttemptAt'>,
): Promise<void> {
  await prisma.delivery.updateMany({
    where: { id },
    data: { ...next, attempts: jsonValue([...attempts, attempt]) },
  })
}
