import { seriesKey } from '../../records/record.ts'
import type { Sql } from '../db/database.ts'
import { listedWithinBytes, withinBytes, type Listing, type Sized, type Slice } from './listing.ts'
import { Parameters } from './parameters.ts'
import { filterSql, orderOf, type RecordFilter } from './record-filter.ts'
import { follows, positionForm, positionSql, readPosition } from './record-position.ts'
import { shownRecord, type RecordView } from './record-view.ts'
import type { KnownSeries } from './series.ts'

/** Without `sort`, in the order in which they were first seen. */
export function listRecords(
  sql: Sql,
  series: KnownSeries,
  filter: RecordFilter,
  slice: Slice,
): Promise<Listing<RecordView>> {
  const { sort, at } = filter
  return listedWithinBytes<RecordView>(slice, positionForm(sort), async (position, take) => {
    const parameters = new Parameters()
    const after = position === undefined ? undefined : readPosition(position)
    const { join, test, sortValue } = filterSql(series.name, filter, parameters)
    const { rows } = await sql.query<Sized<RecordView>>(
      withinBytes(`select shown.*, ${positionSql(sort, 'found')} as position
        from (
          select * from (
            select r.id, r.first_seen_at, ${sortValue} as value from records r ${join}
            where r.series_key = ${parameters.add(seriesKey(series.name), 'uuid')} and ${test}) matching
          where ${follows(after, sort, parameters)} order by ${orderOf(sort, 'matching')} limit ${take}) found
        ${shownRecord('found.id', at, parameters)}
        order by ${orderOf(sort, 'found')}`),
      parameters.values,
    )
    return rows
  })
}
