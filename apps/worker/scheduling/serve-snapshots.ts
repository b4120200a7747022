import { requestOf } from '../../core/jobs/task.ts'
import { findRecentSnapshot } from '../handlers/recent-snapshot.ts'
import { contextOf } from '../pipeline/context.ts'
import { tasksOf, type JobQueue } from './round-robin.ts'
import { runTask } from './run-task.ts'

async function serveFromSnapshot(queue: JobQueue): Promise<void> {
  const [task] = await tasksOf(queue)
  if (task?.kind !== 'page' || !(await findRecentSnapshot(contextOf(requestOf(task), queue)))) return
  queue.maySend = false
  const after = await runTask(queue, task)
  queue.maySend = true
  queue.tasks = []
  // A redirect leaves a task for its target.
  if (after.kind === 'continue') await serveFromSnapshot(queue)
}

/** Serves the scrapes that a snapshot can answer, whatever their place in the round and the host's hours. */
export async function serveSnapshots(queues: Iterable<JobQueue>): Promise<void> {
  const sharing = [...queues].filter(
    ({ work, job }) => work.isScrape && job.spec.maxAgeSeconds && work.busyUntil === null,
  )
  // All must have ended before the lease is given back.
  const failed = (await Promise.allSettled(sharing.map(serveFromSnapshot))).find(
    (one) => one.status === 'rejected',
  )
  if (failed) throw failed.reason
}
