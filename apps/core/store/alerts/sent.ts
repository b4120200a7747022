import type { AlertData } from '../../alerts/alert.ts'
import type { Db } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { BY_ID, listed, type Listing, type Placed, type Slice } from '../queries/listing.ts'
import { findSeries } from '../queries/series.ts'

export type SentAlert = Pick<
  Row<'Delivery'>,
  'id' | 'jobId' | 'status' | 'attempts' | 'nextAttemptAt' | 'createdAt'
> &
  Pick<AlertData, 'alert' | 'count' | 'trouble'> & { channel: string }

/**
 * The alerts are picked out first, by their partial index: a walk in the order of ids would pass every
 * webhook event too. Only an alert without a job, which is small, has its payload read for the series.
 */
const SENT = `
  WITH alerts AS MATERIALIZED (
    SELECT d.id FROM deliveries d LEFT JOIN jobs j ON j.id = d.job_id
    WHERE d.channel IS NOT NULL AND j.deleted_at IS NULL
      AND coalesce(j.series, d.payload -> 'data' ->> 'series') = $1)
  SELECT id, id AS position, job_id AS "jobId", channel, status, attempts, next_attempt_at AS "nextAttemptAt",
    created_at AS "createdAt", data.*
  FROM (SELECT id FROM alerts WHERE $2::uuid IS NULL OR id < $2 ORDER BY id DESC LIMIT $3) newest
  JOIN deliveries USING (id)
  CROSS JOIN json_to_record(payload -> 'data') AS data(alert text, count int, trouble json)
  ORDER BY id DESC`

/** The messages of a series' alerts, newest first and without their changes. */
export async function listSentAlerts(db: Db, series: string, slice: Slice): Promise<Listing<SentAlert>> {
  await findSeries(db, series)
  return listed(slice, BY_ID, async (after, take) => {
    const { rows } = await db.query<Placed<SentAlert>>(SENT, [series, after, take])
    return rows
  })
}
