import type { TaskCommit } from '../../jobs/task-commit.ts'

// Commits write their pages before they lock the job's row. Whoever held that row and then waited for a task or a
// series' host would deadlock with them. So each job has a commit lock, which is taken before any row: commits share it,
// and all other work on the job takes it alone. It is advisory, since at a row lock new sharers overtake a waiter.

const COMMIT_LOCKS = 72707371

/** The end of an id is random. Two jobs that have the same only wait for each other. */
function keyOfJob(jobId: string): number {
  return Number.parseInt(jobId.slice(-7), 16) || 0
}

/** SQL that takes the commit locks in the order of their numbers. */
export function takeCommitLocks(alone: string[], shared: string[] = []): string {
  const exclusive = new Set(alone.map(keyOfJob))
  const keys = [...new Set([...exclusive, ...shared.map(keyOfJob)])].toSorted((a, b) => a - b)
  return `SELECT count(CASE WHEN key = ANY('{${[...exclusive].join()}}'::int[])
                            THEN pg_advisory_xact_lock(${COMMIT_LOCKS}, key)
                            ELSE pg_advisory_xact_lock_shared(${COMMIT_LOCKS}, key) END)
          FROM unnest('{${keys.join()}}'::int[]) key`
}

/** A commit that gives up waiting tasks needs the job to itself, as a cancellation does. */
export function takeCommitLocksFor(commits: TaskCommit[]): string {
  const abandoning = commits.filter(({ effects }) => effects.some(({ kind }) => kind === 'abandon'))
  return takeCommitLocks(
    abandoning.flatMap(({ jobId }) => jobId ?? []),
    commits.flatMap(({ jobId }) => jobId ?? []),
  )
}
