import { Type } from 'typebox'
import { JOB_KINDS } from '../../core/jobs/spec.ts'
import { RECORD_STATES } from '../../core/records/record.ts'
import { MOST_CHARACTERS } from '../../core/store/queries/latest-changes.ts'
import { ATTENTION_CODES } from '../../core/store/queries/series-attention.ts'
import { SCHEDULES_SHOWN } from '../../core/store/queries/series-schedules.ts'
import { SERIES_FILTERS, SERIES_ORDERS, WARNINGS_SHOWN } from '../../core/store/queries/series.ts'
import {
  Reason,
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
import { JobCounts, JobRecords, JobStatus } from './job.ts'
import { RecordChange } from './records.ts'
import { HealthWarning } from './results.ts'
import { SeriesSchedule } from './schedule.ts'

const LastRun = Type.Object({
  id: text('The id of the job.'),
  name: nullable(text('The label that it was given.')),
  kind: oneOf(JOB_KINDS, 'How it was made.'),
  scheduleId: nullable(text('The schedule that started it.')),
  status: JobStatus,
  reason: nullable(Reason, 'Why it is not whole.'),
  incompleteHosts: count("The hosts where it may have missed records. The job's hosts say why."),
  firstIncompleteHost: nullable(text('The first of those hosts, by name.')),
  createdAt: time('When it was accepted.'),
  finishedAt: nullable(time('When it ended.')),
  counts: JobCounts,
  records: JobRecords,
})

export const Series = named(
  'Series',
  Type.Object(
    {
      series: text('Its name.'),
      title: text("What to call it: its only schedule's name, or its own, or else its hosts."),
      fields: Type.Array(Type.String(), { description: 'The fields that its jobs have read.' }),
      lastRun: nullable(LastRun, 'Its newest job, which may still be running.'),
      hosts: count('The hosts that it has been to.'),
      counts: Type.Object(
        {
          present: count('Records that were there when last looked for.'),
          gone: count('Records that have gone.'),
          unwatched: count('Records whose URL was taken off its schedule.'),
        },
        { description: 'Its records in each state.' },
      ),
      warnings: Type.Array(HealthWarning, {
        description: `The first ${WARNINGS_SHOWN} open warnings, by host.`,
      }),
      warningCount: count('All its open warnings.'),
      attention: Type.Array(
        oneOf(
          ATTENTION_CODES,
          '`warnings`: some are open. `run_not_whole`: its last ended run, or that of one of its schedules, failed or ' +
            'may have missed records, and no retry has mended that. `run_missed`: a schedule was due and started no run.',
        ),
        {
          description:
            'Why a person should look at it. Empty if there is no reason. The list of codes may grow.',
        },
      ),
      latestChanges: Type.Optional(
        Type.Array(RecordChange, {
          description:
            'With `changes`: its newest, leaving out what the first run at a host found. ' +
            `Long lists, and texts of over ${MOST_CHARACTERS} characters, are cut and marked with "…".`,
        }),
      ),
      lastRunDoubts: Type.Optional(
        Type.Array(Type.String(), {
          description:
            'With `changes`: the codes that `GET /jobs/{id}/doubts` gives for its last run. With any, that run may have missed a change.',
        }),
      ),
      isConverting: flag(
        'History from before an upgrade is still being turned into records, so some may be lacking.',
      ),
      schedules: Type.Array(SeriesSchedule, {
        description: `Its schedules, oldest first. Of more than ${SCHEDULES_SHOWN}, those that are due soonest.`,
      }),
      scheduleCount: count('All its schedules.'),
    },
    { description: 'The jobs whose results are compared with one another.' },
  ),
)

export const SeriesList = listOf('SeriesList', Series)

export const seriesName = text('The name of the series, percent-encoded.')

export const seriesParts = {
  offers: Type.Optional(
    oneOf(
      ['all', 'none'],
      '`none` answers without looking for repairs, which can take seconds. Default: `all`.',
    ),
  ),
  changes: optionalInteger(0, 10, 'Give this many `latestChanges`, and `lastRunDoubts`. Default: neither.'),
}

export const seriesFilters = {
  q: optionalText(
    200,
    "Only series with this text in their name, a host, or a schedule's name or first URL, in upper or lower case.",
  ),
  only: Type.Optional(
    oneOf(SERIES_FILTERS, 'Only those that need `attention`, or only those with a schedule.'),
  ),
  sort: Type.Optional(
    oneOf(
      SERIES_ORDERS,
      '`attention` puts those that need it first, and then those with a schedule. Within each group, those whose last run found a change lead. Default: `name`.',
    ),
  ),
}

const host = optionalText(300, 'Only this host.')
const Condition = Type.String({ minLength: 1, maxLength: 4000 })

export const recordFilters = {
  state: Type.Optional(oneOf([...RECORD_STATES, 'all'], 'Only records in this state. Default: `present`.')),
  host,
  at: optionalText(50, 'The records as they were known at this time. A date alone means its end, in UTC.'),
  q: optionalText(200, 'Only records with this text in a field, in upper or lower case.'),
  search: optionalText(200, "As `q`, and also in the page's URL, percent-encoded or not."),
  where: Type.Optional(
    Type.Union([Condition, Type.Array(Condition, { maxItems: 20 })], {
      description:
        'A field, one of `=`, `!=`, `<`, `<=`, `>`, `>=`, and a value, such as `price<20`. ' +
        '`price=` finds empty fields. Letter case matters. Repeat it for more conditions, which must all hold.',
    }),
  ),
  sort: optionalText(
    200,
    'A field such as `price`, or `-price` for the highest first. Empty fields come last. Also `host` or `changedAt`.',
  ),
}

export const changeFilters = {
  kind: optionalText(100, 'Only these kinds, separated by commas: `new`, `changed`, `gone`, `back`.'),
  host,
  from: optionalText(50, 'Only from this time on. A date alone means its start, in UTC.'),
  to: optionalText(50, 'Only up to this time. A date alone means its end, in UTC.'),
}
