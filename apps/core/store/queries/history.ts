import { pageVersionKey } from '../../jobs/request.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { BY_TIME, listed, olderThan, timePosition, type Listing, type Placed, type Slice } from './listing.ts'

export type PageVersionView = Pick<Row<'PageVersion'>, 'records' | 'firstSeenAt' | 'lastSeenAt' | 'goneAt'>

export function listHistory(
  sql: Sql,
  series: string,
  url: string,
  slice: Slice,
): Promise<Listing<PageVersionView>> {
  return listed(slice, BY_TIME, async (after, take) => {
    const { rows } = await sql.query<Placed<PageVersionView>>(
      `select records, first_seen_at as "firstSeenAt", last_seen_at as "lastSeenAt", gone_at as "goneAt",
         ${timePosition('first_seen_at', 'id')} as position
       from states where key = $1 and ${olderThan('first_seen_at', 'id', '$2')}
       order by first_seen_at desc, id desc limit $3`,
      [pageVersionKey(series, { url }), after, take],
    )
    return rows
  })
}
