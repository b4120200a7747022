import { v7 as uuid } from 'uuid'
import { hostOf } from '../../host-name.ts'
import { addressKey, requestKey, type RequestIdentity } from '../../jobs/request.ts'
import type { NewSnapshot } from '../../jobs/task-commit.ts'
import type { StoredPage } from '../../reading/reading.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { inKeyOrder, timestamp, toJson } from '../db/rows.ts'
import { deleteUnusedBodies, loadPackedBody, lockBodiesForDeletion } from './bodies.ts'

/** Of these snapshots, the ones that exist. They stay until the transaction ends. */
export async function lockSnapshots(sql: Sql, ids: string[]): Promise<Set<string>> {
  if (ids.length === 0) return new Set()
  const { rows } = await sql.query<Pick<Row<'Snapshot'>, 'id'>>(
    'SELECT id FROM snapshots WHERE id = ANY($1) FOR KEY SHARE',
    [ids],
  )
  return new Set(rows.map((row) => row.id))
}

type Version = Pick<Row<'Snapshot'>, 'id' | 'charset'> & {
  hash: string
  address: string | null
  language: string | null
}

/**
 * Extends each URL's latest version where the body is the same, and starts a new one where it is not. It leaves a
 * note for the background task where an earlier body may now become a delta, or where the body is one itself.
 */
export async function saveSnapshots(
  sql: Sql,
  seen: { snapshot: NewSnapshot; at: number; mayStandIn: boolean }[],
): Promise<Map<NewSnapshot, string>> {
  const ids = new Map<NewSnapshot, string>()
  if (seen.length === 0) return ids
  const keyed = seen.map((one) => ({ key: requestKey(one.snapshot.request), ...one }))
  const { rows } = await sql.query<Version & { key: string; variant: string }>(
    `SELECT w.key, w.variant, s.id, s.body_hash AS hash, s.charset, s.address_key AS address,
       s.headers ->> 'content-language' AS language
     FROM json_to_recordset($1) AS w(key uuid, variant uuid),
     LATERAL (SELECT * FROM snapshots WHERE url_key = w.key AND variant = w.variant
              ORDER BY first_seen_at DESC LIMIT 1) s`,
    [toJson(keyed.map(({ key, snapshot }) => ({ key, variant: snapshot.variant })))],
  )
  const latest = new Map<string, Version>(rows.map((row) => [row.key + row.variant, row]))
  const writes = new Map<string, Version & { firstAt: number; replaces: boolean }>()
  for (const { snapshot, at, key, mayStandIn } of keyed) {
    const { request, variant, facts, lastAnswer } = snapshot
    const { url } = request
    const known = latest.get(key + variant)
    const address = addressKey(request)
    // The same bytes in another charset or language are read differently.
    const language = facts.headers['content-language'] ?? null
    const isSame =
      known?.hash === facts.hash &&
      known.charset === facts.charset &&
      known.language === language &&
      known.address === address
    const id = isSame ? known.id : uuid()
    const { hash, originalHash, charset, headers, redaction } = facts
    const firstAt = writes.get(id)?.firstAt ?? at
    const replaces = writes.get(id)?.replaces ?? (known !== undefined && known.hash !== hash)
    const row = {
      id,
      url,
      key,
      address,
      host: hostOf(url),
      variant,
      hash,
      charset,
      language,
      headers,
      redaction,
      originalHash,
      lastAnswer: mayStandIn ? lastAnswer : null,
      firstAt,
      at,
      replaces,
    }
    latest.set(key + variant, row)
    writes.set(id, row)
    ids.set(snapshot, id)
  }
  await sql.query(
    `WITH seen AS (
       SELECT * FROM json_to_recordset($1) AS s(id uuid, url text, key uuid, address uuid, host text, variant uuid,
         hash text, charset text, headers json, redaction int, "originalHash" text, "lastAnswer" json,
         "firstAt" float8, at float8, replaces bool)
     ), noted AS (
       INSERT INTO pending_deltas (snapshot_id)
       SELECT id FROM seen WHERE replaces OR (SELECT true FROM deltas WHERE hash = seen.hash) ON CONFLICT DO NOTHING
     )
     INSERT INTO snapshots (id, url, url_key, address_key, host, variant, body_hash, charset, headers, redaction,
                            original_sha256, last_answer, first_seen_at, last_seen_at)
     SELECT id, url, key, address, host, variant, hash, charset, headers, redaction, "originalHash", "lastAnswer",
            ${timestamp('"firstAt"')}, ${timestamp('at')}
     FROM seen
     ON CONFLICT (id) DO UPDATE
     SET last_seen_at = greatest(snapshots.last_seen_at, excluded.last_seen_at), last_answer = excluded.last_answer,
         original_sha256 = coalesce(snapshots.original_sha256, excluded.original_sha256)`,
    [toJson(inKeyOrder(writes.values(), (row) => row.id))],
  )
  return ids
}

/** A snapshot for a reading thread. Null if it has been erased. */
export async function loadStoredPage(sql: Sql, id: string): Promise<StoredPage | null> {
  const { rows } = await sql.query<
    Pick<Row<'Snapshot'>, 'url' | 'charset' | 'headers' | 'bodyHash' | 'redaction'>
  >('SELECT url, charset, headers, body_hash AS "bodyHash", redaction FROM snapshots WHERE id = $1', [id])
  const [snapshot] = rows
  const packed = snapshot && (await loadPackedBody(sql, snapshot.bodyHash))
  return packed ? { ...snapshot, packed } : null
}

/** The snapshot that a URL had in a variant at a time when it was fetched. Null if none was kept. */
export async function loadPageSeen(
  sql: Sql,
  { variant, at, ...request }: RequestIdentity & { variant: string; at: number },
): Promise<(StoredPage & Pick<Row<'Snapshot'>, 'bodyHash' | 'redaction'>) | null> {
  const { rows } = await sql.query<
    Pick<Row<'Snapshot'>, 'url' | 'charset' | 'headers' | 'bodyHash' | 'redaction'>
  >(
    `SELECT url, charset, headers, body_hash AS "bodyHash", redaction
     FROM (SELECT * FROM snapshots WHERE url_key = $1 AND variant = $2 AND first_seen_at <= ${timestamp('$3')}
           ORDER BY first_seen_at DESC LIMIT 1) s
     WHERE last_seen_at >= ${timestamp('$3')}`,
    [requestKey(request), variant, at],
  )
  const [snapshot] = rows
  const packed = snapshot && (await loadPackedBody(sql, snapshot.bodyHash))
  return packed ? { ...snapshot, packed } : null
}

/**
 * Deletes snapshots, and the bodies that only they used. Call it in a transaction. A commit locks the body
 * of every snapshot that it writes or extends, so once the bodies are locked, `condition` sees all uses.
 * Call `removeRetiredBases` after the transaction, for the bodies that deltas still need.
 */
export async function deleteSnapshots(sql: Sql, ids: string[], condition: string = 'true'): Promise<void> {
  if (ids.length === 0) return
  const hashes = await lockBodiesForDeletion(sql, ids)
  await sql.query(`DELETE FROM snapshots s WHERE id = ANY($1) AND (${condition})`, [ids])
  await deleteUnusedBodies(sql, hashes)
}
