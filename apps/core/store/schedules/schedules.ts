import { v7 as uuid } from 'uuid'
import type { JobInput } from '../../jobs/spec.ts'
import { nextSlot, timetableProblem, type Timetable } from '../../jobs/timetable.ts'
import { RequestError } from '../../request-error.ts'
import { changeJob, saveUpdate } from '../jobs/change-job.ts'
import type { JobUpdate } from '../commit/job-update.ts'
import type { Store } from '../store.ts'
import { addStartUrls, insertJob } from '../jobs/create-job.ts'
import type { Sql } from '../db/database.ts'
import { isOutage } from '../db/outage.ts'
import { epochMs, timestamp, toJson } from '../db/rows.ts'
import { isDeadlock } from '../db/transaction.ts'

export interface ScheduleInput {
  job: JobInput
  cron?: string
  timezone?: string
  everySeconds?: number
  spreadSeconds?: number | null
  paused?: boolean
}

interface Schedule extends Timetable {
  id: string
  series: string
  job: Pick<JobInput, 'name' | 'urls' | 'spec'>
  webhookSecret: string | null
  spreadSeconds: number | null
  paused: boolean
  nextRunAt: number | null
}

interface Run {
  slot: number
  outcome: 'started' | 'skipped' | 'failed'
  jobId?: string
  message?: string
}

const SELECT_SCHEDULES = `
  SELECT id, series, job, webhook_secret AS "webhookSecret", cron, timezone, every_seconds AS "everySeconds",
         spread_seconds AS "spreadSeconds", paused, ${epochMs('next_run_at')} AS "nextRunAt"
  FROM schedules`

function notFound(id: string): RequestError {
  return new RequestError('not_found', `There is no schedule ${id}.`)
}

async function lockSchedule(sql: Sql, id: string): Promise<Schedule> {
  const { rows } = await sql.query<Schedule>(`${SELECT_SCHEDULES} WHERE id = $1 FOR NO KEY UPDATE`, [id])
  if (!rows[0]) throw notFound(id)
  return rows[0]
}

/** Checks the timetable, gives an unpaused schedule its next slot if it has none, and writes it. */
async function saveSchedule(sql: Sql, schedule: Schedule, now: number): Promise<void> {
  const problem = timetableProblem(schedule, now)
  if (problem) throw new RequestError('invalid', problem)
  const { id, series, job, webhookSecret, cron, timezone, everySeconds, spreadSeconds, paused } = schedule
  const nextRunAt = paused ? null : (schedule.nextRunAt ?? nextSlot(schedule, now))
  const columns = [
    'series',
    'job',
    'webhook_secret',
    'cron',
    'timezone',
    'every_seconds',
    'spread_seconds',
    'paused',
    'next_run_at',
  ]
  await sql.query(
    `INSERT INTO schedules (id, ${columns.join(', ')}, created_at)
     VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, ${timestamp('$10')}, ${timestamp('$11')})
     ON CONFLICT (id) DO UPDATE SET ${columns.map((column) => `${column} = excluded.${column}`).join(', ')}`,
    [
      id,
      series,
      toJson(job),
      webhookSecret,
      cron,
      timezone,
      everySeconds,
      spreadSeconds,
      paused,
      nextRunAt,
      now,
    ],
  )
}

export async function createSchedule({ database, clock }: Store, input: ScheduleInput): Promise<string> {
  const { series, webhookSecret, ...job } = input.job
  const { cron = null, timezone = 'UTC', everySeconds = null, spreadSeconds = null, paused = false } = input
  const timetable = { cron, timezone, everySeconds }
  const schedule = {
    id: uuid(),
    series,
    job,
    webhookSecret,
    ...timetable,
    spreadSeconds,
    paused,
    nextRunAt: null,
  }
  await saveSchedule(database.pool, schedule, clock.now())
  return schedule.id
}

/** The series stays when the job is edited, so that its history goes on. */
export async function updateSchedule(
  store: Store,
  id: string,
  changes: Partial<ScheduleInput>,
): Promise<void> {
  await store.database.transaction(async (sql) => {
    const old = await lockSchedule(sql, id)
    const { job, cron, everySeconds, timezone = old.timezone, paused = old.paused } = changes
    const { spreadSeconds = old.spreadSeconds } = changes
    const schedule = { ...old, timezone, paused, spreadSeconds }
    if (cron !== undefined || everySeconds !== undefined) {
      Object.assign(schedule, { cron: cron ?? null, everySeconds: everySeconds ?? null })
    }
    const isRetimed =
      schedule.cron !== old.cron || schedule.everySeconds !== old.everySeconds || timezone !== old.timezone
    if (isRetimed) schedule.nextRunAt = null
    if (job) {
      schedule.job = { name: job.name, urls: job.urls, spec: job.spec }
      schedule.webhookSecret = job.webhookSecret
    }
    await saveSchedule(sql, schedule, store.clock.now())
  })
}

/** The schedule's jobs stay, and one that is running goes on. */
export async function deleteSchedule({ database }: Store, id: string): Promise<void> {
  const { count } = await database.prisma.schedule.deleteMany({ where: { id } })
  if (count === 0) throw notFound(id)
}

async function runningJob(sql: Sql, scheduleId: string): Promise<string | undefined> {
  const { rows } = await sql.query<{ id: string }>(
    'SELECT id FROM jobs WHERE schedule_id = $1 AND finished_at IS NULL LIMIT 1',
    [scheduleId],
  )
  return rows[0]?.id
}

async function recordRun(sql: Sql, scheduleId: string, run: Run): Promise<void> {
  await sql.query(
    `INSERT INTO schedule_runs (schedule_id, slot, outcome, job_id, message)
     VALUES ($1, ${timestamp('$2')}, $3, $4, $5) ON CONFLICT DO NOTHING`,
    [scheduleId, run.slot, run.outcome, run.jobId, run.message],
  )
}

async function startRun(sql: Sql, schedule: Schedule, slot: number, now: number): Promise<JobUpdate> {
  const { id, series, webhookSecret, job } = schedule
  const update = await insertJob(sql, { ...job, series, webhookSecret }, { scheduleId: id }, now)
  await addStartUrls(sql, update, job.urls, schedule.spreadSeconds)
  await recordRun(sql, id, { slot, outcome: 'started', jobId: update.job.id })
  return update
}

export function runSchedule(store: Store, id: string): Promise<string> {
  return changeJob(store, async (sql) => {
    const schedule = await lockSchedule(sql, id)
    const running = await runningJob(sql, id)
    if (running)
      throw new RequestError(
        'conflict',
        `The schedule's last run, job ${running}, is still going. Wait for it, or cancel it.`,
      )
    const now = store.clock.now()
    return startRun(sql, schedule, now, now)
  })
}

/** A schedule that cannot tell its next slot is tried again after this long. */
const BROKEN_RETRY_MS = 3_600_000

/** Gives the lanes to wake, or null when no schedule is due. The row's lock makes a slot run once. */
async function fireOne(sql: Sql, { clock }: Store, dueBy: number): Promise<string[] | null> {
  const { rows } = await sql.query<Schedule>(
    `${SELECT_SCHEDULES} WHERE next_run_at <= ${timestamp('$1')} ORDER BY next_run_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED`,
    [dueBy],
  )
  const [schedule] = rows
  if (!schedule) return null
  const slot = schedule.nextRunAt ?? dueBy
  let next = dueBy + BROKEN_RETRY_MS
  let lanes: string[] = []
  await sql.query('SAVEPOINT run')
  try {
    const running = await runningJob(sql, schedule.id)
    const now = clock.now()
    // From now and not from the slot, so that all the slots missed during downtime make one run.
    next = nextSlot(schedule, now, slot)
    if (running) {
      await recordRun(sql, schedule.id, {
        slot,
        outcome: 'skipped',
        message: `The last run, job ${running}, was still going.`,
      })
    } else {
      lanes = await saveUpdate(sql, await startRun(sql, schedule, slot, now), now)
    }
  } catch (error) {
    if (isOutage(error) || isDeadlock(error)) throw error
    await sql.query('ROLLBACK TO SAVEPOINT run')
    const message = `The run could not be started: ${error instanceof Error ? error.message : 'unknown error'}`
    await recordRun(sql, schedule.id, { slot, outcome: 'failed', message })
  }
  await sql.query(`UPDATE schedules SET next_run_at = ${timestamp('$2')} WHERE id = $1`, [schedule.id, next])
  return lanes
}

/** Starts, or records the skip of, a run for each schedule that is due. One that fails stops no other. */
export async function fireSchedules(store: Store): Promise<void> {
  const dueBy = store.clock.now()
  const due = await store.database.pool.query(
    `SELECT 1 FROM schedules WHERE next_run_at <= ${timestamp('$1')} LIMIT 1`,
    [dueBy],
  )
  if (due.rows.length === 0) return
  for (;;) {
    const lanes = await store.database.transaction((sql) => fireOne(sql, store, dueBy))
    if (!lanes) return
    void store.queue.wake(lanes)
  }
}
