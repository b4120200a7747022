import { Gauge, Registry } from 'prom-client'
import type { Db } from '../core/store/db/database.ts'
import {
  RECENT_SECONDS,
  REQUEST_OUTCOMES,
  recentRequests,
  serviceFigures,
  type ServiceFigures,
} from '../core/store/queries/figures.ts'

export const METRICS_TYPE = Registry.PROMETHEUS_CONTENT_TYPE

const RECENTLY = `in the last ${RECENT_SECONDS} seconds`
const ERRORS = ['wall', 'timeout', 'network_error']

const GAUGES: [keyof ServiceFigures, name: string, help: string][] = [
  ['backlogPages', 'backlog_pages', 'Pending pages of queued and running jobs.'],
  ['activeLanes', 'lanes_active', 'Lanes that a worker has leased.'],
  ['dueLanes', 'lanes_due', 'Lanes whose turn is due and has not begun.'],
  ['latenessSeconds', 'turn_lateness_seconds', 'How long the most overdue turn has waited for a worker.'],
  ['heldHosts', 'hosts_held', 'Hosts under a hold.'],
  ['blockedHosts', 'hosts_blocked', 'Hosts that put up a wall, and wait for a person.'],
  ['overdueSchedules', 'schedules_overdue', 'Schedules more than 10 seconds past their time.'],
  ['pendingDeliveries', 'deliveries_pending', 'Webhook events that are still to be delivered.'],
]

/** Read from the database at each scrape, so that any one API process reports on all workers. */
export async function metricsText(db: Db, now: number, waitingTurns: number | null): Promise<string> {
  const [figures, recent] = await Promise.all([serviceFigures(db, now), recentRequests(db, now)])
  const registry = new Registry()
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name: `treadlight_${name}`, help, labelNames, registers: [registry] })

  const requests = gauge('recent_requests', `Requests to sites ${RECENTLY}.`, 'outcome')
  const holds = gauge('recent_holds', `Answers that put a lane on hold ${RECENTLY}.`)
  for (const outcome of [...REQUEST_OUTCOMES, ...ERRORS]) requests.set({ outcome }, 0)
  for (const row of recent) {
    requests.set({ outcome: row.outcome }, row.requests)
    holds.inc(row.holds)
  }

  const jobs = gauge('jobs', 'Jobs that have not ended.', 'status')
  jobs.set({ status: 'queued' }, figures.queuedJobs)
  jobs.set({ status: 'running' }, figures.runningJobs)
  jobs.set({ status: 'paused' }, figures.pausedJobs)

  for (const [key, name, help] of GAUGES) gauge(name, help).set(figures[key])
  gauge('queue_up', 'Whether the queue answers and takes new work.').set(Number(waitingTurns !== null))
  if (waitingTurns !== null)
    gauge('queue_waiting_turns', 'Turns that no worker has started.').set(waitingTurns)
  return registry.metrics()
}
