import { RequestError } from '../request-error.ts'
import type { Sql } from './db/database.ts'

export interface Idempotency {
  key: string
  requestHash: string
}

const THINGS = { jobs: 'job', schedules: 'schedule' }

/** The id of what an Idempotency-Key already made. Calls with the same key wait here for one another. */
export async function madeEarlier(
  sql: Sql,
  table: keyof typeof THINGS,
  idempotency: Idempotency | undefined,
): Promise<string | undefined> {
  if (!idempotency) return undefined
  await sql.query('SELECT 1 FROM pg_advisory_xact_lock(hashtextextended($1, 0))', [idempotency.key])
  const { rows } = await sql.query<{ id: string; requestHash: string }>(
    `SELECT id, request_hash AS "requestHash" FROM ${table} WHERE idempotency_key = $1`,
    [idempotency.key],
  )
  if (rows[0] && rows[0].requestHash !== idempotency.requestHash) {
    throw new RequestError(
      'mismatch',
      `This Idempotency-Key was used with another body or path. Use a new key for a new ${THINGS[table]}.`,
    )
  }
  return rows[0]?.id
}
