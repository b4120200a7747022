import { hostOf } from '../../host-name.ts'
import { requestKey } from '../../jobs/request.ts'
import { loadBody } from '../bodies/bodies.ts'
import type { Database, Db } from '../db/database.ts'
import { typed, type Row } from '../db/models.ts'
import {
  BY_TIME,
  foundById,
  inIndexOrder,
  listed,
  olderThan,
  timePosition,
  type Listing,
  type Placed,
  type Slice,
} from './listing.ts'

export interface SnapshotView extends Pick<
  Row<'Snapshot'>,
  'id' | 'url' | 'firstSeenAt' | 'lastSeenAt' | 'originalSha256'
> {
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

/** Variants of a URL overlap in time, so the one known at a moment is looked for among this many before it. */
const OVERLAPPING = 100

/** Snapshots are stored under the URL where a fetch ended, so those of every place that `url` has led to count. */
export function listSnapshots(
  database: Database,
  query: { url: string; at?: Date } & Slice,
): Promise<Listing<SnapshotView>> {
  const { url, at } = query
  return listed(query, BY_TIME, (after, take) =>
    inIndexOrder<Placed<SnapshotView>>(
      database,
      `select n.id, n.url, n.first_seen_at as "firstSeenAt", n.last_seen_at as "lastSeenAt",
         n.redaction is not null as redacted, n.headers ->> 'content-type' as "contentType",
         (select size from bodies where hash = n.body_hash), n.body_hash as sha256,
         n.original_sha256 as "originalSha256",
         ${timePosition('n.first_seen_at', 'n.id')} as position
       from (select $1::text as host, $2::text as url, null as last_seen_at
             union all
             select final_host, final_url, max(last_seen_at) from page_sources
             where host = $1 and url_key = $3 and final_key <> $3 group by 1, 2) place,
       lateral (
         select * from snapshots n
         where n.host = place.host and hashtext(n.url) = hashtext(place.url) and n.url = place.url
           and ($4::timestamptz is null or n.first_seen_at <= $4) and ${olderThan('n.first_seen_at', 'n.id', '$5')}
         order by n.first_seen_at desc, n.id desc limit $6) n
       -- At a given moment, the one seen most recently is the one known.
       order by case when $4 is not null then least(n.last_seen_at, place.last_seen_at, $4) end desc,
         n.first_seen_at desc, n.id desc
       limit $7`,
      [hostOf(url), url, requestKey({ url }), at, after, ...(at ? [OVERLAPPING, 1] : [take, take])],
    ),
  )
}
