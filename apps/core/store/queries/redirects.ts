import { pageVersionKey, requestKey } from '../../jobs/request.ts'
import { steadyUrl } from '../../reading/subject/steady-url.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { toJson } from '../db/rows.ts'
import { isPageByKey } from '../jobs/page-by-key.ts'

/** Where a page's fetch ended before a change, and where it ended when the change was found. */
export interface Redirect {
  from: string
  to: string
}

type Change = Pick<Row<'RecordVersion'>, 'pageUrl' | 'at'> &
  Partial<Pick<Row<'RecordVersion'>, 'kind' | 'jobId'>> & { redirect?: Redirect }

interface Landings {
  index: number
  before: string | null
  now: string | null
  isDoubted: boolean
}

/** Without what redirects change on the way to the same page. */
function placeOf(url: string): string {
  return steadyUrl(url)
    .replace(/^https?:\/\/(www\.)?/, '')
    .replace(/\/(?=\?|$)/, '')
}

function redirectOf(pageUrl: string, { before, now, isDoubted }: Landings): Redirect | undefined {
  const [from, to] = [before ?? pageUrl, now ?? pageUrl]
  if (placeOf(from) !== placeOf(to)) return { from, to }
  return isDoubted ? { from: pageUrl, to } : undefined
}

const WANTED = 'json_to_recordset($1) as w(index int, key uuid, at timestamptz, "urlKey" uuid, "goneIn" uuid)'

/** A change has the time of the page version that it was found in. */
const OF_VERSIONS = `
  select w.index, earlier.final_url as before, s.final_url as now, s.basis->>'doubt' is not null as "isDoubted"
  from ${WANTED}
  cross join lateral (select * from states where key = w.key and first_seen_at = w.at limit 1) s
  left join lateral (
    select final_url from states where key = w.key and first_seen_at < w.at and coalesce(variant = s.variant, true)
    order by first_seen_at desc limit 1) earlier on true
  where coalesce(s.final_url, earlier.final_url) is not null`

/** A page that has gone gets no version, so only its job knows where it led. */
const OF_GONE_PAGES = `
  select w.index, null, p.final_url, false from ${WANTED}
  cross join lateral (select * from pages where ${isPageByKey('w."goneIn"', 'w."urlKey"')} limit 1) p
  where w."goneIn" is not null and p.change = 'gone' and p.final_url is not null`

/** Adds `redirect` to the changes that have one. */
export async function addRedirects(sql: Sql, series: string, changes: Change[]): Promise<void> {
  if (changes.length === 0) return
  const wanted = changes.map(({ pageUrl: url, at, kind, jobId }, index) => ({
    index,
    key: pageVersionKey(series, { url }),
    at,
    ...(kind === 'gone' && { urlKey: requestKey({ url }), goneIn: jobId }),
  }))
  const { rows } = await sql.query<Landings>(`${OF_VERSIONS} union all ${OF_GONE_PAGES}`, [toJson(wanted)])
  for (const landings of rows) {
    const change = changes[landings.index]!
    const redirect = redirectOf(change.pageUrl, landings)
    if (redirect) change.redirect = redirect
  }
}
