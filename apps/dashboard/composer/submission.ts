import type { JobRequest, Schedule, ScheduleChanges, ScheduleRequest } from '../../client/index.ts'
import { jobLink } from '../jobs/job-facts.ts'
import { timetableOf, type TimingDraft } from '../schedules/timing.ts'
import { api } from '../service/client.ts'
import { ifStale } from '../service/tagged.ts'
import { linkTo } from '../shell/route.ts'
import { announce } from '../ui/toasts.tsx'
import { errorWords } from '../words/errors.ts'
import { jobRequestOf, optionsOf, type JobDraft } from './job-draft.ts'

export interface EditedSchedule {
  id: string
  etag: string | undefined
}

const STALE =
  'Nothing was saved: someone else has edited this schedule since you opened it. ' +
  'Reload the page to see their version, then make your changes again.'

/** The call that the form stands for, which is both sent and shown as curl. */
export type Submission =
  | { kind: 'job'; method: 'POST'; path: string; body: JobRequest }
  | { kind: 'schedule'; method: 'POST'; path: string; body: ScheduleRequest }
  | { kind: 'edit'; method: 'PATCH'; path: string; body: ScheduleChanges; edited: EditedSchedule }

export function submissionOf(draft: JobDraft, timing: TimingDraft, edited?: EditedSchedule): Submission {
  const job = jobRequestOf(draft)
  if (timing.repeat === 'once') return { kind: 'job', method: 'POST', path: '/jobs', body: job }
  const body = { ...timetableOf(timing), job }
  if (!edited) {
    // Without a name from its user, a schedule has a series of its own, even beside one with the same URLs.
    const series =
      job.series && !('series' in optionsOf(draft)) ? `${job.name} (${Date.now().toString(36)})` : job.series
    return {
      kind: 'schedule',
      method: 'POST',
      path: '/schedules',
      body: { ...body, job: { ...job, series } },
    }
  }
  const changes = { ...body, job: { ...job, series: undefined }, spreadSeconds: body.spreadSeconds ?? null }
  return { kind: 'edit', method: 'PATCH', path: `/schedules/${edited.id}`, body: changes, edited }
}

function saveEdit({ id, etag }: EditedSchedule, body: ScheduleChanges): Promise<Schedule> {
  return api()
    .call('updateSchedule', { path: { id }, headers: { 'if-match': etag }, body })
    .catch(ifStale(STALE))
}

/** Gives the link to what was made. */
export async function submit(submission: Submission, runsNow: boolean): Promise<string> {
  if (submission.kind === 'job') return jobLink(await api().createJob(submission.body))
  const { id } =
    submission.kind === 'edit'
      ? await saveEdit(submission.edited, submission.body)
      : await api().call('createSchedule', { body: submission.body })
  announce('good', 'The schedule is saved.')
  if (submission.kind === 'schedule' && runsNow) {
    // The schedule exists by now, so a failure here must not invite a second one.
    await api()
      .call('runSchedule', { path: { id } })
      .catch((error: Error) =>
        announce('bad', `The schedule is saved, but did not start. ${errorWords(error)}`),
      )
  }
  return linkTo(['schedules', id])
}
