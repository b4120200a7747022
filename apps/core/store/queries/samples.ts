import { hostOf } from '../../host-name.ts'
import { requestKey } from '../../jobs/request.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'

export type Sample = Pick<Row<'Snapshot'>, 'id' | 'url' | 'variant' | 'lastSeenAt'>

const MOST_PLACES = 20

/**
 * The latest snapshot in each of these variants, of the URL and of the places that it has redirected to.
 * The one that the URL has led to most recently comes first.
 */
export async function latestSnapshots(sql: Sql, url: string, variants: string[]): Promise<Sample[]> {
  const { rows } = await sql.query<Sample>(
    `select n.id, n.url, n.variant, n.last_seen_at as "lastSeenAt"
     from (select $2::uuid as key, null as last_seen_at
           union all
           (select final_key, max(last_seen_at) from page_sources
            where host = $1 and url_key = $2 and final_key <> $2 group by 1 order by 2 desc limit $4)) place,
       unnest($3::uuid[]) as wanted(variant),
       lateral (select * from snapshots where url_key = place.key and variant = wanted.variant
                order by first_seen_at desc limit 1) n
     order by least(n.last_seen_at, place.last_seen_at) desc`,
    [hostOf(url), requestKey({ url }), variants, MOST_PLACES],
  )
  return rows
}
