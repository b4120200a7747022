import { hostOf } from '../../host-name.ts'
import { pageVersionKey } from '../../jobs/request.ts'
import type { Database } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import {
  BY_TIME,
  inIndexOrder,
  listedWithinBytes,
  olderThan,
  timePosition,
  withinBytes,
  type Listing,
  type Sized,
  type Slice,
} from './listing.ts'

export type PageVersionView = Pick<Row<'PageVersion'>, 'records' | 'firstSeenAt' | 'lastSeenAt' | 'goneAt'>

/** A URL that is no page's key may be that of a further page of a listing, or of a search. */
const KEY_OF_URL = `coalesce(
  (select key from states where key = $1 limit 1),
  (select key from states where host = $4 and hashtext(url) = hashtext($6) and url = $6 and series = $5
   order by last_seen_at desc limit 1))`

export function listHistory(
  database: Database,
  series: string,
  url: string,
  slice: Slice,
): Promise<Listing<PageVersionView>> {
  return listedWithinBytes<PageVersionView>(slice, BY_TIME, (after, take) =>
    inIndexOrder<Sized<PageVersionView>>(
      database,
      withinBytes(`select records, first_seen_at as "firstSeenAt", last_seen_at as "lastSeenAt", gone_at as "goneAt",
         ${timePosition('first_seen_at', 'id')} as position, octet_length(records::text) as bytes
       from states where key = ${KEY_OF_URL} and ${olderThan('first_seen_at', 'id', '$2')}
       order by first_seen_at desc, id desc limit $3`),
      [pageVersionKey(series, { url }), after, take, hostOf(url), series, url],
    ),
  )
}
