import { Type } from 'typebox'
import { ROBOTS_FORBIDDEN_CHOICES, TERMS_VERDICTS } from '../../core/politeness/policy.ts'
import { LATENCY_DEFAULTS as DEFAULTS, LATENCY_PHASES } from '../../core/politeness/latency.ts'
import { WAIT_REASONS } from '../../core/politeness/pace.ts'
import { HOST_STATES } from '../../core/store/queries/host-status.ts'
import { WAIT_CODES } from '../../core/waits/next-request.ts'
import {
  CLOSED,
  Reason,
  amount,
  count,
  flag,
  listOf,
  mapOf,
  named,
  nullable,
  oneOf,
  optionalInteger,
  optionalText,
  text,
  time,
} from './common.ts'
import { Pattern } from './extract.ts'

const HOUR_MS = 3_600_000

const LatencyPolicy = named(
  'LatencyPolicy',
  Type.Object(
    {
      enabled: Type.Optional(flag('Default: true.')),
      burnIn: optionalInteger(2, 10_000, `Good responses that make a baseline. Default: ${DEFAULTS.burnIn}.`),
      burnInDelayMs: optionalInteger(
        0,
        HOUR_MS,
        'The pause until there is a baseline. Default: the ordinary pause.',
      ),
      window: optionalInteger(1, 1000, `Responses in the running mean. Default: ${DEFAULTS.window}.`),
      chokePoint: Type.Optional(
        Type.Number({
          minimum: 0,
          maximum: 100,
          description: `Standard deviations from baseline to threshold. Default: ${DEFAULTS.chokePoint}.`,
        }),
      ),
      slowDownAfter: optionalInteger(
        1,
        10_000,
        `Times over the threshold that add a step. Default: ${DEFAULTS.slowDownAfter}.`,
      ),
      speedUpAfter: optionalInteger(
        1,
        10_000,
        `Times in a row under it that take one off. Default: ${DEFAULTS.speedUpAfter}.`,
      ),
      stepMs: optionalInteger(1, HOUR_MS, `The size of a step. Default: ${DEFAULTS.stepMs}.`),
      maxMs: optionalInteger(0, HOUR_MS, `The most that steps add up to. Default: ${DEFAULTS.maxMs}.`),
      minRiseMs: optionalInteger(
        0,
        HOUR_MS,
        `The minimum distance from baseline to threshold. Default: ${DEFAULTS.minRiseMs}.`,
      ),
      categories: Type.Optional(
        mapOf(Pattern, {
          maxProperties: 20,
          description: 'Path patterns with a baseline of their own, by name.',
        }),
      ),
    },
    { ...CLOSED, description: 'How the pause grows when the host answers more slowly than usual.' },
  ),
)

const CrawlWindow = named(
  'CrawlWindow',
  Type.Object(
    {
      from: text('When it opens, such as `01:00`.'),
      to: text('When it closes, such as `06:00`. It may cross midnight.'),
      timezone: optionalText(100, "The site's IANA time zone. Default: UTC."),
    },
    { ...CLOSED, description: 'The hours outside which nothing is sent, not even for robots.txt.' },
  ),
)

export const TermsReview = named(
  'TermsReview',
  Type.Object(
    {
      url: optionalText(8000, 'Where the terms are.'),
      reviewedAt: optionalText(50, 'When they were read, as an ISO 8601 date or time.'),
      verdict: oneOf(TERMS_VERDICTS, '`allows` or `forbids`, which works as `doNotCrawl`.'),
      note: optionalText(5000, 'What was found.'),
    },
    { ...CLOSED, description: "A person's reading of the site's terms." },
  ),
)

export const HostPolicy = named(
  'HostPolicy',
  Type.Object(
    {
      delayMs: optionalInteger(
        0,
        24 * HOUR_MS,
        "The shortest pause for this host. The operator's floor still holds.",
      ),
      latency: Type.Optional(LatencyPolicy),
      lane: optionalText(
        200,
        'Hosts with the same lane take turns, one request at a time, and share holds. Each keeps its own pause.',
      ),
      robotsForbidden: Type.Optional(
        oneOf(
          ROBOTS_FORBIDDEN_CHOICES,
          'What a robots.txt that answers 401 or 403 means. Default: `disallow`.',
        ),
      ),
      window: Type.Optional(CrawlWindow),
      doNotCrawl: Type.Optional(flag('Nothing is sent, ever.')),
      terms: Type.Optional(TermsReview),
      licence: optionalText(2000, "The agreement that lifts the site's reservation of rights."),
    },
    { ...CLOSED, description: 'What an operator has decided about a host.' },
  ),
)

export const HostState = named(
  'HostState',
  oneOf(HOST_STATES, '`active` is being crawled, `waiting` has work or a hold, and `blocked` put up a wall.'),
)

const Wall = named(
  'Wall',
  Type.Object(
    {
      url: text('The URL that answered with the wall.'),
      httpStatus: nullable(count('The status that it came with.')),
      evidence: text('What showed it to be a wall.'),
    },
    { description: 'A challenge or refusal that blocked a host.' },
  ),
)

export const PAUSE = {
  delayMs: count(
    "The pause before the next request, apart from holds. It may be a job's own delay or spread.",
  ),
  delayReason: oneOf(WAIT_REASONS, 'What decides that pause.'),
}

export const Host = named(
  'Host',
  Type.Object(
    {
      host: text('Its name: lower case, without port or leading `www.`.'),
      lane: text('The lane that paces it.'),
      laneSize: count('The hosts in that lane, with this one.'),
      state: HostState,
      reason: nullable(
        Reason,
        `Why it waits: wall, do_not_crawl, queued, scheduled, ${WAIT_CODES.join(', ')}.`,
      ),
      nextRequestAt: nullable(time('The earliest time of the next request. Null while none is coming.')),
      ...PAUSE,
      lastResponseAt: nullable(time('When its last answer ended.')),
      blockedAt: nullable(time('When it was blocked.')),
      wall: nullable(Wall, 'What blocked it.'),
      policy: HostPolicy,
    },
    { description: 'A host.' },
  ),
)

export const HostList = listOf('HostList', Host)

const LatencyCategory = named(
  'LatencyCategory',
  Type.Object(
    {
      name: text('`default`, or a name from the policy. Answers of 304 have a category of their own.'),
      phase: oneOf(LATENCY_PHASES, '`strained` is over the threshold.'),
      samples: Type.Array(Type.Object({ at: time('When it ended.'), ms: amount('How long it took.') }), {
        description: 'The latest responses, oldest first.',
      }),
      baseline: nullable(
        Type.Object({ meanMs: amount('The mean.'), deviationMs: amount('The standard deviation.') }),
        'The usual response time. Null during burn-in.',
      ),
      thresholdMs: nullable(amount('A running mean over this slows the crawl.')),
      windowMeanMs: nullable(amount('The running mean.')),
      minMs: amount('The quickest sample.'),
      medianMs: amount('The middle sample.'),
      p95Ms: amount('The 95th percentile of the samples.'),
      maxMs: amount('The slowest sample.'),
    },
    { description: 'The response times of one kind of page.' },
  ),
)

export const HostLatency = named(
  'HostLatency',
  Type.Object(
    {
      enabled: flag('Whether response times affect the pause.'),
      delayMs: amount('The pause that they require now.'),
      categories: Type.Array(LatencyCategory, { description: 'The categories that have samples.' }),
    },
    { description: "A host's response times." },
  ),
)
