import { Type } from 'typebox'
import { WARNING_CODES } from '../../core/jobs/health.ts'
import {
  CHANGES,
  DELIVERY_STATUSES,
  FAILURE_CODES,
  OUTCOMES,
  PAGE_WARNING_CODES,
  SKIP_CODES,
} from '../../core/jobs/outcomes.ts'
import { PAGING_END_CODES } from '../../core/jobs/paging.ts'
import { DELIVERY_TYPES } from '../../core/outbox/delivery.ts'
import {
  Reason,
  amount,
  count,
  described,
  flag,
  listOf,
  mapOf,
  named,
  nullable,
  oneOf,
  text,
  time,
} from './common.ts'
import { FieldRecord, FieldValue } from './extract.ts'
import { InputValue } from './start-url.ts'
import { repairOffer } from './suggestions.ts'

export const Outcome = named('Outcome', oneOf(OUTCOMES, 'The outcome of a page.'))

export const Change = named(
  'Change',
  oneOf(CHANGES, 'How a page compares with the last time that its series fetched it.'),
)

const DiffEntry = named(
  'DiffEntry',
  Type.Object(
    {
      record: described(FieldValue, 'The value of the `extract.key` field, or else an index into `records`.'),
      field: text('The name of the field.'),
      before: described(FieldValue, 'Null for a record that is new.'),
      after: described(FieldValue, 'Null for a record that was removed.'),
    },
    { description: 'One field that changed.' },
  ),
)

export const Page = named(
  'Page',
  Type.Object(
    {
      url: text('The URL as it was given or found.'),
      finalUrl: nullable(text('Where the fetch ended, after redirects. Null without an answer.')),
      depth: count('Links between a start URL and this page.'),
      meta: Type.Unknown({ description: 'What the caller sent with the URL, or null.' }),
      inputs: nullable(mapOf(InputValue, {}), 'The inputs of the start entry that led here.'),
      pageNumber: nullable(
        count('1 for a start entry, and on from there for its further pages. Null for a found page.'),
      ),
      pagingEnd: nullable(
        Reason,
        `On a listing's last page, why paging stopped: ${PAGING_END_CODES.join(', ')}.`,
      ),
      outcome: Outcome,
      reason: nullable(
        Reason,
        `Why it was skipped (${SKIP_CODES.join(', ')}) or failed (${FAILURE_CODES.join(', ')}).`,
      ),
      httpStatus: nullable(count('The status of the last answer.')),
      change: nullable(Change),
      diff: Type.Array(DiffEntry, { description: 'The fields that changed.' }),
      records: Type.Array(FieldRecord, { description: 'Empty where `extract` does not apply.' }),
      warnings: Type.Array(Reason, {
        description: `What was read, but is not whole or not sure: ${PAGE_WARNING_CODES.join(', ')}.`,
      }),
      snapshotId: nullable(text('The stored body, if there is one.')),
      fromSnapshot: flag('It was read from a snapshot within `maxAgeSeconds`, with no request.'),
      fetchedAt: nullable(time('When it was answered. With `fromSnapshot`, that was for an earlier job.')),
    },
    { description: 'One URL of a job.' },
  ),
)

export const PageList = listOf('PageList', Page)

const LoggedRequest = named(
  'LoggedRequest',
  Type.Object(
    {
      jobId: nullable(text('The job that it was sent for. Null for a preflight.')),
      host: text('The host that it was paced under.'),
      kind: text('`page`, `robots`, `tdmrep`, `sitemap`, `probe` or `resource`.'),
      method: text('`GET`, `HEAD` or `POST`.'),
      url: text('What was asked for.'),
      startedAt: time('When it was sent.'),
      durationMs: amount('Until the end of the answer.'),
      httpStatus: nullable(count('Null without an answer.')),
      error: nullable(
        text(
          '`wall`, or why no whole answer came, such as `timeout`. `possibly_sent` marks the request that was next ' +
            "when a worker was lost: it may never have been sent, and `startedAt` is when that worker's lease ran out.",
        ),
      ),
      bytes: count('The size of the body received.'),
      waitedMs: nullable(amount("The pause since the lane's previous answer. Null for its first request.")),
      waitReason: text('What decided the length of that pause.'),
      requiredMs: count('The shortest pause allowed before it.'),
      holdMs: nullable(amount('The hold that its answer put on the lane.')),
      robotsId: nullable(text('The version of robots.txt that allowed it.')),
    },
    { description: 'One request that the service sent.' },
  ),
)

export const RequestList = listOf('RequestList', LoggedRequest)

export const MissingPageList = listOf(
  'MissingPageList',
  named(
    'MissingPage',
    Type.Object({ url: text('Its URL.') }, { description: 'A page that the last run fetched.' }),
  ),
)

export const SitemapList = listOf(
  'SitemapList',
  named(
    'Sitemap',
    Type.Object(
      {
        url: text('Its URL.'),
        entries: nullable(count('The URLs or sitemaps in it. Null until it is read.')),
        problem: nullable(text('Why it was not read, or not to its end.')),
      },
      { description: 'A sitemap file that a job found.' },
    ),
  ),
)

export const DeliveryStatus = named(
  'DeliveryStatus',
  oneOf(DELIVERY_STATUSES, 'A delivery is `failed` once it will not be tried again.'),
)

const Attempt = Type.Object({
  at: Type.String({ format: 'date-time', description: 'When the call was made.' }),
  httpStatus: nullable(count('Null without an answer.')),
  error: nullable(text('What went wrong.')),
})

export const DeliveryList = listOf(
  'DeliveryList',
  named(
    'Delivery',
    Type.Object(
      {
        id: text('The same for every attempt.'),
        type: oneOf(DELIVERY_TYPES, "An event for the job's webhook, or an alert."),
        channel: nullable(text("An alert's channel.")),
        status: DeliveryStatus,
        payload: Type.Unknown({ description: 'The body sent: `{ type, timestamp, data }`.' }),
        attempts: Type.Array(Attempt, { description: 'The calls made so far.' }),
        nextAttemptAt: nullable(time('When it is tried next.')),
        createdAt: time('When the event happened.'),
      },
      { description: 'One webhook event or alert.' },
    ),
  ),
)

const FieldTally = named(
  'FieldTally',
  Type.Object(
    {
      filled: count('Records with a value, in range or not.'),
      empty: count('Records without one.'),
      outOfRange: count("Values outside the rule's `min` and `max`."),
    },
    { description: 'How often one field was found.' },
  ),
)

export const HealthWarning = named(
  'HealthWarning',
  Type.Object(
    {
      code: text(`For programs: ${WARNING_CODES.join(', ')}.`),
      host: nullable(text('Where. Null if the job was judged as a whole.')),
      field: text('The name of the field. Empty where it is not about one.'),
      message: text('What is wrong.'),
      ...repairOffer,
    },
    { description: 'Something that a person should look at.' },
  ),
)

export const JobHealth = named(
  'JobHealth',
  Type.Object(
    {
      fields: mapOf(FieldTally, { description: 'By the name of the field.' }),
      warnings: Type.Array(HealthWarning, {
        description:
          "The first 200. Until the job ends, its fields are only compared with the series' last run.",
      }),
    },
    { description: 'Whether the rules still find their fields.' },
  ),
)

export const JobDoubts = named(
  'JobDoubts',
  Type.Object(
    {
      changes: Type.Array(Reason, {
        description:
          'Why something may have changed or gone unnoticed: running, retry, reextract, first_run, all_new, ' +
          "nothing_fetched, not_compared, or the code of a host's `incompleteBecause` or of a health warning.",
      }),
      missing: Type.Array(Reason, {
        description:
          'Why its list of missing pages may lack some: running, retry, reextract, no_earlier_run, ' +
          "or the code of a host's `incompleteBecause`.",
      }),
    },
    { description: 'What a job could not tell. Both lists are empty if it could.' },
  ),
)
