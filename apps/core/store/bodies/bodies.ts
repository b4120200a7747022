import type { NewSnapshot } from '../../jobs/task-commit.ts'
import { unpackBody } from '../../reading/packing.ts'
import type { PackedBody } from '../../reading/reading.ts'
import { asBuffer } from '../../text.ts'
import type { Database, Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { inKeyOrder, patient, timestamp, toJson } from '../db/rows.ts'
import { readDelta } from './deltas/chains.ts'

// Bodies are stored once for each content hash. Only this file and deltas/ write them or read their bytes.

type Hashed = Pick<Row<'Body'>, 'hash'>

/** SQL for whether the body with this hash is stored. */
export function isBodyStored(hash: string): string {
  return `(SELECT true FROM bodies WHERE hash = ${hash}) IS NOT NULL`
}

/** For a reading thread, which unpacks it. Null if it is not stored. */
export async function loadPackedBody(sql: Sql, hash: string): Promise<PackedBody | null> {
  const { rows } = await sql.query<Pick<Row<'Body'>, 'codec' | 'bytes' | 'size'>>(
    'SELECT codec, bytes, size FROM bodies WHERE hash = $1',
    [hash],
  )
  if (!rows[0]) return null
  const { codec, bytes, size } = rows[0]
  if (bytes.length > 0 || size === 0) return { codec, bytes }
  const rebuilt = await readDelta(sql, hash, size)
  return rebuilt && { codec: 'identity', bytes: rebuilt }
}

async function sizeOfBody(sql: Sql, hashQuery: string, values: unknown[]): Promise<number | null> {
  const { rows } = await sql.query<Pick<Row<'Body'>, 'size'>>(
    `SELECT size FROM bodies WHERE hash = (${hashQuery})`,
    values,
  )
  return rows[0]?.size ?? null
}

/** The unpacked size of a snapshot's body, so that room can be made before it is loaded. */
export function bodySizeOf(sql: Sql, snapshotId: string): Promise<number | null> {
  return sizeOfBody(sql, 'SELECT body_hash FROM snapshots WHERE id = $1', [snapshotId])
}

/** The same for the last snapshot that a URL had in a variant by a time. */
export function bodySizeSeen(sql: Sql, urlKey: string, variant: string, at: number): Promise<number | null> {
  const hashQuery = `SELECT body_hash FROM snapshots
    WHERE url_key = $1 AND variant = $2 AND first_seen_at <= ${timestamp('$3')} ORDER BY first_seen_at DESC LIMIT 1`
  return sizeOfBody(sql, hashQuery, [urlKey, variant, at])
}

export async function loadBody(sql: Sql, hash: string): Promise<Buffer | null> {
  const packed = await loadPackedBody(sql, hash)
  return packed && asBuffer(await unpackBody(packed))
}

/** What all bodies take as they are stored, without the database's own overhead. It reads both tables through. */
export async function storedBodyBytes({ pool }: Database): Promise<number> {
  const sum = (table: string): string => `(SELECT coalesce(sum(octet_length(bytes)), 0) FROM ${table})`
  const { rows } = await pool.query<{ bytes: number }>(
    patient(`SELECT (${sum('bodies')} + ${sum('deltas')})::float8 AS bytes`),
  )
  return rows[0]!.bytes
}

/** Of these bodies, the ones that are stored. They stay so until the transaction ends. */
export async function lockBodies(sql: Sql, hashes: string[]): Promise<Set<string>> {
  if (hashes.length === 0) return new Set()
  const { rows } = await sql.query<Hashed>('SELECT hash FROM bodies WHERE hash = ANY($1) FOR KEY SHARE', [
    hashes,
  ])
  return new Set(rows.map((row) => row.hash))
}

/** The bodies go as one binary parameter and are cut apart there: an array of them would travel as hex. */
export async function insertBodies(sql: Sql, snapshots: NewSnapshot[]): Promise<void> {
  const distinct = new Map(snapshots.map((snapshot) => [snapshot.facts.hash, snapshot]))
  const parts: Uint8Array[] = []
  let start = 1
  const rows = inKeyOrder(distinct.values(), ({ facts }) => facts.hash).flatMap(({ facts, packed }) => {
    if (!packed) return []
    const { length } = packed.bytes
    const row = { hash: facts.hash, codec: packed.codec, size: facts.size, start, length }
    parts.push(packed.bytes)
    start += length
    return row
  })
  if (rows.length === 0) return
  await sql.query(
    `INSERT INTO bodies (hash, codec, size, bytes)
     SELECT hash, codec, size, substring($2::bytea FROM start FOR length)
     FROM json_to_recordset($1) AS b(hash text, codec text, size int, start int, length int)
     ON CONFLICT DO NOTHING`,
    [toJson(rows), parts.length === 1 ? asBuffer(parts[0]!) : Buffer.concat(parts)],
  )
}

/** Waits for the commits that use these snapshots' bodies, and keeps new ones out. Gives the hashes. */
export async function lockBodiesForDeletion(sql: Sql, snapshotIds: string[]): Promise<string[]> {
  const { rows } = await sql.query<Hashed>(
    `SELECT hash FROM bodies WHERE hash = ANY(ARRAY(SELECT body_hash FROM snapshots WHERE id = ANY($1)))
     ORDER BY hash FOR UPDATE`,
    [snapshotIds],
  )
  return rows.map((row) => row.hash)
}

/** SQL for whether a snapshot has the body with this hash. */
export function isBodyUsed(hash: string): string {
  return `(SELECT true FROM snapshots WHERE body_hash = ${hash} LIMIT 1) IS NOT NULL`
}

/** The bodies must be locked. One that is a base is only noted, for `removeRetiredBases`. */
export async function deleteUnusedBodies(sql: Sql, hashes: string[]): Promise<void> {
  await sql.query(
    `WITH unused AS (
       SELECT h AS hash, (SELECT true FROM deltas WHERE base_hash = h LIMIT 1) IS NOT NULL AS is_base
       FROM unnest($1::text[]) h WHERE NOT ${isBodyUsed('h')}
     ), noted AS (INSERT INTO retired_bases (hash) SELECT hash FROM unused WHERE is_base ON CONFLICT DO NOTHING)
     DELETE FROM bodies WHERE hash = ANY(ARRAY(SELECT hash FROM unused WHERE NOT is_base))`,
    [hashes],
  )
}
