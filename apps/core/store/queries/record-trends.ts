import type { Reason } from '../../jobs/outcomes.ts'
import { seriesKey } from '../../records/record.ts'
import type { Sql } from '../db/database.ts'
import { LAST_SEEN } from '../records/last-seen.ts'
import { Parameters } from './parameters.ts'
import { versionAt } from './record-filter.ts'
import { whyMissed } from './record-misses.ts'
import { lastSeenBy, VERSION_END } from './version-times.ts'
import { PAGE_WARNING, warnOfRedirects, type WarnedVersion } from './version-warnings.ts'

export const MOST_TRENDS = 100
export const MOST_POINTS = 30

export interface TrendPoint extends Omit<WarnedVersion, 'pageUrl'> {
  value: number | null
  currency: string | null
}

export interface Trend {
  recordId: string
  missed: Reason<string> | null
  points: TrendPoint[]
}

/** SQL for a field of the jsonb `fields` if it is a number, and else null. */
export function numberIn(fields: string, name: string): string {
  return `case when jsonb_typeof(${fields} -> ${name}) = 'number' then (${fields} -> ${name})::float8 end`
}

export function currencyIn(fields: string): string {
  return `nullif(upper(left(trim(${fields} ->> 'currency'), 20)), '')`
}

function pointsSql(field: string, time: string | undefined): string {
  return `select v.id, v.state, v.kind, v.page_url as "pageUrl", v.at as "from",
      case when v.state = 'present' then ${time ? lastSeenBy(time) : VERSION_END} end as "to",
      case when v.state = 'present' then ${numberIn('v.parsed', field)} end as value,
      ${currencyIn('v.parsed')} as currency, ${PAGE_WARNING} as warning
    from (
      select *, fields::jsonb as parsed from record_versions where record_id = r.id ${time ? `and at <= ${time}` : ''}
      order by at desc, id desc limit ${MOST_POINTS}) v`
}

function missedSql(time: string | undefined): string {
  const seen = time
    ? `select v.state, ${lastSeenBy(time)} as at from (select) once ${versionAt(time)}`
    : `select r.state, ${LAST_SEEN} as at`
  return `select case when seen.state = 'present' then ${whyMissed('seen.at', time)} end as missed
    from (${seen} offset 0) seen offset 0`
}

type TrendRow = Omit<Trend, 'points'> & TrendPoint & WarnedVersion

/** The latest values of one field in some records, oldest first. An id that the series lacks is left out. */
export async function listTrends(
  sql: Sql,
  series: string,
  { ids, field, at }: { ids: string[]; field?: string; at?: Date },
): Promise<Trend[]> {
  const parameters = new Parameters()
  const time = at && parameters.add(at, 'timestamptz')
  const { rows } = await sql.query<TrendRow>(
    `select r.id as "recordId", last.missed, point.state, kind, "pageUrl", "from", "to", value, currency, warning
     from records r join series_hosts h on h.id = r.series_host_id
     cross join lateral (${missedSql(time)}) last
     cross join lateral (${pointsSql(parameters.add(field ?? null, 'text'), time)}) point
     where r.id = any (${parameters.add(ids, 'uuid[]')}) and r.series_key = ${parameters.add(seriesKey(series), 'uuid')}
     order by r.id, point."from", point.id`,
    parameters.values,
  )
  await warnOfRedirects(sql, series, rows)
  const trends = new Map<string, Trend>()
  for (const { recordId, missed, pageUrl: _, ...point } of rows) {
    if (!trends.has(recordId)) trends.set(recordId, { recordId, missed, points: [] })
    trends.get(recordId)!.points.push(point)
  }
  return [...trends.values()]
}
