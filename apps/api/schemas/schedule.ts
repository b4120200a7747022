import { Type } from 'typebox'
import { RUN_OUTCOMES } from '../../core/jobs/outcomes.ts'
import { MAX_URLS } from '../../core/jobs/spec.ts'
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
import { JobRequest, JobSpec } from './job-request.ts'
import { StartUrl } from './start-url.ts'
import { JobStatus } from './job.ts'

const YEAR_SECONDS = 366 * 86_400

const timing = {
  cron: optionalText(
    200,
    'When to run, such as `30 6 * * 1-5`. Seconds may come first, but there is no year. Give this or `everySeconds`.',
  ),
  timezone: optionalText(100, 'The IANA time zone of `cron`, such as `Europe/London`. Default: UTC.'),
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
  Type.Object(
    {
      job: JobRequest,
      ...timing,
      runNow: Type.Optional(flag('Also start a run at once. Its job is in `lastRun`.')),
    },
    { ...CLOSED, description: 'A job, and when to run it.' },
  ),
)

const EditedWebhook = Type.Object(
  {
    ...JobRequest.properties.webhook.properties,
    secret: optionalText(
      200,
      'A new secret: `whsec_` and 16 or more random bytes in base64. Default: the stored one.',
    ),
  },
  { ...CLOSED, description: 'Left out, the webhook and its secret are removed.' },
)

const EditedJob = named(
  'EditedJob',
  Type.Object(
    { ...JobRequest.properties, webhook: Type.Optional(EditedWebhook) },
    { ...CLOSED, description: "A job request in which the webhook's secret may be left out, to keep it." },
  ),
)

export const ScheduleChanges = named(
  'ScheduleChanges',
  Type.Object(
    { job: Type.Optional(EditedJob), ...timing },
    { ...CLOSED, description: 'What to change. A `job` replaces the whole job, but keeps its series.' },
  ),
)

const TypedUrl = Type.Union([Type.String(), StartUrl])

export const ScheduleUrlChanges = named(
  'ScheduleUrlChanges',
  Type.Object(
    {
      add: Type.Optional(
        Type.Array(TypedUrl, {
          maxItems: MAX_URLS,
          description:
            'URLs for the end of the list. One that is already there only takes a new `meta`, if given.',
        }),
      ),
      remove: Type.Optional(
        Type.Array(TypedUrl, {
          maxItems: MAX_URLS,
          description:
            'URLs to take off. One that is not on the list is ignored. At least one URL must remain.',
        }),
      ),
    },
    { ...CLOSED, description: "Changes to a schedule's URLs, which are tidied as those of a job are." },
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

export const SeriesSchedule = named(
  'SeriesSchedule',
  Type.Object(
    {
      id: summary.id,
      name: summary.name,
      cron: summary.cron,
      timezone: summary.timezone,
      everySeconds: summary.everySeconds,
      spreadSeconds: summary.spreadSeconds,
      paused: summary.paused,
      nextRunAt: summary.nextRunAt,
      urlCount: summary.urlCount,
      alertCount: count('The number of alerts in its job.'),
    },
    { description: 'A schedule whose runs belong to a series.' },
  ),
)

const ScheduledJob = named(
  'ScheduledJob',
  Type.Object(
    {
      name: summary.name,
      urls: Type.Array(StartUrl, { description: 'The start URLs.' }),
      ...JobSpec.properties,
    },
    {
      description:
        "The job of each run. It can be sent back in an edit. A new job needs its webhook's secret added.",
    },
  ),
)

export const Schedule = named(
  'Schedule',
  Type.Object({ ...summary, job: ScheduledJob }, { description: 'A schedule.' }),
)

export const ScheduleWithUrlCounts = named(
  'ScheduleWithUrlCounts',
  Type.Object(
    {
      ...Schedule.properties,
      added: count('The URLs of `add` that were not yet on the list.'),
      removed: count('The URLs of `remove` that were on the list.'),
    },
    { description: 'A schedule after a change to its URLs.' },
  ),
)

export const ScheduleList = listOf(
  'ScheduleList',
  named('ScheduleSummary', Type.Object(summary, { description: 'A schedule without its job.' })),
)

export const ScheduleRunList = listOf('ScheduleRunList', ScheduleRun)

export const ScheduleUrlList = listOf('ScheduleUrlList', StartUrl)
