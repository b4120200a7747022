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
import { hostIds } from './record-filter.ts'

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

/** No index leads from a job to its changes, so they are looked for in the time that it ran, and a little more. */
function ofJob(id: string): string {
  const timeOf = (time: string): string => `(select ${time} from jobs where id = ${id})`
  return `v.job_id = ${id}
    and v.at >= coalesce(${timeOf(`created_at - interval '5 seconds'`)}, '-infinity')
    and v.at <= coalesce(${timeOf(`finished_at + interval '5 seconds'`)}, 'infinity')`
}

/** SQL for the first `take` versions that are such changes. Each kind is one range of an index. */
function changesSql(
  series: string,
  { kinds = CHANGE_KINDS, host, from, to, jobId }: ChangeFilter,
  after: string | undefined,
  take: number,
  parameters: Parameters,
): string {
  const [owner, owners] =
    host === undefined
      ? ['v.series_key', `select ${parameters.add(seriesKey(series), 'uuid')} as id`]
      : ['v.series_host_id', hostIds(series, host, parameters)]
  const tests = [`${owner} = owner.id and v.kind = wanted.kind`]
  if (from) tests.push(`v.at >= ${parameters.add(from, 'timestamptz')}`)
  if (to) tests.push(`v.at <= ${parameters.add(to, 'timestamptz')}`)
  if (jobId !== undefined) tests.push(ofJob(parameters.add(jobId, 'uuid')))
  if (after) tests.push(olderThan('v.at', 'v.id', parameters.add(after, 'text'), 'bigint'))
  const first = `order by v.at desc, v.id desc limit ${take}`
  return `select v.* from (${owners}) owner, unnest(${parameters.add([...new Set(kinds)], 'text[]')}) as wanted (kind),
    lateral (select * from record_versions v where ${tests.join(' and ')} ${first}) v ${first}`
}

/** Newest first. */
export function listChanges(
  sql: Sql,
  series: string,
  query: ChangeFilter & Slice,
): Promise<Listing<ChangeView>> {
  return listedWithinBytes<ChangeView>(query, BY_TIME_AND_NUMBER, async (after, take) => {
    const parameters = new Parameters()
    const { rows } = await sql.query<Sized<ChangeView>>(
      withinBytes(`select v.record_id as "recordId", r.key, h.host, v.page_url as "pageUrl", v.kind, v.at,
          v.job_id as "jobId", v.fields, coalesce(v.diff, '[]') as diff,
          ${timePosition('v.at', 'v.id')} as position, octet_length(concat(v.fields, v.diff, r.key, v.page_url)) as bytes
        from (${changesSql(series, query, after, take, parameters)}) v
        cross join lateral (select key from records where id = v.record_id offset 0) r
        cross join lateral (select host from series_hosts where id = v.series_host_id offset 0) h
        order by v.at desc, v.id desc`),
      parameters.values,
    )
    return rows
  })
}

/** All such changes, newest first. Each batch is a query of its own, so that a slow reader holds no connection. */
export async function* exportedChanges(
  sql: Sql,
  series: string,
  filter: ChangeFilter,
): AsyncGenerator<ChangeView[]> {
  let slice: Slice = { limit: 100 }
  for (;;) {
    const { items, nextCursor } = await listChanges(sql, series, { ...filter, ...slice })
    slice = { limit: Math.min(items.length * 2, 500), cursor: nextCursor ?? '' }
    yield items
    if (nextCursor === null) return
  }
}
