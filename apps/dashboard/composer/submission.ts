import type { JobRequest, ScheduleChanges, ScheduleRequest } from '../../client/index.ts'
import { timetableOf } from '../schedules/timing.ts'
import type { FormDraft } from './form-draft.ts'
import { suggestedName } from './job-draft.ts'
import { jobRequestOf } from './job-request.ts'
import { isSame } from './same.ts'

/** The call that the form stands for, which is both sent and shown as curl. */
export type Submission =
  | { kind: 'job'; method: 'POST'; path: string; body: JobRequest }
  | { kind: 'schedule'; method: 'POST'; path: string; body: ScheduleRequest }
  | {
      kind: 'edit'
      method: 'PATCH'
      path: string
      body: ScheduleChanges
      id: string
      etag: string | undefined
    }

/** The same for jobs that crawl the same, whatever the order of their URLs. */
function digestOf({ urls, follow, paginate, extract, overrides }: JobRequest): string {
  const entries = urls.map((entry) => JSON.stringify(entry)).toSorted()
  let hash = 0
  for (const character of JSON.stringify([entries, follow, paginate, extract, overrides]))
    hash = (Math.imul(hash, 31) + character.codePointAt(0)!) >>> 0
  return hash.toString(36)
}

/** A name also names a series. Jobs that merely share a suggested one must not be compared with each other. */
function named(job: JobRequest, draft: FormDraft, mark: string): JobRequest {
  if (job.name) return job
  const name = suggestedName(draft) || undefined
  return { ...job, name, series: job.series ?? (name && `${name} (${mark})`) }
}

/** The same draft always gives the same body, which an Idempotency-Key needs. Throws a FormError. */
export function submissionOf(draft: FormDraft): Submission {
  const { timing, edited, runsNow, key } = draft
  const job = jobRequestOf(draft)
  const timetable = timetableOf(timing)
  if (edited) {
    const retimed = !isSame(timing, edited.timing) && {
      ...timetable,
      spreadSeconds: timetable.spreadSeconds ?? null,
    }
    const { id, etag } = edited
    return { kind: 'edit', method: 'PATCH', path: `/schedules/${id}`, body: { ...retimed, job }, id, etag }
  }
  if (timing.repeat === 'once')
    return { kind: 'job', method: 'POST', path: '/jobs', body: named(job, draft, digestOf(job)) }
  const body = { ...timetable, runNow: runsNow || undefined, job: named(job, draft, key.slice(0, 6)) }
  return { kind: 'schedule', method: 'POST', path: '/schedules', body }
}
