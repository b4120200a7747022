import { v7 as uuid } from 'uuid'
import type { AlertData, ChannelEvent } from '../../alerts/alert.ts'
import { channelReceiver } from '../../outbox/delivery.ts'
import type { Sql } from '../db/database.ts'
import { timestamp, toJson } from '../db/rows.ts'

export interface AlertMessage {
  channel: string
  data: AlertData
}

export async function queueAlert(sql: Sql, { channel, data }: AlertMessage, now: number): Promise<void> {
  const event: ChannelEvent = { type: 'alert', timestamp: new Date(now).toISOString(), data }
  const recordIds = data.changes.map(({ recordId }) => recordId)
  await sql.query(
    `INSERT INTO deliveries (id, job_id, type, payload, channel, receiver, record_ids, next_attempt_at, created_at)
     VALUES ($1, $2, 'alert', $3, $4, $5, $6, ${timestamp('$7')}, ${timestamp('$7')})`,
    // The column would round the time, and could make the delivery due only in a moment.
    [uuid(), data.jobId, toJson(event), channel, channelReceiver(channel), recordIds, Math.floor(now)],
  )
}

/** Leaves out changes that were erased after they were read. Erasing the others waits for this transaction. */
export async function withoutErased(sql: Sql, data: AlertData): Promise<AlertData> {
  if (data.changes.length === 0) return data
  const { rows } = await sql.query<{ id: string }>(
    `SELECT q.id FROM unnest($1::uuid[], $2::timestamptz[]) AS q(id, at)
     WHERE (SELECT true FROM record_versions v WHERE v.record_id = q.id AND v.at = q.at LIMIT 1 FOR KEY SHARE) IS NULL`,
    [data.changes.map(({ recordId }) => recordId), data.changes.map(({ at }) => at)],
  )
  const erased = new Set(rows.map(({ id }) => id))
  const changes = data.changes.filter(({ recordId }) => !erased.has(recordId))
  return { ...data, changes, count: data.count - (data.changes.length - changes.length) }
}

/** One statement, so that two erasures cannot undo one another. `record_ids` has an entry for each change. */
const TAKE_OUT_CHANGES = `
  UPDATE deliveries d
  SET record_ids = ARRAY(SELECT id FROM unnest(d.record_ids) id WHERE id <> ALL($1::uuid[])),
      payload = json_build_object('type', d.type, 'timestamp', d.payload -> 'timestamp', 'data', (
        SELECT json_object_agg(key, CASE key
          WHEN 'changes' THEN (SELECT coalesce(json_agg(change), '[]') FROM json_array_elements(value) change
                               WHERE (change ->> 'recordId')::uuid <> ALL($1::uuid[]))
          WHEN 'count' THEN to_json(value::text::int - (SELECT count(*) FROM unnest(d.record_ids) id
                                                        WHERE id = ANY($1::uuid[])))
          ELSE value END)
        FROM json_each(d.payload -> 'data')))
  WHERE channel IS NOT NULL AND record_ids && $1::uuid[]
  RETURNING id, payload -> 'data' ->> 'count' = '0' AS "isEmpty"`

/**
 * Takes the records' changes out of the stored alerts, and deletes an alert that has none left.
 * Call it after deleting their versions, so that it also finds an alert that was being made meanwhile.
 */
export async function eraseFromAlerts(sql: Sql, recordIds: string[]): Promise<void> {
  const { rows } = await sql.query<{ id: string; isEmpty: boolean }>(TAKE_OUT_CHANGES, [recordIds])
  const empty = rows.filter(({ isEmpty }) => isEmpty).map(({ id }) => id)
  if (empty.length > 0) await sql.query('DELETE FROM deliveries WHERE id = ANY($1::uuid[])', [empty])
}
