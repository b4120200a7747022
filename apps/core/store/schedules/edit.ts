import type { JobInput } from '../../jobs/spec.ts'
import { changedUrls, droppedUrls, type ChangedUrls, type UrlChanges } from '../../jobs/url-changes.ts'
import { headersKey } from '../../records/record.ts'
import { RequestError } from '../../request-error.ts'
import { checkAlertChannels } from '../alerts/channels.ts'
import { Prisma } from '../db/generated/client.ts'
import type { Db } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { jsonValue } from '../db/rows.ts'
import { checkTag, scheduleTag, type ExpectedTags } from '../edit-tags.ts'
import type { Store } from '../store.ts'
import { firstRunAt, lockSchedule, type ScheduleInput } from './schedules.ts'

type Schedule = Row<'Schedule'>
type Columns = Prisma.ScheduleUpdateManyMutationInput

async function lockForEdit(db: Db, id: string, expected: ExpectedTags): Promise<Schedule> {
  const schedule = await lockSchedule(db, id)
  checkTag('schedule', scheduleTag(schedule), expected)
  return schedule
}

async function saveEdit({ prisma }: Db, { id, revision }: Schedule, columns: Columns): Promise<void> {
  await prisma.schedule.updateMany({ where: { id }, data: { ...columns, revision: revision + 1 } })
}

function jobColumns(old: Schedule, { name, urls, spec }: Schedule['job']): Columns {
  const oldHeaders = headersKey(old.job.spec.headers)
  const dropped = droppedUrls(old.droppedUrls ?? [], old.job, { urls, spec })
  return {
    job: jsonValue({ name, urls, spec }),
    headersKey: old.headersKey ?? (headersKey(spec.headers) === oldHeaders ? null : oldHeaders),
    droppedUrls: dropped.length > 0 ? jsonValue(dropped) : Prisma.DbNull,
  }
}

/** A secret is never shown, so a job that was read and is sent back has none. */
function secretAfter(old: Schedule, job: JobInput): string | null {
  if (!job.spec.webhook) return null
  const secret = job.webhookSecret ?? old.webhookSecret
  if (secret !== null) return secret
  throw new RequestError('invalid', 'job.webhook.secret is required, since the schedule has no webhook yet.')
}

function timingColumns(old: Schedule, changes: Partial<ScheduleInput>, now: number): Columns {
  const { spreadSeconds, timezone = old.timezone, paused = old.paused } = changes
  const hasNewTiming = changes.cron !== undefined || changes.everySeconds !== undefined
  const { cron = null, everySeconds = null } = hasNewTiming ? changes : old
  const timetable = { cron, everySeconds, timezone }
  const first = firstRunAt(timetable, now, old)
  const isRetimed = cron !== old.cron || everySeconds !== old.everySeconds || timezone !== old.timezone
  const nextRunAt = isRetimed ? first : (old.nextRunAt ?? first)
  return { ...timetable, spreadSeconds, paused, nextRunAt: paused ? null : nextRunAt }
}

/** The series stays when the job is edited, so that its history goes on. */
export function updateSchedule(
  store: Store,
  id: string,
  changes: Partial<ScheduleInput>,
  expected?: ExpectedTags,
): Promise<void> {
  return store.database.transaction(async (db) => {
    const old = await lockForEdit(db, id, expected)
    const { job } = changes
    if (job) await checkAlertChannels(db, job.spec)
    await saveEdit(db, old, {
      ...timingColumns(old, changes, store.clock.now()),
      ...(job && { ...jobColumns(old, job), webhookSecret: secretAfter(old, job) }),
    })
  })
}

export function changeScheduleUrls(
  store: Store,
  id: string,
  changes: UrlChanges,
  expected?: ExpectedTags,
): Promise<Omit<ChangedUrls, 'urls'>> {
  return store.database.transaction(async (db) => {
    const old = await lockForEdit(db, id, expected)
    const { urls, ...counts } = changedUrls(old.job, changes)
    await saveEdit(db, old, jobColumns(old, { ...old.job, urls }))
    return counts
  })
}

/** The schedule's jobs stay, and one that is running goes on. */
export function deleteSchedule(store: Store, id: string, expected?: ExpectedTags): Promise<void> {
  return store.database.transaction(async (db) => {
    await lockForEdit(db, id, expected)
    await db.prisma.schedule.deleteMany({ where: { id } })
  })
}
