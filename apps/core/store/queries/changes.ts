import { CHANGE_KINDS, seriesKey, type ChangeKind, type FieldChange } from '../../records/record.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import {
  BATCH_BYTES,
  BATCH_ROWS,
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
import { addRedirects, type Redirect } from './redirects.ts'

export interface ChangeView
  extends
    Pick<Row<'RecordVersion'>, 'recordId' | 'pageUrl' | 'at' | 'jobId' | 'fields'>,
    Pick<Row<'SeriesRecord'>, 'key'>,
    Pick<Row<'SeriesHost'>, 'host'> {
  kind: ChangeKind
  diff: FieldChange[]
  redirect?: Redirect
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

async function readChanges(
  sql: Sql,
  series: string,
  filter: ChangeFilter,
  { after, take, bytes }: { after: string | undefined; take: number; bytes?: number },
): Promise<Sized<ChangeView>[]> {
  const parameters = new Parameters()
  const changes = `select v.record_id as "recordId", r.key, h.host, v.page_url as "pageUrl", v.kind, v.at,
      v.job_id as "jobId", v.fields, coalesce(v.diff, '[]') as diff,
      ${timePosition('v.at', 'v.id')} as position, octet_length(concat(v.fields, v.diff, r.key, v.page_url)) as bytes
    from (${changesSql(series, filter, after, take, parameters)}) v
    cross join lateral (select key from records where id = v.record_id offset 0) r
    cross join lateral (select host from series_hosts where id = v.series_host_id offset 0) h
    order by v.at desc, v.id desc`
  const { rows } = await sql.query<Sized<ChangeView>>(withinBytes(changes, bytes), parameters.values)
  await addRedirects(sql, series, rows)
  return rows
}

/** Newest first. */
export function listChanges(
  sql: Sql,
  series: string,
  query: ChangeFilter & Slice,
): Promise<Listing<ChangeView>> {
  return listedWithinBytes(query, BY_TIME_AND_NUMBER, (after, take) =>
    readChanges(sql, series, query, { after, take }),
  )
}

/** All such changes, newest first. Each batch is a query of its own, so that a slow reader holds no connection. */
export async function* exportedChanges(
  sql: Sql,
  series: string,
  filter: ChangeFilter,
): AsyncGenerator<ChangeView[]> {
  let after: string | undefined
  let take = 50
  for (;;) {
    const rows = await readChanges(sql, series, filter, { after, take, bytes: BATCH_BYTES })
    after = rows.at(-1)?.position
    if (after === undefined) return
    take = Math.min(rows.length * 2, BATCH_ROWS)
    yield rows
    // Left in the driver's spent result, the rows would survive until a full collection.
    rows.length = 0
  }
}
