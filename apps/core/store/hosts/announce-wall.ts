import { v7 as uuid } from 'uuid'
import type { Wall } from '../../jobs/host-state.ts'
import { keyOf } from '../../keys.ts'
import { webhookReceiver } from '../../outbox/delivery.ts'
import type { Sql } from '../db/database.ts'
import { timestamp, toJson } from '../db/rows.ts'

export interface MetWall {
  jobId: string
  series: string
  webhookUrl: string
  host: string
  wall: Wall
  /** Since when the host has been blocked. */
  since: number
}

/**
 * Puts `host.blocked` in the outbox, whether or not the job has ended or the worker still has its lease. The event's id
 * comes from the job and the block, so there is one event however many workers meet the wall or repeat the write.
 */
export async function announceWall(sql: Sql, met: MetWall): Promise<void> {
  const { jobId, series, webhookUrl, host, wall, since } = met
  const random = Buffer.from(keyOf(jobId, host).replaceAll('-', ''), 'hex')
  const id = uuid({ msecs: Math.round(since), random })
  const type = 'host.blocked'
  const payload = { type, timestamp: new Date(since).toISOString(), data: { jobId, series, host, ...wall } }
  await sql.query(
    `INSERT INTO deliveries (id, job_id, type, payload, receiver, next_attempt_at, created_at)
     SELECT $1, id, $3, $4, $5, ${timestamp('$6')}, ${timestamp('$6')} FROM jobs WHERE id = $2 AND deleted_at IS NULL
     ON CONFLICT DO NOTHING`,
    [id, jobId, type, toJson(payload), webhookReceiver(webhookUrl), since],
  )
}
