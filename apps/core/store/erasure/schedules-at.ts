import { hostOf } from '../../host-name.ts'
import type { UrlSet } from '../by-url.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { MOST_LISTED } from './count-stored.ts'

/** How a schedule could come to a URL, the surest way first. */
export const SCHEDULE_REACHES = ['start_url', 'links', 'redirect'] as const

export interface ScheduleAtHost extends Pick<Row<'Schedule'>, 'id' | 'series' | 'paused' | 'nextRunAt'> {
  name: string | null
  reach: (typeof SCHEDULE_REACHES)[number]
  /** All that fit. */
  total: number
}

/** SQL for the host of the start entry `entry`. A template's URL is kept as it was typed. */
const ENTRY_HOST = String.raw`substring(lower(entry ->> 'url') FROM '^(?:https?://)?(?:www\.)?(\[[^]]*\]|[^/:?#]+)')`

/** SQL for whether the schedule `s` goes on from its start URLs to others. */
const FINDS_PAGES = `EXISTS (
  SELECT FROM json_each(s.job -> 'spec') option
  WHERE key IN ('follow', 'paginate', 'sitemaps', 'render') AND value::text <> 'false'
     OR key = 'overrides' AND value::text ~ '"(follow|paginate|render)": ?(true|[[{])')`

/**
 * The schedules that start at the host or have been there, and those that list one of the `related` URLs.
 * Only a list whose text names one of the hosts is taken apart.
 */
export async function schedulesAt(
  sql: Sql,
  { host, urls }: UrlSet,
  related: string[],
): Promise<ScheduleAtHost[]> {
  const patterns = [...new Set([host, ...related.map((url) => hostOf(url))])].map((name) => `%${name}%`)
  const { rows } = await sql.query<ScheduleAtHost>(
    `SELECT id, series, job ->> 'name' AS name, paused, next_run_at AS "nextRunAt", (count(*) OVER ())::int AS total,
       CASE WHEN entries.is_listed THEN 'start_url' WHEN entries.has_forms OR ${FINDS_PAGES} THEN 'links'
            ELSE 'redirect' END AS reach
     FROM schedules s, LATERAL (
       SELECT count(*) > 0 AS is_near, bool_or($4 OR entry ->> 'url' = ANY($2)) AS is_listed,
         bool_or(coalesce(entry -> 'inputs', entry -> 'steps') IS NOT NULL) AS has_forms
       FROM json_array_elements(CASE WHEN lower(job::text) LIKE ANY($3) THEN job -> 'urls' END) entry
       WHERE ${ENTRY_HOST} = $1 OR entry ->> 'url' = ANY($2)
     ) entries
     WHERE entries.is_near OR series IN (SELECT series FROM series_hosts WHERE host = $1)
        OR strpos(job #>> '{spec,sitemaps}', $1) > 0
     ORDER BY entries.is_listed IS NOT TRUE, next_run_at, id LIMIT ${MOST_LISTED}`,
    [host, [...(urls ?? []), ...related], patterns.slice(0, MOST_LISTED), urls === null],
  )
  return rows
}
