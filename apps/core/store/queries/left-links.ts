import type { LeftReason } from '../../jobs/outcomes.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { BY_ID, listed, type Listing, type Placed, type Slice } from './listing.ts'

export type LeftLinkView = Pick<Row<'LeftLink'>, 'url' | 'reason'> & { foundOn: string | null }

export function listLeftLinks(
  sql: Sql,
  jobId: string,
  query: Slice & { reason?: LeftReason },
): Promise<Listing<LeftLinkView>> {
  return listed(query, BY_ID, async (after, take) => {
    const { rows } = await sql.query<Placed<LeftLinkView>>(
      `select url, reason, (select url from pages where id = l.page_id) as "foundOn", url_key as position
       from left_links l
       where job_id = $1 and ($2::text is null or reason = $2) and ($3::uuid is null or url_key > $3)
       order by url_key limit $4`,
      [jobId, query.reason, after, take],
    )
    return rows
  })
}
