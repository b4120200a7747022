import { v7 as uuid } from 'uuid'
import { hostOfTask } from '../../jobs/task.ts'
import { webhookReceiver } from '../../outbox/delivery.ts'
import type { Sql } from '../db/database.ts'
import { timestamp, toJson } from '../db/rows.ts'
import { finishJob } from './finish.ts'
import { taskHostOf, type JobUpdate, type NewPage } from './job-update.ts'
import { takeBackLeftLinks } from './left-links.ts'

/** Few enough that Postgres keeps a statement's rows in memory. */
const PAGES_AT_ONCE = 5000

/** A further page of a listing has the meta of its first. */
const INSERT_PAGES = `
  WITH added AS MATERIALIZED (
    SELECT nextval('pages_id_seq') AS id, *
    FROM json_to_recordset($1) AS p(job uuid, url text, "urlKey" uuid, host text, depth int, meta text, reason json,
      "taskUrl" text, "taskHost" text, rank bigint, state json, entry uuid, lineage json, "pageNumber" int)
  ), queued AS (
    INSERT INTO tasks (job_id, host, kind, rank, url, page_id, state)
    SELECT job, coalesce("taskHost", host), 'page', id + coalesce(rank, 0),
           coalesce("taskUrl", url), id, state
    FROM added WHERE reason IS NULL
  )
  INSERT INTO pages (id, job_id, url, url_key, host, depth, entry_key, lineage, page_number, meta,
                     outcome, reason_code, reason_message)
  SELECT id, job, url, "urlKey", host, depth, entry, lineage, "pageNumber",
         CASE WHEN "pageNumber" IS NULL THEN meta::json ELSE (SELECT meta FROM pages WHERE job_id = job AND url_key = entry) END,
         CASE WHEN reason IS NULL THEN 'pending' ELSE 'skipped' END, reason->>'code', reason->>'message'
  FROM added`

function rowOf(job: string, page: NewPage): object {
  const { entry, lineage, paging } = page.state
  const task = page.taskUrl === page.url ? { taskUrl: undefined } : { taskHost: taskHostOf(page) }
  return { job, ...page, ...task, entry, lineage, pageNumber: paging?.pageNumber }
}

/** Each slice is put into JSON while Postgres writes the one before. */
async function insertPages(sql: Sql, pages: object[]): Promise<void> {
  let writing: Promise<unknown> | undefined
  for (let from = 0; from < pages.length; from += PAGES_AT_ONCE) {
    const rows = toJson(pages.slice(from, from + PAGES_AT_ONCE))
    await writing
    writing = sql.query(INSERT_PAGES, [rows])
  }
  await writing
}

/** Writes the pages and tasks that the updates have gathered. A page's task ranks by the page's id. */
export async function insertNewWork(sql: Sql, updates: JobUpdate[]): Promise<void> {
  for (const update of updates) await takeBackLeftLinks(sql, update)
  const pages = updates.flatMap(({ job, newPages }) => newPages.splice(0).map((page) => rowOf(job.id, page)))
  await insertPages(sql, pages)
  const tasks = updates.flatMap(({ job, newTasks }) =>
    newTasks.splice(0).map((task) => ({ job: job.id, host: hostOfTask(task), ...task })),
  )
  if (tasks.length > 0) {
    await sql.query(
      `INSERT INTO tasks (job_id, host, kind, rank, url, page_id, file, state)
       SELECT * FROM json_to_recordset($1)
         AS t(job uuid, host text, kind text, rank bigint, url text, "pageId" bigint, file text, state json)`,
      [toJson(tasks)],
    )
  }
}

const FIGURES = [
  'pending',
  'fetched',
  'skipped',
  'failed',
  'admitted',
  'tasks',
  'capped',
  'blocked',
  'trouble',
  'notes',
  'findings',
  'session',
]
const OTHERS = ['cap', 'open', 'failures_in_row', 'last_request_at', 'last_page_at', 'busy_until']

const SAVE_HOST_COUNTERS = `
  INSERT INTO job_hosts (job_id, host, spread_ms, ${FIGURES.join(', ')}, ${OTHERS.join(', ')})
  SELECT job, host, "spreadMs", ${FIGURES.join(', ')}, least(cap, 2e9), tasks > 0, "failuresInRow",
         ${timestamp('"lastRequestAt"')}, ${timestamp('"lastPageAt"')}, ${timestamp('"busyUntil"')}
  FROM json_to_recordset($1) AS a(
    job uuid, host text, cap float8, "spreadMs" int, pending int, fetched int, skipped int, failed int,
    admitted int, tasks int, capped bool, blocked bool, trouble json, notes json, findings json, session json,
    "failuresInRow" int, "lastRequestAt" float8, "lastPageAt" float8, "busyUntil" float8)
  ON CONFLICT (job_id, host) DO UPDATE
  SET ${[...FIGURES, ...OTHERS].map((column) => `${column} = excluded.${column}`).join(', ')}`

function counterRows(updates: JobUpdate[]): string {
  return toJson(
    updates.flatMap(({ job, hosts }) =>
      Array.from(hosts.values(), (counters) => ({ job: job.id, ...counters })),
    ),
  )
}

/** The hosts' counters go in the same statement, since the job's other commits wait for each trip. */
async function saveJobs(sql: Sql, updates: JobUpdate[], hostCounters: string): Promise<void> {
  const counts = [
    'pending',
    'fetched',
    'skipped',
    'failed',
    'admitted',
    'tasks',
    'reserves',
    'new',
    'changed',
    'unchanged',
    'gone',
  ]
  await sql.query(
    `WITH counters AS (${SAVE_HOST_COUNTERS})
     UPDATE jobs j
     SET status = a.status, reason = a.reason, health = a.health, records = a.records, warnings = a.warnings,
         warning_count = a."warningCount", settled_host = a."settledHost",
         inputs_total = a."inputsTotal", inputs_started = a."inputsStarted", links_left = a."linksLeft",
         ${counts.map((column) => `${column} = a.${column}`).join(', ')},
         started_at = ${timestamp('a."startedAt"')}, paused_at = ${timestamp('a."pausedAt"')},
         deadline_at = ${timestamp('a."deadlineAt"')}, finished_at = ${timestamp('a."finishedAt"')}
     FROM json_to_recordset($2) AS a(
       id uuid, status text, reason json, health json, records json, warnings json, "warningCount" int, "settledHost" text,
       "linksLeft" json, ${counts.map((column) => `${column} int`).join(', ')},
       "inputsTotal" int, "inputsStarted" int, "startedAt" float8, "pausedAt" float8, "deadlineAt" float8, "finishedAt" float8)
     WHERE j.id = a.id`,
    [hostCounters, toJson(updates.map(({ job }) => ({ ...job, spec: undefined })))],
  )
}

async function insertEvents(sql: Sql, updates: JobUpdate[], now: number): Promise<void> {
  const deliveries = updates.flatMap(({ job, events }) =>
    events.map(({ type, data, pageId }) => {
      const payload = { type, timestamp: new Date(now).toISOString(), data }
      const receiver = job.spec.webhook && webhookReceiver(job.spec.webhook.url)
      return { id: uuid(), job: job.id, type, payload, pageId, receiver }
    }),
  )
  if (deliveries.length === 0) return
  await sql.query(
    `INSERT INTO deliveries (id, job_id, type, payload, page_id, receiver, next_attempt_at, created_at)
     SELECT *, ${timestamp('$2')}, ${timestamp('$2')}
     FROM json_to_recordset($1) AS d(id uuid, job uuid, type text, payload json, "pageId" bigint, receiver uuid)`,
    [toJson(deliveries), now],
  )
}

/** Writes the updates back, ends each job that has no task left, and gives the hosts to mark as due. */
export async function saveUpdates(sql: Sql, updates: JobUpdate[], now: number): Promise<string[]> {
  if (updates.length === 0) return []
  await insertNewWork(sql, updates)
  const ending = new Set(updates.filter(({ job }) => job.tasks === 0 && job.finishedAt === null))
  if (ending.size > 0) await sql.query(SAVE_HOST_COUNTERS, [counterRows([...ending])])
  for (const update of ending) await finishJob(sql, update, now)
  await saveJobs(sql, updates, counterRows(updates.filter((update) => !ending.has(update))))
  await insertEvents(sql, updates, now)
  return [...new Set(updates.flatMap((update) => [...update.dueHosts]))]
}
