import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'

export const SCHEDULES_SHOWN = 20

type Timing = 'cron' | 'timezone' | 'everySeconds' | 'spreadSeconds' | 'paused' | 'nextRunAt'

export interface SeriesSchedule extends Pick<Row<'Schedule'>, 'id' | Timing> {
  name: string | null
  urlCount: number
  alertCount: number
}

interface Scheduled {
  schedules: SeriesSchedule[]
  scheduleCount: number
  firstUrl: string
}

type ScheduleRow = SeriesSchedule & Omit<Scheduled, 'schedules'> & { series: string }

/** The schedules of each series, oldest first. Of too many, those that are due soonest are kept. */
export async function schedulesOf(sql: Sql, names: string[]): Promise<Map<string, Scheduled>> {
  const { rows } = await sql.query<ScheduleRow>(
    `select id, series, j.name, cron, timezone, every_seconds as "everySeconds",
       spread_seconds as "spreadSeconds", paused, next_run_at as "nextRunAt", "scheduleCount",
       json_array_length(j.urls) as "urlCount", j.urls #>> '{0,url}' as "firstUrl",
       coalesce(json_array_length(j.spec -> 'alerts'), 0) as "alertCount"
     from (select *, (count(*) over (partition by series))::int as "scheduleCount",
         row_number() over (partition by series order by next_run_at, id) as place
       from schedules where series = any($1)) s, json_to_record(job) as j (name text, urls json, spec json)
     where place <= ${SCHEDULES_SHOWN} order by id`,
    [names],
  )
  const bySeries = new Map<string, Scheduled>()
  for (const { series, scheduleCount, firstUrl, ...schedule } of rows) {
    const scheduled = bySeries.get(series) ?? { schedules: [], scheduleCount, firstUrl }
    scheduled.schedules.push(schedule)
    bySeries.set(series, scheduled)
  }
  return bySeries
}
