import type { JobRequest, ScheduleChanges, ScheduleRequest } from '../../client/index.ts'
import { jobLink } from '../jobs/job-facts.ts'
import { timetableOf, type TimingDraft } from '../schedules/timing.ts'
import { api } from '../service/client.ts'
import { linkTo } from '../shell/route.ts'
import { announce } from '../ui/toasts.tsx'
import { errorWords } from '../words/errors.ts'
import { jobRequestOf, type JobDraft } from './job-draft.ts'

/** The call that the form stands for, which is both sent and shown as curl. */
export type Submission =
  | { kind: 'job'; method: 'POST'; path: string; body: JobRequest }
  | { kind: 'schedule'; method: 'POST'; path: string; body: ScheduleRequest }
  | { kind: 'edit'; method: 'PATCH'; path: string; body: ScheduleChanges; id: string }

export function submissionOf(draft: JobDraft, timing: TimingDraft, id?: string): Submission {
  const job = jobRequestOf(draft)
  if (timing.repeat === 'once') return { kind: 'job', method: 'POST', path: '/jobs', body: job }
  const body = { ...timetableOf(timing), job }
  if (!id) return { kind: 'schedule', method: 'POST', path: '/schedules', body }
  const changes = { ...body, job: { ...job, series: undefined }, spreadSeconds: body.spreadSeconds ?? null }
  return { kind: 'edit', method: 'PATCH', path: `/schedules/${id}`, body: changes, id }
}

/** Gives the link to what was made. */
export async function submit(submission: Submission, runsNow: boolean): Promise<string> {
  if (submission.kind === 'job') return jobLink(await api().createJob(submission.body))
  const { id } =
    submission.kind === 'edit'
      ? await api().call('updateSchedule', { path: { id: submission.id }, body: submission.body })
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
