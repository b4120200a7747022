import type { Row } from '../db/models.ts'
import { LAST_SEEN } from '../records/last-seen.ts'
import type { Parameters } from './parameters.ts'
import { versionAt } from './record-filter.ts'
import { lastSeenBy } from './version-times.ts'

export interface RecordView
  extends
    Pick<Row<'SeriesRecord'>, 'id' | 'key' | 'fields' | 'state'>,
    Pick<Row<'SeriesRecord'>, 'firstSeenAt' | 'lastSeenAt' | 'changedAt' | 'goneAt'>,
    Pick<Row<'SeriesHost'>, 'host' | 'headers'>,
    Pick<Row<'SeriesPage'>, 'meta'>,
    Pick<Row<'RecordVersion'>, 'pageUrl'> {}

const AS_IT_IS = `r.fields, r.state, ${LAST_SEEN} as "lastSeenAt", r.changed_at as "changedAt", r.gone_at as "goneAt",
  coalesce(p.url, (
    select page_url from record_versions where record_id = r.id order by at desc, id desc limit 1)) as "pageUrl"`

function latestChange(kinds: string): string {
  return `(select max(at) from record_versions where record_id = r.id and at <= v.at and kind ${kinds})`
}

function asItWas(time: string): string {
  return `v.fields, v.state, v.page_url as "pageUrl", ${lastSeenBy(time)} as "lastSeenAt",
    coalesce(${latestChange('is not null')}, case when r.changed_at <= v.at then r.changed_at end, r.first_seen_at)
      as "changedAt",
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
