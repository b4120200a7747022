import { isAboutTrouble, nameOf, type Alert } from '../../alerts/alert.ts'
import type { Sql } from '../db/database.ts'
import { timestamp } from '../db/rows.ts'
import type { Store } from '../store.ts'
import { queueAlert } from './outbox.ts'

interface Overdue {
  id: string
  /** The first run time that was not kept. */
  dueAt: Date
  /** The last run, if it is still going. */
  runningJobId: string | null
  /** Why the run could not be started. */
  failure: string | null
  hasStarted: boolean
}

export const OVERDUE_AFTER = `interval '15 minutes'`

/**
 * A run is overdue in three ways: its slot failed, or was skipped for a run that is still going; no worker has
 * come to it; or it started late. The last tells of an outage, during which no worker could say anything.
 */
const OVERDUE = `
  SELECT s.id, due.at AS "dueAt", last.running AS "runningJobId", due.failure, due.started AS "hasStarted"
  FROM schedules s
  LEFT JOIN LATERAL (
    SELECT r.slot, j.created_at, CASE WHEN j.finished_at IS NULL THEN j.id END AS running
    FROM schedule_runs r LEFT JOIN jobs j ON j.id = r.job_id
    WHERE r.schedule_id = s.id AND r.outcome = 'started' ORDER BY r.slot DESC LIMIT 1) last ON true
  CROSS JOIN LATERAL (
    (SELECT 1 AS rank, slot AS at, CASE WHEN outcome = 'failed' THEN message END AS failure, false AS started
     FROM schedule_runs
     WHERE schedule_id = s.id AND slot > coalesce(last.slot, '-infinity')
       AND (outcome = 'failed' OR last.running IS NOT NULL)
     ORDER BY slot LIMIT 1)
    UNION ALL SELECT 2, s.next_run_at, NULL, false WHERE s.next_run_at < ${timestamp('$1')} - ${OVERDUE_AFTER}
    UNION ALL SELECT 3, last.slot, NULL, true WHERE last.created_at > last.slot + ${OVERDUE_AFTER}
    ORDER BY rank LIMIT 1) due
  WHERE NOT s.paused AND due.at < ${timestamp('$1')} - ${OVERDUE_AFTER}
    AND due.at > coalesce(s.overdue_at, '-infinity')`

function inWords({ dueAt, runningJobId, failure, hasStarted }: Overdue): string {
  const run = `The run that was due at ${dueAt.toISOString().slice(0, 16).replace('T', ' ')} UTC`
  if (hasStarted) return `${run} started late. Check that a worker is always running.`
  if (runningJobId)
    return `${run} has not started, since job ${runningJobId} is still going. Check it, or cancel it.`
  return `${run} has not started. ${failure ?? 'Check that a worker is always running.'}`
}

async function announce(sql: Sql, overdue: Overdue, now: number): Promise<void> {
  const { id: scheduleId, dueAt, runningJobId: jobId } = overdue
  // Only one worker's update finds the row, and so only one of them tells.
  const { rows } = await sql.query<{ series: string; name: string | null; alerts: Alert[] | null }>(
    `UPDATE schedules SET overdue_at = ${timestamp('$3')} WHERE id = $1 AND $2 > coalesce(overdue_at, '-infinity')
     RETURNING series, job ->> 'name' AS name, job -> 'spec' -> 'alerts' AS alerts`,
    [scheduleId, dueAt, now],
  )
  if (!rows[0]) return
  const { series, name, alerts } = rows[0]
  const trouble = [{ code: 'overdue', message: inWords(overdue) }]
  for (const alert of (alerts ?? []).filter(({ when }) => isAboutTrouble(when))) {
    const data = {
      alert: nameOf(alert),
      when: alert.when,
      jobId,
      scheduleId,
      series,
      name,
      count: 0,
      changes: [],
      trouble,
    }
    await queueAlert(sql, { channel: alert.channel, data }, now)
  }
}

/** Fires the trouble alerts of schedules whose run is long overdue, once until they have run again. */
export async function alertOverdueSchedules({
  database,
  clock,
}: Pick<Store, 'database' | 'clock'>): Promise<void> {
  const now = clock.now()
  const { rows } = await database.query<Overdue>(OVERDUE, [now])
  for (const overdue of rows) await database.sqlTransaction((sql) => announce(sql, overdue, now))
}
