import { pageVersionKey } from '../../jobs/request.ts'
import { steadyUrl } from '../../reading/subject/steady-url.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { toJson } from '../db/rows.ts'

/** Where a page's fetch ended before a change, and where it ended when the change was found. */
export interface Redirect {
  from: string
  to: string
}

type Change = Pick<Row<'RecordVersion'>, 'pageUrl' | 'at'>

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

/** Adds `redirect` to the changes that have one. A change has the time of the page version that it was found in. */
export async function addRedirects(
  sql: Sql,
  series: string,
  changes: (Change & { redirect?: Redirect })[],
): Promise<void> {
  if (changes.length === 0) return
  const wanted = changes.map(({ pageUrl, at }, index) => ({
    index,
    key: pageVersionKey(series, { url: pageUrl }),
    at,
  }))
  const { rows } = await sql.query<Landings>(
    `select w.index, earlier.final_url as before, s.final_url as now, s.basis->>'doubt' is not null as "isDoubted"
     from json_to_recordset($1) as w(index int, key uuid, at timestamptz)
     cross join lateral (select * from states where key = w.key and first_seen_at = w.at limit 1) s
     left join lateral (
       select final_url from states where key = w.key and first_seen_at < w.at and coalesce(variant = s.variant, true)
       order by first_seen_at desc limit 1) earlier on true
     where coalesce(s.final_url, earlier.final_url) is not null`,
    [toJson(wanted)],
  )
  for (const landings of rows) {
    const change = changes[landings.index]!
    const redirect = redirectOf(change.pageUrl, landings)
    if (redirect) change.redirect = redirect
  }
}
