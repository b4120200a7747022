import type { Database, Sql } from '../../db/database.ts'
import { deleteUnusedBodies, isBodyUsed } from '../bodies.ts'
import { loadLinks } from './chains.ts'
import { storeAsDelta, storeWhole } from './rewrite.ts'

const AT_ONCE = 100

/** The notes after $1 and up to $2, less those with a noted dependent: that goes first, and needs no new base. */
const NEXT = `
  SELECT r.id::text, r.hash, CASE WHEN ${isBodyUsed('r.hash')} THEN '{}'
    ELSE ARRAY(SELECT hash FROM deltas WHERE base_hash = r.hash) END AS dependents
  FROM retired_bases r WHERE r.id > $1 AND r.id <= $2 AND (
    SELECT true FROM deltas d
    WHERE base_hash = r.hash AND (SELECT id <= $2 FROM retired_bases WHERE hash = d.hash) LIMIT 1) IS NULL
  ORDER BY r.id LIMIT ${AT_ONCE}`

/** Gives a body the nearest base further up its chain that stays, or else stores it whole. */
async function moveOff(database: Database, hash: string, retired: string): Promise<void> {
  const [body, ...bases] = await loadLinks(database, hash)
  if (body?.base !== retired) return
  const { rows } = await database.query<{ h: string }>(
    `SELECT h FROM unnest($1::text[]) WITH ORDINALITY AS bases(h, n) WHERE ${isBodyUsed('h')} ORDER BY n LIMIT 1`,
    [bases.map((base) => base.hash)],
  )
  if (!rows[0] || (await storeAsDelta(database, hash, rows[0].h)) !== 'stored')
    await storeWhole(database, hash)
}

/** A body that has been fetched again meanwhile stays, and loses its note. One that is still a base keeps it. */
async function deleteRetired(sql: Sql, hashes: string[]): Promise<void> {
  const { rows } = await sql.query<{ hash: string }>(
    'SELECT hash FROM bodies WHERE hash = ANY($1) ORDER BY hash FOR UPDATE',
    [hashes],
  )
  const locked = rows.map(({ hash }) => hash)
  await sql.query(`DELETE FROM retired_bases r WHERE hash = ANY($1) AND ${isBodyUsed('r.hash')}`, [locked])
  await deleteUnusedBodies(sql, locked)
}

/**
 * Deletes the bodies that have lost their last snapshot so far, once the deltas that need them are stored another way.
 * That takes too long for the transaction that deletes the snapshots, which would hold up commits.
 */
export async function removeRetiredBases(database: Database, signal?: AbortSignal): Promise<void> {
  const newest = await database.query<{ id: string | null }>('SELECT max(id)::text AS id FROM retired_bases')
  const last = newest.rows[0]!.id
  if (last === null) return
  // Each pass through the notes takes one body off the end of each chain.
  for (let after = '0'; !signal?.aborted;) {
    const { rows } = await database.query<{ id: string; hash: string; dependents: string[] }>(NEXT, [
      after,
      last,
    ])
    if (rows.length === 0 && after === '0') return
    after = rows.at(-1)?.id ?? '0'
    for (const { hash, dependents } of rows) {
      for (const dependent of dependents) if (!signal?.aborted) await moveOff(database, dependent, hash)
    }
    const hashes = rows.map(({ hash }) => hash)
    if (hashes.length > 0) await database.sqlTransaction((sql) => deleteRetired(sql, hashes))
  }
}
