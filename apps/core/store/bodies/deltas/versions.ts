import { MB } from '../../../reading/size.ts'
import type { Database } from '../../db/database.ts'
import type { Row } from '../../db/models.ts'
import { loadLinks } from './chains.ts'
import { storeAsDelta, storeWhole } from './rewrite.ts'
import { isWorthADelta, mixesRedaction } from './shape.ts'

/** A body that this many snapshots share costs next to nothing for each, and stays whole. */
const WIDELY_SHARED = 100
/** Larger bodies stay whole, since making a delta has several copies of two of them in memory. */
const LARGEST_BODY = 32 * MB

/** SQL for whether the snapshot is the latest of its URL and variant. */
function isLatest(snapshot: string): string {
  return `(SELECT true FROM snapshots WHERE url_key = ${snapshot}.url_key AND variant = ${snapshot}.variant
           AND first_seen_at > ${snapshot}.first_seen_at LIMIT 1) IS NULL`
}

interface Succession {
  hash: string
  isLatest: boolean
  isDelta: boolean
  /** The body of the version before, if it is whole and no URL's latest. */
  earlier: string | null
  earlierBytes: number | null
  largerSize: number
}

const SUCCESSION = `
  SELECT s.body_hash AS hash, ${isLatest('s')} AS "isLatest",
    (SELECT true FROM deltas WHERE hash = s.body_hash) IS NOT NULL AS "isDelta", e.hash AS earlier,
    (SELECT octet_length(bytes) FROM bodies WHERE hash = e.hash) AS "earlierBytes",
    greatest((SELECT size FROM bodies WHERE hash = e.hash), (SELECT size FROM bodies WHERE hash = s.body_hash)) AS "largerSize"
  FROM snapshots s LEFT JOIN LATERAL (
    SELECT body_hash AS hash FROM snapshots
    WHERE url_key = s.url_key AND variant = s.variant AND first_seen_at < s.first_seen_at
    ORDER BY first_seen_at DESC LIMIT 1
  ) e ON e.hash <> s.body_hash AND (SELECT true FROM deltas WHERE hash = e.hash) IS NULL AND (
    SELECT count(*) < ${WIDELY_SHARED} AND NOT bool_or(${isLatest('other')})
    FROM (SELECT * FROM snapshots WHERE body_hash = e.hash LIMIT ${WIDELY_SHARED}) other)
  WHERE s.id = $1`

/**
 * Stores the version before this snapshot as a delta from it, where that pays. It can be repeated, and done in any
 * order, though oldest first gives the best chains. False if a body was in use, so that it should be tried again.
 */
export async function compactBefore(database: Database, snapshotId: string): Promise<boolean> {
  const [found] = (await database.query<Succession>(SUCCESSION, [snapshotId])).rows
  if (!found) return true
  const { hash, isLatest, isDelta, earlier, earlierBytes, largerSize } = found
  if (isDelta) {
    // The page has gone back to an old body, or shares it with another URL or variant.
    const [body, ...bases] = await loadLinks(database, hash)
    const needsEarlier = bases.some((base) => base.hash === earlier)
    if (isLatest || needsEarlier || (body && mixesRedaction([body], bases))) await storeWhole(database, hash)
  }
  if (earlier === null || largerSize > LARGEST_BODY || !isWorthADelta(0, earlierBytes ?? 0)) return true
  return (await storeAsDelta(database, earlier, hash)) !== 'busy'
}

const SNAPSHOTS_AT_ONCE = 500

/** Does that for every snapshot, for the bodies that were stored before there were deltas. */
export async function compactAllVersions(
  database: Database,
  onProgress: (snapshots: number) => void = () => {},
): Promise<void> {
  // Ids rise with time, so each URL's versions come oldest first.
  let after = '00000000-0000-0000-0000-000000000000'
  for (let done = 0; ;) {
    const { rows } = await database.query<Pick<Row<'Snapshot'>, 'id'>>(
      `SELECT id FROM snapshots WHERE id > $1 ORDER BY id LIMIT ${SNAPSHOTS_AT_ONCE}`,
      [after],
    )
    if (rows.length === 0) return
    for (const { id } of rows) {
      await compactBefore(database, id)
      onProgress(++done)
    }
    after = rows.at(-1)!.id
  }
}
