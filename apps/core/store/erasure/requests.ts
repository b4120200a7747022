import { keyOf } from '../../keys.ts'
import { withoutFragment } from '../../reading/urls.ts'
import { isAmong, type UrlSet } from '../by-url.ts'
import type { Database, Sql } from '../db/database.ts'
import { inIndexOrder } from '../queries/listing.ts'
import { inBatches } from '../retention/batches.ts'

/** Stands after the origin in place of an erased path and query, so that the log's `url` is still a URL. */
export const ERASED_PATH = '/[erased]'

/** SQL for what is left of a URL once it is erased. */
export function erasedUrl(url: string): string {
  return `substring(${url} FROM '^[^/]*//[^/]*') || '${ERASED_PATH}'`
}

/** The names of a form's fields came from a page, so they go too. An empty list still says that a form was sent. */
const ERASE = `UPDATE requests SET url = ${erasedUrl('url')}, is_erased = true, source_host = NULL, source_key = NULL,
  start_host = NULL, start_key = NULL, posted = CASE WHEN posted IS NOT NULL THEN '[]'::json END`

/** For a condition that no longer holds once an entry is erased. */
function eraseWhere(sql: Sql, condition: string, values: unknown[]): Promise<void> {
  return inBatches(async (take) => {
    // The LIMIT stands outside, where it cannot make the planner scan the whole log in hope of an early match.
    const { rows } = await sql.query(
      `${ERASE} WHERE id = ANY(ARRAY(
         WITH found AS MATERIALIZED (SELECT id FROM requests WHERE ${condition}) SELECT id FROM found LIMIT ${take}
       )) RETURNING 1`,
      values,
    )
    return rows.length
  })
}

export function eraseEntries(sql: Sql, ids: string[]): Promise<void> {
  return eraseWhere(sql, 'id = ANY($1) AND NOT is_erased', [ids])
}

/** Goes through the log by time, since an erased entry keeps its host. */
function eraseAtHost(database: Database, host: string): Promise<void> {
  let from = '-infinity'
  return inBatches(async (take) => {
    const rows = await inIndexOrder<{ count: number; last: string | null }>(
      database,
      `WITH batch AS (
         SELECT id, started_at, is_erased FROM requests WHERE host = $1 AND started_at > $2
         ORDER BY started_at FETCH FIRST ${take} ROWS WITH TIES
       ), erased AS (${ERASE} WHERE id = ANY(ARRAY(SELECT id FROM batch WHERE NOT is_erased)))
       SELECT count(*)::int, max(started_at)::text AS last FROM batch`,
      [host, from],
    )
    from = rows[0]!.last ?? from
    return rows[0]!.count
  })
}

/**
 * Takes these URLs out of the request log, with each hop, step and further page that they led to.
 * The entries stay, with their times and answers.
 */
export async function eraseRequests(database: Database, { host, urls }: UrlSet): Promise<void> {
  if (!urls) {
    await eraseWhere(database, 'source_host = $1', [host])
    await eraseWhere(database, 'start_host = $1', [host])
    return eraseAtHost(database, host)
  }
  const logged = urls.map((url) => withoutFragment(url))
  const keys = logged.map((url) => keyOf(url))
  await eraseWhere(database, 'source_host = $1 AND source_key = ANY($2)', [host, keys])
  await eraseWhere(database, 'start_host = $1 AND start_key = ANY($2)', [host, keys])
  await eraseWhere(database, `NOT is_erased AND ${isAmong('url', '$1')}`, [logged])
}
