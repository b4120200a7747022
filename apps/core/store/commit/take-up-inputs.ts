import { hostOf } from '../../host-name.ts'
import { combinationAt } from '../../jobs/inputs.ts'
import { rendersAny } from '../../jobs/site-options.ts'
import { startOf } from '../../jobs/start-request.ts'
import { inputsTask } from '../../jobs/task.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { toJson } from '../db/rows.ts'
import { knownPages } from './admit.ts'
import {
  addPage,
  addTask,
  countersAt,
  hasRoom,
  newPage,
  noteShortfall,
  type JobUpdate,
  type NewPage,
} from './job-update.ts'
import { insertNewWork } from './save-jobs.ts'

/** Enough to keep this off the per-page path, and few enough that a cancelled job leaves few rows. */
const AT_ONCE = 50
/** A combination that robots.txt closes costs a row and no request, so millions of them would only fill the disk. */
const MOST_SKIPPED_AHEAD = 1000

type Entry = Pick<Row<'JobEntry'>, 'position' | 'entry' | 'total' | 'started'>

async function openEntries(sql: Sql, jobId: string, origin: string): Promise<Entry[]> {
  // An entry may hold long lists, so only those are loaded that this batch reaches.
  const { rows } = await sql.query<Entry>(
    `SELECT position, CASE WHEN sum(total - started) OVER (ORDER BY position) - (total - started) < $3 THEN entry END AS entry,
            total, started
     FROM (SELECT * FROM job_entries WHERE job_id = $1 AND origin = $2 AND started < total ORDER BY position LIMIT $3 + 1) e
     ORDER BY position`,
    [jobId, origin, AT_ONCE],
  )
  return rows
}

function nextPages({ job }: JobUpdate, entries: Entry[]): { from: Entry; page: NewPage }[] {
  const pages = []
  for (const from of entries) {
    for (let index = from.started; index < from.total && pages.length < AT_ONCE; index++) {
      const { start, inputs } = combinationAt(from.entry, index, rendersAny(job.spec))
      const { meta } = from.entry
      pages.push({
        from,
        page: { ...newPage(startOf(job.spec, { ...start, meta }, inputs)), meta: JSON.stringify(meta) },
      })
    }
  }
  return pages
}

/** Gives an origin's next combinations their rows, and queues itself again behind them if there are more. */
export async function takeUpInputs(sql: Sql, update: JobUpdate, origin: string): Promise<void> {
  const { job } = update
  const host = hostOf(origin)
  const counters = countersAt(update, host)
  if (counters.skipped > counters.fetched + counters.failed + MOST_SKIPPED_AHEAD) {
    const message = `The inputs for ${origin} were given up, since ${counters.skipped.toLocaleString('en-US')} pages were skipped there. Their rows say why.`
    return noteShortfall(update, host, message)
  }
  const entries = await openEntries(sql, job.id, origin)
  const pages = nextPages(update, entries)
  await insertNewWork(sql, [update])
  const known = await knownPages(
    sql,
    update,
    pages.map(({ page }) => page.urlKey),
  )
  let isCapped = false
  for (const { from, page } of pages) {
    if (!known.has(page.urlKey)) {
      isCapped = !hasRoom(update, host)
      if (isCapped) break
      addPage(update, page, host)
      known.set(page.urlKey, null)
    }
    from.started++
    job.inputsStarted++
  }
  await sql.query(
    `UPDATE job_entries e SET started = n.started FROM json_to_recordset($3) AS n(position int, started int)
     WHERE e.job_id = $1 AND e.origin = $2 AND e.position = n.position`,
    [job.id, origin, toJson(entries.map(({ position, started }) => ({ position, started })))],
  )
  // A page that is skipped gives its place back, so the cap is final only when a batch has no room at all.
  if (isCapped && update.newPages.length === 0) counters.capped = true
  else if (entries.some(({ started, total }) => started < total)) addTask(update, inputsTask(origin), host)
}
