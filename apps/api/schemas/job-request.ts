import { Type } from 'typebox'
import { PERSONAL_DATA_POLICIES, PURPOSES, SCOPES, WEBHOOK_TYPES } from '../../core/jobs/spec.ts'
import { JOB_DEFAULTS } from '../../core/jobs/job-input.ts'
import { Alert } from './alerts.ts'
import {
  CLOSED,
  described,
  flag,
  mapOf,
  named,
  nullable,
  oneOf,
  optionalInteger,
  optionalText,
  text,
} from './common.ts'
import { ExtractRules, Pattern } from './extract.ts'
import { Overrides, Paginate, PATTERNS, siteOptions } from './site-options.ts'
import { StartUrl } from './start-url.ts'

const MAX_PAGES = 1_000_000_000
const DAY_SECONDS = 86_400

export const WebhookType = named('WebhookType', oneOf(WEBHOOK_TYPES, 'What a webhook announces.'))

export const Purpose = named('Purpose', oneOf(PURPOSES, 'What the data is for. Sites may reserve some uses.'))

const webhook = {
  url: text('Where to POST the events.'),
  events: Type.Array(WebhookType, { minItems: 1, maxItems: 10, description: 'Which to send. Default: all.' }),
}

/** Options that a request may leave out and that a stored job always has. */
const filledIn = {
  ...siteOptions,
  sitemaps: Type.Union([Type.Boolean(), Type.Array(Type.String(), { maxItems: 1000 })], {
    description: 'True for those that robots.txt names, else /sitemap.xml; or their URLs. Default: false.',
  }),
  scope: oneOf(
    SCOPES,
    "Found URLs stay on the start URL's host, or on its registrable domain. Default: `host`.",
  ),
  include: Type.Array(Pattern, { maxItems: 1000, description: `Found URLs must match one. ${PATTERNS}` }),
  exclude: Type.Array(Pattern, { maxItems: 1000, description: `Found URLs must match none. ${PATTERNS}` }),
  timeoutMs: Type.Integer({
    minimum: 1,
    maximum: 600_000,
    description: `The time allowed for a whole response. Default: ${JOB_DEFAULTS.timeoutMs}.`,
  }),
  maxAttempts: Type.Integer({
    minimum: 1,
    maximum: 20,
    description: `Attempts at each URL, robots.txt included. Default: ${JOB_DEFAULTS.maxAttempts}.`,
  }),
  maxBodyBytes: Type.Integer({
    minimum: 1,
    maximum: 100 * 1024 * 1024,
    description: `The largest body, after decompression. Default: ${JOB_DEFAULTS.maxBodyBytes}.`,
  }),
  headers: mapOf(Type.String({ maxLength: 1000 }), {
    maxProperties: 20,
    description: '`Accept` and `Accept-Language`, in any letter case. No other header can be set.',
  }),
  personalData: oneOf(
    PERSONAL_DATA_POLICIES,
    'Whether email addresses, phone numbers and schema.org Person details are taken out before anything ' +
      'is stored. `keep` needs `legalBasis`. Default: `redact`.',
  ),
  snapshots: flag('Whether page bodies are kept. Default: true.'),
  purpose: described(Purpose, 'Compared with the uses that each site reserves. Default: `analysis`.'),
}

const withoutDefault = {
  maxPages: optionalInteger(1, MAX_PAGES, 'The most pages to request. Retries and redirects do not count.'),
  maxDepth: optionalInteger(0, 1_000_000, 'The most links between a start URL, at depth 0, and a page.'),
  maxDurationSeconds: optionalInteger(1, 366 * DAY_SECONDS, 'The longest that the job may run.'),
  maxPagesPerHost: optionalInteger(
    1,
    MAX_PAGES,
    "Default: `maxPages` if given, else 1,000 or the host's number of `urls`, whichever is more.",
  ),
  delayMs: optionalInteger(
    0,
    DAY_SECONDS * 1000,
    "This job's pause between requests to a host. A value under the operator's floor is raised to it.",
  ),
  maxAgeSeconds: optionalInteger(
    0,
    366 * DAY_SECONDS,
    'A page that any job fetched this recently is read from its snapshot, with no request. Default: 0.',
  ),
  extract: Type.Optional(ExtractRules),
  paginate: Type.Optional(Paginate),
  overrides: Type.Optional(Overrides),
  cookies: Type.Optional(
    flag('Keep an anonymous session at each host until the job ends. A job with `steps` always does.'),
  ),
  legalBasis: optionalText(2000, 'Why personal data may be kept. It is shown in the conduct report.'),
  alerts: Type.Optional(
    Type.Array(Alert, { maxItems: 20, description: 'Messages to send when the job ends.' }),
  ),
}

export const JobRequest = named(
  'JobRequest',
  Type.Object(
    {
      urls: Type.Array(Type.Union([Type.String(), StartUrl]), {
        minItems: 1,
        description:
          'A list of up to 100,000 URLs to start from. Blank entries are dropped, duplicates are merged under the ' +
          'first `meta`, and a missing scheme means https. A fragment is dropped, unless it is a `#/route` to render.',
      }),
      name: Type.Optional(nullable(Type.String({ maxLength: 500 }), 'A label.')),
      series: optionalText(
        500,
        'What changes are measured against. Default: `name`, else derived from `urls` and the rules.',
      ),
      ...Type.Partial(Type.Object(filledIn)).properties,
      ...withoutDefault,
      webhook: Type.Optional(
        Type.Object(
          {
            url: webhook.url,
            secret: Type.String({
              maxLength: 200,
              description: '`whsec_` and 16 or more random bytes in base64. It is never shown again.',
            }),
            events: Type.Optional(webhook.events),
          },
          { ...CLOSED, description: 'Signed calls, as Standard Webhooks describes, when things happen.' },
        ),
      ),
    },
    { ...CLOSED, description: 'What to crawl, and what to keep.' },
  ),
)

export const JobSpec = named(
  'JobSpec',
  Type.Object(
    {
      ...filledIn,
      ...withoutDefault,
      webhook: Type.Optional(Type.Object(webhook, { description: 'The webhook, without its secret.' })),
    },
    { description: "A job's options, with their defaults filled in." },
  ),
)
