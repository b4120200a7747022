import { seriesKey } from '../../records/record.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import {
  BY_TIME_AND_NUMBER,
  foundById,
  listedWithinBytes,
  olderThan,
  timePosition,
  withinBytes,
  type Listing,
  type Sized,
  type Slice,
} from './listing.ts'
import { VERSION_END } from './version-times.ts'

export interface VersionView extends Pick<Row<'RecordVersion'>, 'fields' | 'snapshotId'> {
  from: Date
  to: Date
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
  await foundById('record in this series', id, async () => {
    const { rows } = await sql.query('select id from records where id = $1 and series_key = $2', [
      id,
      seriesKey(series),
    ])
    return rows[0]
  })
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
