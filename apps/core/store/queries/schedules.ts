import type { JobStatus } from '../../jobs/outcomes.ts'
import type { JobSpec, StartUrl } from '../../jobs/spec.ts'
import type { Db, Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { scheduleTag } from '../edit-tags.ts'
import { BY_ID, BY_NUMBER, foundById, listed, type Listing, type Placed, type Slice } from './listing.ts'
import { urlPattern } from './url-search.ts'

export interface RunView extends Omit<Row<'ScheduleRun'>, 'scheduleId'> {
  jobStatus: JobStatus | null
}

type Unlisted =
  | 'job'
  | 'webhookSecret'
  | 'headersKey'
  | 'droppedUrls'
  | 'overdueAt'
  | 'revision'
  | 'idempotencyKey'
  | 'requestHash'

export interface ScheduleSummary extends Omit<Row<'Schedule'>, Unlisted> {
  name: string | null
  urlCount: number
  skippedRuns: number
  lastRun: RunView | null
}

export interface ScheduleView extends ScheduleSummary {
  job: JobSpec & { name: string | null; urls: StartUrl[] }
}

type SummaryRow = Omit<ScheduleSummary, 'lastRun'> & {
  lastRun: (Omit<RunView, 'slot'> & { slot: string }) | null
}

const RUNS = `
  select r.slot, r.outcome, j.id as "jobId", j.status as "jobStatus", r.message
  from schedule_runs r left join jobs j on j.id = r.job_id and j.deleted_at is null`

/** In SQL, since Prisma would load each schedule's whole list of URLs and all of its runs. */
const SUMMARY_COLUMNS = `
  id, job ->> 'name' as name, series, json_array_length(job -> 'urls') as "urlCount", cron, timezone,
  every_seconds as "everySeconds", spread_seconds as "spreadSeconds", paused, next_run_at as "nextRunAt",
  created_at as "createdAt",
  (select count(*)::int from schedule_runs where schedule_id = s.id and outcome = 'skipped') as "skippedRuns",
  (select to_json(run) from (${RUNS} where r.schedule_id = s.id order by r.slot desc limit 1) run) as "lastRun"`

function lastRunOf({ lastRun }: SummaryRow): RunView | null {
  return lastRun && { ...lastRun, slot: new Date(lastRun.slot) }
}

export async function getSchedule(sql: Sql, id: string): Promise<{ schedule: ScheduleView; tag: string }> {
  const { revision, ...row } = await foundById('schedule', id, async () => {
    const query = `select ${SUMMARY_COLUMNS}, job, revision from schedules s where id = $1`
    return (await sql.query<SummaryRow & Pick<Row<'Schedule'>, 'job' | 'revision'>>(query, [id])).rows[0]
  })
  const { name, urls, spec } = row.job
  const schedule = { ...row, lastRun: lastRunOf(row), job: { name, urls, ...spec } }
  return { schedule, tag: scheduleTag({ id: row.id, revision }) }
}

export function getScheduleSeries({ prisma }: Db, id: string): Promise<{ id: string; series: string }> {
  return foundById('schedule', id, () =>
    prisma.schedule.findFirst({ where: { id }, select: { id: true, series: true } }),
  )
}

export function listSchedules(sql: Sql, slice: Slice): Promise<Listing<ScheduleSummary>> {
  return listed(slice, BY_ID, async (after, take) => {
    const { rows } = await sql.query<Placed<SummaryRow>>(
      `select ${SUMMARY_COLUMNS}, id as position from schedules s
       where $1::uuid is null or id < $1 order by id desc limit $2`,
      [after, take],
    )
    return rows.map((row) => ({ ...row, lastRun: lastRunOf(row) }))
  })
}

export function listRuns(sql: Sql, scheduleId: string, slice: Slice): Promise<Listing<RunView>> {
  return listed(slice, BY_NUMBER, async (after, take) => {
    const { rows } = await sql.query<RunView>(
      `${RUNS} where r.schedule_id = $1 and ($2::timestamptz is null or r.slot < $2) order by r.slot desc limit $3`,
      [scheduleId, after && new Date(Number(after)), take],
    )
    return rows.map((row) => ({ ...row, position: String(row.slot.getTime()) }))
  })
}

/** In the order of the list. `q` is looked for in the URL, as typed and percent-encoded, and in its meta. */
export async function listScheduleUrls(
  sql: Sql,
  id: string,
  { q = '', ...slice }: Slice & { q?: string },
): Promise<Listing<StartUrl>> {
  const { items, nextCursor } = await listed(slice, BY_NUMBER, async (after, take) => {
    const { rows } = await sql.query<Placed<{ entry: StartUrl }>>(
      `select entry, place::text as position
       from schedules, json_array_elements(job -> 'urls') with ordinality as listed (entry, place)
       where id = $1 and place > $2 and ($3 = '' or entry ->> 'url' ~* $3 or strpos(lower(entry ->> 'meta'), lower($4)) > 0)
       order by place limit $5`,
      [id, after ?? 0, urlPattern(q), q.trim(), take],
    )
    return rows
  })
  return { items: items.map(({ entry }) => entry), nextCursor }
}
