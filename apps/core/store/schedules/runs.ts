import { nextSlot } from '../../jobs/timetable.ts'
import { RequestError } from '../../request-error.ts'
import type { JobUpdate } from '../commit/job-update.ts'
import { lockJob } from '../commit/lock-jobs.ts'
import type { Db } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { isDeadlock, isOutage } from '../db/outage.ts'
import { timestamp } from '../db/rows.ts'
import { madeEarlier, type Idempotency } from '../idempotency.ts'
import { changeJob, saveUpdate } from '../jobs/change-job.ts'
import { insertJob } from '../jobs/create-job.ts'
import { addStartUrls } from '../jobs/start-pages.ts'
import type { Store } from '../store.ts'
import { lockSchedule, readSchedule } from './schedules.ts'

type Run = Pick<Row<'ScheduleRun'>, 'outcome'> & { jobId?: string; message?: string }

/** A schedule whose next run time cannot be worked out is tried again after this long. */
const BROKEN_RETRY_MS = 3_600_000

async function runningJob({ prisma }: Db, scheduleId: string): Promise<string | undefined> {
  const job = await prisma.job.findFirst({ where: { scheduleId, finishedAt: null }, select: { id: true } })
  return job?.id
}

async function recordRun({ prisma }: Db, scheduleId: string, slot: number, run: Run): Promise<void> {
  await prisma.scheduleRun.createMany({
    data: { scheduleId, slot: new Date(slot), ...run },
    skipDuplicates: true,
  })
}

export async function startRun(
  db: Db,
  schedule: Row<'Schedule'>,
  slot: number,
  now: number,
  idempotency?: Idempotency,
): Promise<JobUpdate> {
  const { id, series, webhookSecret, headersKey, job } = schedule
  const update = await insertJob(
    db,
    { ...job, series, webhookSecret },
    { scheduleId: id, headersKey, idempotency },
    now,
  )
  await addStartUrls(db, update, job.urls, schedule.spreadSeconds)
  await recordRun(db, id, slot, { outcome: 'started', jobId: update.job.id })
  return update
}

export function runSchedule(store: Store, id: string, idempotency?: Idempotency): Promise<string> {
  return changeJob(store, async (db) => {
    const earlier = await madeEarlier(db, 'jobs', idempotency)
    if (earlier) return lockJob(db, earlier)
    const schedule = await lockSchedule(db, id)
    const running = await runningJob(db, id)
    if (running) {
      throw new RequestError(
        'conflict',
        `The schedule's last run, job ${running}, is still going. Wait for it, or cancel it.`,
      )
    }
    const now = store.clock.now()
    return startRun(db, schedule, now, now, idempotency)
  })
}

/** Gives the lanes to wake, or null when no schedule is due. The row's lock makes each run start once. */
async function fireOne(db: Db, { clock }: Store, dueBy: number): Promise<string[] | null> {
  const { rows } = await db.query<Pick<Row<'Schedule'>, 'id'>>(
    `SELECT id FROM schedules WHERE next_run_at <= ${timestamp('$1')}
     ORDER BY next_run_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED`,
    [dueBy],
  )
  if (!rows[0]) return null
  const schedule = await readSchedule(db, rows[0].id)
  const { id } = schedule
  const slot = schedule.nextRunAt?.getTime() ?? dueBy
  let next = dueBy + BROKEN_RETRY_MS
  let lanes: string[] = []
  await db.query('SAVEPOINT run')
  try {
    const running = await runningJob(db, id)
    const now = clock.now()
    // Counted from now and not from the due time, so that all the runs missed during downtime become one.
    next = nextSlot(schedule, now, slot)
    if (running)
      await recordRun(db, id, slot, {
        outcome: 'skipped',
        message: `The last run, job ${running}, was still going.`,
      })
    else lanes = await saveUpdate(db, await startRun(db, schedule, slot, now), now)
  } catch (error) {
    if (isOutage(error) || isDeadlock(error)) throw error
    await db.query('ROLLBACK TO SAVEPOINT run')
    const message = `The run could not be started: ${error instanceof Error ? error.message : 'unknown error'}`
    await recordRun(db, id, slot, { outcome: 'failed', message })
  }
  await db.prisma.schedule.updateMany({ where: { id }, data: { nextRunAt: new Date(next) } })
  return lanes
}

/** Starts, or records the skip of, a run for each schedule that is due. One that fails stops no other. */
export async function fireSchedules(store: Store): Promise<void> {
  const { database } = store
  const dueBy = store.clock.now()
  const due = await database.prisma.schedule.findFirst({
    where: { nextRunAt: { lte: new Date(dueBy) } },
    select: { id: true },
  })
  if (!due) return
  for (;;) {
    const lanes = await database.transaction((db) => fireOne(db, store, dueBy))
    if (!lanes) return
    void store.queue.wake(lanes)
  }
}
