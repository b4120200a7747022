import type { UseQueryResult } from '@tanstack/react-query'
import { hasEnded, type Job, type JobWaits, type Page, type PageFilter } from '../../client/index.ts'
import { isMoving } from '../jobs/job-facts.ts'
import { api } from '../service/client.ts'
import { BUSY_MS, CALM_MS, useLoad } from '../service/queries.ts'
import { usePaged, type Paged } from '../service/use-paged.ts'
import { useReloadOnChange } from '../service/use-reload.ts'

/** The browser revalidates the job by its ETag. When its status changes, its results are loaded again. */
export function useJob(id: string): UseQueryResult<Job> {
  const query = useLoad(['job', id], (signal) => api().call('getJob', { path: { id }, signal }), {
    poll: (job) => !hasEnded(job) && (isMoving(job) ? BUSY_MS / 2 : CALM_MS),
  })
  useReloadOnChange(query.data?.status, ['results', id])
  return query
}

export function resultsKey(job: Job, ...what: unknown[]): unknown[] {
  return ['results', job.id, ...what]
}

export function whileMoving(job: Job): { poll: () => number | false } {
  return { poll: () => isMoving(job) && BUSY_MS * 2 }
}

/** Empty until they are loaded, and for a job that is not under way. */
export function useWaits(job: Job): JobWaits {
  const { data } = useLoad(
    resultsKey(job, 'waits'),
    (signal) => api().call('getJobWaits', { path: { id: job.id }, signal }),
    { enabled: isMoving(job), ...whileMoving(job) },
  )
  return data && isMoving(job) ? data : { hosts: [], isWhole: true }
}

export function usePages(job: Job, filter: PageFilter): Paged<Page> {
  return usePaged(
    resultsKey(job, 'pages', filter),
    (slice, signal) =>
      api().call('listPages', { path: { id: job.id }, query: { ...filter, ...slice }, signal }),
    whileMoving(job),
  )
}
