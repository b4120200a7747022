import type { TaskCommit } from '../../jobs/task-commit.ts'

// Commits write their pages before they lock the job's row. Whoever held that row and then waited for a task or a
// series' host would deadlock with them. So each job has a gate, an advisory lock that is taken before any row: commits
// share it, and all other work on the job takes it alone. A row lock would not do, since new sharers overtake a waiter.

const JOB_GATES = 72707371

/** The end of an id is random. Two jobs that have the same only wait for each other. */
function gateOf(jobId: string): number {
  return Number.parseInt(jobId.slice(-7), 16) || 0
}

/** SQL that takes the gates in the order of their numbers. */
export function takeGates(alone: string[], shared: string[] = []): string {
  const exclusive = new Set(alone.map(gateOf))
  const gates = [...new Set([...exclusive, ...shared.map(gateOf)])].toSorted((a, b) => a - b)
  return `SELECT count(CASE WHEN gate = ANY('{${[...exclusive].join()}}'::int[])
                            THEN pg_advisory_xact_lock(${JOB_GATES}, gate)
                            ELSE pg_advisory_xact_lock_shared(${JOB_GATES}, gate) END)
          FROM unnest('{${gates.join()}}'::int[]) gate`
}

/** A commit that gives up waiting tasks needs the job to itself, as a cancellation does. */
export function takeGatesFor(commits: TaskCommit[]): string {
  const abandoning = commits.filter(({ effects }) => effects.some(({ kind }) => kind === 'abandon'))
  return takeGates(
    abandoning.flatMap(({ jobId }) => jobId ?? []),
    commits.flatMap(({ jobId }) => jobId ?? []),
  )
}
