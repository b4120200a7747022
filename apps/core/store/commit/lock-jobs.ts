import { completeTallies } from '../../jobs/health.ts'
import { fieldNamesOf } from '../../jobs/site-options.ts'
import { NO_HOST } from '../../jobs/task.ts'
import { RequestError } from '../../request-error.ts'
import type { Sql } from '../db/database.ts'
import { epochMs, toJson } from '../db/rows.ts'
import { takeCommitLocks } from './commit-locks.ts'
import { startUpdate, type HostCounters, type LockedJob, type JobUpdate } from './job-update.ts'

/** Locks the jobs' rows, in id order. The caller has their commit locks, or has just made the jobs. */
export async function lockJobRows(sql: Sql, ids: string[]): Promise<Map<string, JobUpdate>> {
  if (ids.length === 0) return new Map()
  const { rows } = await sql.query<LockedJob>(
    `SELECT id, name, series, kind, schedule_id AS "scheduleId", status, reason, spec, health, reserves, records,
            warnings, warning_count AS "warningCount", headers_key AS "headersKey", settled_host AS "settledHost",
            pending, fetched, skipped, failed, admitted, tasks, new, changed, unchanged, gone,
            inputs_total AS "inputsTotal", inputs_started AS "inputsStarted", links_left AS "linksLeft",
            ${epochMs('created_at')} AS "createdAt", ${epochMs('started_at')} AS "startedAt",
            ${epochMs('paused_at')} AS "pausedAt", ${epochMs('deadline_at')} AS "deadlineAt",
            ${epochMs('finished_at')} AS "finishedAt"
     FROM jobs WHERE id = ANY($1) AND deleted_at IS NULL ORDER BY id FOR NO KEY UPDATE`,
    [ids],
  )
  return new Map(
    rows.map((job) => [
      job.id,
      startUpdate({ ...job, health: completeTallies(job.health, fieldNamesOf(job.spec)) }),
    ]),
  )
}

/** Waits for the jobs' commits under way, and keeps new ones out until the transaction ends. */
export async function lockJobs(sql: Sql, ids: string[]): Promise<Map<string, JobUpdate>> {
  await sql.query(takeCommitLocks(ids))
  return lockJobRows(sql, ids)
}

export async function lockJob(sql: Sql, id: string): Promise<JobUpdate> {
  const [update] = (await lockJobs(sql, [id])).values()
  if (!update) throw new RequestError('not_found', `There is no job ${id}.`)
  return update
}

/** Loads the counters of those hosts that each update does not hold yet. */
export async function loadHostCounters(sql: Sql, wanted: [JobUpdate, Iterable<string>][]): Promise<void> {
  const keys = wanted.flatMap(([update, hosts], index) =>
    [...new Set(hosts)]
      .filter((host) => host !== NO_HOST && !update.hosts.has(host))
      .map((host) => ({ index, job: update.job.id, host })),
  )
  if (keys.length === 0) return
  const { rows } = await sql.query<HostCounters & { index: number }>(
    `SELECT w.index, a.host, pending, fetched, skipped, failed, admitted, tasks, cap, capped, blocked, trouble,
            notes, findings, session, spread_ms AS "spreadMs", failures_in_row AS "failuresInRow",
            ${epochMs('last_request_at')} AS "lastRequestAt", ${epochMs('last_page_at')} AS "lastPageAt",
            ${epochMs('busy_until')} AS "busyUntil"
     FROM json_to_recordset($1) AS w(index int, job uuid, host text),
     LATERAL (SELECT * FROM job_hosts WHERE job_id = w.job AND host = w.host LIMIT 1) a`,
    [toJson(keys)],
  )
  for (const { index, ...counters } of rows) wanted[index]?.[0].hosts.set(counters.host, counters)
}
