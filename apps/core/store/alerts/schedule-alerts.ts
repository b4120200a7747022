import { nameOf, type Alert } from '../../alerts/alert.ts'
import { checkedAlerts, fieldsOf } from '../../alerts/check.ts'
import { fieldRulesOf } from '../../jobs/site-options.ts'
import type { Db, Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { jsonValue } from '../db/rows.ts'
import { checkTag, scheduleTag, type ExpectedTags } from '../edit-tags.ts'
import { BY_ID, listed, LOWEST_ID, type Listing, type Placed, type Slice } from '../queries/listing.ts'
import { lockSchedule, readSchedule } from '../schedules/schedules.ts'
import type { Store } from '../store.ts'
import { checkAlertChannels } from './channels.ts'

export interface ScheduleAlerts {
  alerts: Alert[]
  fields: { name: string; isNumber: boolean }[]
  tag: string
}

export interface ChannelSchedule extends Pick<Row<'Schedule'>, 'id' | 'series'> {
  name: string | null
  alerts: string[]
}

function alertsOf({ id, revision, job: { spec } }: Row<'Schedule'>): ScheduleAlerts {
  const known = fieldsOf(fieldRulesOf(spec))
  const fields = known.names.map((name) => ({ name, isNumber: known.isNumber(name) }))
  return { alerts: spec.alerts ?? [], fields, tag: scheduleTag({ id, revision }) }
}

export async function getScheduleAlerts(db: Db, id: string): Promise<ScheduleAlerts> {
  return alertsOf(await readSchedule(db, id))
}

/** The rest of the job stays as it is stored, and is not checked again. */
export function putScheduleAlerts(
  { database }: Store,
  id: string,
  alerts: Alert[],
  expected: ExpectedTags,
): Promise<ScheduleAlerts> {
  return database.transaction(async (db) => {
    const old = await lockSchedule(db, id)
    checkTag('schedule', scheduleTag(old), expected)
    const spec = { ...old.job.spec, alerts: checkedAlerts(alerts, fieldRulesOf(old.job.spec)) }
    await checkAlertChannels(db, spec)
    const job = { ...old.job, spec }
    const revision = old.revision + 1
    await db.prisma.schedule.updateMany({ where: { id }, data: { job: jsonValue(job), revision } })
    return alertsOf({ ...old, job, revision })
  })
}

export function listChannelSchedules(
  sql: Sql,
  channel: string,
  slice: Slice,
): Promise<Listing<ChannelSchedule>> {
  return listed(slice, BY_ID, async (after = LOWEST_ID, take) => {
    const { rows } = await sql.query<Placed<Omit<ChannelSchedule, 'alerts'> & { alerts: Alert[] }>>(
      `SELECT id, id AS position, series, job ->> 'name' AS name, used.alerts
       FROM schedules CROSS JOIN LATERAL (
         SELECT json_agg(alert) AS alerts FROM json_array_elements(job #> '{spec,alerts}') alert
         WHERE alert ->> 'channel' = $1) used
       WHERE id > $2 AND used.alerts IS NOT NULL ORDER BY id LIMIT $3`,
      [channel, after, take],
    )
    return rows.map((row) => ({ ...row, alerts: row.alerts.map(nameOf) }))
  })
}
