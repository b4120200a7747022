import { OVERDUE_AFTER } from '../alerts/overdue.ts'

/** Why a person should look at a series. */
export const ATTENTION_CODES = ['warnings', 'run_not_whole', 'run_missed'] as const

export type AttentionCode = (typeof ATTENTION_CODES)[number]

function lastEndedCrawl(test: string): string {
  return `select id from jobs where ${test} and kind = 'crawl' and finished_at is not null and deleted_at is null
    order by id desc limit 1`
}

/** A retry takes up what failed, but not what a cap left out. */
const IS_MENDED = `coalesce(j.reason ->> 'code', '') <> 'capped' and exists (
  select from jobs retry where retry.series = j.series and retry.id > j.id and retry.kind = 'retry'
    and retry.status = 'completed' and retry.reason is null and retry.deleted_at is null)`

const IS_NOT_WHOLE = `j.status <> 'cancelled'
  and (j.reason is not null or exists (select from job_hosts where job_id = j.id and gap is not null))
  and not (${IS_MENDED})`

/**
 * SQL tests for a series `s`. No index leads from a series to its schedules, so those are tested as one set.
 * Each schedule's last run counts, so that one that works cannot hide one that fails.
 */
const TESTS: Record<AttentionCode, string> = {
  warnings: `exists (select from series_hosts where series = s.name and json_array_length(warnings) > 0)`,
  run_not_whole: `exists (select from jobs j where j.id = (${lastEndedCrawl('series = s.name')}) and ${IS_NOT_WHOLE})
    or s.name in (select c.series from schedules c
      cross join lateral (${lastEndedCrawl('schedule_id = c.id')}) latest join jobs j on j.id = latest.id
      where not c.paused and c.series in (select series from schedules group by 1 having count(*) > 1)
        and ${IS_NOT_WHOLE})`,
  run_missed: `s.name in (select series from schedules c where not paused
    and (next_run_at < now() - ${OVERDUE_AFTER}
      or (select outcome from schedule_runs where schedule_id = c.id order by slot desc limit 1) <> 'started'))`,
}

export const NEEDS_ATTENTION = `(${Object.values(TESTS).join(' or ')})`

export const ATTENTION = `array_remove(array[${ATTENTION_CODES.map(
  (code) => `case when ${TESTS[code]} then '${code}' end`,
).join(', ')}], null)`
