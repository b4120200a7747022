import { CHANGE_KINDS, seriesKey, type ChangeKind, type FieldChange } from '../../records/record.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import {
  BY_TIME_AND_NUMBER,
  listedWithinBytes,
  olderThan,
  timePosition,
  withinBytes,
  type Listing,
  type Sized,
  type Slice,
} from './listing.ts'
import { Parameters } from './parameters.ts'

export interface ChangeView
  extends
    Pick<Row<'RecordVersion'>, 'recordId' | 'pageUrl' | 'at' | 'jobId' | 'fields'>,
    Pick<Row<'SeriesRecord'>, 'key'>,
    Pick<Row<'SeriesHost'>, 'host'> {
  kind: ChangeKind
  diff: FieldChange[]
}

export interface ChangeFilter {
  kinds?: readonly ChangeKind[]
  host?: string
  /** Both ends are included. */
  from?: Date
  to?: Date
  jobId?: string
}

function conditionsOf(series: string, filter: ChangeFilter, parameters: Parameters): string[] {
  const { host, from, to, jobId } = filter
  const conditions = [`v.series_key = ${parameters.add(seriesKey(series), 'uuid')}`]
  if (host !== undefined) {
    const hosts = `select id from series_hosts where host = ${parameters.add(host, 'text')}`
    conditions.push(`v.series_host_id in (${hosts})`)
  }
  if (from) conditions.push(`v.at >= ${parameters.add(from, 'timestamptz')}`)
  if (to) conditions.push(`v.at <= ${parameters.add(to, 'timestamptz')}`)
  if (jobId !== undefined) conditions.push(`v.job_id = ${parameters.add(jobId, 'uuid')}`)
  return conditions
}

/** Newest first. */
export function listChanges(
  sql: Sql,
  series: string,
  query: ChangeFilter & Slice,
): Promise<Listing<ChangeView>> {
  return listedWithinBytes<ChangeView>(query, BY_TIME_AND_NUMBER, async (after, take) => {
    const parameters = new Parameters()
    const conditions = conditionsOf(series, query, parameters)
    conditions.push(olderThan('v.at', 'v.id', parameters.add(after, 'text'), 'bigint'))
    const kinds = parameters.add([...new Set(query.kinds ?? CHANGE_KINDS)], 'text[]')
    const { rows } = await sql.query<Sized<ChangeView>>(
      withinBytes(`select v.record_id as "recordId", r.key, h.host, v.page_url as "pageUrl", v.kind, v.at,
          v.job_id as "jobId", v.fields, coalesce(v.diff, '[]') as diff,
          ${timePosition('v.at', 'v.id')} as position,
          octet_length(v.fields::text) + coalesce(octet_length(v.diff::text), 0) as bytes
        from (
          select v.* from unnest(${kinds}) as wanted (kind), lateral (
            select * from record_versions v where v.kind = wanted.kind and ${conditions.join(' and ')}
            order by v.at desc, v.id desc limit ${take}) v
          order by v.at desc, v.id desc limit ${take}) v
        join records r on r.id = v.record_id
        join series_hosts h on h.id = v.series_host_id
        order by v.at desc, v.id desc`),
      parameters.values,
    )
    return rows
  })
}
