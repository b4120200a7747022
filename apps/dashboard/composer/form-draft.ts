import { v4 as uuid } from 'uuid'
import type { Schedule } from '../../client/index.ts'
import { freshTiming, timingDraftOf, type TimingDraft } from '../schedules/timing.ts'
import { freshJob, jobDraftOf, type JobDraft } from './job-draft.ts'

export interface FormDraft extends JobDraft {
  timing: TimingDraft
  runsNow: boolean
  /** The Idempotency-Key. It is kept with the draft, so that a try after a reload makes nothing twice either. */
  key: string
  /** The schedule as the form was filled from it. The tag is never swapped for a newer one by itself. */
  edited?: { id: string; etag: string | undefined; timing: TimingDraft }
}

export function freshForm(repeat: TimingDraft['repeat']): FormDraft {
  return { ...freshJob(), timing: freshTiming(repeat), runsNow: true, key: uuid() }
}

export function formDraftOf(schedule: Schedule & { etag: string | undefined }): FormDraft {
  const timing = timingDraftOf(schedule)
  const edited = { id: schedule.id, etag: schedule.etag, timing }
  return { ...jobDraftOf(schedule.job), timing, runsNow: false, key: uuid(), edited }
}
