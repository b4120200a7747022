import type { Difference } from '../../jobs/change.ts'
import type { Inputs } from '../../jobs/inputs.ts'
import type { Change, Outcome, PageWarning, Reason } from '../../jobs/outcomes.ts'
import { requestKey } from '../../jobs/request.ts'
import type { FieldRecord } from '../../reading/extract/rules.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import type { JobView } from './jobs.ts'
import {
  BY_NUMBER,
  listedWithinBytes,
  ofJobAfter,
  withinBytes,
  type Listing,
  type Sized,
  type Slice,
} from './listing.ts'
import { urlPattern } from './url-search.ts'

export interface PageView extends Pick<
  Row<'Page'>,
  | 'url'
  | 'finalUrl'
  | 'depth'
  | 'meta'
  | 'outcome'
  | 'httpStatus'
  | 'change'
  | 'snapshotId'
  | 'fromSnapshot'
  | 'fetchedAt'
  | 'pageNumber'
  | 'pagingEnd'
> {
  inputs: Inputs | null
  reason: Reason | null
  diff: Difference[]
  records: FieldRecord[]
  warnings: PageWarning[]
}

export interface PageFilter {
  outcome?: Outcome
  change?: Change
  host?: string
  url?: string
  /** A part of the URL. */
  q?: string
  only?: 'warned'
}

/** SQL for the records of the page `p`. As a subquery it is run only for the rows that are returned. */
export const RECORDS_OF_PAGE = `coalesce(p.records, (select s.records from states s where s.id = p.state_id), '[]')`

async function hasPage(sql: Sql, jobId: string, key: string): Promise<boolean> {
  const { rows } = await sql.query('select from pages where job_id = $1 and url_key = $2', [jobId, key])
  return rows.length > 0
}

export function listPages(sql: Sql, job: JobView, query: PageFilter & Slice): Promise<Listing<PageView>> {
  const { outcome, change, host, url, q, only } = query
  return listedWithinBytes<PageView>(query, BY_NUMBER, async (after, take) => {
    // If the job's counts show that no page matches, there is no need to scan its pages.
    if ((outcome && job.counts[outcome] === 0) || (change && job.counts[change] === 0)) return []
    // Only the pages of a search or a listing share a URL, or have another key than their URL's.
    const key = url && requestKey({ url })
    const isByKey = key !== undefined && !job.spec.cookies && (await hasPage(sql, job.id, key))
    const { rows } = await sql.query<Sized<PageView>>(
      withinBytes(`select p.id::text as position, p.url,
         coalesce(p.final_url, case when p.http_status is not null or p.outcome = 'fetched' then p.url end)
           as "finalUrl",
         p.depth, p.meta, p.lineage->'inputs' as inputs, p.paging_end as "pagingEnd",
         coalesce(p.page_number, case when p.depth = 0 then 1 end) as "pageNumber", p.outcome,
         case when p.reason_code is not null
           then json_build_object('code', p.reason_code, 'message', coalesce(p.reason_message, '')) end as reason,
         p.http_status as "httpStatus", p.change, coalesce(p.diff, '[]') as diff, ${RECORDS_OF_PAGE} as records,
         coalesce(p.warnings, '[]') as warnings,
         (select n.id from snapshots n where n.id = p.snapshot_id) as "snapshotId", p.fetched_at as "fetchedAt",
         p.from_snapshot as "fromSnapshot",
         octet_length(concat(${RECORDS_OF_PAGE}, p.diff, p.meta, p.lineage, p.warnings, p.url, p.final_url)) as bytes
       from pages p
       where ${ofJobAfter('p')} and ($3::text is null or p.outcome = $3) and ($4::text is null or p.change = $4)
         and ($5::text is null or p.host = $5) and ($6::text is null or ${isByKey ? 'p.id = (select id from pages where job_id = $1 and url_key = $6::uuid)' : 'p.url = $6'})
         and ($8::text is null or p.url ~* $8) and ($9::text is null or p.warnings is not null)
       order by p.job_id, p.id limit $7`),
      [job.id, after ?? 0, outcome, change, host, isByKey ? key : url, take, q && urlPattern(q), only],
    )
    return rows
  })
}
