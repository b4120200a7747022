import { v7 as uuid } from 'uuid'
import type { JobInput } from '../../jobs/spec.ts'
import { nextSlot, timetableProblem, type Timetable } from '../../jobs/timetable.ts'
import { RequestError } from '../../request-error.ts'
import type { Db } from '../db/database.ts'
import { typed, type Row } from '../db/models.ts'
import { jsonValue } from '../db/rows.ts'
import type { Store } from '../store.ts'

export interface ScheduleInput {
  job: JobInput
  cron?: string
  timezone?: string
  everySeconds?: number
  spreadSeconds?: number | null
  paused?: boolean
}

function notFound(id: string): RequestError {
  return new RequestError('not_found', `There is no schedule ${id}.`)
}

export async function lockSchedule(db: Db, id: string): Promise<Row<'Schedule'>> {
  await db.query('SELECT 1 FROM schedules WHERE id = $1 FOR NO KEY UPDATE', [id])
  const schedule = await db.prisma.schedule.findUnique({ where: { id } })
  if (!schedule) throw notFound(id)
  return typed('Schedule', schedule)
}

/** Checks the timetable, and gives its next run time. */
function firstRunAt(timetable: Timetable, now: number): Date {
  const problem = timetableProblem(timetable, now)
  if (problem) throw new RequestError('invalid', problem)
  return new Date(nextSlot(timetable, now))
}

function jobColumns({ name, urls, spec, webhookSecret }: JobInput): {
  job: ReturnType<typeof jsonValue>
  webhookSecret: string | null
} {
  return { job: jsonValue({ name, urls, spec }), webhookSecret }
}

export async function createSchedule({ database, clock }: Store, input: ScheduleInput): Promise<string> {
  const { job, cron = null, timezone = 'UTC', everySeconds = null, spreadSeconds, paused } = input
  const timetable = { cron, timezone, everySeconds }
  const now = clock.now()
  const nextRunAt = firstRunAt(timetable, now)
  const { id } = await database.prisma.schedule.create({
    data: {
      id: uuid(),
      series: job.series,
      ...jobColumns(job),
      ...timetable,
      spreadSeconds,
      paused,
      nextRunAt: paused ? null : nextRunAt,
      createdAt: new Date(now),
    },
    select: { id: true },
  })
  return id
}

/** The series stays when the job is edited, so that its history goes on. */
export async function updateSchedule(
  store: Store,
  id: string,
  changes: Partial<ScheduleInput>,
): Promise<void> {
  await store.database.transaction(async (db) => {
    const old = await lockSchedule(db, id)
    const { job, spreadSeconds, timezone = old.timezone, paused = old.paused } = changes
    const hasNewTiming = changes.cron !== undefined || changes.everySeconds !== undefined
    const { cron = null, everySeconds = null } = hasNewTiming ? changes : old
    const timetable = { cron, everySeconds, timezone }
    const first = firstRunAt(timetable, store.clock.now())
    const isRetimed = cron !== old.cron || everySeconds !== old.everySeconds || timezone !== old.timezone
    const nextRunAt = isRetimed ? first : (old.nextRunAt ?? first)
    await db.prisma.schedule.updateMany({
      where: { id },
      data: {
        ...(job && jobColumns(job)),
        ...timetable,
        spreadSeconds,
        paused,
        nextRunAt: paused ? null : nextRunAt,
      },
    })
  })
}

/** The schedule's jobs stay, and one that is running goes on. */
export async function deleteSchedule({ database }: Store, id: string): Promise<void> {
  const { count } = await database.prisma.schedule.deleteMany({ where: { id } })
  if (count === 0) throw notFound(id)
}
