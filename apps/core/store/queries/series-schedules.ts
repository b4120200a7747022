import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'

export const SCHEDULES_SHOWN = 20

type Timing = 'cron' | 'timezone' | 'everySeconds' | 'spreadSeconds' | 'paused' | 'nextRunAt'

export interface SeriesSchedule extends Pick<Row<'Schedule'>, 'id' | 'series' | Timing> {
  name: string | null
  urlCount: number
  alertCount: number
  /** All the schedules of its series. */
  scheduleCount: number
}

/** The first schedules of each series. Those that are due soonest are kept, and given oldest first. */
export async function schedulesOf(sql: Sql, series: string[]): Promise<SeriesSchedule[]> {
  const { rows } = await sql.query<SeriesSchedule>(
    `select id, series, job ->> 'name' as name, cron, timezone, every_seconds as "everySeconds",
       spread_seconds as "spreadSeconds", paused, next_run_at as "nextRunAt", "scheduleCount",
       json_array_length(job -> 'urls') as "urlCount",
       coalesce(json_array_length(job #> '{spec,alerts}'), 0) as "alertCount"
     from (select *, (count(*) over (partition by series))::int as "scheduleCount",
         row_number() over (partition by series order by next_run_at, id) as place
       from schedules where series = any($1)) s
     where place <= ${SCHEDULES_SHOWN} order by id`,
    [series],
  )
  return rows
}
