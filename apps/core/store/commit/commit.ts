import type { Clock } from '../../clock.ts'
import { effectsOf, type TaskCommit } from '../../jobs/task-commit.ts'
import { insertBodies } from '../bodies/bodies.ts'
import { deleteCacheEntries, saveCacheEntries } from '../bodies/cache-entries.ts'
import type { Sql } from '../db/database.ts'
import { BY_INDEX_ONLY, toJson } from '../db/rows.ts'
import { SHARE_ERASURE_LOCK, withoutErased } from '../erasure/under-way.ts'
import { addHosts, lockedHosts, markDue } from '../hosts/mark-due.ts'
import { saveSiteFiles } from '../hosts/site-files.ts'
import type { Store } from '../store.ts'
import { acceptResults, loadFences, passFences, type Accepted } from './accept.ts'
import { takeCommitLocksFor } from './commit-locks.ts'
import { savePages, type EndedPage } from './pages.ts'
import { logRenderedPages, logRequests, saveHostStates } from './request-log.ts'
import { saveSources } from './sources.ts'
import { updateJobs } from './update-jobs.ts'

/**
 * A result is `dropped` if its job has ended, its lease has passed to another worker or its task is done already.
 * It is `stale` if its series has changed since it was compared, and must be compared again.
 */
export type CommitOutcome = 'counted' | 'dropped' | 'stale'

class LeaseLost extends Error {}

async function markTasks(sql: Sql, commits: TaskCommit[]): Promise<void> {
  for (const { task } of effectsOf(commits, 'mark_task')) {
    await sql.query('UPDATE tasks SET state = $2 WHERE id = $1', [task.id, toJson(task.state)])
  }
}

/** The bulk of the writing. The results' tasks and revisions cover these rows, so a job's commits write them at once. */
async function saveContent(sql: Sql, accepted: Accepted[], stored: Set<string>): Promise<EndedPage[]> {
  const commits = accepted.map(({ commit }) => commit)
  const snapshots = effectsOf(commits, 'fetched').flatMap(({ snapshot }) => snapshot ?? [])
  await markTasks(sql, commits)
  await insertBodies(
    sql,
    snapshots.filter(({ facts }) => !stored.has(facts.hash)),
  )
  const pages = await savePages(sql, accepted)
  await saveSources(sql, accepted)
  await saveCacheEntries(
    sql,
    effectsOf(commits, 'save_cache_entry').map(({ entry }) => entry),
  )
  await deleteCacheEntries(
    sql,
    effectsOf(commits, 'delete_cache_entry').map(({ key }) => key),
  )
  return pages
}

/** The last thing that a commit does, so that hosts stay locked only briefly. Gives the lanes to wake. */
async function updateHosts(
  sql: Sql,
  commits: TaskCommit[],
  { counted, dueHosts }: { counted: TaskCommit[]; dueHosts: string[] },
  now: number,
): Promise<string[]> {
  if (dueHosts.length > 0) {
    await addHosts(sql, dueHosts)
    // The next two statements would each lock a part of these, and so not in name order.
    await sql.query(`SELECT count(*) FROM (${lockedHosts('host = ANY($1)')}) locked`, [
      [...dueHosts, ...commits.flatMap(({ sent, host }) => (sent ? host : []))],
    ])
  }
  const unsent = counted.filter(({ sent }) => !sent)
  const fences = [...(await loadFences(sql, unsent)), ...(await saveHostStates(sql, commits))]
  // The lease's next holder may have committed while this waited for the job, and must not be overwritten.
  if (passFences(counted, fences).length < counted.length) throw new LeaseLost()
  return markDue(sql, dueHosts, now)
}

/** Locks are taken in this order: erasure, the jobs' commit locks, the results' own rows, the jobs' rows, the hosts. */
async function writeBatch(
  sql: Sql,
  given: TaskCommit[],
  clock: Clock,
): Promise<{ outcomes: CommitOutcome[]; lanes: string[] }> {
  await sql.query(`${BY_INDEX_ONLY}; ${SHARE_ERASURE_LOCK}; ${takeCommitLocksFor(given)}`)
  const commits = await withoutErased(sql, given)
  const { accepted, stale, stored } = await acceptResults(sql, commits)
  const results = accepted.map(({ commit }) => commit)
  const pages = await saveContent(sql, accepted, stored)
  await saveSiteFiles(
    sql,
    effectsOf(commits, 'save_site_file').map(({ file }) => file),
  )
  await logRequests(sql, commits, new Set(results))
  await logRenderedPages(sql, results)

  const updated = await updateJobs(sql, accepted, pages, clock)
  const lanes = await updateHosts(sql, commits, updated, clock.now())
  const counted = new Set(updated.counted)
  const outcomes = commits.map((commit): CommitOutcome => {
    if (counted.has(commit)) return 'counted'
    return commit.finding && stale.has(commit.finding) ? 'stale' : 'dropped'
  })
  return { outcomes, lanes }
}

/** Writes the results of many lanes in one transaction. */
export async function commitBatch(store: Store, commits: TaskCommit[]): Promise<CommitOutcome[]> {
  const { database, queue, clock } = store
  try {
    const { outcomes, lanes } = await database.sqlTransaction((sql) => writeBatch(sql, commits, clock))
    void queue.wake(lanes)
    return outcomes
  } catch (error) {
    // The next try drops that lease's results at the start.
    if (error instanceof LeaseLost) return commitBatch(store, commits)
    throw error
  }
}
