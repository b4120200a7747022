import type { Reason, SkipCode } from '../../jobs/outcomes.ts'
import type { TaskFilter } from '../../jobs/task-commit.ts'
import { NO_HOST } from '../../jobs/task.ts'
import type { Sql } from '../db/database.ts'
import { count, noteReason, type JobUpdate } from './job-update.ts'
import { loadHostCounters } from './lock-jobs.ts'
import { insertNewWork } from './save-jobs.ts'

/** Keeps the job's lock, for which every commit waits, to a fraction of a second. */
const TASKS_AT_ONCE = 10_000

interface Dropped {
  taskHost: string
  /** The host that the task's page or sitemap counts under. */
  owner: string | null
  isPage: boolean
  wasRequested: boolean
  tasks: number
}

/**
 * A robots.txt task is left for its own turn unless the whole job ends: it may be a redirect
 * from another host, which would otherwise ask for it again for ever.
 */
async function dropTasks(sql: Sql, jobId: string, filter: TaskFilter, reason: Reason): Promise<Dropped[]> {
  const { rows } = await sql.query<Dropped>(
    `WITH dropped AS (
       DELETE FROM tasks WHERE id = ANY(ARRAY(
         SELECT id FROM tasks
         WHERE job_id = $1 AND ($2::text IS NULL OR (host = $2 AND kind <> 'robots'))
           AND ($3::text IS NULL OR starts_with(url, $3 || '/'))
           AND ($4::text IS NULL OR (kind = 'sitemap' AND state->>'home' = $4))
         LIMIT ${TASKS_AT_ONCE}))
       RETURNING id, host, kind, url, page_id, state
     ), skipped AS (
       UPDATE pages p
       SET outcome = 'skipped', reason_code = $5, reason_message = $6,
           final_url = CASE WHEN d.kind = 'page' THEN nullif(d.url, p.url) ELSE p.final_url END
       FROM dropped d WHERE p.id = d.page_id
       RETURNING d.host AS task_host, p.host AS owner, d.state
     ), unread AS (
       UPDATE job_sitemaps SET problem = $6
       WHERE job_id = $1 AND url IN (SELECT coalesce(state->>'source', url) FROM dropped WHERE kind = 'sitemap')
     )
     SELECT task_host AS "taskHost", owner, true AS "isPage", count(*)::int AS tasks,
            (state->'hops' IS NOT NULL OR state->'attempts' IS NOT NULL) AS "wasRequested"
     FROM skipped GROUP BY 1, 2, 5
     UNION ALL
     SELECT host, state->>'home', false, count(*)::int, false FROM dropped WHERE page_id IS NULL GROUP BY 1, 2`,
    [jobId, filter.host, filter.origin, filter.sitemapsOf, reason.code, reason.message],
  )
  return rows
}

/** Skips the start URLs in reserve too. Otherwise they would be admitted a few at a time, only to be skipped. */
async function dropReserves(sql: Sql, update: JobUpdate, filter: TaskFilter, reason: Reason): Promise<void> {
  if (update.job.reserves === 0 || filter.host === undefined || reason.code === 'capped') return
  const { rows } = await sql.query(
    `UPDATE pages SET reason_code = $4, reason_message = $5
     WHERE job_id = $1 AND reason_code = 'capped' AND host = $2 AND ($3::text IS NULL OR starts_with(url, $3 || '/'))
     RETURNING 1`,
    [update.job.id, filter.host, filter.origin, reason.code, reason.message],
  )
  update.job.reserves -= rows.length
}

/** Skips waiting tasks in bulk. Where there are more than one batch takes, the caller calls again. */
export async function abandonTasks(
  sql: Sql,
  update: JobUpdate,
  filter: TaskFilter,
  reason: Reason<SkipCode>,
): Promise<void> {
  await insertNewWork(sql, [update])
  const groups = await dropTasks(sql, update.job.id, filter, reason)
  await dropReserves(sql, update, filter, reason)
  await loadHostCounters(sql, [[update, groups.flatMap((group) => [group.taskHost, group.owner ?? NO_HOST])]])
  for (const { taskHost, owner, isPage, wasRequested, tasks } of groups) {
    count(update, taskHost, 'tasks', -tasks)
    if (owner === null) continue
    noteReason(update, reason.code === 'host_blocked' ? taskHost : owner, reason)
    if (!isPage) continue
    count(update, owner, 'pending', -tasks)
    count(update, owner, 'skipped', tasks)
    if (!wasRequested) count(update, owner, 'admitted', -tasks)
  }
}
