import { Type } from 'typebox'
import {
  JOB_STATUSES,
  LEFT_REASONS,
  MOST_LEFT_LINKS,
  type LeftReason as Left,
} from '../../core/jobs/outcomes.ts'
import { JOB_KINDS } from '../../core/jobs/spec.ts'
import { GAP_CODES } from '../../core/store/runs/gaps.ts'
import { MOST_HOSTS_OF_JOB } from '../../core/store/queries/job-outlook.ts'
import { UNCOUNTED } from '../../core/waits/estimate.ts'
import { WAIT_CODES } from '../../core/waits/next-request.ts'
import { CLOSED, Reason, count, flag, listOf, named, nullable, oneOf, text, time } from './common.ts'
import { PAUSE } from './host.ts'
import { JobSpec } from './job-request.ts'

export const JobStatus = named(
  'JobStatus',
  oneOf(
    JOB_STATUSES,
    'A job ends as `completed`, `blocked` (a host put up a wall; the others were finished), ' +
      '`failed` (no page could be fetched) or `cancelled`.',
  ),
)

const outcomes = {
  pending: count('Pages still to do.'),
  fetched: count('Pages answered with 2xx or 304.'),
  skipped: count('Pages that were skipped, each with a reason.'),
  failed: count('Pages that were tried without success.'),
}

export const JobCounts = named(
  'JobCounts',
  Type.Object(
    {
      ...outcomes,
      new: count('Pages that the series had not fetched before.'),
      changed: count('Pages that differ from the last time.'),
      unchanged: count('Pages that are as they were.'),
      gone: count('Pages that were there before, and now answer 404 or 410, or say that they have gone.'),
    },
    { description: "The first four add up to the job's pages." },
  ),
)

export const JobRecords = named(
  'JobRecords',
  Type.Object(
    {
      seen: count('Records that it came across. Until it ends, one on several pages counts for each.'),
      new: count('Records that the series had not seen before.'),
      changed: count('Records in which a field differs.'),
      gone: count('Records that have gone. They are counted when the job ends.'),
      back: count('Records that had gone, and were seen again.'),
    },
    { description: 'What a job found out about the records of its series.' },
  ),
)

export const LeftReason = named(
  'LeftReason',
  oneOf(LEFT_REASONS, 'Why a link was left. `linksLeft` explains each.'),
)

const LinksLeft = named(
  'LinksLeft',
  Type.Object(
    {
      total: count('Each URL counts once, and not at all if the job came to it in another way.'),
      isLowerBound: flag(`There may be more: a count stops at ${MOST_LEFT_LINKS}.`),
      reasons: Type.Object(
        {
          action: count('It would change something, such as a cart or a vote.'),
          form: count('It leads to a form to sign in, edit or reply.'),
          view: count('It leads to another order, layout or version of a page.'),
          nofollow: count('It or its page says `nofollow`.'),
          next_page: count('It says `nofollow`, and leads to a further page of a listing.'),
          trap: count('Its path or query would grow for ever.'),
          file: count('It leads to a file that the job did not ask for.'),
        } satisfies Record<Left, unknown>,
        { description: 'The count for each reason.' },
      ),
    },
    { description: "Links within the job's scope and patterns that it did not follow." },
  ),
)

export const LeftLinkList = listOf(
  'LeftLinkList',
  named(
    'LeftLink',
    Type.Object(
      {
        url: text('Where it leads.'),
        reason: LeftReason,
        foundOn: nullable(text('The URL of the first page that had it.')),
      },
      { description: 'A link that a job did not follow.' },
    ),
  ),
)

const Estimate = named(
  'Estimate',
  Type.Object(
    {
      endsAt: time(
        'When it will end, if pauses, response times and the other jobs in its lanes stay as they are.',
      ),
      isLowerBound: flag('It may take much longer: `uncounted` is not empty.'),
      uncounted: Type.Array(oneOf(UNCOUNTED, 'A kind of work.'), {
        description: 'The work that could not be counted in full.',
      }),
    },
    { description: "A job's expected end." },
  ),
)

export const JobWaits = named(
  'JobWaits',
  Type.Object(
    {
      hosts: Type.Array(
        named(
          'JobWait',
          Type.Object(
            {
              host: text('The host name.'),
              reason: nullable(
                Reason,
                `Why the job waits: ${WAIT_CODES.join(', ')}. Null if it may send now.`,
              ),
              nextRequestAt: time("The earliest time of the job's next request."),
              ...PAUSE,
            },
            { description: "A job's wait at one host." },
          ),
        ),
        { description: 'The hosts at which it has requests to send, the longest wait first.' },
      ),
      isWhole: flag(
        `False if only its slowest ${MOST_HOSTS_OF_JOB} hosts, or a part of a busy lane, were looked at.`,
      ),
    },
    { description: 'What a job waits for.' },
  ),
)

export const Job = named(
  'Job',
  Type.Object(
    {
      id: text('A UUID.'),
      name: nullable(text('The label that it was given.')),
      series: text('What its changes are measured against.'),
      kind: oneOf(JOB_KINDS, 'How it was made.'),
      isScrape: flag('It was made by `POST /scrape`.'),
      sourceJobId: nullable(text('The job that it retries or re-extracts.')),
      scheduleId: nullable(text('The schedule that started it.')),
      status: JobStatus,
      reason: nullable(
        Reason,
        'Why it is incomplete, with a code such as `wall`, `capped`, `incomplete` or `partial`. ' +
          'If all its pages were skipped, it has the commonest of their codes, such as `robots_disallowed`.',
      ),
      counts: JobCounts,
      records: JobRecords,
      inputs: Type.Object(
        {
          total: count('The combinations that they stand for.'),
          started: count('Those that have become pages.'),
        },
        { description: 'The `inputs` of its start entries.' },
      ),
      estimate: nullable(
        Estimate,
        'Null while it is paused, once it has ended, in the answer that makes it, and where it cannot be told.',
      ),
      linksLeft: LinksLeft,
      warningCount: count('The warnings of its health. It is counted when the job ends.'),
      createdAt: time('When it was accepted.'),
      startedAt: nullable(time('When work on it began.')),
      finishedAt: nullable(time('When it ended.')),
      spec: JobSpec,
    },
    { description: 'A job.' },
  ),
)

/** The query of a call that holds its answer until a job ends. */
export function waitQuery(description: string): Type.TObject<{ wait: Type.TOptional<Type.TNumber> }> {
  return Type.Object({ wait: Type.Optional(Type.Number({ minimum: 0, maximum: 60, description })) }, CLOSED)
}

export const JobList = listOf('JobList', Job)

export const JobHostList = listOf(
  'JobHostList',
  named(
    'JobHost',
    Type.Object(
      {
        host: text('The host name, without port or leading `www.`.'),
        counts: Type.Object(outcomes, { description: 'A page counts under the host of its own URL.' }),
        capped: flag('A page or time cap left URLs out.'),
        blocked: flag('A wall stopped the job here.'),
        trouble: nullable(Reason, 'The latest failure.'),
        complete: flag('The job has ended, and nothing may have hidden a record here.'),
        incompleteBecause: nullable(
          Reason,
          `Why it is not: running, retry, reextract, ${GAP_CODES.join(', ')}.`,
        ),
      },
      { description: "A job's progress at one host." },
    ),
  ),
)
