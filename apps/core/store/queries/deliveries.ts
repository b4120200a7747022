import type { WebhookType } from '../../jobs/spec.ts'
import type { Sql } from '../db/database.ts'
import { BY_ID, LOWEST_ID, listed, ofJobAfter, type Listing, type Placed, type Slice } from './listing.ts'

export interface DeliveryView {
  id: string
  type: WebhookType
  status: 'pending' | 'delivered' | 'failed'
  payload: unknown
  attempts: { at: string; httpStatus: number | null; error: string | null }[]
  nextAttemptAt: Date | null
  createdAt: Date
}

export function listDeliveries(
  sql: Sql,
  jobId: string,
  query: Partial<Pick<DeliveryView, 'status'>> & Slice,
): Promise<Listing<DeliveryView>> {
  return listed(query, BY_ID, async (after, take) => {
    const { rows } = await sql.query<Placed<DeliveryView>>(
      `select id, type, status, payload, attempts, next_attempt_at as "nextAttemptAt",
         created_at as "createdAt", id as position
       from deliveries d where ${ofJobAfter('d')} and ($3::text is null or status = $3)
       order by job_id, id limit $4`,
      [jobId, after ?? LOWEST_ID, query.status, take],
    )
    return rows
  })
}
