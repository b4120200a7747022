import type { Clock } from '../../clock.ts'
import { hostOf } from '../../host-name.ts'
import { mergeNotes } from '../../jobs/host-notes.ts'
import { requestKey, sourceOf } from '../../jobs/request.ts'
import { effectsOf, type TaskCommit } from '../../jobs/task-commit.ts'
import { hostOfTask } from '../../jobs/task.ts'
import type { Sql } from '../db/database.ts'
import { abandonTasks } from './abandon.ts'
import type { Accepted, JobFacts } from './accept.ts'
import {
  admitSitemaps,
  admitTasks,
  callUpReserves,
  noteDepthCuts,
  ownHostOf,
  withoutEarlierSitemaps,
} from './admit.ts'
import { countPage } from './count-pages.ts'
import { admitLinks, findNewLinks, type FoundLink } from './found-links.ts'
import { count, countersAt, type JobUpdate } from './job-update.ts'
import { saveLeftLinks } from './left-links.ts'
import { admitNextPages, endListings } from './listings.ts'
import { loadHostCounters, lockJobRows } from './lock-jobs.ts'
import type { EndedPage } from './pages.ts'
import { saveUpdates } from './save-jobs.ts'
import { takeUpInputs } from './take-up-inputs.ts'

/** One job's part of a batch. It is worked out before the job is locked. */
interface Share {
  jobId: string
  commits: TaskCommit[]
  links: FoundLink[]
  /** The hosts whose counters it is known to need. */
  hosts: string[]
}

function hostsOf(commit: TaskCommit): string[] {
  const task = commit.consumes
  const own = task ? [hostOf(task.url), hostOf(sourceOf(task)), task.state.home ?? commit.host] : []
  return [commit.host, ...own, ...effectsOf([commit], 'add_task').map((effect) => hostOfTask(effect.task))]
}

/** The part of a commit that needs no query. */
function updateCounters(update: JobUpdate, commit: TaskCommit): void {
  const { job } = update
  const startedAt = commit.sent?.logEntry.startedAt ?? commit.at
  if (job.startedAt === null && job.spec.maxDurationSeconds)
    job.deadlineAt = startedAt + job.spec.maxDurationSeconds * 1000
  // The first commit need not have the first request, and a run counts only the records seen since its start.
  job.startedAt = Math.min(job.startedAt ?? Infinity, startedAt)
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

async function sharesOf(sql: Sql, accepted: Accepted[]): Promise<Share[]> {
  const byJob = new Map<JobFacts, TaskCommit[]>(accepted.map(({ job }) => [job, []]))
  for (const { commit, job } of accepted) byJob.get(job)!.push(commit)
  const shares: Share[] = []
  for (const [job, commits] of byJob) {
    const links = await findNewLinks(sql, job, commits)
    const hosts = [...commits.flatMap(hostsOf), ...links.map(({ page }) => page.host)]
    shares.push({ jobId: job.id, commits, links, hosts })
  }
  return shares
}

async function changeWork(sql: Sql, update: JobUpdate, { commits, links }: Share): Promise<void> {
  for (const { filter, reason } of effectsOf(commits, 'abandon'))
    await abandonTasks(sql, update, filter, reason)
  await endListings(sql, update, commits)
  await callUpReserves(sql, update)
  await saveLeftLinks(sql, update, commits)
  await admitLinks(sql, update, links)
  await admitNextPages(sql, update, commits)
  for (const { origin } of effectsOf(commits, 'take_up_inputs')) await takeUpInputs(sql, update, origin)
  await noteDepthCuts(sql, update, commits)
  await saveSitemaps(sql, update, commits)
}

/**
 * The part of a commit for which a job's other commits wait: its counters, its new work and its end.
 * A result that holds no task does not keep its job open, and is left out of `counted` if that has ended meanwhile.
 */
export async function updateJobs(
  sql: Sql,
  accepted: Accepted[],
  pages: EndedPage[],
  clock: Clock,
): Promise<{ counted: TaskCommit[]; dueHosts: string[] }> {
  const shares = await sharesOf(sql, accepted)
  const updates = await lockJobRows(
    sql,
    shares.map(({ jobId }) => jobId),
  )
  const open = shares.flatMap((share) => {
    const update = updates.get(share.jobId)
    return update?.job.finishedAt === null ? { ...share, update } : []
  })
  await loadHostCounters(
    sql,
    open.map(({ update, hosts }) => [update, hosts]),
  )
  for (const { update, commits } of open) for (const commit of commits) updateCounters(update, commit)
  for (const page of pages) countPage(updates.get(page.job.id)!, page)
  await admitTasks(sql, open)
  for (const share of open) await changeWork(sql, share.update, share)
  const dueHosts = await saveUpdates(
    sql,
    open.map(({ update }) => update),
    clock.now(),
  )
  return { counted: open.flatMap(({ commits }) => commits), dueHosts }
}
