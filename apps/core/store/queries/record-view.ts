import { seriesKey } from '../../records/record.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { LAST_SEEN } from '../records/last-seen.ts'
import { foundById } from './listing.ts'
import { Parameters } from './parameters.ts'
import { versionAt } from './record-filter.ts'
import { LAST_PAGE_URL } from './record-search.ts'
import { CHANGED_BY_THEN, lastSeenBy, latestChange } from './version-times.ts'

export interface RecordView
  extends
    Pick<Row<'SeriesRecord'>, 'id' | 'key' | 'fields' | 'state'>,
    Pick<Row<'SeriesRecord'>, 'firstSeenAt' | 'lastSeenAt' | 'changedAt' | 'goneAt'>,
    Pick<Row<'SeriesHost'>, 'host' | 'headers'>,
    Pick<Row<'SeriesPage'>, 'meta'>,
    Pick<Row<'RecordVersion'>, 'pageUrl'> {}

const AS_IT_IS = `r.fields, r.state, ${LAST_SEEN} as "lastSeenAt", r.changed_at as "changedAt", r.gone_at as "goneAt",
  coalesce(p.url, ${LAST_PAGE_URL}) as "pageUrl"`

function asItWas(time: string): string {
  return `v.fields, v.state, v.page_url as "pageUrl", ${lastSeenBy(time)} as "lastSeenAt", ${CHANGED_BY_THEN} as "changedAt",
    case when v.state = 'gone' then coalesce(${latestChange(`= 'gone'`)}, v.at) end as "goneAt"`
}

/** SQL for the RecordView of the record with this id, and its size as `bytes`. */
export function shownRecord(id: string, at: Date | undefined, parameters: Parameters): string {
  const time = at && parameters.add(at, 'timestamptz')
  // OFFSET 0 keeps this a look-up by key, whatever number of rows the planner expects.
  return `select r.id, r.key, h.host, h.headers, p.meta, r.first_seen_at as "firstSeenAt", ${time ? asItWas(time) : AS_IT_IS},
      octet_length(concat(${time ? 'v' : 'r'}.fields, r.key, p.url, p.meta, h.headers)) as bytes
    from records r ${time ? versionAt(time) : ''}
    join series_hosts h on h.id = r.series_host_id
    left join series_pages p on p.series_host_id = r.series_host_id and p.url_key = r.url_key
    where r.id = ${id} offset 0`
}

export function findRecord(sql: Sql, series: string, id: string): Promise<RecordView> {
  return foundById('record in this series', id, async () => {
    const { rows } = await sql.query<RecordView & { bytes: number }>(
      shownRecord('(select id from records where id = $1 and series_key = $2)', undefined, new Parameters()),
      [id, seriesKey(series)],
    )
    if (!rows[0]) return undefined
    const { bytes: _, ...record } = rows[0]
    return record
  })
}
