import { Type } from 'typebox'
import { PERSONAL_DATA_POLICIES } from '../../core/jobs/spec.ts'
import { BREACH_KINDS, MOST_EXAMPLES } from '../../core/exports/audit.ts'
import { amount, count, flag, named, nullable, oneOf, text, time } from './common.ts'
import { TermsReview } from './host.ts'
import { Purpose } from './job-request.ts'
import { JobStatus } from './job.ts'
import { robotsVersionFacts } from './robots.ts'

const Breach = named(
  'Breach',
  Type.Object(
    {
      kind: oneOf(BREACH_KINDS, 'The rule that was broken.'),
      url: text('What was asked for.'),
      at: time('When the request began.'),
      message: text('What happened.'),
    },
    { description: 'A request that should not have been sent, or not yet.' },
  ),
)

const Setback = named(
  'Setback',
  Type.Object(
    {
      url: text('What was asked for.'),
      at: time('When the request began.'),
      httpStatus: nullable(count('Null without an answer.')),
      error: nullable(text('`wall`, or why no whole answer came.')),
      holdMs: nullable(amount('The hold that it put on the lane.')),
      waitedMs: nullable(amount('Until the next request by any job. Null if this job sent no more.')),
    },
    { description: 'A 403, 429 or 5xx, or anything else that put the lane on hold.' },
  ),
)

const RobotsInForce = named(
  'RobotsInForce',
  Type.Object(
    {
      ...robotsVersionFacts,
      crawlDelayMs: nullable(amount('The Crawl-delay that it gave us.')),
      disallowCount: count('The Disallow lines that applied to us.'),
      disallows: Type.Array(Type.String(), { description: `The first ${MOST_EXAMPLES} of them.` }),
    },
    { description: 'A version of robots.txt that a job used.' },
  ),
)

const Omission = named(
  'Omission',
  Type.Object(
    {
      code: text("The pages' `reason.code`."),
      pages: count('How many there are.'),
      exampleUrl: text('The first of them.'),
      exampleMessage: text('Its `reason.message`.'),
    },
    { description: 'Pages that were skipped or failed for one reason.' },
  ),
)

export const RedactionCounts = named(
  'RedactionCounts',
  Type.Object(
    {
      emails: count('Email addresses.'),
      phones: count('Phone numbers.'),
      persons: count('schema.org Person items.'),
      selected: count('Elements matched by `redactSelectors`.'),
    },
    { description: 'Personal data, counted by kind.' },
  ),
)

const Posts = named(
  'Posts',
  Type.Object(
    {
      url: text('Where they went, without the query.'),
      count: count('How many were sent.'),
      fields: Type.Array(Type.String(), { description: 'The names of their fields. Values are not logged.' }),
    },
    { description: 'The POSTs to one address.' },
  ),
)

const PossiblySent = named(
  'PossiblySent',
  Type.Object(
    { url: text('What was next in line.'), at: time("When the worker's lease ran out.") },
    { description: 'A request that may have been under way when its worker was lost.' },
  ),
)

const HostConduct = named(
  'HostConduct',
  Type.Object(
    {
      host: text('The host name.'),
      userAgents: Type.Array(Type.String(), { description: 'How we identified ourselves.' }),
      requests: count('Requests sent, of every kind.'),
      firstRequestAt: nullable(time('When the first began.')),
      lastRequestAt: nullable(time('When the last began.')),
      shortestPauseMs: nullable(amount("From the end of any job's request to the start of this job's next.")),
      requiredPauseMs: nullable(
        count('The greatest of the floor, policy, `delayMs` and Crawl-delay that applied to any request.'),
      ),
      pageSpacingMs: nullable(count("A `delayMs` over 10 s, which holds only between the job's own pages.")),
      overlaps: count('Requests that began before another had ended.'),
      breachCount: count('Breaches of any kind. Each request is judged by the pause required at its time.'),
      breaches: Type.Array(Breach, { description: `The first ${MOST_EXAMPLES} of them.` }),
      robots: Type.Array(RobotsInForce, { description: 'The versions of robots.txt in force.' }),
      closedByRobots: count('Pages skipped because of them.'),
      checkedRequests: count(
        'Requests checked again, for this report, against the version that allowed them.',
      ),
      uncheckedRequests: count('Requests, other than for robots.txt, with no kept version to check against.'),
      refusalCount: count('Refusals and other failures.'),
      waitedAfterRefusalsMs: count('The waits that followed them, added up.'),
      refusals: Type.Array(Setback, { description: `The first ${MOST_EXAMPLES} of them.` }),
      possiblySentCount: count('Requests that a lost worker may have sent. No other figure counts them.'),
      possiblySent: Type.Array(PossiblySent, { description: `The first ${MOST_EXAMPLES} of them.` }),
      postCount: count('Forms and other POSTs sent.'),
      posts: Type.Array(Posts, {
        description: `What was posted where, for the first ${MOST_EXAMPLES} addresses.`,
      }),
      walls: count('Requests answered with a wall.'),
      logins: count('Pages skipped for being behind a login or paywall.'),
      rightsReserved: count("Pages skipped because the site reserves them from the job's purpose."),
      omissions: Type.Array(Omission, { description: 'All pages that were not fetched, by reason.' }),
      licence: nullable(text("The agreement that the host's policy named at the time.")),
      terms: nullable(TermsReview, "The review of terms in the host's policy at the time."),
      personalDataRemoved: RedactionCounts,
      bytes: count('Bytes of bodies received.'),
      notModified: count('Answers of 304.'),
      savedBytes: count('Bytes that the host did not have to send, thanks to them.'),
    },
    { description: 'How a job behaved at one host.' },
  ),
)

export const ConductReport = named(
  'ConductReport',
  Type.Object(
    {
      jobId: text('The job.'),
      name: nullable(text('Its label.')),
      status: JobStatus,
      generatedAt: time('When this report was computed.'),
      userAgent: text('The User-Agent in the log.'),
      purpose: Purpose,
      personalData: oneOf(PERSONAL_DATA_POLICIES, "The job's treatment of personal data."),
      legalBasis: nullable(text('The basis recorded for keeping it.')),
      redactSelectors: Type.Array(Type.String(), { description: 'Elements emptied before storage.' }),
      snapshotsKept: flag('Whether page bodies are kept.'),
      originalsKept: flag('Whether they are kept with nothing removed.'),
      requests: count('Requests to all hosts.'),
      breachCount: count('Breaches at all hosts.'),
      hosts: Type.Array(HostConduct, { description: 'By name.' }),
    },
    { description: 'How a job behaved, computed from the request log.' },
  ),
)
