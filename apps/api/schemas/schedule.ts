import { Type } from 'typebox'
import { RUN_OUTCOMES } from '../../core/jobs/outcomes.ts'
import {
  CLOSED,
  count,
  flag,
  listOf,
  named,
  nullable,
  oneOf,
  optionalInteger,
  optionalText,
  text,
  time,
} from './common.ts'
import { JobRequest, JobSpec, StartUrl } from './job-request.ts'
import { JobStatus } from './job.ts'

const YEAR_SECONDS = 366 * 86_400

const timing = {
  cron: optionalText(200, 'When to run, such as `30 6 * * 1-5`. Give this or `everySeconds`.'),
  timezone: optionalText(100, 'The IANA time zone of `cron`. Default: UTC.'),
  everySeconds: optionalInteger(1, YEAR_SECONDS, 'The interval between runs.'),
  spreadSeconds: Type.Optional(
    nullable(
      Type.Integer({ minimum: 1, maximum: YEAR_SECONDS }),
      'Pace each run so that it takes about this long.',
    ),
  ),
  paused: Type.Optional(flag('A paused schedule runs only on demand.')),
}

export const ScheduleRequest = named(
  'ScheduleRequest',
  Type.Object({ job: JobRequest, ...timing }, { ...CLOSED, description: 'A job, and when to run it.' }),
)

export const ScheduleChanges = named(
  'ScheduleChanges',
  Type.Object(
    { job: Type.Optional(JobRequest), ...timing },
    { ...CLOSED, description: 'What to change. A `job` replaces the whole job, but keeps its series.' },
  ),
)

const ScheduleRun = named(
  'ScheduleRun',
  Type.Object(
    {
      slot: time('When it was due.'),
      outcome: oneOf(RUN_OUTCOMES, 'It is skipped while the last run is still going.'),
      jobId: nullable(text('The job that it started, unless that has been deleted.')),
      jobStatus: nullable(JobStatus, 'The status of that job now.'),
      message: nullable(text('Why no job was started.')),
    },
    { description: 'One time that a schedule was due.' },
  ),
)

const summary = {
  id: text('A UUID.'),
  name: nullable(text('The name of its job.')),
  series: text('The series of its runs.'),
  urlCount: count('The number of start URLs.'),
  cron: nullable(text('When it runs, unless it has an interval.')),
  timezone: text('The time zone of `cron`.'),
  everySeconds: nullable(count('The interval between runs.')),
  spreadSeconds: nullable(count('About how long a run is made to take.')),
  paused: flag('Whether it runs only on demand.'),
  nextRunAt: nullable(time('When it is next due.')),
  createdAt: time('When it was made.'),
  skippedRuns: count('How often it was due while its last run was still going.'),
  lastRun: nullable(ScheduleRun, 'The last time that it was due.'),
}

const ScheduledJob = named(
  'ScheduledJob',
  Type.Object(
    {
      name: summary.name,
      urls: Type.Array(StartUrl, { description: 'The start URLs.' }),
      ...JobSpec.properties,
    },
    { description: "The job of each run. With its webhook's secret added, it can be posted again." },
  ),
)

export const Schedule = named(
  'Schedule',
  Type.Object({ ...summary, job: ScheduledJob }, { description: 'A schedule.' }),
)

export const ScheduleList = listOf(
  'ScheduleList',
  named('ScheduleSummary', Type.Object(summary, { description: 'A schedule without its job.' })),
)

export const ScheduleRunList = listOf('ScheduleRunList', ScheduleRun)
