import { RequestError } from '../../request-error.ts'
import type { Database, Sql } from '../db/database.ts'
import { BATCH_BYTES, BATCH_ROWS, withinBytes } from './listing.ts'
import { Parameters } from './parameters.ts'
import { filterSql, hostIds, orderOf, type RecordFilter } from './record-filter.ts'
import { STORED_SNAPSHOT, type VersionView } from './record-history.ts'
import { shownRecord, type RecordView } from './record-view.ts'
import { lastSeenBy, VERSION_END } from './version-times.ts'

export interface ExportFilter extends RecordFilter {
  /** Only the records, or the versions, that this job wrote. */
  jobId?: string
  /** Only versions that lasted into this interval. */
  from?: Date
  to?: Date
}

export interface ExportedVersion extends VersionView, Pick<RecordView, 'key' | 'host' | 'pageUrl'> {
  recordId: string
  jobId: string | null
}

/** Record ids in their order, packed end to end: a million take 16 MB. */
export type PackedIds = Buffer[]

const ID_BYTES = 16
const SELECTION_TIMEOUT_MS = 600_000

const UNPACKED_IDS = `(select place, encode(substring($1::bytea from place * ${ID_BYTES} + 1 for ${ID_BYTES}), 'hex')::uuid as id
  from generate_series(0, length($1::bytea) / ${ID_BYTES} - 1) place)`

/**
 * Filters and sorts once. Doing that for each batch would take quadratic time, and a record that changed
 * meanwhile could move past the reader, and come twice or never.
 */
export async function selectRecords(
  database: Database,
  series: string,
  filter: ExportFilter,
): Promise<PackedIds> {
  const parameters = new Parameters()
  const { join, test, sortValue } = filterSql(series, filter, parameters)
  const ofJob =
    filter.jobId === undefined
      ? ''
      : `and exists (select from record_versions where record_id = r.id and job_id = ${parameters.add(filter.jobId, 'uuid')})`
  const query = {
    text: `select string_agg(uuid_send(id), '' order by place) as ids
      from (
        select id, row_number() over (order by ${orderOf(filter.sort, 'matching')}) - 1 as place
        from (
          select r.id, r.first_seen_at, ${sortValue} as value from records r ${join}
          where r.series_host_id in (${hostIds(series, filter.host, parameters)}) and ${test} ${ofJob}
          offset 0) matching) numbered
      group by place / ${BATCH_ROWS} order by place / ${BATCH_ROWS}`,
    values: parameters.values,
    query_timeout: SELECTION_TIMEOUT_MS,
  }
  const { rows } = await database.pool.query<{ ids: Buffer }>(query)
  return rows.map(({ ids }) => ids)
}

export function deletedMeanwhile(): RequestError {
  return new RequestError('conflict', 'Records were deleted during the export. Start it again.')
}

/** Each batch is a query of its own, so that a slow reader holds no connection. */
export async function* exportedRecords(
  sql: Sql,
  selected: PackedIds,
  at?: Date,
): AsyncGenerator<RecordView[]> {
  for (let ids of selected) {
    let take = BATCH_ROWS
    while (ids.length > 0) {
      const parameters = new Parameters()
      parameters.add(ids.subarray(0, take * ID_BYTES), 'bytea')
      const { rows } = await sql.query<RecordView & { place: number }>(
        withinBytes(
          `select wanted.place, shown.* from (${UNPACKED_IDS} order by place offset 0) wanted
           cross join lateral (${shownRecord('wanted.id', at, parameters)}) shown order by wanted.place`,
          BATCH_BYTES,
        ),
        parameters.values,
      )
      if (rows.at(-1)?.place !== rows.length - 1) throw deletedMeanwhile()
      ids = ids.subarray(rows.length * ID_BYTES)
      take = rows.length * 2
      yield rows
      // Left in the driver's spent result, the rows would survive until a full collection.
      rows.length = 0
    }
  }
}

type VersionRow = ExportedVersion & { place: number; versionId: string }

async function readVersions(
  sql: Sql,
  ids: Buffer,
  filter: ExportFilter,
  after: VersionRow | undefined,
  take: number,
): Promise<VersionRow[]> {
  const parameters = new Parameters()
  parameters.add(ids, 'bytea')
  const time = filter.at && parameters.add(filter.at, 'timestamptz')
  const tests = [`v.state = 'present'`]
  if (time) tests.push(`v.at <= ${time}`)
  if (filter.to) tests.push(`v.at <= ${parameters.add(filter.to, 'timestamptz')}`)
  if (filter.from) tests.push(`${VERSION_END} >= ${parameters.add(filter.from, 'timestamptz')}`)
  if (filter.jobId !== undefined) tests.push(`v.job_id = ${parameters.add(filter.jobId, 'uuid')}`)
  if (after) {
    const position = `(${parameters.add(after.from, 'timestamptz')}, ${parameters.add(after.versionId, 'bigint')})`
    tests.push(`(wanted.place > 0 or (v.at, v.id) > ${position})`)
  }
  const { rows } = await sql.query<VersionRow>(
    withinBytes(
      `select wanted.place, shown.* from (${UNPACKED_IDS} order by place offset 0) wanted
       cross join lateral (
         select v.id as "versionId", r.id as "recordId", r.key, h.host, v.page_url as "pageUrl", v.fields,
           v.at as "from", ${time ? lastSeenBy(time) : VERSION_END} as "to", v.job_id as "jobId",
           ${STORED_SNAPSHOT} as "snapshotId", octet_length(concat(v.fields, r.key, v.page_url)) as bytes
         from records r join series_hosts h on h.id = r.series_host_id join record_versions v on v.record_id = r.id
         where r.id = wanted.id and ${tests.join(' and ')} order by v.at, v.id limit ${take}) shown
       order by wanted.place, shown."from", shown."versionId" limit ${take}`,
      BATCH_BYTES,
    ),
    parameters.values,
  )
  return rows
}

async function checkAllStored(sql: Sql, ids: Buffer): Promise<void> {
  const { rows } = await sql.query(
    `select from ${UNPACKED_IDS} wanted where (select id from records where id = wanted.id) is null limit 1`,
    [ids],
  )
  if (rows.length > 0) throw deletedMeanwhile()
}

/** Record by record, each with its oldest version first. */
export async function* exportedVersions(
  sql: Sql,
  selected: PackedIds,
  filter: ExportFilter,
): AsyncGenerator<ExportedVersion[]> {
  let take = 50
  for (const allIds of selected) {
    let ids = allIds
    let after: VersionRow | undefined
    for (;;) {
      const rows = await readVersions(sql, ids, filter, after, take)
      after = rows.at(-1)
      if (!after) break
      ids = ids.subarray(after.place * ID_BYTES)
      take = Math.min(Math.max(rows.length * 2, 50), BATCH_ROWS)
      yield rows
      rows.length = 0
    }
    await checkAllStored(sql, allIds)
  }
}
