import { Type } from 'typebox'
import { PERSONAL_DATA_POLICIES } from '../../core/jobs/spec.ts'
import { BREACH_KINDS, MOST_EXAMPLES } from '../../core/exports/audit.ts'
import { REPORT_WARNINGS } from '../../core/exports/conduct/warnings.ts'
import { MOST_HOSTS } from '../../core/exports/report.ts'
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
      waitedMs: nullable(
        amount("Until the lane's next request, by any job. Null if the report has no later one to the host."),
      ),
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
    { description: 'A version of robots.txt that was used.' },
  ),
)

const Omission = named(
  'Omission',
  Type.Object(
    {
      code: text("The pages' `reason.code`."),
      pages: count('How many there are.'),
      exampleUrl: text('The first of them. If that has been erased, its origin and `/[erased]`.'),
      exampleMessage: text('Its `reason.message`, unless it has been erased.'),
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
    { description: 'The POSTs, or the forms sent by GET, to one address.' },
  ),
)

const PossiblySent = named(
  'PossiblySent',
  Type.Object(
    { url: text('What was next in line.'), at: time("When the worker's lease ran out.") },
    { description: 'A request that may have been under way when its worker was lost.' },
  ),
)

const SharedLane = named(
  'SharedLane',
  Type.Object(
    {
      name: text('The `lane` of its hosts.'),
      hostCount: count('How many hosts it had.'),
      hosts: Type.Array(Type.String(), { description: `The first ${MOST_EXAMPLES} of them.` }),
    },
    { description: 'A lane of several hosts, as it was when requests were sent in it.' },
  ),
)

const Use = named(
  'Use',
  Type.Object(
    {
      purpose: nullable(Purpose, 'Null for requests with no job on record, as for a preflight.'),
      personalData: nullable(oneOf(PERSONAL_DATA_POLICIES, "The jobs' treatment of personal data.")),
      legalBasis: nullable(
        text(
          `The basis recorded for keeping it. After ${MOST_EXAMPLES} uses, other bases are counted together as null.`,
        ),
      ),
      requests: count('Requests sent.'),
      scrapes: count('The scrapes that sent some of them, deleted ones too.'),
      jobs: Type.Array(
        Type.Object({
          id: text('The job.'),
          name: nullable(text('Its label.')),
          isDeleted: flag('Whether it has been deleted since.'),
        }),
        { description: `Up to ${MOST_EXAMPLES} other jobs that sent them, with named ones first.` },
      ),
      hasMoreJobs: flag('Whether there were more.'),
    },
    { description: 'The requests of the jobs that had one purpose, and treated personal data alike.' },
  ),
)

const ReportWarning = named(
  'ReportWarning',
  Type.Object(
    { code: oneOf(REPORT_WARNINGS, 'What kind of thing is missing.'), message: text('The same in words.') },
    { description: 'A way in which a report is not whole.' },
  ),
)

const UNKNOWN_IF_OLDER = 'It leaves out `olderRequests`, and is null if there are no others.'

/** What both reports say of a host. */
const hostFacts = {
  host: text('The host name.'),
  userAgents: Type.Array(Type.String(), { description: 'How we identified ourselves.' }),
  requests: count('Requests sent, of every kind.'),
  erasedRequests: count('Those whose URL has been erased.'),
  olderRequests: count(
    'Those logged by a release that did not log lanes, rendering, forms sent by GET or redaction.',
  ),
  firstRequestAt: nullable(time('When the first began.')),
  lastRequestAt: nullable(time('When the last began.')),
  sharedLanes: Type.Array(SharedLane, { description: `The first ${MOST_EXAMPLES} that they were sent in.` }),
  shortestPauseMs: nullable(
    amount("From the end of any job's request in the lane to the start of one of these."),
  ),
  requiredPauseMs: nullable(
    count('The greatest of the floor, policy, `delayMs` and Crawl-delay that applied to any request.'),
  ),
  pageSpacingMs: nullable(count("A `delayMs` over 10 s, which holds only between a job's own pages.")),
  overlaps: count('Requests that began before another in the lane had ended.'),
  breachCount: count('Breaches of any kind. Each request is judged by the pause required at its time.'),
  breaches: Type.Array(Breach, { description: `The first ${MOST_EXAMPLES} of them.` }),
  checkedRequests: count(
    'Requests checked again, for this report, against the robots.txt that allowed them.',
  ),
  uncheckedRequests: count(
    'Requests, other than for robots.txt, with an erased URL or no kept version to check against.',
  ),
  refusalCount: count('Refusals and other failures.'),
  waitedAfterRefusalsMs: count('The waits that followed them, added up.'),
  refusals: Type.Array(Setback, { description: `The first ${MOST_EXAMPLES} of them.` }),
  possiblySentCount: count('Requests that a lost worker may have sent. No other figure counts them.'),
  possiblySent: Type.Array(PossiblySent, { description: `The first ${MOST_EXAMPLES} of them.` }),
  postCount: count('Forms and other POSTs sent.'),
  posts: Type.Array(Posts, {
    description: `What was posted where, for the first ${MOST_EXAMPLES} addresses.`,
  }),
  getFormCount: nullable(count(`Forms sent by GET. ${UNKNOWN_IF_OLDER}`)),
  getForms: Type.Array(Posts, { description: `Where they went, for the first ${MOST_EXAMPLES} addresses.` }),
  renderedPages: nullable(count(`Pages read in a browser. ${UNKNOWN_IF_OLDER}`)),
  walls: count('Requests answered with a wall.'),
  bytes: count('Bytes of bodies received.'),
  notModified: count('Answers of 304.'),
  savedBytes: count('Bytes that the host did not have to send, thanks to them.'),
}

/** What both reports say at the top. */
const reportFacts = {
  generatedAt: time('When this report was computed.'),
  requests: count('Requests to all hosts of the report.'),
  breachCount: count('Breaches at all of them.'),
  warnings: Type.Array(ReportWarning, { description: 'Empty if the report is whole.' }),
}

const HostConduct = named(
  'HostConduct',
  Type.Object(
    {
      ...hostFacts,
      robots: Type.Array(RobotsInForce, { description: 'The versions of robots.txt in force.' }),
      closedByRobots: count('Pages skipped because of them.'),
      logins: count('Pages skipped for being behind a login or paywall.'),
      rightsReserved: count("Pages skipped because the site reserves them from the job's purpose."),
      omissions: Type.Array(Omission, { description: 'All pages that were not fetched, by reason.' }),
      licence: nullable(text("The agreement that the host's policy named at the time.")),
      terms: nullable(TermsReview, "The review of terms in the host's policy at the time."),
      personalDataRemoved: RedactionCounts,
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
      userAgent: text('The User-Agent in the log.'),
      purpose: Purpose,
      personalData: oneOf(PERSONAL_DATA_POLICIES, "The job's treatment of personal data."),
      legalBasis: nullable(text('The basis recorded for keeping it.')),
      redactSelectors: Type.Array(Type.String(), { description: 'Elements emptied before storage.' }),
      snapshotsKept: flag('Whether page bodies are kept.'),
      originalsKept: flag('Whether they are kept with nothing removed.'),
      ...reportFacts,
      hosts: Type.Array(HostConduct, { description: 'By name.' }),
    },
    { description: 'How a job behaved, computed from the request log.' },
  ),
)

const HostInPeriod = named(
  'HostInPeriod',
  Type.Object(
    {
      ...hostFacts,
      robotsCount: count('The versions of robots.txt that allowed its requests.'),
      robots: Type.Array(RobotsInForce, { description: `The last ${MOST_EXAMPLES} of them.` }),
      uses: Type.Array(Use, {
        description: 'What the requests were for, and whether personal data was kept.',
      }),
      personalDataRemoved: nullable(RedactionCounts, `From their answers. ${UNKNOWN_IF_OLDER}`),
    },
    { description: 'How all jobs behaved at one host.' },
  ),
)

export const PeriodReport = named(
  'PeriodReport',
  Type.Object(
    {
      host: nullable(text('The host that was asked about.')),
      from: nullable(time('The start of the period.')),
      to: nullable(time('Its end.')),
      logWholeSince: nullable(
        time(
          "The log has every request from this time on, except a lost worker's. Null if it goes back to the first.",
        ),
      ),
      logCutBy: nullable(
        oneOf(
          ['upgrade', 'retention'],
          "Why it may lack earlier ones. Before the `upgrade`, a job's requests went with it.",
        ),
      ),
      ...reportFacts,
      nextAfter: nullable(text('Give it as `after` for the next hosts. Null if there are no more.')),
      hosts: Type.Array(HostInPeriod, { description: `By name, and ${MOST_HOSTS} at most.` }),
    },
    { description: 'How all jobs behaved in a period, computed from the request log.' },
  ),
)
