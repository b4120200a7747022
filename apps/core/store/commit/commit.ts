import { hostOf } from '../../host-name.ts'
import { mergeNotes } from '../../jobs/host-notes.ts'
import { requestKey, sourceOf } from '../../jobs/request.ts'
import { effectsOf, type TaskCommit } from '../../jobs/task-commit.ts'
import { hostOfTask } from '../../jobs/task.ts'
import { insertBodies, lockBodies } from '../bodies/bodies.ts'
import { deleteCacheEntries, saveCacheEntries } from '../bodies/cache-entries.ts'
import { lockSnapshots } from '../bodies/snapshots.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { BY_INDEX_ONLY, toJson } from '../db/rows.ts'
import { SHARE_ERASURE_LOCK, withoutErased } from '../erasure/under-way.ts'
import { addHosts, lockedHosts, markDue } from '../hosts/mark-due.ts'
import { saveSiteFiles } from '../hosts/site-files.ts'
import { claimRevisions } from '../records/series-hosts.ts'
import type { Store } from '../store.ts'
import { abandonTasks } from './abandon.ts'
import {
  admitPages,
  admitSitemaps,
  admitTasks,
  callUpReserves,
  noteDepthCuts,
  ownHostOf,
  withoutEarlierSitemaps,
  type Accepted,
} from './admit.ts'
import { count, countersAt, type JobUpdate } from './job-update.ts'
import { saveLeftLinks } from './left-links.ts'
import { admitNextPages, endListings } from './listings.ts'
import { loadHostCounters, lockJobs } from './lock-jobs.ts'
import { savePages } from './pages.ts'
import { logRenderedPages, logRequests, saveHostStates } from './request-log.ts'
import { saveUpdates } from './save-jobs.ts'
import { saveSources } from './sources.ts'
import { takeUpInputs } from './take-up-inputs.ts'

/**
 * A result is `dropped` if its job has ended, its lease has passed to another worker or its task is done already.
 * It is `stale` if its series has changed since it was compared, and must be compared again.
 */
export type CommitOutcome = 'counted' | 'dropped' | 'stale'

/** Keeps the commits whose lease is still the host's latest. */
async function passFence(sql: Sql, accepted: Accepted[]): Promise<Accepted[]> {
  const { rows } = await sql.query<Pick<Row<'Host'>, 'host' | 'fence'>>(
    'SELECT host, fence FROM hosts WHERE host = ANY($1)',
    [accepted.map(({ commit }) => commit.host)],
  )
  const fences = new Map(rows.map((row) => [row.host, row.fence]))
  return accepted.filter(({ commit }) => commit.fence === null || commit.fence === fences.get(commit.host))
}

/** Keeps the commits that do not refer to a body that has been erased meanwhile. */
async function secureBodies(
  sql: Sql,
  accepted: Accepted[],
): Promise<{ kept: Accepted[]; stored: Set<string> }> {
  const commits = accepted.map(({ commit }) => commit)
  const stored = await lockBodies(
    sql,
    effectsOf(commits, 'fetched').flatMap(({ snapshot }) => snapshot?.facts.hash ?? []),
  )
  const snapshots = await lockSnapshots(
    sql,
    effectsOf(commits, 'reextracted').map(({ snapshotId }) => snapshotId),
  )
  const kept = accepted.filter(({ commit }) =>
    commit.effects.every((effect) => {
      if (effect.kind === 'reextracted') return snapshots.has(effect.snapshotId)
      if (effect.kind !== 'fetched' || !effect.snapshot) return true
      return effect.snapshot.packed !== null || stored.has(effect.snapshot.facts.hash)
    }),
  )
  return { kept, stored }
}

/** Deletes the commits' tasks, and keeps the commits whose task was still there. */
async function consumeTasks(sql: Sql, accepted: Accepted[]): Promise<Accepted[]> {
  const ids = accepted.flatMap(({ commit }) => commit.consumes?.id ?? [])
  if (ids.length === 0) return accepted
  const { rows } = await sql.query<{ id: string }>('DELETE FROM tasks WHERE id = ANY($1) RETURNING id', [ids])
  const consumed = new Set(rows.map((row) => row.id))
  return accepted.filter(({ commit }) => !commit.consumes || consumed.delete(commit.consumes.id))
}

function hostsOf(commit: TaskCommit): string[] {
  const task = commit.consumes
  const own = task ? [hostOf(task.url), hostOf(sourceOf(task)), task.state.home ?? commit.host] : []
  return [commit.host, ...own, ...effectsOf([commit], 'add_task').map((effect) => hostOfTask(effect.task))]
}

/** The part of a commit that needs no query. */
function updateCounters({ commit, update }: Accepted): void {
  const { job } = update
  if (job.startedAt === null) {
    job.startedAt = commit.sent?.logEntry.startedAt ?? commit.at
    if (job.spec.maxDurationSeconds) job.deadlineAt = job.startedAt + job.spec.maxDurationSeconds * 1000
  }
  if (job.status === 'queued') job.status = 'running'
  if (commit.consumes) count(update, commit.host, 'tasks', -1)
  if (commit.progress) Object.assign(countersAt(update, commit.host), commit.progress)
  if (commit.progress?.busyUntil === null) update.dueHosts.add(commit.host)
  if (commit.notes) {
    const counters = countersAt(update, commit.host)
    counters.notes = mergeNotes(counters.notes, commit.notes)
  }
  if (commit.wall) countersAt(update, commit.host).blocked = true
  // A redirect may move a site file to another lane, but the tasks that wait for it are at its own host.
  const asker = commit.consumes?.file ? hostOf(sourceOf(commit.consumes)) : commit.host
  if (asker !== commit.host) update.dueHosts.add(asker)
}

async function markTasks(sql: Sql, commits: TaskCommit[]): Promise<void> {
  for (const { task } of effectsOf(commits, 'mark_task')) {
    await sql.query('UPDATE tasks SET state = $2 WHERE id = $1', [task.id, toJson(task.state)])
  }
}

async function saveSitemaps(sql: Sql, update: JobUpdate, commits: TaskCommit[]): Promise<void> {
  for (const commit of commits) {
    const [read] = effectsOf([commit], 'sitemap_read')
    if (!read || !commit.consumes) continue
    if (read.trouble) countersAt(update, commit.consumes.state.home ?? commit.host).trouble = read.trouble
    await sql.query('UPDATE job_sitemaps SET entries = $3, problem = $4 WHERE job_id = $1 AND url_key = $2', [
      update.job.id,
      requestKey({ url: sourceOf(commit.consumes) }),
      read.entries,
      read.problem,
    ])
  }
  // Each start URL of a site brings the same ones.
  const seen = new Set<string>()
  const found = commits.flatMap((commit) =>
    effectsOf([commit], 'add_sitemaps').flatMap(({ urls, scope, home, entry, lineage }) =>
      urls
        .filter((url) => !seen.has(url) && seen.add(url))
        .map((url) => ({ url, scope, home, entry, lineage, ownHost: ownHostOf(commit) })),
    ),
  )
  await admitSitemaps(sql, update, await withoutEarlierSitemaps(sql, update, found))
}

async function applyEffects(sql: Sql, accepted: Accepted[], now: number): Promise<string[]> {
  const commits = accepted.map(({ commit }) => commit)
  const byJob = new Map<JobUpdate, TaskCommit[]>()
  for (const { commit, update } of accepted) byJob.set(update, [...(byJob.get(update) ?? []), commit])

  await loadHostCounters(
    sql,
    Array.from(byJob, ([update, own]) => [update, own.flatMap(hostsOf)]),
  )
  accepted.forEach(updateCounters)
  await savePages(sql, accepted)
  await saveSources(sql, accepted)
  await saveCacheEntries(
    sql,
    effectsOf(commits, 'save_cache_entry').map(({ entry }) => entry),
  )
  await deleteCacheEntries(
    sql,
    effectsOf(commits, 'delete_cache_entry').map(({ key }) => key),
  )
  await markTasks(sql, commits)
  await admitTasks(sql, accepted)
  for (const [update, own] of byJob) {
    for (const { filter, reason } of effectsOf(own, 'abandon'))
      await abandonTasks(sql, update, filter, reason)
    await endListings(sql, update, own)
    await callUpReserves(sql, update)
    await saveLeftLinks(sql, update, own)
    await admitPages(sql, update, own)
    await admitNextPages(sql, update, own)
    for (const { origin } of effectsOf(own, 'take_up_inputs')) await takeUpInputs(sql, update, origin)
    await noteDepthCuts(sql, update, own)
    await saveSitemaps(sql, update, own)
  }
  return saveUpdates(sql, [...byJob.keys()], now)
}

/** The last thing that a commit does, so that hosts stay locked only briefly. Gives the lanes to wake. */
async function updateHosts(
  sql: Sql,
  commits: TaskCommit[],
  dueHosts: string[],
  now: number,
): Promise<string[]> {
  if (dueHosts.length > 0) {
    await addHosts(sql, dueHosts)
    // The next two statements would each lock a part of these, and so not in name order.
    await sql.query(`SELECT count(*) FROM (${lockedHosts('host = ANY($1)')}) locked`, [
      [...dueHosts, ...commits.flatMap(({ sent, host }) => (sent ? host : []))],
    ])
  }
  await saveHostStates(sql, commits)
  return markDue(sql, dueHosts, now)
}

/** Writes the results of many lanes in one transaction. */
export async function commitBatch(
  { database, queue, clock }: Store,
  given: TaskCommit[],
): Promise<CommitOutcome[]> {
  const { commits, counted, stale, lanes } = await database.sqlTransaction(async (sql) => {
    await sql.query(`${BY_INDEX_ONLY}; ${SHARE_ERASURE_LOCK}`)
    const commits = await withoutErased(sql, given)
    const updates = await lockJobs(sql, [...new Set(commits.flatMap((commit) => commit.jobId ?? []))])
    const open = commits.flatMap((commit) => {
      const update = updates.get(commit.jobId ?? '')
      return update && update.job.finishedAt === null ? { commit, update } : []
    })
    const { kept, stored } = await secureBodies(sql, await passFence(sql, open))
    const stale = await claimRevisions(
      sql,
      kept.flatMap(({ commit }) => commit.finding ?? []),
    )
    const accepted = await consumeTasks(
      sql,
      kept.filter(({ commit }) => !commit.finding || !stale.has(commit.finding)),
    )
    const counted = accepted.map(({ commit }) => commit)
    const snapshots = effectsOf(counted, 'fetched').flatMap(({ snapshot }) => snapshot ?? [])
    await insertBodies(
      sql,
      snapshots.filter(({ facts }) => !stored.has(facts.hash)),
    )
    const dueHosts = await applyEffects(sql, accepted, clock.now())
    await saveSiteFiles(
      sql,
      effectsOf(commits, 'save_site_file').map(({ file }) => file),
    )
    await logRequests(sql, commits, new Set(counted))
    await logRenderedPages(sql, counted)
    return {
      commits,
      counted: new Set(counted),
      stale,
      lanes: await updateHosts(sql, commits, dueHosts, clock.now()),
    }
  })
  void queue.wake(lanes)
  return commits.map((commit) => {
    if (counted.has(commit)) return 'counted'
    return commit.finding && stale.has(commit.finding) ? 'stale' : 'dropped'
  })
}
