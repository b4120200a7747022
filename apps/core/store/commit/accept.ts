import { effectsOf, type Finding, type TaskCommit } from '../../jobs/task-commit.ts'
import { lockBodies } from '../bodies/bodies.ts'
import { lockSnapshots } from '../bodies/snapshots.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { claimRevisions } from '../records/series-hosts.ts'

/** What never changes about a job, and so can be read without its lock. */
export type JobFacts = Pick<Row<'Job'>, 'id' | 'series' | 'kind' | 'scheduleId'>

/** A commit whose result counts. */
export interface Accepted {
  commit: TaskCommit
  job: JobFacts
}

export type Fence = Pick<Row<'Host'>, 'host' | 'fence'>

export async function loadFences(sql: Sql, commits: TaskCommit[]): Promise<Fence[]> {
  const hosts = commits.flatMap(({ host, fence }) => (fence === null ? [] : host))
  if (hosts.length === 0) return []
  return (await sql.query<Fence>('SELECT host, fence FROM hosts WHERE host = ANY($1)', [hosts])).rows
}

/** Keeps the commits whose lease is still the host's latest. */
export function passFences(commits: TaskCommit[], fences: Fence[]): TaskCommit[] {
  const latest = new Map(fences.map(({ host, fence }) => [host, fence]))
  return commits.filter(({ host, fence }) => fence === null || fence === latest.get(host))
}

/** Keeps the commits whose job has not ended. */
async function withOpenJobs(sql: Sql, commits: TaskCommit[]): Promise<Accepted[]> {
  const { rows } = await sql.query<JobFacts & { isOpen: boolean }>(
    `SELECT id, series, kind, schedule_id AS "scheduleId", finished_at IS NULL AND deleted_at IS NULL AS "isOpen"
     FROM jobs WHERE id = ANY($1)`,
    [[...new Set(commits.flatMap(({ jobId }) => jobId ?? []))]],
  )
  const jobs = new Map(rows.map((job) => [job.id, job]))
  return commits.flatMap((commit) => {
    const job = jobs.get(commit.jobId ?? '')
    return job?.isOpen ? { commit, job } : []
  })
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

/** Decides which results count, and claims their tasks and revisions. `stored` has the bodies that need no writing. */
export async function acceptResults(
  sql: Sql,
  commits: TaskCommit[],
): Promise<{ accepted: Accepted[]; stale: Set<Finding>; stored: Set<string> }> {
  const open = await withOpenJobs(sql, passFences(commits, await loadFences(sql, commits)))
  const { kept, stored } = await secureBodies(sql, open)
  const stale = await claimRevisions(
    sql,
    kept.flatMap(({ commit }) => commit.finding ?? []),
  )
  const current = kept.filter(({ commit }) => !commit.finding || !stale.has(commit.finding))
  return { accepted: await consumeTasks(sql, current), stale, stored }
}
