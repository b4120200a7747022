import { hostOf } from '../../host-name.ts'
import { requestKey } from '../../jobs/request.ts'
import { loadBody } from '../bodies/bodies.ts'
import type { Db, Sql } from '../db/database.ts'
import { typed, type Row } from '../db/models.ts'
import {
  BY_TIME,
  foundById,
  listed,
  olderThan,
  timePosition,
  type Listing,
  type Placed,
  type Slice,
} from './listing.ts'

export interface SnapshotView extends Pick<Row<'Snapshot'>, 'id' | 'url' | 'firstSeenAt' | 'lastSeenAt'> {
  redacted: boolean
  contentType: string | null
  size: number
  sha256: string
}

export type SnapshotWithBody = Row<'Snapshot'> & { bytes: Buffer }

/** The stored bytes may be in another encoding than the site's header named, so ours replaces it. */
export function contentTypeOf({ headers, charset }: Pick<Row<'Snapshot'>, 'headers' | 'charset'>): string {
  const declared = /^\s*([\w.+-]+\/[\w.+-]+)/.exec(headers['content-type'] ?? '')?.[1]?.toLowerCase()
  if (charset === null) return declared ?? 'application/octet-stream'
  return `${declared ?? 'text/plain'}; charset=${charset.toLowerCase()}`
}

/** Null if it has been erased. */
export async function findSnapshot(db: Db, id: string): Promise<SnapshotWithBody | null> {
  const snapshot = await db.prisma.snapshot.findFirst({ where: { id } })
  const bytes = snapshot && (await loadBody(db, snapshot.bodyHash))
  return bytes && { ...typed('Snapshot', snapshot), bytes }
}

export async function getSnapshotBody(db: Db, id: string): Promise<{ contentType: string; bytes: Buffer }> {
  const snapshot = await foundById('snapshot', id, () => findSnapshot(db, id))
  return { contentType: contentTypeOf(snapshot), bytes: snapshot.bytes }
}

/**
 * Snapshots are stored under the URL where a fetch ended, so this finds where `url` has led.
 * Pages are indexed by job first; job_hosts names the latest jobs that could hold the URL.
 */
async function finalUrlsOf(sql: Sql, url: string, host: string): Promise<string[]> {
  const { rows } = await sql.query<Pick<Row<'Page'>, 'url'>>(
    `select p.final_url as url
     from (select job_id from job_hosts where host = $1 order by job_id desc limit 2000) h
     cross join lateral (select * from pages where job_id = h.job_id and url_key = $2 limit 1) p
     where p.final_url is not null and p.outcome = 'fetched'
     union
     select final_url from states where host = $1 and final_host is not null and url = $3`,
    [host, requestKey({ url }), url],
  )
  return rows.map((row) => row.url)
}

export async function listSnapshots(
  sql: Sql,
  query: { url: string; at?: Date } & Slice,
): Promise<Listing<SnapshotView>> {
  const urls = [query.url, ...(await finalUrlsOf(sql, query.url, hostOf(query.url)))]
  return listed(query, BY_TIME, async (after, take) => {
    const { rows } = await sql.query<Placed<SnapshotView>>(
      `select n.id, n.url, n.first_seen_at as "firstSeenAt", n.last_seen_at as "lastSeenAt",
         n.redaction is not null as redacted, n.headers ->> 'content-type' as "contentType",
         b.size, b.hash as sha256, ${timePosition('n.first_seen_at', 'n.id')} as position
       from snapshots n join bodies b on b.hash = n.body_hash
       where (n.url_key = any($1::uuid[]) or n.address_key = any($1::uuid[]))
         and ($2::timestamptz is null or n.first_seen_at <= $2)
         and ${olderThan('n.first_seen_at', 'n.id', '$3')}
       -- Variants of a URL overlap in time. At a given moment, the one seen most recently is the one known.
       order by case when $2 is not null then least(n.last_seen_at, $2) end desc, n.first_seen_at desc, n.id desc
       limit $4`,
      [urls.map((url) => requestKey({ url })), query.at, after, query.at ? 1 : take],
    )
    return rows
  })
}
