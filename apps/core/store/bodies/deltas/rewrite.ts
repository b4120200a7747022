import { asBuffer } from '../../../text.ts'
import type { Database, Sql } from '../../db/database.ts'
import { loadChain, loadLinks, loadTree } from './chains.ts'
import { inThread } from './in-thread.ts'
import { bestShortcut, judgeLink, type Link } from './shape.ts'

// The two ways in which a body's stored form changes. The new bytes are made first, outside any transaction. They are
// still right afterwards, since a hash always stands for the same content.

/** One at a time in all processes, so that two changes cannot make a cycle or too long a chain between them. */
function changingChains<Result>(database: Database, work: (sql: Sql) => Promise<Result>): Promise<Result> {
  return database.sqlTransaction(async (sql) => {
    // No flush is waited for under the lock. A crash may undo the change, but only with all that was written after it.
    await sql.query(
      `SET LOCAL synchronous_commit = off; SELECT pg_advisory_xact_lock(hashtextextended('deltas', 0))`,
    )
    return work(sql)
  })
}

/** `busy` means that a commit or a deletion has one of the two bodies locked, or that one has just gone. */
export type DeltaOutcome = 'stored' | 'refused' | 'busy'

/** Gives the body's tree if that is too deep. It never waits for a row, so it cannot be part of a deadlock. */
async function saveDelta(
  sql: Sql,
  hash: string,
  base: string,
  delta: Uint8Array,
): Promise<DeltaOutcome | Link[]> {
  const { rows: locked } = await sql.query(
    `SELECT FROM (SELECT FROM bodies WHERE hash = $1 FOR UPDATE SKIP LOCKED) body,
                 (SELECT FROM bodies WHERE hash = $2 FOR KEY SHARE SKIP LOCKED) base`,
    [hash, base],
  )
  if (locked.length === 0) return 'busy'
  const [body, ...dependents] = (await loadTree(sql, hash)) ?? []
  if (!body) return 'refused'
  const tree = [{ ...body, base, storedBytes: delta.length }, ...dependents]
  const verdict = judgeLink(tree, await loadLinks(sql, base))
  if (verdict !== 'allowed') return verdict === 'too_deep' ? tree : verdict
  // A release without deltas takes any other codec for plain bytes, while it fails on empty Brotli.
  await sql.query(
    `WITH emptied AS (UPDATE bodies SET codec = 'br', bytes = '' WHERE hash = $1)
     INSERT INTO deltas (hash, base_hash, bytes) VALUES ($1, $2, $3)
     ON CONFLICT (hash) DO UPDATE SET base_hash = excluded.base_hash, bytes = excluded.bytes`,
    [hash, base, asBuffer(delta)],
  )
  return 'stored'
}

async function deltaBetween(sql: Sql, hash: string, base: string): Promise<Uint8Array | null> {
  const [chain, baseChain] = await Promise.all([loadChain(sql, hash), loadChain(sql, base)])
  return chain && baseChain && inThread('makeDelta', chain, baseChain)
}

/** Stores a body as a delta from `base`, if that saves enough and keeps the limits. Otherwise it stays as it is. */
export async function storeAsDelta(database: Database, hash: string, base: string): Promise<DeltaOutcome> {
  const delta = await deltaBetween(database, hash, base)
  if (!delta) return 'refused'
  const save = (): Promise<DeltaOutcome | Link[]> =>
    changingChains(database, (sql) => saveDelta(sql, hash, base, delta))
  let outcome = await save()
  if (Array.isArray(outcome)) {
    const shortcut = bestShortcut(outcome)
    if (shortcut && (await storeAsDelta(database, shortcut.hash, hash)) === 'stored') outcome = await save()
  }
  return Array.isArray(outcome) ? 'refused' : outcome
}

/** Stores a body whole again. A damaged one also loses its base, which could not be erased otherwise. */
export async function storeWhole(database: Database, hash: string): Promise<void> {
  const chain = await loadChain(database, hash)
  if (!chain || chain.deltas.length === 0) return
  const packed = await inThread('repack', chain)
  await changingChains(database, async (sql) => {
    if (packed) {
      const values = [hash, packed.codec, asBuffer(packed.bytes)]
      await sql.query('UPDATE bodies SET codec = $2, bytes = $3 WHERE hash = $1', values)
    }
    await sql.query('DELETE FROM deltas WHERE hash = $1', [hash])
  })
}
