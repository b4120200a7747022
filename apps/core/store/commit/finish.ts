import { verdictOf, type HostEnding, type Skipped } from '../../jobs/verdict.ts'
import { NO_RECORDS } from '../../records/record.ts'
import type { Sql } from '../db/database.ts'
import { jobHealth } from '../queries/health.ts'
import { settleRun } from '../runs/settle-run.ts'
import { announce, type JobUpdate } from './job-update.ts'

/** Only at a job's end is it sure that no slot will become free for the start URLs in reserve. */
async function noteCappedHosts(sql: Sql, { job }: JobUpdate): Promise<void> {
  if (job.reserves === 0) return
  await sql.query(
    `UPDATE job_hosts SET capped = true
     WHERE job_id = $1 AND host = ANY(ARRAY(SELECT DISTINCT host FROM pages WHERE job_id = $1 AND reason_code = 'capped'))`,
    [job.id],
  )
}

async function hostEndings(sql: Sql, { job }: JobUpdate): Promise<HostEnding[]> {
  const { rows } = await sql.query<HostEnding>(
    `SELECT host, blocked, capped, fetched, failed, trouble, findings->'shortfall' AS shortfall FROM job_hosts
     WHERE job_id = $1 AND (blocked OR capped OR trouble IS NOT NULL OR findings->'shortfall' IS NOT NULL) ORDER BY host`,
    [job.id],
  )
  return rows
}

async function whyNothingFetched(sql: Sql, { job }: JobUpdate): Promise<Skipped | undefined> {
  if (job.fetched > 0) return undefined
  const { rows } = await sql.query<Skipped>(
    `SELECT reason_code AS code, reason_message AS message, url, commonest.pages
     FROM (SELECT min(id) AS id, count(*)::int AS pages FROM pages WHERE job_id = $1 AND outcome = 'skipped'
           GROUP BY reason_code ORDER BY 2 DESC, 1 LIMIT 1) commonest JOIN pages USING (id)`,
    [job.id],
  )
  return rows[0]
}

function isoTime(time: number | null): string | null {
  return time === null ? null : new Date(Math.round(time)).toISOString()
}

/**
 * Gives a job with no task left its final state. The hosts' counters must have been saved.
 * A large run is settled a part at a time, so this is called until the job has `finishedAt`.
 */
export async function finishJob(sql: Sql, update: JobUpdate, now: number): Promise<void> {
  const { job } = update
  if (job.settledHost === null) await noteCappedHosts(sql, update)
  if (job.spec.cookies)
    await sql.query('UPDATE job_hosts SET session = NULL WHERE job_id = $1 AND session IS NOT NULL', [job.id])
  if (!(await settleRun(sql, update, now))) return
  const endings = await hostEndings(sql, update)
  if (job.status !== 'cancelled')
    Object.assign(job, verdictOf(job, endings, await whyNothingFetched(sql, update)))
  job.finishedAt = now
  job.pausedAt = null
  if (!job.spec.webhook) return
  const { pending, fetched, skipped, failed, changed, unchanged, gone } = job
  announce(update, 'job.finished', {
    id: job.id,
    name: job.name,
    status: job.status,
    reason: job.reason,
    counts: { pending, fetched, skipped, failed, new: job.new, changed, unchanged, gone },
    records: { ...NO_RECORDS, ...job.records },
    warningCount: job.warningCount,
    scheduleId: job.scheduleId,
    createdAt: isoTime(job.createdAt),
    startedAt: isoTime(job.startedAt),
    finishedAt: isoTime(now),
    health: await jobHealth(sql, job),
  })
}
