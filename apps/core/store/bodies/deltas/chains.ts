import { createBudget } from '../../../http/budget.ts'
import { MB } from '../../../reading/size.ts'
import type { Sql } from '../../db/database.ts'
import type { Row } from '../../db/models.ts'
import { inThread } from './in-thread.ts'
import { MOST_DELTAS, type Link } from './shape.ts'
import type { Chain } from './thread.ts'

// Each of these reads is one statement, so that it sees a chain as it was at one moment. LIMIT and OFFSET keep the
// subqueries look-ups by key, whatever the statistics say.

export class DamagedBody extends Error {
  constructor(hash: string) {
    super(`The stored body ${hash} is damaged, or a version that it is rebuilt from is. Restore a backup.`)
  }
}

/** The body $1, its base, that one's base and so on. The limit only matters in a damaged database. */
const UPWARDS = `WITH RECURSIVE found AS (
  SELECT $1::text AS hash, 0 AS depth
  UNION ALL
  SELECT d.base_hash, depth + 1 FROM found, LATERAL (SELECT base_hash FROM deltas WHERE hash = found.hash LIMIT 1) d
  WHERE depth < ${MOST_DELTAS})`

/** The body $1, and all that depend on it. */
const DOWNWARDS = `WITH RECURSIVE found AS (
  SELECT $1::text AS hash, 0 AS depth
  UNION ALL
  SELECT d.hash, depth + 1 FROM found, LATERAL (SELECT hash FROM deltas WHERE base_hash = found.hash OFFSET 0) d
  WHERE depth < ${MOST_DELTAS})`

const WITH_ROWS = `CROSS JOIN LATERAL (SELECT * FROM bodies WHERE hash = f.hash LIMIT 1) b
  LEFT JOIN LATERAL (SELECT * FROM deltas WHERE hash = f.hash LIMIT 1) d ON true`

const LINK = `f.hash, d.base_hash AS base, b.size, octet_length(coalesce(d.bytes, b.bytes)) AS "storedBytes",
  (SELECT true FROM snapshots WHERE body_hash = f.hash AND redaction IS NOT NULL LIMIT 1) IS NOT NULL AS "isRedacted"`

/** Far more than one URL's versions come to. */
const LARGEST_TREE = 1000

/** The body, then its bases up to the whole one. Empty if it is not stored. */
export async function loadLinks(sql: Sql, hash: string): Promise<Link[]> {
  const query = `${UPWARDS} SELECT ${LINK} FROM found f ${WITH_ROWS} ORDER BY depth`
  return (await sql.query<Link>(query, [hash])).rows
}

/** The body, then all that depend on it. Null if they are too many to look at. */
export async function loadTree(sql: Sql, hash: string): Promise<Link[] | null> {
  const { rows } = await sql.query<Link>(
    `${DOWNWARDS} SELECT ${LINK} FROM (SELECT * FROM found LIMIT ${LARGEST_TREE}) f ${WITH_ROWS} ORDER BY depth`,
    [hash],
  )
  return rows.length < LARGEST_TREE ? rows : null
}

/** Null if the body is not stored. */
export async function loadChain(sql: Sql, hash: string): Promise<Chain | null> {
  const { rows } = await sql.query<Pick<Row<'Body'>, 'codec' | 'bytes'>>(
    `${UPWARDS} SELECT b.codec, coalesce(d.bytes, b.bytes) AS bytes FROM found f ${WITH_ROWS} ORDER BY depth DESC`,
    [hash],
  )
  const [whole, ...deltas] = rows
  return whole ? { hash, whole, deltas: deltas.map(({ bytes }) => bytes) } : null
}

/** By the bodies' own sizes. Ordinary pages do not wait for large files. */
const reads = createBudget({ upTo: MB, capacity: 8 * MB }, { upTo: Infinity, capacity: 8 * MB })

/** The bytes of a body that is stored as a delta, checked against its hash. Null if it has been deleted. */
export async function readDelta(sql: Sql, hash: string, size: number): Promise<Uint8Array | null> {
  const claim = reads.claim()
  await claim.hold(size)
  try {
    const chain = await loadChain(sql, hash)
    const bytes = chain && (await inThread('rebuild', chain))
    if (chain && !bytes) throw new DamagedBody(hash)
    return bytes
  } finally {
    claim.release()
  }
}
