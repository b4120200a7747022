import { v7 as uuid } from 'uuid'
import { hostOf } from '../../host-name.ts'
import type { NewSnapshot } from '../../jobs/task-result.ts'
import { keyOf } from '../../keys.ts'
import type { Sql } from '../db/database.ts'
import { inKeyOrder, timestamp, toJson } from '../db/rows.ts'

/** Of these bodies, the ones that are stored. They stay so until the transaction ends. */
export async function holdBodies(sql: Sql, hashes: string[]): Promise<Set<string>> {
  if (hashes.length === 0) return new Set()
  const { rows } = await sql.query<{ hash: string }>(
    'SELECT hash FROM bodies WHERE hash = ANY($1) FOR KEY SHARE',
    [hashes],
  )
  return new Set(rows.map((row) => row.hash))
}

/** Of these snapshots, the ones that exist. They stay until the transaction ends. */
export async function holdSnapshots(sql: Sql, ids: string[]): Promise<Set<string>> {
  if (ids.length === 0) return new Set()
  const { rows } = await sql.query<{ id: string }>(
    'SELECT id FROM snapshots WHERE id = ANY($1) FOR KEY SHARE',
    [ids],
  )
  return new Set(rows.map((row) => row.id))
}

/** The bodies go as one binary parameter and are cut apart there: an array of them would travel as hex. */
export async function insertBodies(sql: Sql, snapshots: NewSnapshot[], stored: Set<string>): Promise<void> {
  const fresh = new Map(
    snapshots.filter(({ facts }) => !stored.has(facts.hash)).map((one) => [one.facts.hash, one]),
  )
  const parts: Uint8Array[] = []
  let start = 1
  const rows = inKeyOrder(fresh.values(), ({ facts }) => facts.hash).flatMap(({ facts, packed }) => {
    if (!packed) return []
    const row = {
      hash: facts.hash,
      codec: packed.codec,
      size: facts.size,
      start,
      length: packed.bytes.length,
    }
    parts.push(packed.bytes)
    start += packed.bytes.length
    return row
  })
  if (rows.length === 0) return
  await sql.query(
    `INSERT INTO bodies (hash, codec, size, bytes)
     SELECT hash, codec, size, substring($2::bytea FROM start FOR length)
     FROM json_to_recordset($1) AS b(hash text, codec text, size int, start int, length int)
     ON CONFLICT DO NOTHING`,
    [toJson(rows), Buffer.concat(parts)],
  )
}

interface Version {
  id: string
  hash: string
  charset: string | null
}

/** Extends each URL's latest version where the body is the same, and starts a new one where it is not. */
export async function keepSnapshots(
  sql: Sql,
  seen: { snapshot: NewSnapshot; at: number }[],
): Promise<Map<NewSnapshot, string>> {
  const ids = new Map<NewSnapshot, string>()
  if (seen.length === 0) return ids
  const keyed = seen.map((one) => ({ ...one, key: keyOf(one.snapshot.url) }))
  const { rows } = await sql.query<Version & { key: string; variant: string }>(
    `SELECT w.key, w.variant, s.id, s.body_hash AS hash, s.charset
     FROM json_to_recordset($1) AS w(key uuid, variant uuid),
     LATERAL (SELECT * FROM snapshots WHERE url_key = w.key AND variant = w.variant
              ORDER BY first_seen_at DESC LIMIT 1) s`,
    [toJson(keyed.map(({ key, snapshot }) => ({ key, variant: snapshot.variant })))],
  )
  const latest = new Map<string, Version>(rows.map((row) => [row.key + row.variant, row]))
  const writes = new Map<string, Version & { firstAt: number }>()
  for (const { snapshot, at, key } of keyed) {
    const { url, variant, facts } = snapshot
    const known = latest.get(key + variant)
    const id = known?.hash === facts.hash && known.charset === facts.charset ? known.id : uuid()
    const { hash, charset, headers, redaction } = facts
    const firstAt = writes.get(id)?.firstAt ?? at
    const row = { id, url, key, host: hostOf(url), variant, hash, charset, headers, redaction, firstAt, at }
    latest.set(key + variant, row)
    writes.set(id, row)
    ids.set(snapshot, id)
  }
  await sql.query(
    `INSERT INTO snapshots (id, url, url_key, host, variant, body_hash, charset, headers, redaction, first_seen_at, last_seen_at)
     SELECT id, url, key, host, variant, hash, charset, headers, redaction, ${timestamp('"firstAt"')}, ${timestamp('at')}
     FROM json_to_recordset($1) AS s(id uuid, url text, key uuid, host text, variant uuid, hash text, charset text,
                                     headers json, redaction int, "firstAt" float8, at float8)
     ON CONFLICT (id) DO UPDATE SET last_seen_at = greatest(snapshots.last_seen_at, excluded.last_seen_at)`,
    [toJson(inKeyOrder(writes.values(), (row) => row.id))],
  )
  return ids
}
