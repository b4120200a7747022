import { hostOf } from '../../host-name.ts'
import { mergeNotes } from '../../jobs/host-notes.ts'
import { effectsOf, type Step } from '../../jobs/task-result.ts'
import { hostOfTask, sourceOf } from '../../jobs/task.ts'
import { keyOf } from '../../keys.ts'
import type { Store } from '../store.ts'
import { dropCopies, keepCopies } from '../bodies/cache-entries.ts'
import type { Sql } from '../db/database.ts'
import { BY_INDEX_ONLY, toJson } from '../db/rows.ts'
import { keepSiteFiles } from '../hosts/site-files.ts'
import { abandonTasks } from './abandon.ts'
import { admitPages, admitSitemaps, admitTasks, callUpReserves, ownHostOf, type Entry } from './admit.ts'
import { logRequests, updateHosts } from './request-log.ts'
import { accountOf, announce, count, type Ledger } from './job-update.ts'
import { loadAccounts, lockJobs } from './lock-jobs.ts'
import { settlePages } from './pages.ts'
import { saveLedgers } from './save-jobs.ts'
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
function post({ step, ledger }: Entry): void {
  const { job } = ledger
  if (job.startedAt === null) {
    job.startedAt = step.contact?.request.startedAt ?? step.at
    if (job.spec.maxDurationSeconds) job.deadlineAt = job.startedAt + job.spec.maxDurationSeconds * 1000
  }
  if (job.status === 'queued') job.status = 'running'
  if (step.consumes) count(ledger, step.host, 'tasks', -1)
  if (step.standing) Object.assign(accountOf(ledger, step.host), step.standing)
  if (step.standing?.busyUntil === null) ledger.nudges.add(step.host)
  if (step.notes) {
    const account = accountOf(ledger, step.host)
    account.notes = mergeNotes(account.notes, step.notes)
  }
  if (step.contact?.wall) {
    accountOf(ledger, step.host).blocked = true
    announce(ledger, 'host.blocked', { host: step.host, ...step.contact.wall })
  }
  // A site file that a redirect took to another lane is waited for at its own host.
  const asker = step.consumes?.file ? hostOf(sourceOf(step.consumes)) : step.host
  if (asker !== step.host) ledger.nudges.add(asker)
}

async function markTasks(sql: Sql, steps: Step[]): Promise<void> {
  for (const { task } of effectsOf(steps, 'mark_task')) {
    await sql.query('UPDATE tasks SET state = $2 WHERE id = $1', [task.id, toJson(task.state)])
  }
}

async function settleSitemaps(sql: Sql, ledger: Ledger, steps: Step[]): Promise<void> {
  for (const step of steps) {
    const [read] = effectsOf([step], 'sitemap_read')
    if (!read || !step.consumes) continue
    if (read.trouble) accountOf(ledger, step.consumes.state.home ?? step.host).trouble = read.trouble
    await sql.query('UPDATE job_sitemaps SET entries = $3, problem = $4 WHERE job_id = $1 AND url_key = $2', [
      ledger.job.id,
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
  await admitSitemaps(sql, ledger, found)
}

async function applyEntries(sql: Sql, entries: Entry[], now: number): Promise<string[]> {
  const steps = entries.map(({ step }) => step)
  const byJob = new Map<Ledger, Step[]>()
  for (const { step, ledger } of entries) byJob.set(ledger, [...(byJob.get(ledger) ?? []), step])

  await loadAccounts(
    sql,
    Array.from(byJob, ([ledger, own]) => [ledger, own.flatMap(hostsOf)]),
  )
  entries.forEach(post)
  await settlePages(sql, entries)
  await keepCopies(
    sql,
    effectsOf(steps, 'keep_copy').map(({ copy }) => copy),
  )
  await dropCopies(sql, effectsOf(steps, 'drop_copy'))
  await markTasks(sql, steps)
  await admitTasks(sql, entries)
  for (const [ledger, own] of byJob) {
    for (const { filter, reason } of effectsOf(own, 'abandon'))
      await abandonTasks(sql, ledger, filter, reason)
    await callUpReserves(sql, ledger)
    await admitPages(sql, ledger, own)
    await settleSitemaps(sql, ledger, own)
  }
  return saveLedgers(sql, [...byJob.keys()], now)
}

/**
 * Commits the steps of many lanes in one transaction, and says of each whether its result counted.
 * It does not if the job has ended, the lease has passed to another worker or the task is done already.
 */
export async function commitSteps({ database, queue, clock }: Store, steps: Step[]): Promise<boolean[]> {
  const { counted, lanes } = await database.transaction(async (sql) => {
    await sql.query(BY_INDEX_ONLY)
    const ledgers = await lockJobs(sql, [...new Set(steps.flatMap((step) => step.jobId ?? []))])
    const open = steps.flatMap((step) => {
      const ledger = ledgers.get(step.jobId ?? '')
      return ledger && ledger.job.finishedAt === null ? { step, ledger } : []
    })
    const { kept, stored } = await secureBodies(sql, await passFence(sql, open))
    const entries = await consumeTasks(sql, kept)
    const accepted = entries.map(({ step }) => step)
    await insertBodies(
      sql,
      effectsOf(accepted, 'fetched').flatMap(({ snapshot }) => snapshot ?? []),
      stored,
    )
    const nudges = await applyEntries(sql, entries, clock.now())
    await keepSiteFiles(
      sql,
      effectsOf(steps, 'keep_site_file').map(({ file }) => file),
    )
    // The log of a deleted job's last request stays as the host's, with no job.
    await logRequests(
      sql,
      steps.map((step) => (ledgers.has(step.jobId ?? '') ? step : { ...step, jobId: null })),
    )
    return { counted: new Set(accepted), lanes: await updateHosts(sql, steps, nudges, clock.now()) }
  })
  void queue.wake(lanes)
  return steps.map((step) => counted.has(step))
}
