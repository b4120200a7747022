import { hostOf } from '../../host-name.ts'
import { isWhole, listingPageKey } from '../../jobs/paging.ts'
import { sourceOf } from '../../jobs/request.ts'
import { effectsOf, type ListingEnd, type PageEnding, type TaskCommit } from '../../jobs/task-commit.ts'
import { urgentRank, type Task } from '../../jobs/task.ts'
import { figure } from '../../words.ts'
import type { Sql } from '../db/database.ts'
import { toJson } from '../db/rows.ts'
import { isPageByKey } from '../jobs/page-by-key.ts'
import { seriesHostIdOf } from '../runs/gaps.ts'
import { ownHostOf } from './admit.ts'
import {
  addPage,
  count,
  countersAt,
  hasRoom,
  newPage,
  noteShortfall,
  taskHostOf,
  type JobUpdate,
} from './job-update.ts'
import { loadHostCounters } from './lock-jobs.ts'

function shortOfTotal(url: string, items: number, total: number): string {
  return `The listing at ${url.slice(0, 300)} gave ${figure(items)} of the ${figure(total)} records that the site counts.`
}

/** For a further page that was skipped or has failed. Nothing leads on from it. */
export function noteBrokenListing(
  update: JobUpdate,
  task: Task,
  ending: Extract<PageEnding, { reason: object }>,
): void {
  const { paging, lineage, depth, search } = task.state
  if (!paging || !lineage?.start || depth || search?.resume) return
  const { url } = lineage.start
  const cause = `Page ${paging.pageNumber} was not read: ${ending.reason.message}`
  if (paging.total !== null && paging.items < paging.total)
    noteShortfall(update, hostOf(url), `${shortOfTotal(url, paging.items, paging.total)} ${cause}`)
  else if (ending.kind === 'skipped')
    noteShortfall(
      update,
      hostOf(url),
      `The listing at ${url.slice(0, 300)} was not read to its end. ${cause}`,
    )
}

/** A listing that shifts while it is read shows a record on two pages, and has then hidden another. */
async function countRepeats(
  sql: Sql,
  { job }: JobUpdate,
  { url, entry, lastPage }: ListingEnd,
): Promise<number> {
  const keys = Array.from({ length: lastPage }, (_, index) => listingPageKey(entry, index + 1))
  const { rows } = await sql.query<{ repeats: number }>(
    `SELECT (count(*) - count(DISTINCT record_id))::int AS repeats FROM unnest($2::uuid[]) k,
     LATERAL (SELECT record_id FROM placements WHERE series_host_id = $1 AND url_key = k OFFSET 0) l`,
    [seriesHostIdOf(job, hostOf(url)), keys],
  )
  return rows[0]?.repeats ?? 0
}

/** Why the listing may have more than it gave, or null. */
function shortfallOf({ url, lastPage, end, items, total }: ListingEnd, repeats: number): string | null {
  const stop = `stopped at page ${lastPage}: ${end.message}`
  const distinct = items - repeats
  if (total === null || distinct >= total)
    return isWhole(end) || distinct === total ? null : `The listing at ${url.slice(0, 300)} ${stop}`
  const short = shortOfTotal(url, distinct, total)
  if (items === 0) return `${short} Check that extract.each, or follow, matches its rows.`
  const twice = repeats > 0 ? ` ${figure(repeats)} came twice, so its order may have changed meanwhile.` : ''
  return `${short}${twice} It ${stop}`
}

async function endListing(sql: Sql, update: JobUpdate, listing: ListingEnd): Promise<void> {
  const { url, entry, lastPage, end, total, hasKey } = listing
  const repeats = total !== null && hasKey && lastPage > 1 ? await countRepeats(sql, update, listing) : 0
  const shortfall = shortfallOf(listing, repeats)
  await sql.query(`UPDATE pages SET paging_end = $3 WHERE ${isPageByKey('$1', '$2')}`, [
    update.job.id,
    listingPageKey(entry, lastPage),
    toJson(shortfall && isWhole(end) ? { ...end, isShort: true } : end),
  ])
  if (end.code === 'capped') countersAt(update, hostOf(url)).capped = true
  else if (shortfall) noteShortfall(update, hostOf(url), shortfall)
}

async function dropPage(sql: Sql, update: JobUpdate, task: Task): Promise<void> {
  const host = hostOf(sourceOf(task))
  count(update, host, 'pending', -1)
  count(update, host, 'admitted', -1)
  await sql.query('DELETE FROM pages WHERE id = $1', [task.pageId])
}

/** Deletes the pages that lay past the end of a listing, and records where each listing stopped. */
export async function endListings(sql: Sql, update: JobUpdate, commits: TaskCommit[]): Promise<void> {
  for (const { effects, consumes } of commits) {
    for (const effect of effects) {
      if (effect.kind === 'drop_page' && consumes) await dropPage(sql, update, consumes)
      if (effect.kind === 'end_listing') await endListing(sql, update, effect)
    }
  }
}

/** A next page goes before the host's others, since a cursor expires and a listing shifts. */
export async function admitNextPages(sql: Sql, update: JobUpdate, commits: TaskCommit[]): Promise<void> {
  for (const commit of commits) {
    for (const { request, ifCapped } of effectsOf([commit], 'add_next_page')) {
      const page = { ...newPage(request), rank: urgentRank(0) }
      await loadHostCounters(sql, [[update, [page.host, taskHostOf(page)]]])
      if (hasRoom(update, page.host)) addPage(update, page, ownHostOf(commit))
      else await endListing(sql, update, ifCapped)
    }
  }
}
