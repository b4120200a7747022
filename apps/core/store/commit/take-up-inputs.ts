import { hostOf } from '../../host-name.ts'
import { combinationAt } from '../../jobs/inputs.ts'
import { inputNamesOf, optionsAt, rendersAny } from '../../jobs/site-options.ts'
import { inputsTask } from '../../jobs/task.ts'
import { keyOf } from '../../keys.ts'
import { figure } from '../../words.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { toJson } from '../db/rows.ts'
import { isPageByKey } from '../jobs/page-by-key.ts'
import { knownPages } from './admit.ts'
import {
  addPage,
  addTask,
  countersAt,
  hasRoom,
  noteShortfall,
  startPage,
  type HostCounters,
  type JobUpdate,
  type NewPage,
} from './job-update.ts'
import { insertNewWork } from './save-jobs.ts'

/** Enough to keep this off the per-page path, and few enough that a cancelled job leaves few rows. */
const AT_ONCE = 50
/** A combination that robots.txt closes costs a row and no request, so millions of them would only fill the disk. */
const MOST_SKIPPED_AHEAD = 1000

type Range = Pick<Row<'JobInputRange'>, 'position' | 'next' | 'stop'> & Pick<Row<'JobEntry'>, 'entry'>

async function openRanges(sql: Sql, jobId: string, origin: string): Promise<Range[]> {
  // An entry may hold long lists, so only those are loaded that this batch reaches.
  const { rows } = await sql.query<Range>(
    `SELECT position, next, stop, CASE WHEN sum(stop - next) OVER (ORDER BY position, stop) - (stop - next) < $3
              THEN (SELECT entry FROM job_entries WHERE job_id = $1 AND position = r.position) END AS entry
     FROM (SELECT * FROM job_input_ranges WHERE job_id = $1 AND origin = $2 AND next < stop
           ORDER BY position, stop LIMIT $3 + 1) r
     ORDER BY position, stop`,
    [jobId, origin, AT_ONCE],
  )
  return rows
}

function nextPages({ job }: JobUpdate, ranges: Range[]): { from: Range; page: NewPage }[] {
  const pages = []
  for (const from of ranges) {
    for (let index = from.next; index < from.stop && pages.length < AT_ONCE; index++) {
      const { start, inputs } = combinationAt(from.entry, index, rendersAny(job.spec))
      pages.push({ from, page: startPage(job.spec, { ...start, meta: from.entry.meta }, inputs) })
    }
  }
  return pages
}

/** A link that reached a combination's URL first was not paged, and had other inputs. The combination gets a page too. */
async function setApartFromLinks(sql: Sql, { job }: JobUpdate, pages: NewPage[]): Promise<void> {
  const differing = pages.filter(
    ({ url }) => optionsAt(job.spec, url).paginate || inputNamesOf(job.spec).size > 0,
  )
  if (differing.length === 0) return
  const { rows } = await sql.query<{ key: string }>(
    `SELECT k AS key FROM unnest($2::uuid[]) k
     WHERE (SELECT depth FROM pages WHERE ${isPageByKey('$1', 'k')} LIMIT 1) > 0`,
    [job.id, differing.map(({ urlKey }) => urlKey)],
  )
  for (const page of differing.filter(({ urlKey }) => rows.some(({ key }) => key === urlKey)))
    page.urlKey = page.state.pageKey = keyOf(page.urlKey, 'entry')
}

/** Closed links are skipped too, and are no reason to give up. So the job's inputs must also be ahead of its pages. */
function isMostlySkipped({ job }: JobUpdate, { skipped, fetched, failed }: HostCounters): boolean {
  const inputsAhead = job.inputsStarted - job.fetched - job.failed - job.pending
  return Math.min(skipped - fetched - failed, inputsAhead) > MOST_SKIPPED_AHEAD
}

/** Gives an origin's next combinations their rows, and queues itself again behind them if there are more. */
export async function takeUpInputs(sql: Sql, update: JobUpdate, origin: string): Promise<void> {
  const { job } = update
  const host = hostOf(origin)
  const counters = countersAt(update, host)
  if (isMostlySkipped(update, counters)) {
    const message = `The inputs for ${origin} were given up, since ${figure(counters.skipped)} pages were skipped there. Their rows say why.`
    return noteShortfall(update, host, message)
  }
  const ranges = await openRanges(sql, job.id, origin)
  const pages = nextPages(update, ranges)
  await insertNewWork(sql, [update])
  await setApartFromLinks(
    sql,
    update,
    pages.map(({ page }) => page),
  )
  const known = await knownPages(
    sql,
    job,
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
    from.next++
    job.inputsStarted++
  }
  await sql.query(
    `UPDATE job_input_ranges r SET next = n.next FROM json_to_recordset($3) AS n(position int, next int, stop int)
     WHERE r.job_id = $1 AND r.origin = $2 AND r.position = n.position AND r.stop = n.stop`,
    [job.id, origin, toJson(ranges.map(({ position, next, stop }) => ({ position, next, stop })))],
  )
  // A page that is skipped gives its place back, so the cap is final only when a batch has no room at all.
  if (isCapped && update.newPages.length === 0) counters.capped = true
  else if (ranges.some(({ next, stop }) => next < stop)) addTask(update, inputsTask(origin), host)
}
