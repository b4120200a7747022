import { RequestError } from '../request-error.ts'
import type { Sql } from './db/database.ts'

export interface Idempotency {
  /** Without the quotes that it may have come in. */
  key: string
  requestHash: string
}

const THINGS = { jobs: 'job', schedules: 'schedule' }

/** The IETF draft writes a key as a string of RFC 9651: in double quotes, with `\"` and `\\` as escapes. */
export function unquotedKey(sent: string): string {
  const quoted = /^"((?:[^"\\]|\\["\\])+)"$/.exec(sent)?.[1]
  return quoted?.replaceAll(/\\(.)/g, '$1') ?? sent
}

/** Earlier releases stored a key with its quotes. */
function quotedKey(key: string): string {
  return `"${key.replaceAll(/["\\]/g, '\\$&')}"`
}

/** The id of what an Idempotency-Key already made. Calls with the same key wait here for one another. */
export async function madeEarlier(
  sql: Sql,
  table: keyof typeof THINGS,
  idempotency: Idempotency | undefined,
): Promise<string | undefined> {
  if (!idempotency) return undefined
  await sql.query('SELECT 1 FROM pg_advisory_xact_lock(hashtextextended($1, 0))', [idempotency.key])
  const { rows } = await sql.query<{ id: string; requestHash: string }>(
    `SELECT id, request_hash AS "requestHash" FROM ${table} WHERE idempotency_key IN ($1, $2)
     ORDER BY request_hash = $3 DESC, id`,
    [idempotency.key, quotedKey(idempotency.key), idempotency.requestHash],
  )
  if (rows[0] && rows[0].requestHash !== idempotency.requestHash) {
    throw new RequestError(
      'mismatch',
      `This Idempotency-Key was used with another body or path. Use a new key for a new ${THINGS[table]}.`,
    )
  }
  return rows[0]?.id
}
