import type { ChangeKind, Job } from '../../client/index.ts'
import { hasFields } from './job-facts.ts'

/** A job with fields counts records, since one page of a listing holds many. Any other counts pages. */
export function changeCounts(job: Job): Record<ChangeKind, number> {
  const { changed, new: added, gone } = hasFields(job) ? job.records : job.counts
  return { changed, new: added, gone, back: job.records.back }
}

export function changeTotal(job: Job): number {
  return Object.values(changeCounts(job)).reduce((sum, count) => sum + count)
}
