import { madeEarlier } from '../idempotency.ts'
import { saveUpdate } from '../jobs/change-job.ts'
import type { Store } from '../store.ts'
import { startRun } from './runs.ts'
import { insertSchedule, readSchedule, type ScheduleInput, type ScheduleOrigin } from './schedules.ts'

/** With `runNow`, the schedule and its first run are made together or not at all. */
export async function createSchedule(
  { database, clock, queue }: Store,
  input: ScheduleInput & { runNow?: boolean },
  origin: ScheduleOrigin,
): Promise<string> {
  const made = await database.transaction(async (db) => {
    const earlier = await madeEarlier(db, 'schedules', origin.idempotency)
    if (earlier) return { id: earlier }
    const now = clock.now()
    const id = await insertSchedule(db, input, origin, now)
    if (!input.runNow) return { id }
    const run = await startRun(db, await readSchedule(db, id), now, now)
    return { id, lanes: await saveUpdate(db, run, now) }
  })
  if (made.lanes) void queue.wake(made.lanes)
  return made.id
}
