import { hostOf } from '../../host-name.ts'
import { mergeNotes } from '../../jobs/host-notes.ts'
import { effectsOf, type Step } from '../../jobs/task-result.ts'
import { hostOfTask, sourceOf } from '../../jobs/task.ts'
import { keyOf } from '../../keys.ts'
import type { Store } from '../store.ts'
import { deleteCacheEntries, saveCacheEntries } from '../bodies/cache-entries.ts'
import type { Sql } from '../db/database.ts'
import { BY_INDEX_ONLY, toJson } from '../db/rows.ts'
import { keepSiteFiles } from '../hosts/site-files.ts'
import { abandonTasks } from './abandon.ts'
import { admitPages, admitSitemaps, admitTasks, callUpReserves, ownHostOf, type Entry } from './admit.ts'
import { logRequests, updateHosts } from './request-log.ts'
import { countersAt, announce, count, type JobUpdate } from './job-update.ts'
import { loadHostCounters, lockJobs } from './lock-jobs.ts'
import { savePages } from './pages.ts'
import { saveUpdates } from './save-jobs.ts'
import { holdBodies, holdSnapshots, insertBodies } from '../bodies/snapshots.ts'

/** Keeps the steps whose lease is still the host's latest. */
async function passFence(sql: Sql, entries: Entry[]): Promise<Entry[]> {
  const { rows } = await sql.query<{ host: string; fence: number }>(
    'SELECT host, fence FROM hosts WHERE host = ANY($1)',
    [entries.map(({ step }) => step.host)],
  )
  const fences = new Map(rows.map((row) => [row.host, row.fence]))
  return entries.filter(({ step }) => step.fence === null || step.fence === fences.get(step.host))
}

/** Keeps the steps that do not rest on a body erased since they looked. */
async function secureBodies(sql: Sql, entries: Entry[]): Promise<{ kept: Entry[]; stored: Set<string> }> {
  const steps = entries.map(({ step }) => step)
  const stored = await holdBodies(
    sql,
    effectsOf(steps, 'fetched').flatMap(({ snapshot }) => snapshot?.facts.hash ?? []),
  )
  const snapshots = await holdSnapshots(
    sql,
    effectsOf(steps, 'reextracted').map(({ snapshotId }) => snapshotId),
  )
  const kept = entries.filter(({ step }) =>
    step.effects.every((effect) => {
      if (effect.kind === 'reextracted') return snapshots.has(effect.snapshotId)
      if (effect.kind !== 'fetched' || !effect.snapshot) return true
      return effect.snapshot.packed !== null || stored.has(effect.snapshot.facts.hash)
    }),
  )
  return { kept, stored }
}

/** Deletes the steps' tasks, and keeps the steps whose task was still there. */
async function consumeTasks(sql: Sql, entries: Entry[]): Promise<Entry[]> {
  const ids = entries.flatMap(({ step }) => step.consumes?.id ?? [])
  if (ids.length === 0) return entries
  const { rows } = await sql.query<{ id: string }>('DELETE FROM tasks WHERE id = ANY($1) RETURNING id', [ids])
  const consumed = new Set(rows.map((row) => row.id))
  return entries.filter(({ step }) => !step.consumes || consumed.delete(step.consumes.id))
}

function hostsOf(step: Step): string[] {
  const task = step.consumes
  const own = task ? [hostOf(task.url), hostOf(sourceOf(task)), task.state.home ?? step.host] : []
  return [step.host, ...own, ...effectsOf([step], 'add_task').map((effect) => hostOfTask(effect.task))]
}

/** The part of a step that needs no query. */
function post({ step, update }: Entry): void {
  const { job } = update
  if (job.startedAt === null) {
    job.startedAt = step.contact?.request.startedAt ?? step.at
    if (job.spec.maxDurationSeconds) job.deadlineAt = job.startedAt + job.spec.maxDurationSeconds * 1000
  }
  if (job.status === 'queued') job.status = 'running'
  if (step.consumes) count(update, step.host, 'tasks', -1)
  if (step.standing) Object.assign(countersAt(update, step.host), step.standing)
  if (step.standing?.busyUntil === null) update.dueHosts.add(step.host)
  if (step.notes) {
    const counters = countersAt(update, step.host)
    counters.notes = mergeNotes(counters.notes, step.notes)
  }
  if (step.contact?.wall) {
    countersAt(update, step.host).blocked = true
    announce(update, 'host.blocked', { host: step.host, ...step.contact.wall })
  }
  // A site file that a redirect took to another lane is waited for at its own host.
  const asker = step.consumes?.file ? hostOf(sourceOf(step.consumes)) : step.host
  if (asker !== step.host) update.dueHosts.add(asker)
}

async function markTasks(sql: Sql, steps: Step[]): Promise<void> {
  for (const { task } of effectsOf(steps, 'mark_task')) {
    await sql.query('UPDATE tasks SET state = $2 WHERE id = $1', [task.id, toJson(task.state)])
  }
}

async function saveSitemaps(sql: Sql, update: JobUpdate, steps: Step[]): Promise<void> {
  for (const step of steps) {
    const [read] = effectsOf([step], 'sitemap_read')
    if (!read || !step.consumes) continue
    if (read.trouble) countersAt(update, step.consumes.state.home ?? step.host).trouble = read.trouble
    await sql.query('UPDATE job_sitemaps SET entries = $3, problem = $4 WHERE job_id = $1 AND url_key = $2', [
      update.job.id,
      keyOf(sourceOf(step.consumes)),
      read.entries,
      read.problem,
    ])
  }
  const found = steps.flatMap((step) =>
    effectsOf([step], 'add_sitemaps').flatMap(({ urls, scope, home }) =>
      urls.map((url) => ({ url, scope, home, ownHost: ownHostOf(step) })),
    ),
  )
  await admitSitemaps(sql, update, found)
}

async function applyEntries(sql: Sql, entries: Entry[], now: number): Promise<string[]> {
  const steps = entries.map(({ step }) => step)
  const byJob = new Map<JobUpdate, Step[]>()
  for (const { step, update } of entries) byJob.set(update, [...(byJob.get(update) ?? []), step])

  await loadHostCounters(
    sql,
    Array.from(byJob, ([update, own]) => [update, own.flatMap(hostsOf)]),
  )
  entries.forEach(post)
  await savePages(sql, entries)
  await saveCacheEntries(
    sql,
    effectsOf(steps, 'save_cache_entry').map(({ copy }) => copy),
  )
  await deleteCacheEntries(sql, effectsOf(steps, 'delete_cache_entry'))
  await markTasks(sql, steps)
  await admitTasks(sql, entries)
  for (const [update, own] of byJob) {
    for (const { filter, reason } of effectsOf(own, 'abandon'))
      await abandonTasks(sql, update, filter, reason)
    await callUpReserves(sql, update)
    await admitPages(sql, update, own)
    await saveSitemaps(sql, update, own)
  }
  return saveUpdates(sql, [...byJob.keys()], now)
}

/**
 * Commits the steps of many lanes in one transaction, and says of each whether its result counted.
 * It does not if the job has ended, the lease has passed to another worker or the task is done already.
 */
export async function commitSteps({ database, queue, clock }: Store, steps: Step[]): Promise<boolean[]> {
  const { counted, lanes } = await database.transaction(async (sql) => {
    await sql.query(BY_INDEX_ONLY)
    const updates = await lockJobs(sql, [...new Set(steps.flatMap((step) => step.jobId ?? []))])
    const open = steps.flatMap((step) => {
      const update = updates.get(step.jobId ?? '')
      return update && update.job.finishedAt === null ? { step, update } : []
    })
    const { kept, stored } = await secureBodies(sql, await passFence(sql, open))
    const entries = await consumeTasks(sql, kept)
    const accepted = entries.map(({ step }) => step)
    await insertBodies(
      sql,
      effectsOf(accepted, 'fetched').flatMap(({ snapshot }) => snapshot ?? []),
      stored,
    )
    const dueHosts = await applyEntries(sql, entries, clock.now())
    await keepSiteFiles(
      sql,
      effectsOf(steps, 'keep_site_file').map(({ file }) => file),
    )
    // The log of a deleted job's last request stays as the host's, with no job.
    await logRequests(
      sql,
      steps.map((step) => (updates.has(step.jobId ?? '') ? step : { ...step, jobId: null })),
    )
    return { counted: new Set(accepted), lanes: await updateHosts(sql, steps, dueHosts, clock.now()) }
  })
  void queue.wake(lanes)
  return steps.map((step) => counted.has(step))
}
