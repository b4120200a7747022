import type { FieldChange } from '../../records/record.ts'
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
import { findRecord } from './record-view.ts'
import { VERSION_END } from './version-times.ts'
import { PAGE_WARNING, warnOfRedirects, type WarnedVersion } from './version-warnings.ts'

export interface VersionView extends Pick<Row<'RecordVersion'>, 'fields' | 'snapshotId'> {
  from: Date
  to: Date
}

export interface TimelineEntry extends WarnedVersion, Pick<Row<'RecordVersion'>, 'fields' | 'jobId'> {
  diff: FieldChange[]
}

/** SQL for the snapshot of the version `v`, unless it has been deleted. */
export const STORED_SNAPSHOT = '(select id from snapshots where id = v.snapshot_id)'

/** Newest first. A time in which the record was gone or unwatched shows as a gap. */
export async function listRecordHistory(
  sql: Sql,
  series: string,
  id: string,
  slice: Slice,
): Promise<Listing<VersionView>> {
  await findRecord(sql, series, id)
  return listedWithinBytes<VersionView>(slice, BY_TIME_AND_NUMBER, async (after, take) => {
    const { rows } = await sql.query<Sized<VersionView>>(
      withinBytes(`select v.fields, v.at as "from", ${VERSION_END} as "to", ${STORED_SNAPSHOT} as "snapshotId",
          ${timePosition('v.at', 'v.id')} as position, octet_length(v.fields::text) as bytes
        from record_versions v join records r on r.id = v.record_id
        where v.record_id = $1 and v.state = 'present' and ${olderThan('v.at', 'v.id', '$2', 'bigint')}
        order by v.at desc, v.id desc limit $3`),
      [id, after, take],
    )
    return rows
  })
}

/** As the history, with an entry also for each time that the record went or was no longer watched. */
export async function listRecordTimeline(
  sql: Sql,
  series: string,
  id: string,
  slice: Slice,
): Promise<Listing<TimelineEntry>> {
  await findRecord(sql, series, id)
  return listedWithinBytes<TimelineEntry>(slice, BY_TIME_AND_NUMBER, async (after, take) => {
    const { rows } = await sql.query<Sized<TimelineEntry>>(
      withinBytes(`select v.state, v.kind, v.at as "from", case when v.state = 'present' then ${VERSION_END} end as "to",
          v.page_url as "pageUrl", v.fields, coalesce(v.diff, '[]') as diff, v.job_id as "jobId", ${PAGE_WARNING} as warning,
          ${timePosition('v.at', 'v.id')} as position, octet_length(concat(v.fields, v.diff, v.page_url)) as bytes
        from record_versions v join records r on r.id = v.record_id
        where v.record_id = $1 and ${olderThan('v.at', 'v.id', '$2', 'bigint')}
        order by v.at desc, v.id desc limit $3`),
      [id, after, take],
    )
    await warnOfRedirects(sql, series, rows)
    return rows
  })
}
