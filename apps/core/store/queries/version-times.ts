import { LAST_SEEN } from '../records/last-seen.ts'

/** SQL for the last time that the record `r` was seen as its version `v` has it. */
export const VERSION_END = `greatest(v.at, coalesce((
  select coalesce(next.previous_seen_at, v.at) from record_versions next
  where next.record_id = v.record_id and (next.at, next.id) > (v.at, v.id)
  order by next.at, next.id limit 1), ${LAST_SEEN}))`

const RUNS_SEARCHED = 5

/**
 * The same as it was known at `time`, with the record's host as `h`. Sightings within a version are not
 * stored, so for a version that lasted longer this is the last fetch of its page that a run still shows.
 */
export function lastSeenBy(time: string): string {
  const lastFetch = `select max(fetched.fetched_at)
    from (select id from jobs where series = h.series and kind <> 'reextract' and created_at <= ${time}
      order by id desc limit ${RUNS_SEARCHED}) run
    cross join lateral (
      select fetched_at from pages where job_id = run.id and url_key = r.url_key and outcome = 'fetched' limit 1) fetched
    where fetched.fetched_at <= ${time}`
  return `case when v.state <> 'present' then coalesce(v.previous_seen_at, v.at) else (
    select case when ended.at <= ${time} then ended.at else greatest(v.at, (${lastFetch})) end
    from (select ${VERSION_END} as at offset 0) ended) end`
}

/** SQL for the time of the record's latest change of these kinds, up to its version `v`. */
export function latestChange(kinds: string): string {
  return `(select max(at) from record_versions where record_id = r.id and at <= v.at and kind ${kinds})`
}

export const CHANGED_BY_THEN = `coalesce(${latestChange('is not null')},
  case when r.changed_at <= v.at then r.changed_at end, r.first_seen_at)`
