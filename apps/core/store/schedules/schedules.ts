import { v7 as uuid } from 'uuid'
import type { JobInput } from '../../jobs/spec.ts'
import { nextSlot, timetableProblem, type Timetable } from '../../jobs/timetable.ts'
import { RequestError } from '../../request-error.ts'
import { checkAlertChannels } from '../alerts/channels.ts'
import type { Db } from '../db/database.ts'
import { typed, type Row } from '../db/models.ts'
import { jsonValue } from '../db/rows.ts'
import type { Idempotency } from '../idempotency.ts'
import { noteSeries } from '../records/series.ts'

export interface ScheduleInput {
  job: JobInput
  cron?: string
  timezone?: string
  everySeconds?: number
  spreadSeconds?: number | null
  paused?: boolean
}

export interface ScheduleOrigin {
  isSeriesNamed: boolean
  idempotency?: Idempotency
}

export async function readSchedule({ prisma }: Db, id: string): Promise<Row<'Schedule'>> {
  const schedule = await prisma.schedule.findUnique({ where: { id } })
  if (!schedule) throw new RequestError('not_found', `There is no schedule ${id}.`)
  return typed('Schedule', schedule)
}

export async function lockSchedule(db: Db, id: string): Promise<Row<'Schedule'>> {
  await db.query('SELECT 1 FROM schedules WHERE id = $1 FOR NO KEY UPDATE', [id])
  return readSchedule(db, id)
}

/** Checks the timetable, and gives its next run time. `stored` is the one that it replaces. */
export function firstRunAt(timetable: Timetable, now: number, stored?: Timetable): Date {
  const problem = timetableProblem(timetable, now, stored)
  if (problem) throw new RequestError('invalid', problem)
  return new Date(nextSlot(timetable, now))
}

/**
 * A series that was only derived from the job's URLs gives way to the schedule's id. Two schedules that
 * start alike would otherwise share their records, whatever either is edited into.
 */
export async function insertSchedule(
  db: Db,
  input: ScheduleInput,
  { isSeriesNamed, idempotency }: ScheduleOrigin,
  now: number,
): Promise<string> {
  const { job, cron = null, timezone = 'UTC', everySeconds = null, spreadSeconds, paused } = input
  const { name, urls, spec, webhookSecret } = job
  const timetable = { cron, timezone, everySeconds }
  await checkAlertChannels(db, spec)
  const id = uuid()
  const series = isSeriesNamed ? job.series : id
  const nextRunAt = firstRunAt(timetable, now)
  await db.prisma.schedule.createMany({
    data: {
      id,
      series,
      job: jsonValue({ name, urls, spec }),
      webhookSecret,
      ...timetable,
      spreadSeconds,
      paused,
      nextRunAt: paused ? null : nextRunAt,
      idempotencyKey: idempotency?.key,
      requestHash: idempotency?.requestHash,
      createdAt: new Date(now),
    },
  })
  await noteSeries(db, series, spec)
  return id
}
