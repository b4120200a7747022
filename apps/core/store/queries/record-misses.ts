import { isPageByKey } from '../jobs/page-by-key.ts'

const RUNS_SEARCHED = 10

const NOT_ON_PAGE = `json_build_object('code', 'not_on_page', 'message', 'Its page was read, and did not have it.')`

/** A run of a few other URLs says nothing about this record, however it went. */
const WAS_LOOKED_FOR = `run.kind = 'crawl' and (run.schedule_id is not null or run.spec ->> 'sitemaps' <> 'false' or exists (
  select from series_pages home, pages
  where home.series_host_id = r.series_host_id and home.url_key = r.url_key and ${isPageByKey('run.id', 'home.entry_key')}))`

/**
 * SQL for why the latest run that looked for the present record `r`, of the host `h`, did not see it: a Reason, or
 * null if none has missed it since `lastSeen`. With `time`, only the runs that had ended by then count.
 */
export function whyMissed(lastSeen: string, time?: string): string {
  return `(select reason from (
      select run.id, case
          when page.outcome in ('failed', 'skipped')
            then json_build_object('code', page.reason_code, 'message', page.reason_message)
          when run.finished_at is null then null
          when page.outcome = 'fetched' then coalesce(
            (select warning from json_array_elements(page.warnings) warning
              where warning ->> 'code' = 'redirected' and not page.from_snapshot limit 1),
            case when r.missing_since <= run.finished_at then ${NOT_ON_PAGE} end)
          when ${WAS_LOOKED_FOR} then (select gap from job_hosts where job_id = run.id and host = h.host)
        end as reason
      from (
        select * from (
          select id, kind, schedule_id, spec, started_at, created_at, finished_at from jobs
          where series = h.series and kind <> 'reextract' and deleted_at is null ${time ? `and finished_at <= ${time}` : ''}
          order by id desc limit ${RUNS_SEARCHED}) latest
        where coalesce(started_at, created_at) > ${lastSeen}) run
      left join lateral (select * from pages where ${isPageByKey('run.id', 'r.url_key')} limit 1) page on true
      offset 0) looks
    where reason is not null order by id desc limit 1)`
}
