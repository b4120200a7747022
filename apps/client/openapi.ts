// Generated from openapi.yaml by `npm run openapi`.

/** The reason for a status or an outcome. */
export interface Reason {
  /** For programs. The list of codes may grow. */
  code: string
  /** A plain sentence for people. */
  message: string
}

/** An error, as RFC 9457 describes. */
export interface Problem {
  /** Always `about:blank`: the status says what kind of problem it is. */
  type: string
  /** The name of the status. */
  title: string
  /** The HTTP status. */
  status: number
  /** What is wrong, naming the field, and how to fix it. */
  detail: string
}

/** The service that takes the messages. */
export type ChannelType = 'slack' | 'ntfy' | 'apprise' | 'email' | 'webhook'

/** Where messages go. */
export interface ChannelRequest {
  /** The service that takes the messages. */
  type: ChannelType
  /** For all but email: Slack's incoming webhook, the ntfy topic, Apprise's `/notify/KEY`, or your own. A user and password in it are sent as Basic authentication. It is never shown again. */
  url?: string
  /** For a webhook: `whsec_` and 16 or more random bytes in base64. It is never shown again. */
  secret?: string
  /** For email: an address, or a list of them. */
  to?: string | string[]
}

/** A channel, without its URL or secret. */
export interface Channel {
  /** What alerts call it. */
  name: string
  /** The service that takes the messages. */
  type: ChannelType
  /** An email channel's addresses. */
  to: string[] | null
  /** The latest attempt to send to it, of an alert or a test. */
  lastAttempt: {
    /** When it was made. */
    at: string
    /** Null without an answer, and for email. */
    httpStatus: number | null
    /** What went wrong. */
    error: string | null
  } | null
  /** When it was last stored. */
  updatedAt: string
}

/** One slice of a list. */
export interface ChannelList {
  /** This slice of the list. */
  items: Channel[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** What became of a test message. */
export interface ChannelTest {
  /** Whether the receiver took the message. */
  delivered: boolean
  /** Null without an answer, and for email. */
  httpStatus: number | null
  /** What went wrong. */
  error: string | null
}

/** A schedule with alerts that go to a channel. */
export interface ChannelSchedule {
  /** The id of the schedule. */
  id: string
  /** The name of its job. */
  name: string | null
  /** The series of its runs. */
  series: string
  /** The titles of its alerts that go to the channel. */
  alerts: string[]
}

/** One slice of a list. */
export interface ChannelScheduleList {
  /** This slice of the list. */
  items: ChannelSchedule[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** Where a field is found, and how it is read. */
export interface FieldRule {
  /** A CSS selector. Gives the first match's text as a reader sees it. */
  css?: string
  /** With `css`: the attribute to read instead of the text. In an `or`, empty goes back to the text. */
  attr?: string
  /** A schema.org type and path, such as `Product.offers.price`. */
  schema?: string
  /** The name or property of a `<meta>` element. */
  meta?: string
  /** A dotted path into a JSON response, or a column of a CSV. With `css`: a path into the JSON in the match. */
  json?: string
  /** A regular expression. Gives its first group, or else the whole match, from the page's text or from the value of the rule's other source. */
  pattern?: string
  /** An input of the start entry that led to the page, or a key of its `meta`. */
  input?: string
  /** With `each`: read the whole page, or the JSON object or element that holds the match. */
  from?: 'page' | 'parent'
  /** A source to try when this one gives nothing. It shares the rule's other keys. */
  or?: string | FieldRule
  /** How the value is read. Default: `text`. */
  type?: 'text' | 'number' | 'date' | 'url' | 'markdown' | 'boolean'
  /** Give every match, as a list. */
  all?: boolean
  /** A lower value is kept, and counted in the job's health. */
  min?: number
  /** A higher value is kept, and counted in the job's health. */
  max?: number
}

/** Where links are found, and the fields that go with them. */
export interface FollowRule {
  /** A CSS selector for links, or for what holds them. In XML, a match with no link attribute gives its text. */
  css?: string
  /** A dotted path to URLs in a JSON response, or a column of a CSV. */
  json?: string
  /** The attribute that holds the URL. Default: `href`. */
  attr?: string
  /** Read the link and `carry` inside each match of this selector, or each item at this JSON path. */
  each?: string
  /** Fields to read beside the link. They join the linked page's records where it has no value of its own. */
  carry?: { [key: string]: string | FieldRule }
}

/** The fields to read from each page. Nothing else is kept as data. */
export interface ExtractRules {
  /** A CSS selector or a rule for each field. A field that is not found is null. */
  fields?: { [key: string]: string | FieldRule }
  /** A ready set of fields, which `fields` adds to. */
  preset?: 'product' | 'jobPosting' | 'article'
  /** With the preset `product`: a record for each variant, with its label in the field `variant`. */
  variants?: boolean
  /** With the preset `product`: further fields to read. */
  extras?: ('listPrice' | 'seller' | 'condition' | 'image')[]
  /** CSS selectors. Fields are read as if what they match were not on the page. */
  omit?: string[]
  /** One record for each match of this selector, or each item at this JSON path. */
  each?: string
  /** The field that identifies a record from one run to the next. */
  key?: string
  /** Where a key is unique: on the whole host, or only on its page. Default: `host`. */
  keyScope?: 'host' | 'page'
  /** Read only pages whose path matches a pattern. */
  include?: string[]
  /** How to read ambiguous numbers and dates, such as `es-ES`. */
  locale?: string
}

/** Text, a number, true or false, null where nothing was found, or a list for a rule with `all`. */
export type FieldValue = string | number | boolean | null | (string | number | boolean)[]

/** One record: a value for each field, in the order of the rules. */
export type FieldRecord = { [key: string]: FieldValue }

/** A page, and rules to try on it. */
export interface ExtractRequest {
  /** The text of the page: HTML or XML, JSON or CSV for `json` rules, or plain text for `pattern`. */
  html?: string
  /** A stored snapshot to read in place of `html`, with its URL and headers. */
  snapshotId?: string
  /** With `html`: the page's URL, for relative links. */
  url?: string
  /** The fields to read from each page. Nothing else is kept as data. */
  extract: ExtractRules
  /** A value for each name that the source `input` reads. */
  inputs?: { [key: string]: unknown }
  /** As in a job, for `html` and for the text of a stored PDF. Default: `redact`. */
  personalData?: 'redact' | 'keep'
  /** With `html`: CSS selectors of elements to empty first. */
  redactSelectors?: string[]
}

/** What rules found on a page. */
export interface Extraction {
  /** What a job would keep of the page. */
  records: FieldRecord[]
  /** What was read, but is not whole or not sure. */
  warnings: Reason[]
}

/** A record is `unwatched` once its URL has been taken off its schedule. */
export type RecordState = 'present' | 'gone' | 'unwatched'

/** What happened to a record. `back` means that it had gone and was seen again. */
export type ChangeKind = 'new' | 'changed' | 'gone' | 'back'

/** One thing that a series watches. */
export interface SeriesRecord {
  /** A UUID. */
  id: string
  /** The value of the `extract.key` field. Null without one. */
  key: FieldValue
  /** The host name, without port or leading `www.`. */
  host: string
  /** The page that its fields were read from. */
  pageUrl: string
  /** The request headers of the watch that it belongs to. */
  headers: { [key: string]: string }
  /** One record: a value for each field, in the order of the rules. */
  fields: FieldRecord
  /** What the caller sent with the start URL that led to it, or null. */
  meta: unknown
  /** A record is `unwatched` once its URL has been taken off its schedule. */
  state: RecordState
  /** When it was first seen. */
  firstSeenAt: string
  /** When it was last seen with these fields. */
  lastSeenAt: string
  /** The time of its latest change, of any kind. */
  changedAt: string
  /** When it was found to be gone. */
  goneAt: string | null
}

/** One slice of a list. */
export interface SeriesRecordList {
  /** This slice of the list. */
  items: SeriesRecord[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** A record's fields during one interval. */
export interface RecordVersion {
  /** One record: a value for each field, in the order of the rules. */
  fields: FieldRecord
  /** When it was first seen with these fields. */
  from: string
  /** When it was last seen with these fields. */
  to: string
  /** The body that they were read from, if it is still stored. */
  snapshotId: string | null
}

/** One slice of a list. */
export interface RecordVersionList {
  /** This slice of the list. */
  items: RecordVersion[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** One field of a record that changed. */
export interface FieldChange {
  /** The name of the field. */
  field: string
  /** Its last value. */
  before: FieldValue
  /** Its new value. */
  after: FieldValue
}

/** Only where the page ends at another URL than before, or has the warning `redirected`. Its values may then be those of something else. */
export interface Redirect {
  /** Where the page's fetch ended the time before, or else the page's own URL. */
  from: string
  /** Where it ended this time. */
  to: string
}

/** One change of one record. */
export interface RecordChange {
  /** The id of the record. */
  recordId: string
  /** The value of the `extract.key` field. Null without one. */
  key: FieldValue
  /** The host name, without port or leading `www.`. */
  host: string
  /** The page that its fields were read from. */
  pageUrl: string
  /** What happened to a record. `back` means that it had gone and was seen again. */
  kind: ChangeKind
  /** When the change was found. */
  at: string
  /** The job that found it, if that is known. It may have been deleted since. */
  jobId: string | null
  /** The fields after the change. For `gone`, the last that were seen. */
  fields: FieldRecord
  /** The fields that differ. Empty for `new` and `gone`. */
  diff: FieldChange[]
  /** Only where the page ends at another URL than before, or has the warning `redirected`. Its values may then be those of something else. */
  redirect?: Redirect
}

/** One slice of a list. */
export interface RecordChangeList {
  /** This slice of the list. */
  items: RecordChange[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** Whole numbers or dates, from one to another. */
export interface InputRange {
  /** A whole number, or a date such as `2026-01-31`. */
  from: number | string
  /** The last value. It is included. */
  to: number | string
  /** For numbers. Default: 1. */
  step?: number
  /** For numbers: the least number of digits. */
  pad?: number
  /** For dates. Default: 1. */
  stepDays?: number
  /** For dates: a Luxon format, such as `MM/dd/yyyy`. Default: `yyyy-MM-dd`. */
  format?: string
}

/** A form to submit as a browser would. Never a login, a captcha or an upload. */
export interface Step {
  /** A CSS selector of the form. */
  form: string
  /** Values by the name of their control. `true` and `false` tick and clear a checkbox. */
  set?: { [key: string]: string | number | boolean | (string | number)[] }
  /** A CSS selector of the button. Default: the form's first. */
  click?: string
}

/** A start entry: a URL, how to ask for it, and the caller's own data. */
export interface StartUrl {
  /** The URL. */
  url: string
  /** Any JSON, returned with the page and in exports. */
  meta?: unknown
  /** Lists or ranges, by name. The entry stands for each combination, with `{name}` filled in in `url`, `json`, `form` and `set`. A job may have 10 million. */
  inputs?: { [key: string]: (string | number)[] | InputRange }
  /** POST this as JSON. */
  json?: unknown
  /** POST this, URL-encoded. */
  form?: { [key: string]: string | number | boolean | (string | number)[] }
  /** Forms to submit in order, starting from the page at `url`. The last answer is the page. */
  steps?: Step[]
}

/** A page, and values to find rules for. */
export interface SuggestRequest {
  /** The text of the page: HTML, XML, JSON, CSV or plain text. */
  html?: string
  /** A stored snapshot to read in place of `html`. */
  snapshotId?: string
  /** With `html`: the page's URL, for relative links. */
  url?: string
  /** The value that each field has on this page, for up to 50 fields. */
  examples: { [key: string]: string | number | boolean | (string | number | boolean)[] }
  /** The `extract.locale` that the rules will be used with. */
  locale?: string
  /** The `extract.each` that `list` is to have. Default: it is looked for. */
  each?: string
}

/** Rules that read every item, where the examples are those of one item of a list. */
export interface SuggestedList {
  /** To use as `extract.each`. */
  each: string
  /** To use as `extract.key`. It may name a field that was added for this: the item's link or code. */
  key?: string
  /** The items on this page. */
  count: number
  /** A rule for each example that was found, to use as `extract.fields`. */
  fields: { [key: string]: FieldRule }
  /** What those rules read where the examples stand. */
  values: FieldRecord
  /** For each of those examples, up to three other rules that read it. */
  alternatives: {
    [key: string]: {
      /** It reads the same value. */
      rule: FieldRule
      /** Why it may not hold on other pages. */
      doubts: string[]
    }[]
  }
  /** Each example that has no rule, and each rule that may not hold on other pages. */
  warnings: {
    /** The name of the example. */
    field: string
    /** For programs: not_found, personal_data, not_tried, weak_rule, ambiguous. */
    code: string
    /** A plain sentence for people. */
    message: string
  }[]
}

/** Rules that read the examples. */
export interface Suggestions {
  /** A rule for each example that was found, to use as `extract.fields`. */
  fields: { [key: string]: FieldRule }
  /** What those rules read where the examples stand. */
  values: FieldRecord
  /** For each of those examples, up to three other rules that read it. */
  alternatives: {
    [key: string]: {
      /** It reads the same value. */
      rule: FieldRule
      /** Why it may not hold on other pages. */
      doubts: string[]
    }[]
  }
  /** Each example that has no rule, and each rule that may not hold on other pages. */
  warnings: {
    /** The name of the example. */
    field: string
    /** For programs: not_found, personal_data, not_tried, weak_rule, ambiguous. */
    code: string
    /** A plain sentence for people. */
    message: string
  }[]
  /** Rules that read every item, where the examples are those of one item of a list. */
  list?: SuggestedList
}

/** A rule that finds the last good values in the new snapshots. It is never applied unasked. */
export interface RuleSuggestion {
  /** To use in place of the field's rule. */
  rule: FieldRule
  /** To use in place of `extract.each`, where that no longer matches. */
  each?: string
  /** The index in `overrides` of the entry that holds for the checked pages. */
  override?: number
  /** The pages on which it was tried. */
  checkedPages: number
  /** Those on which it found a last good value. */
  matchedPages: number
  /** The records of those pages for which it was tried. */
  checkedRecords: number
  /** Those whose last good value it found. The others may have changed. */
  matchedRecords: number
  /** Why it may not hold on other pages. */
  doubts: string[]
}

/** The outcome of a page. */
export type Outcome = 'pending' | 'fetched' | 'skipped' | 'failed'

/** How a page compares with the last time that its series fetched it. */
export type Change = 'new' | 'changed' | 'unchanged' | 'gone'

/** One field that changed. */
export interface DiffEntry {
  /** The value of the `extract.key` field, or else an index into `records`. */
  record: FieldValue
  /** The name of the field. */
  field: string
  /** Null for a record that is new. */
  before: FieldValue
  /** Null for a record that was removed. */
  after: FieldValue
}

/** One URL of a job. */
export interface Page {
  /** The URL as it was given or found. */
  url: string
  /** Where the fetch ended, after redirects. Null without an answer. */
  finalUrl: string | null
  /** Links between a start URL and this page. */
  depth: number
  /** What the caller sent with the URL, or null. */
  meta: unknown
  /** The inputs of the start entry that led here. */
  inputs: { [key: string]: string | number } | null
  /** 1 for a start entry, and on from there for its further pages. Null for a found page. */
  pageNumber: number | null
  /** On a listing's last page, why paging stopped: no_next, repeated, no_records, past_the_end, error_answer, nofollow, not_followed, capped. */
  pagingEnd: Reason | null
  /** The outcome of a page. */
  outcome: Outcome
  /** Why it was skipped (robots_disallowed, robots_unreachable, host_blocked, host_unavailable, do_not_crawl, rights_reserved, private_address, out_of_scope, login_required, capped, cancelled, no_snapshot) or failed (wall, http_error, timeout, network_error, too_large, too_complex, too_many_redirects, bad_response, render_failed, interrupted, not_found, maintenance, consent_required, form_refused, form_not_found, session_lost). */
  reason: Reason | null
  /** The status of the last answer. */
  httpStatus: number | null
  /** How a page compares with the last time that its series fetched it. */
  change: Change | null
  /** The fields that changed. */
  diff: DiffEntry[]
  /** Empty where `extract` does not apply. */
  records: FieldRecord[]
  /** What was read, but is not whole or not sure: redirected, maybe_gone, not_compared, request_refused, not_whole, no_text, form_returned, more_pages, no_total, cut_value, unsure_value, erased. */
  warnings: Reason[]
  /** The stored body, if there is one. */
  snapshotId: string | null
  /** It was read from a snapshot within `maxAgeSeconds`, with no request. */
  fromSnapshot: boolean
  /** When it was answered. With `fromSnapshot`, that was for an earlier job. */
  fetchedAt: string | null
}

/** One slice of a list. */
export interface PageList {
  /** This slice of the list. */
  items: Page[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** One request that the service sent. */
export interface LoggedRequest {
  /** The job that it was sent for. Null for a preflight. */
  jobId: string | null
  /** The host that it was paced under. */
  host: string
  /** `page`, `robots`, `tdmrep`, `sitemap`, `probe` or `resource`. */
  kind: string
  /** `GET`, `HEAD` or `POST`. */
  method: string
  /** What was asked for. */
  url: string
  /** When it was sent. */
  startedAt: string
  /** Until the end of the answer. */
  durationMs: number
  /** Null without an answer. */
  httpStatus: number | null
  /** `wall`, or why no whole answer came, such as `timeout`. `possibly_sent` marks the request that was next when a worker was lost: it may never have been sent, and `startedAt` is when that worker's lease ran out. */
  error: string | null
  /** The size of the body received. */
  bytes: number
  /** The pause since the lane's previous answer. Null for its first request. */
  waitedMs: number | null
  /** What decided the length of that pause. */
  waitReason: string
  /** The shortest pause allowed before it. */
  requiredMs: number
  /** The hold that its answer put on the lane. */
  holdMs: number | null
  /** The version of robots.txt that allowed it. */
  robotsId: string | null
}

/** One slice of a list. */
export interface RequestList {
  /** This slice of the list. */
  items: LoggedRequest[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** A page that the last run fetched. */
export interface MissingPage {
  /** Its URL. */
  url: string
}

/** One slice of a list. */
export interface MissingPageList {
  /** This slice of the list. */
  items: MissingPage[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** A sitemap file that a job found. */
export interface Sitemap {
  /** Its URL. */
  url: string
  /** The URLs or sitemaps in it. Null until it is read. */
  entries: number | null
  /** Why it was not read, or not to its end. */
  problem: string | null
}

/** One slice of a list. */
export interface SitemapList {
  /** This slice of the list. */
  items: Sitemap[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** A delivery is `failed` once it will not be tried again. */
export type DeliveryStatus = 'pending' | 'delivered' | 'failed'

/** One webhook event or alert. */
export interface Delivery {
  /** The same for every attempt. */
  id: string
  /** An event for the job's webhook, or an alert. */
  type: 'job.finished' | 'page.changed' | 'host.blocked' | 'alert'
  /** An alert's channel. */
  channel: string | null
  /** A delivery is `failed` once it will not be tried again. */
  status: DeliveryStatus
  /** The body sent: `{ type, timestamp, data }`. */
  payload: unknown
  /** The calls made so far. */
  attempts: {
    /** When the call was made. */
    at: string
    /** Null without an answer. */
    httpStatus: number | null
    /** What went wrong. */
    error: string | null
  }[]
  /** When it is tried next. */
  nextAttemptAt: string | null
  /** When the event happened. */
  createdAt: string
}

/** One slice of a list. */
export interface DeliveryList {
  /** This slice of the list. */
  items: Delivery[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** How often one field was found. */
export interface FieldTally {
  /** Records with a value, in range or not. */
  filled: number
  /** Records without one. */
  empty: number
  /** Values outside the rule's `min` and `max`. */
  outOfRange: number
}

/** Something that a person should look at. */
export interface HealthWarning {
  /** For programs: field_empty, field_not_found, copies_differ, many_missing, pages_unsure, pages_left, values_unsure. */
  code: string
  /** Where. Null if the job was judged as a whole. */
  host: string | null
  /** The name of the field. Empty where it is not about one. */
  field: string
  /** What is wrong. */
  message: string
  /** A rule that finds the last good values in the new snapshots. It is never applied unasked. */
  suggestion?: RuleSuggestion
  /** Why a `field_empty` warning has no suggestion: no_snapshots, too_few, no_rule, carried, too_complex, not_tried. */
  noSuggestion?: Reason
}

/** Whether the rules still find their fields. */
export interface JobHealth {
  /** By the name of the field. */
  fields: { [key: string]: FieldTally }
  /** The first 200. Until the job ends, its fields are only compared with the series' last run. */
  warnings: HealthWarning[]
}

/** What a job could not tell. Both lists are empty if it could. */
export interface JobDoubts {
  /** Why something may have changed or gone unnoticed: running, retry, reextract, first_run, all_new, nothing_fetched, not_compared, or the code of a host's `incompleteBecause` or of a health warning. */
  changes: Reason[]
  /** Why its list of missing pages may lack some: running, retry, reextract, no_earlier_run, or the code of a host's `incompleteBecause`. */
  missing: Reason[]
}

/** One slice of a trial. */
export interface AlertTrialResult {
  /** The changes that would have fired. */
  items: RecordChange[]
  /** Send it as `cursor` to look further back. Null at the end. */
  nextCursor: string | null
  /** The changes that this call tried: those of a kind that could fire, after a host's first run. */
  checked: number
  /** When the oldest change that this call read was found. */
  checkedBackTo: string | null
}

/** One message of an alert. */
export interface SentAlert {
  /** The id of its delivery. */
  id: string
  /** The run that it is about. Null if that did not start. */
  jobId: string | null
  /** Its title. */
  alert: string
  /** Where it goes. */
  channel: string
  /** The changes that fired it. */
  count: number
  /** The trouble that it tells of. */
  trouble: Reason[]
  /** A delivery is `failed` once it will not be tried again. */
  status: DeliveryStatus
  /** The attempts made so far. */
  attempts: {
    /** When it was made. */
    at: string
    /** Null without an answer, and for email. */
    httpStatus: number | null
    /** What went wrong. */
    error: string | null
  }[]
  /** When it is tried next. */
  nextAttemptAt: string | null
  /** When the alert fired. */
  createdAt: string
}

/** One slice of a list. */
export interface SentAlertList {
  /** This slice of the list. */
  items: SentAlert[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** A `kind`, a `field` with comparisons, or `trouble`. */
export interface AlertCondition {
  /** The change is of this kind, or of one of these. Only this lets `gone` fire. */
  kind?: 'new' | 'changed' | 'gone' | 'back' | ('new' | 'changed' | 'gone' | 'back')[]
  /** The field to compare. */
  field?: string
  /** The field falls from its last value by at least this much. 0 means by any amount. */
  fallsByPercent?: number
  /** The field rises from its last value by at least this much. 0 means by any amount. */
  risesByPercent?: number
  /** The field falls under every value that it had in this time. */
  lowestInDays?: number
  /** The field is less than this. */
  below?: number
  /** The field is more than this. */
  above?: number
  /** The field, or an entry of its list, is exactly this. Null means empty. */
  becomes?: string | number | boolean | null
  /** The field has this text in it, in any letter case. */
  contains?: string
  /** The run is blocked, failed, incomplete or warned of, or is long overdue. It stands alone. */
  trouble?: boolean
}

/** Whom to tell, and of what. It sends at most one message for a run. */
export interface Alert {
  /** The title of its messages. Default: its conditions in words. */
  name?: string
  /** The name of a stored channel. */
  channel: string
  /** Conditions that must all hold. */
  when: AlertCondition[]
}

/** Conditions to try. */
export interface AlertTrial {
  /** Conditions that must all hold. */
  when: AlertCondition[]
}

/** A schedule's new alerts. */
export interface ScheduleAlertsRequest {
  /** All its alerts. An empty list removes them. */
  alerts: Alert[]
}

/** A schedule's alerts. */
export interface ScheduleAlerts {
  /** The alerts of its job. */
  alerts: Alert[]
  /** The fields that conditions may name. */
  fields: {
    /** What a condition calls it. */
    name: string
    /** Whether it is read as one number, which a comparison of numbers needs. */
    isNumber: boolean
  }[]
}

/** How a listing leads on. Without `link`, `json` or `param`, by `rel=next`. */
export interface Paging {
  /** A CSS selector of the link, submit button or postback link to the next page. */
  link?: string
  /** The path of the next page's URL or, with `param`, of its cursor. */
  json?: string
  /** Where the cursor or a counter goes: a query parameter, a form field, or a path in a JSON body. */
  param?: string
  /** The counter's value on the first page. Default: the request's own, else 1. */
  start?: number
  /** What each page adds to the counter: a number, or its count of records. Default: 1. */
  step?: number | 'records'
  /** The site's own count, on the first page. With fewer records, the job is `incomplete`. */
  total?: string | FieldRule
  /** A response header that has that count. */
  totalHeader?: string
}

/** Options that replace the job's. `extract` merges, and its `fields` by name. */
export interface Override {
  /** The host that it is for, with or without `www.`. */
  host?: string
  /** The URLs that it is for. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query. */
  include?: string[]
  /** True for every link that does not act or say nofollow, or CSS selectors or rules of the links to follow. Default: false. */
  follow?: boolean | (string | FollowRule)[]
  /** CSS selectors of elements to empty before anything is stored. */
  redactSelectors?: string[]
  /** Run each page in Chromium, under the same rules. Default: false. */
  render?:
    | boolean
    | {
        /** A CSS selector to wait for before the page is read. */
        waitFor?: string
        /** Where a page's scripts may POST, on its own site. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query. */
        allowPost?: string[]
        /** How often to scroll to the end of the page, and wait for what loads. */
        scroll?: number
      }
  /** The fields to read from each page. Nothing else is kept as data. */
  extract?: ExtractRules
  /** Go through each start entry's further pages. True is `rel=next`, in a header or the markup. */
  paginate?: boolean | Paging
}

/** What a webhook announces. */
export type WebhookType = 'job.finished' | 'page.changed' | 'host.blocked'

/** What the data is for. Sites may reserve some uses. */
export type Purpose = 'analysis' | 'search' | 'ai-input' | 'ai-train'

/** What to crawl, and what to keep. */
export interface JobRequest {
  /** A list of up to 100,000 URLs to start from. Blank entries are dropped, duplicates are merged under the first `meta`, and a missing scheme means https. A fragment is dropped, unless it is a `#/route` to render. */
  urls: (string | StartUrl)[]
  /** A label. */
  name?: string | null
  /** What changes are measured against. Default: `name`, else derived from `urls` and the rules. */
  series?: string
  /** True for every link that does not act or say nofollow, or CSS selectors or rules of the links to follow. Default: false. */
  follow?: boolean | (string | FollowRule)[]
  /** CSS selectors of elements to empty before anything is stored. */
  redactSelectors?: string[]
  /** Run each page in Chromium, under the same rules. Default: false. */
  render?:
    | boolean
    | {
        /** A CSS selector to wait for before the page is read. */
        waitFor?: string
        /** Where a page's scripts may POST, on its own site. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query. */
        allowPost?: string[]
        /** How often to scroll to the end of the page, and wait for what loads. */
        scroll?: number
      }
  /** True for those that robots.txt names, else /sitemap.xml; or their URLs. Default: false. */
  sitemaps?: boolean | string[]
  /** Found URLs stay on the start URL's host, or on its registrable domain. Default: `host`. */
  scope?: 'host' | 'domain'
  /** Found URLs must match one. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query. */
  include?: string[]
  /** Found URLs must match none. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query. */
  exclude?: string[]
  /** The time allowed for a whole response. Default: 30000. */
  timeoutMs?: number
  /** Attempts at each URL, robots.txt included. Default: 4. */
  maxAttempts?: number
  /** The largest body, after decompression. Default: 10485760. */
  maxBodyBytes?: number
  /** `Accept` and `Accept-Language`, in any letter case. No other header can be set. */
  headers?: { [key: string]: string }
  /** Whether email addresses, phone numbers and schema.org Person details are taken out before anything is stored. `keep` needs `legalBasis`. Default: `redact`. */
  personalData?: 'redact' | 'keep'
  /** Whether page bodies are kept. Default: true. */
  snapshots?: boolean
  /** Compared with the uses that each site reserves. Default: `analysis`. */
  purpose?: Purpose
  /** The most pages to request. Retries and redirects do not count. */
  maxPages?: number
  /** The most links between a start URL, at depth 0, and a page. */
  maxDepth?: number
  /** The longest that the job may run. */
  maxDurationSeconds?: number
  /** Default: `maxPages` if given, else 1,000 or the host's number of `urls`, whichever is more. */
  maxPagesPerHost?: number
  /** This job's pause between requests to a host. A value under the operator's floor is raised to it. */
  delayMs?: number
  /** A page that any job fetched this recently is read from its snapshot, with no request. Default: 0. */
  maxAgeSeconds?: number
  /** The fields to read from each page. Nothing else is kept as data. */
  extract?: ExtractRules
  /** Go through each start entry's further pages. True is `rel=next`, in a header or the markup. */
  paginate?: boolean | Paging
  /** Options for single sites. The first that fits a URL applies. */
  overrides?: Override[]
  /** Keep an anonymous session at each host until the job ends. A job with `steps` always does. */
  cookies?: boolean
  /** Why personal data may be kept. It is shown in the conduct report. */
  legalBasis?: string
  /** Messages to send when the job ends. */
  alerts?: Alert[]
  /** Signed calls, as Standard Webhooks describes, when things happen. */
  webhook?: {
    /** Where to POST the events. */
    url: string
    /** `whsec_` and 16 or more random bytes in base64. It is never shown again. */
    secret: string
    /** Which to send. Default: all. */
    events?: WebhookType[]
  }
}

/** A job's options, with their defaults filled in. */
export interface JobSpec {
  /** True for every link that does not act or say nofollow, or CSS selectors or rules of the links to follow. Default: false. */
  follow: boolean | (string | FollowRule)[]
  /** CSS selectors of elements to empty before anything is stored. */
  redactSelectors: string[]
  /** Run each page in Chromium, under the same rules. Default: false. */
  render:
    | boolean
    | {
        /** A CSS selector to wait for before the page is read. */
        waitFor?: string
        /** Where a page's scripts may POST, on its own site. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query. */
        allowPost?: string[]
        /** How often to scroll to the end of the page, and wait for what loads. */
        scroll?: number
      }
  /** True for those that robots.txt names, else /sitemap.xml; or their URLs. Default: false. */
  sitemaps: boolean | string[]
  /** Found URLs stay on the start URL's host, or on its registrable domain. Default: `host`. */
  scope: 'host' | 'domain'
  /** Found URLs must match one. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query. */
  include: string[]
  /** Found URLs must match none. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query. */
  exclude: string[]
  /** The time allowed for a whole response. Default: 30000. */
  timeoutMs: number
  /** Attempts at each URL, robots.txt included. Default: 4. */
  maxAttempts: number
  /** The largest body, after decompression. Default: 10485760. */
  maxBodyBytes: number
  /** `Accept` and `Accept-Language`, in any letter case. No other header can be set. */
  headers: { [key: string]: string }
  /** Whether email addresses, phone numbers and schema.org Person details are taken out before anything is stored. `keep` needs `legalBasis`. Default: `redact`. */
  personalData: 'redact' | 'keep'
  /** Whether page bodies are kept. Default: true. */
  snapshots: boolean
  /** Compared with the uses that each site reserves. Default: `analysis`. */
  purpose: Purpose
  /** The most pages to request. Retries and redirects do not count. */
  maxPages?: number
  /** The most links between a start URL, at depth 0, and a page. */
  maxDepth?: number
  /** The longest that the job may run. */
  maxDurationSeconds?: number
  /** Default: `maxPages` if given, else 1,000 or the host's number of `urls`, whichever is more. */
  maxPagesPerHost?: number
  /** This job's pause between requests to a host. A value under the operator's floor is raised to it. */
  delayMs?: number
  /** A page that any job fetched this recently is read from its snapshot, with no request. Default: 0. */
  maxAgeSeconds?: number
  /** The fields to read from each page. Nothing else is kept as data. */
  extract?: ExtractRules
  /** Go through each start entry's further pages. True is `rel=next`, in a header or the markup. */
  paginate?: boolean | Paging
  /** Options for single sites. The first that fits a URL applies. */
  overrides?: Override[]
  /** Keep an anonymous session at each host until the job ends. A job with `steps` always does. */
  cookies?: boolean
  /** Why personal data may be kept. It is shown in the conduct report. */
  legalBasis?: string
  /** Messages to send when the job ends. */
  alerts?: Alert[]
  /** The webhook, without its secret. */
  webhook?: {
    /** Where to POST the events. */
    url: string
    /** Which to send. Default: all. */
    events: WebhookType[]
  }
}

/** A URL, and those of a job's options that shape what is stored of a page. */
export interface SampleRequest {
  /** A URL of the job. */
  url: string
  /** `Accept` and `Accept-Language`, in any letter case. No other header can be set. */
  headers?: { [key: string]: string }
  /** Whether email addresses, phone numbers and schema.org Person details are taken out before anything is stored. `keep` needs `legalBasis`. Default: `redact`. */
  personalData?: 'redact' | 'keep'
  /** CSS selectors of elements to empty before anything is stored. */
  redactSelectors?: string[]
  /** Run each page in Chromium, under the same rules. Default: false. */
  render?:
    | boolean
    | {
        /** A CSS selector to wait for before the page is read. */
        waitFor?: string
        /** Where a page's scripts may POST, on its own site. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query. */
        allowPost?: string[]
        /** How often to scroll to the end of the page, and wait for what loads. */
        scroll?: number
      }
  /** Options for single sites. The first that fits a URL applies. */
  overrides?: Override[]
}

/** The stored page on which a job's rules can be tried. */
export interface Sample {
  /** The URL as a job would ask for it. */
  url: string
  /** Null if the URL has none that was made with these options. */
  snapshot: {
    /** To send as `snapshotId`. */
    id: string
    /** Where the fetch ended, after redirects. */
    url: string
    /** When it was last fetched. */
    lastSeenAt: string
  } | null
  /** The index in `overrides` of the entry that holds for the page. */
  override?: number
}

/** A schedule that starts at a host, or has been there. */
export interface ScheduleAtHost {
  /** The schedule. */
  id: string
  /** The name of its job. */
  name: string | null
  /** The series of its runs. */
  series: string
  /** Whether it is paused. */
  paused: boolean
  /** When it next runs. */
  nextRunAt: string | null
  /** `start_url`: it lists what is erased, or a URL that has redirected there. `links`: it may find it by links, further pages, sitemaps, searches or scripts. `redirect`: only a redirect could lead there. */
  reach: 'start_url' | 'links' | 'redirect'
}

/** What an erasure would take, and what could fetch it again. */
export interface ErasurePreview {
  /** The host, as it is stored. */
  host: string
  /** The spellings that the URL stands for. Null for a whole host. */
  urls: string[] | null
  /** The first 20 redirect targets and further pages that are erased with it. */
  otherUrls: string[]
  /** All of those. */
  otherUrlCount: number
  /** The stored bodies of all these URLs. */
  snapshots: number
  /** The versions of these pages' records. */
  pageVersions: number
  /** The records that go with their history. */
  records: number
  /** The first 20 series that lose records. */
  series: {
    /** Its name. */
    series: string
    /** Its records that go. */
    records: number
  }[]
  /** Entries of the request log that lose their URL. */
  requests: number
  /** Other pages that redirected here, or were given fields from here. Their records go too, and are not counted. */
  dependentPages: number
  /** False if there may be more: counting stops at 10,000 of a kind, and at 20 series or hosts. */
  isWhole: boolean
  /** The first 20 that could fetch it again, with those that list it first. */
  schedules: ScheduleAtHost[]
  /** All of those. */
  scheduleCount: number
  /** Jobs that still have requests to send to the host. */
  openJobs: number
  /** Whether the host's policy stops all requests to it. */
  isHostClosed: boolean
}

/** One version of a URL's records in a series. */
export interface State {
  /** The records as they were then. */
  records: FieldRecord[]
  /** When it was first fetched. */
  firstSeenAt: string
  /** When a fetch last confirmed it. */
  lastSeenAt: string
  /** Since when the page had gone. */
  goneAt: string | null
}

/** One stored version of a page. */
export interface Snapshot {
  /** A UUID. */
  id: string
  /** The URL that served it, after redirects. */
  url: string
  /** When it was first fetched. */
  firstSeenAt: string
  /** When a fetch last confirmed it. */
  lastSeenAt: string
  /** Whether it went through the removal of personal data. */
  redacted: boolean
  /** The `Content-Type` that the site sent. */
  contentType: string | null
  /** The length of its body in bytes. */
  size: number
  /** The digest of its body, in hex. */
  sha256: string
  /** The digest of the body as it first came, before redaction. Null in an old snapshot. */
  originalSha256: string | null
}

/** One slice of a list. */
export interface StateList {
  /** This slice of the list. */
  items: State[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** One slice of a list. */
export interface SnapshotList {
  /** This slice of the list. */
  items: Snapshot[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** How the pause grows when the host answers more slowly than usual. */
export interface LatencyPolicy {
  /** Default: true. */
  enabled?: boolean
  /** Good responses that make a baseline. Default: 100. */
  burnIn?: number
  /** The pause until there is a baseline. Default: the ordinary pause. */
  burnInDelayMs?: number
  /** Responses in the running mean. Default: 25. */
  window?: number
  /** Standard deviations from baseline to threshold. Default: 2. */
  chokePoint?: number
  /** Times over the threshold that add a step. Default: 20. */
  slowDownAfter?: number
  /** Times in a row under it that take one off. Default: 20. */
  speedUpAfter?: number
  /** The size of a step. Default: 5000. */
  stepMs?: number
  /** The most that steps add up to. Default: 30000. */
  maxMs?: number
  /** The minimum distance from baseline to threshold. Default: 100. */
  minRiseMs?: number
  /** Path patterns with a baseline of their own, by name. */
  categories?: { [key: string]: string }
}

/** The hours outside which nothing is sent, not even for robots.txt. */
export interface CrawlWindow {
  /** When it opens, such as `01:00`. */
  from: string
  /** When it closes, such as `06:00`. It may cross midnight. */
  to: string
  /** The site's IANA time zone. Default: UTC. */
  timezone?: string
}

/** A person's reading of the site's terms. */
export interface TermsReview {
  /** Where the terms are. */
  url?: string
  /** When they were read, as an ISO 8601 date or time. */
  reviewedAt?: string
  /** `allows` or `forbids`, which works as `doNotCrawl`. */
  verdict: 'allows' | 'forbids'
  /** What was found. */
  note?: string
}

/** What an operator has decided about a host. */
export interface HostPolicy {
  /** The shortest pause for this host. The operator's floor still holds. */
  delayMs?: number
  /** How the pause grows when the host answers more slowly than usual. */
  latency?: LatencyPolicy
  /** Hosts with the same lane take turns, one request at a time, and share holds. Each keeps its own pause. */
  lane?: string
  /** What a robots.txt that answers 401 or 403 means. Default: `disallow`. */
  robotsForbidden?: 'allow' | 'disallow'
  /** The hours outside which nothing is sent, not even for robots.txt. */
  window?: CrawlWindow
  /** Nothing is sent, ever. */
  doNotCrawl?: boolean
  /** A person's reading of the site's terms. */
  terms?: TermsReview
  /** The agreement that lifts the site's reservation of rights. */
  licence?: string
}

/** `active` is being crawled, `waiting` has work or a hold, and `blocked` put up a wall. */
export type HostState = 'idle' | 'active' | 'waiting' | 'blocked'

/** A challenge or refusal that blocked a host. */
export interface Wall {
  /** The URL that answered with the wall. */
  url: string
  /** The status that it came with. */
  httpStatus: number | null
  /** What showed it to be a wall. */
  evidence: string
}

/** A host. */
export interface Host {
  /** Its name: lower case, without port or leading `www.`. */
  host: string
  /** The lane that paces it. */
  lane: string
  /** The hosts in that lane, with this one. */
  laneSize: number
  /** `active` is being crawled, `waiting` has work or a hold, and `blocked` put up a wall. */
  state: HostState
  /** Why it waits: wall, do_not_crawl, queued, scheduled, floor, policy, job, crawl_delay, error_delay, latency, retry_after, rate_limit, backoff, window, spread, takeover, lane, other_job, rendering. */
  reason: Reason | null
  /** The earliest time of the next request. Null while none is coming. */
  nextRequestAt: string | null
  /** The pause before the next request, apart from holds. It may be a job's own delay or spread. */
  delayMs: number
  /** What decides that pause. */
  delayReason:
    | 'floor'
    | 'policy'
    | 'job'
    | 'crawl_delay'
    | 'error_delay'
    | 'latency'
    | 'retry_after'
    | 'rate_limit'
    | 'backoff'
    | 'window'
    | 'spread'
    | 'takeover'
  /** When its last answer ended. */
  lastResponseAt: string | null
  /** When it was blocked. */
  blockedAt: string | null
  /** What blocked it. */
  wall: Wall | null
  /** What an operator has decided about a host. */
  policy: HostPolicy
}

/** One slice of a list. */
export interface HostList {
  /** This slice of the list. */
  items: Host[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** The response times of one kind of page. */
export interface LatencyCategory {
  /** `default`, or a name from the policy. Answers of 304 have a category of their own. */
  name: string
  /** `strained` is over the threshold. */
  phase: 'burn_in' | 'steady' | 'strained'
  /** The latest responses, oldest first. */
  samples: {
    /** When it ended. */
    at: string
    /** How long it took. */
    ms: number
  }[]
  /** The usual response time. Null during burn-in. */
  baseline: {
    /** The mean. */
    meanMs: number
    /** The standard deviation. */
    deviationMs: number
  } | null
  /** A running mean over this slows the crawl. */
  thresholdMs: number | null
  /** The running mean. */
  windowMeanMs: number | null
  /** The quickest sample. */
  minMs: number
  /** The middle sample. */
  medianMs: number
  /** The 95th percentile of the samples. */
  p95Ms: number
  /** The slowest sample. */
  maxMs: number
}

/** A host's response times. */
export interface HostLatency {
  /** Whether response times affect the pause. */
  enabled: boolean
  /** The pause that they require now. */
  delayMs: number
  /** The categories that have samples. */
  categories: LatencyCategory[]
}

/** A job ends as `completed`, `blocked` (a host put up a wall; the others were finished), `failed` (no page could be fetched) or `cancelled`. */
export type JobStatus = 'queued' | 'running' | 'paused' | 'completed' | 'blocked' | 'failed' | 'cancelled'

/** The first four add up to the job's pages. */
export interface JobCounts {
  /** Pages still to do. */
  pending: number
  /** Pages answered with 2xx or 304. */
  fetched: number
  /** Pages that were skipped, each with a reason. */
  skipped: number
  /** Pages that were tried without success. */
  failed: number
  /** Pages that the series had not fetched before. */
  new: number
  /** Pages that differ from the last time. */
  changed: number
  /** Pages that are as they were. */
  unchanged: number
  /** Pages that were there before, and now answer 404 or 410, or say that they have gone. */
  gone: number
}

/** What a job found out about the records of its series. */
export interface JobRecords {
  /** Records that it came across. Until it ends, one on several pages counts for each. */
  seen: number
  /** Records that the series had not seen before. */
  new: number
  /** Records in which a field differs. */
  changed: number
  /** Records that have gone. They are counted when the job ends. */
  gone: number
  /** Records that had gone, and were seen again. */
  back: number
}

/** Why a link was left. `linksLeft` explains each. */
export type LeftReason = 'action' | 'form' | 'view' | 'nofollow' | 'next_page' | 'trap' | 'file'

/** Links within the job's scope and patterns that it did not follow. */
export interface LinksLeft {
  /** Each URL counts once, and not at all if the job came to it in another way. */
  total: number
  /** There may be more: a count stops at 10000. */
  isLowerBound: boolean
  /** The count for each reason. */
  reasons: {
    /** It would change something, such as a cart or a vote. */
    action: number
    /** It leads to a form to sign in, edit or reply. */
    form: number
    /** It leads to another order, layout or version of a page. */
    view: number
    /** It or its page says `nofollow`. */
    nofollow: number
    /** It says `nofollow`, and leads to a further page of a listing. */
    next_page: number
    /** Its path or query would grow for ever. */
    trap: number
    /** It leads to a file that the job did not ask for. */
    file: number
  }
}

/** A link that a job did not follow. */
export interface LeftLink {
  /** Where it leads. */
  url: string
  /** Why a link was left. `linksLeft` explains each. */
  reason: LeftReason
  /** The URL of the first page that had it. */
  foundOn: string | null
}

/** One slice of a list. */
export interface LeftLinkList {
  /** This slice of the list. */
  items: LeftLink[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** A job's expected end. */
export interface Estimate {
  /** When it will end, if pauses, response times and the other jobs in its lanes stay as they are. */
  endsAt: string
  /** It may take much longer: `uncounted` is not empty. */
  isLowerBound: boolean
  /** The work that could not be counted in full. */
  uncounted: (
    'links' | 'paging' | 'sitemaps' | 'inputs' | 'rendering' | 'new_hosts' | 'many_hosts' | 'windows'
  )[]
}

/** A job's wait at one host. */
export interface JobWait {
  /** The host name. */
  host: string
  /** Why the job waits: floor, policy, job, crawl_delay, error_delay, latency, retry_after, rate_limit, backoff, window, spread, takeover, lane, other_job, rendering. Null if it may send now. */
  reason: Reason | null
  /** The earliest time of the job's next request. */
  nextRequestAt: string
  /** The pause before the next request, apart from holds. It may be a job's own delay or spread. */
  delayMs: number
  /** What decides that pause. */
  delayReason:
    | 'floor'
    | 'policy'
    | 'job'
    | 'crawl_delay'
    | 'error_delay'
    | 'latency'
    | 'retry_after'
    | 'rate_limit'
    | 'backoff'
    | 'window'
    | 'spread'
    | 'takeover'
}

/** What a job waits for. */
export interface JobWaits {
  /** The hosts at which it has requests to send, the longest wait first. */
  hosts: JobWait[]
  /** False if only its slowest 200 hosts, or a part of a busy lane, were looked at. */
  isWhole: boolean
}

/** A job. */
export interface Job {
  /** A UUID. */
  id: string
  /** The label that it was given. */
  name: string | null
  /** What its changes are measured against. */
  series: string
  /** How it was made. */
  kind: 'crawl' | 'retry' | 'reextract'
  /** It was made by `POST /scrape`. */
  isScrape: boolean
  /** The job that it retries or re-extracts. */
  sourceJobId: string | null
  /** The schedule that started it. */
  scheduleId: string | null
  /** A job ends as `completed`, `blocked` (a host put up a wall; the others were finished), `failed` (no page could be fetched) or `cancelled`. */
  status: JobStatus
  /** Why it is incomplete, with a code such as `wall`, `capped`, `incomplete` or `partial`. If all its pages were skipped, it has the commonest of their codes, such as `robots_disallowed`. */
  reason: Reason | null
  /** The first four add up to the job's pages. */
  counts: JobCounts
  /** What a job found out about the records of its series. */
  records: JobRecords
  /** The `inputs` of its start entries. */
  inputs: {
    /** The combinations that they stand for. */
    total: number
    /** Those that have become pages. */
    started: number
  }
  /** Null while it is paused, once it has ended, in the answer that makes it, and where it cannot be told. */
  estimate: Estimate | null
  /** Links within the job's scope and patterns that it did not follow. */
  linksLeft: LinksLeft
  /** The warnings of its health. It is counted when the job ends. */
  warningCount: number
  /** When it was accepted. */
  createdAt: string
  /** When work on it began. */
  startedAt: string | null
  /** When it ended. */
  finishedAt: string | null
  /** A job's options, with their defaults filled in. */
  spec: JobSpec
}

/** One slice of a list. */
export interface JobList {
  /** This slice of the list. */
  items: Job[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** A job's progress at one host. */
export interface JobHost {
  /** The host name, without port or leading `www.`. */
  host: string
  /** A page counts under the host of its own URL. */
  counts: {
    /** Pages still to do. */
    pending: number
    /** Pages answered with 2xx or 304. */
    fetched: number
    /** Pages that were skipped, each with a reason. */
    skipped: number
    /** Pages that were tried without success. */
    failed: number
  }
  /** A page or time cap left URLs out. */
  capped: boolean
  /** A wall stopped the job here. */
  blocked: boolean
  /** The latest failure. */
  trouble: Reason | null
  /** The job has ended, and nothing may have hidden a record here. */
  complete: boolean
  /** Why it is not: running, retry, reextract, cancelled, wall, capped, unreachable, failed_pages, short_listing, unused_inputs, not_whole, unread_sitemap, unusable_sitemap, skipped_pages, nofollow, next_page_left, too_deep, other_host. */
  incompleteBecause: Reason | null
}

/** One slice of a list. */
export interface JobHostList {
  /** This slice of the list. */
  items: JobHost[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** New rules for stored pages. */
export interface ReextractRequest {
  /** The fields to read from each page. Nothing else is kept as data. */
  extract: ExtractRules
  /** Default: the job's own. */
  overrides?: Override[]
}

/** A line of robots.txt. */
export interface RobotsLine {
  /** Its number, from 1. */
  line: number
  /** As written, without its comment. */
  text: string
}

/** A robots.txt and a URL to check against it. */
export interface RobotsCheckRequest {
  /** The text of the file. As in a crawl, only its first 500 KiB count. */
  robotsTxt: string
  /** The URL to check, or only its path. The scheme or the first slash may be left out. */
  url: string
  /** A crawler's name or whole User-Agent. Default: this service's own. */
  agent?: string
}

/** What a robots.txt says of a URL. */
export interface RobotsCheck {
  /** Whether the agent may fetch the URL. */
  allowed: boolean
  /** The line that decided. Null where none matches. */
  rule: RobotsLine | null
  /** The name that was looked for in the file. */
  agent: string
  /** The `User-agent` line of the group that applied. Null if there is none for the agent or for `*`. */
  group: RobotsLine | null
  /** The path and query that the rules were compared with. */
  path: string
  /** Sentences on how the input was read, where it could mean something else. */
  notes: string[]
  /** The agent's Crawl-delay, in seconds. */
  crawlDelay: number | null
  /** The sitemaps that the file names. */
  sitemaps: string[]
}

/** One version of a robots.txt, kept as evidence. */
export interface RobotsVersion {
  /** A UUID. */
  id: string
  /** The scheme, host and port that it applies to. */
  origin: string
  /** The status that it came with. */
  httpStatus: number | null
  /** `rules`, `absent` (everything is open) or `forbidden` (it answered 401 or 403). */
  verdict: string
  /** The digest of the bytes received, in hex. */
  sha256: string | null
  /** When it was first fetched. */
  firstSeenAt: string
  /** When a fetch last confirmed it. */
  lastSeenAt: string
  /** The text of the file. */
  text: string
}

/** A request that should not have been sent, or not yet. */
export interface Breach {
  /** The rule that was broken. */
  kind: 'overlap' | 'pause' | 'hold' | 'spacing' | 'robots'
  /** What was asked for. */
  url: string
  /** When the request began. */
  at: string
  /** What happened. */
  message: string
}

/** A 403, 429 or 5xx, or anything else that put the lane on hold. */
export interface Setback {
  /** What was asked for. */
  url: string
  /** When the request began. */
  at: string
  /** Null without an answer. */
  httpStatus: number | null
  /** `wall`, or why no whole answer came. */
  error: string | null
  /** The hold that it put on the lane. */
  holdMs: number | null
  /** Until the lane's next request, by any job. Null if the report has no later one to the host. */
  waitedMs: number | null
}

/** A version of robots.txt that was used. */
export interface RobotsInForce {
  /** A UUID. */
  id: string
  /** The scheme, host and port that it applies to. */
  origin: string
  /** The status that it came with. */
  httpStatus: number | null
  /** `rules`, `absent` (everything is open) or `forbidden` (it answered 401 or 403). */
  verdict: string
  /** The digest of the bytes received, in hex. */
  sha256: string | null
  /** When it was first fetched. */
  firstSeenAt: string
  /** When a fetch last confirmed it. */
  lastSeenAt: string
  /** The Crawl-delay that it gave us. */
  crawlDelayMs: number | null
  /** The Disallow lines that applied to us. */
  disallowCount: number
  /** The first 20 of them. */
  disallows: string[]
}

/** Pages that were skipped or failed for one reason. */
export interface Omission {
  /** The pages' `reason.code`. */
  code: string
  /** How many there are. */
  pages: number
  /** The first of them. If that has been erased, its origin and `/[erased]`. */
  exampleUrl: string
  /** Its `reason.message`, unless it has been erased. */
  exampleMessage: string
}

/** Personal data, counted by kind. */
export interface RedactionCounts {
  /** Email addresses. */
  emails: number
  /** Phone numbers. */
  phones: number
  /** schema.org Person items. */
  persons: number
  /** Elements matched by `redactSelectors`. */
  selected: number
}

/** The POSTs, or the forms sent by GET, to one address. */
export interface Posts {
  /** Where they went, without the query. */
  url: string
  /** How many were sent. */
  count: number
  /** The names of their fields. Values are not logged. */
  fields: string[]
}

/** A request that may have been under way when its worker was lost. */
export interface PossiblySent {
  /** What was next in line. */
  url: string
  /** When the worker's lease ran out. */
  at: string
}

/** A lane of several hosts, as it was when requests were sent in it. */
export interface SharedLane {
  /** The `lane` of its hosts. */
  name: string
  /** How many hosts it had. */
  hostCount: number
  /** The first 20 of them. */
  hosts: string[]
}

/** The requests of the jobs that had one purpose, and treated personal data alike. */
export interface Use {
  /** Null for requests with no job on record, as for a preflight. */
  purpose: Purpose | null
  /** The jobs' treatment of personal data. */
  personalData: 'redact' | 'keep' | null
  /** The basis recorded for keeping it. After 20 uses, other bases are counted together as null. */
  legalBasis: string | null
  /** Requests sent. */
  requests: number
  /** The scrapes that sent some of them, deleted ones too. */
  scrapes: number
  /** Up to 20 other jobs that sent them, with named ones first. */
  jobs: {
    /** The job. */
    id: string
    /** Its label. */
    name: string | null
    /** Whether it has been deleted since. */
    isDeleted: boolean
  }[]
  /** Whether there were more. */
  hasMoreJobs: boolean
}

/** A way in which a report is not whole. */
export interface ReportWarning {
  /** What kind of thing is missing. */
  code: 'log_not_whole' | 'possibly_sent' | 'older_requests' | 'hosts_left_out'
  /** The same in words. */
  message: string
}

/** How a job behaved at one host. */
export interface HostConduct {
  /** The host name. */
  host: string
  /** How we identified ourselves. */
  userAgents: string[]
  /** Requests sent, of every kind. */
  requests: number
  /** Those whose URL has been erased. */
  erasedRequests: number
  /** Those logged by a release that did not log lanes, rendering, forms sent by GET or redaction. */
  olderRequests: number
  /** When the first began. */
  firstRequestAt: string | null
  /** When the last began. */
  lastRequestAt: string | null
  /** The first 20 that they were sent in. */
  sharedLanes: SharedLane[]
  /** From the end of any job's request in the lane to the start of one of these. */
  shortestPauseMs: number | null
  /** The greatest of the floor, policy, `delayMs` and Crawl-delay that applied to any request. */
  requiredPauseMs: number | null
  /** A `delayMs` over 10 s, which holds only between a job's own pages. */
  pageSpacingMs: number | null
  /** Requests that began before another in the lane had ended. */
  overlaps: number
  /** Breaches of any kind. Each request is judged by the pause required at its time. */
  breachCount: number
  /** The first 20 of them. */
  breaches: Breach[]
  /** Requests checked again, for this report, against the robots.txt that allowed them. */
  checkedRequests: number
  /** Requests, other than for robots.txt, with an erased URL or no kept version to check against. */
  uncheckedRequests: number
  /** Refusals and other failures. */
  refusalCount: number
  /** The waits that followed them, added up. */
  waitedAfterRefusalsMs: number
  /** The first 20 of them. */
  refusals: Setback[]
  /** Requests that a lost worker may have sent. No other figure counts them. */
  possiblySentCount: number
  /** The first 20 of them. */
  possiblySent: PossiblySent[]
  /** Forms and other POSTs sent. */
  postCount: number
  /** What was posted where, for the first 20 addresses. */
  posts: Posts[]
  /** Forms sent by GET. It leaves out `olderRequests`, and is null if there are no others. */
  getFormCount: number | null
  /** Where they went, for the first 20 addresses. */
  getForms: Posts[]
  /** Pages read in a browser. It leaves out `olderRequests`, and is null if there are no others. */
  renderedPages: number | null
  /** Requests answered with a wall. */
  walls: number
  /** Bytes of bodies received. */
  bytes: number
  /** Answers of 304. */
  notModified: number
  /** Bytes that the host did not have to send, thanks to them. */
  savedBytes: number
  /** The versions of robots.txt in force. */
  robots: RobotsInForce[]
  /** Pages skipped because of them. */
  closedByRobots: number
  /** Pages skipped for being behind a login or paywall. */
  logins: number
  /** Pages skipped because the site reserves them from the job's purpose. */
  rightsReserved: number
  /** All pages that were not fetched, by reason. */
  omissions: Omission[]
  /** The agreement that the host's policy named at the time. */
  licence: string | null
  /** The review of terms in the host's policy at the time. */
  terms: TermsReview | null
  /** Personal data, counted by kind. */
  personalDataRemoved: RedactionCounts
}

/** How a job behaved, computed from the request log. */
export interface ConductReport {
  /** The job. */
  jobId: string
  /** Its label. */
  name: string | null
  /** A job ends as `completed`, `blocked` (a host put up a wall; the others were finished), `failed` (no page could be fetched) or `cancelled`. */
  status: JobStatus
  /** The User-Agent in the log. */
  userAgent: string
  /** What the data is for. Sites may reserve some uses. */
  purpose: Purpose
  /** The job's treatment of personal data. */
  personalData: 'redact' | 'keep'
  /** The basis recorded for keeping it. */
  legalBasis: string | null
  /** Elements emptied before storage. */
  redactSelectors: string[]
  /** Whether page bodies are kept. */
  snapshotsKept: boolean
  /** Whether they are kept with nothing removed. */
  originalsKept: boolean
  /** When this report was computed. */
  generatedAt: string
  /** Requests to all hosts of the report. */
  requests: number
  /** Breaches at all of them. */
  breachCount: number
  /** Empty if the report is whole. */
  warnings: ReportWarning[]
  /** By name. */
  hosts: HostConduct[]
}

/** How all jobs behaved at one host. */
export interface HostInPeriod {
  /** The host name. */
  host: string
  /** How we identified ourselves. */
  userAgents: string[]
  /** Requests sent, of every kind. */
  requests: number
  /** Those whose URL has been erased. */
  erasedRequests: number
  /** Those logged by a release that did not log lanes, rendering, forms sent by GET or redaction. */
  olderRequests: number
  /** When the first began. */
  firstRequestAt: string | null
  /** When the last began. */
  lastRequestAt: string | null
  /** The first 20 that they were sent in. */
  sharedLanes: SharedLane[]
  /** From the end of any job's request in the lane to the start of one of these. */
  shortestPauseMs: number | null
  /** The greatest of the floor, policy, `delayMs` and Crawl-delay that applied to any request. */
  requiredPauseMs: number | null
  /** A `delayMs` over 10 s, which holds only between a job's own pages. */
  pageSpacingMs: number | null
  /** Requests that began before another in the lane had ended. */
  overlaps: number
  /** Breaches of any kind. Each request is judged by the pause required at its time. */
  breachCount: number
  /** The first 20 of them. */
  breaches: Breach[]
  /** Requests checked again, for this report, against the robots.txt that allowed them. */
  checkedRequests: number
  /** Requests, other than for robots.txt, with an erased URL or no kept version to check against. */
  uncheckedRequests: number
  /** Refusals and other failures. */
  refusalCount: number
  /** The waits that followed them, added up. */
  waitedAfterRefusalsMs: number
  /** The first 20 of them. */
  refusals: Setback[]
  /** Requests that a lost worker may have sent. No other figure counts them. */
  possiblySentCount: number
  /** The first 20 of them. */
  possiblySent: PossiblySent[]
  /** Forms and other POSTs sent. */
  postCount: number
  /** What was posted where, for the first 20 addresses. */
  posts: Posts[]
  /** Forms sent by GET. It leaves out `olderRequests`, and is null if there are no others. */
  getFormCount: number | null
  /** Where they went, for the first 20 addresses. */
  getForms: Posts[]
  /** Pages read in a browser. It leaves out `olderRequests`, and is null if there are no others. */
  renderedPages: number | null
  /** Requests answered with a wall. */
  walls: number
  /** Bytes of bodies received. */
  bytes: number
  /** Answers of 304. */
  notModified: number
  /** Bytes that the host did not have to send, thanks to them. */
  savedBytes: number
  /** The versions of robots.txt that allowed its requests. */
  robotsCount: number
  /** The last 20 of them. */
  robots: RobotsInForce[]
  /** What the requests were for, and whether personal data was kept. */
  uses: Use[]
  /** From their answers. It leaves out `olderRequests`, and is null if there are no others. */
  personalDataRemoved: RedactionCounts | null
}

/** How all jobs behaved in a period, computed from the request log. */
export interface PeriodReport {
  /** The host that was asked about. */
  host: string | null
  /** The start of the period. */
  from: string | null
  /** Its end. */
  to: string | null
  /** The log has every request from this time on, except a lost worker's. Null if it goes back to the first. */
  logWholeSince: string | null
  /** Why it may lack earlier ones. Before the `upgrade`, a job's requests went with it. */
  logCutBy: 'upgrade' | 'retention' | null
  /** When this report was computed. */
  generatedAt: string
  /** Requests to all hosts of the report. */
  requests: number
  /** Breaches at all of them. */
  breachCount: number
  /** Empty if the report is whole. */
  warnings: ReportWarning[]
  /** Give it as `after` for the next hosts. Null if there are no more. */
  nextAfter: string | null
  /** By name, and 1000 at most. */
  hosts: HostInPeriod[]
}

/** A URL to look at. */
export interface PreflightRequest {
  /** A typical page of the site. */
  url: string
  /** The use to check it for. Default: `analysis`. */
  purpose?: Purpose
}

/** How a page leads to its next page. */
export interface FoundPager {
  /** The value for a job's `paginate`. */
  paginate:
    | true
    | {
        /** A selector for the next link or button, or for the whole pager. */
        link?: string
        /** The path of the next URL or cursor. */
        json?: string
        /** The parameter that takes the cursor. */
        param?: string
        total?: {
          /** The path of the site's own count. */
          json: string
          type: 'number'
        }
      }
  /** Where the next link leads. Null for a button, a postback or a cursor. */
  nextUrl: string | null
  /** False where a job would not get the next page. `note` says why. */
  isFollowed: boolean
  /** What to check first, or why a job would not get the next page. */
  note: string | null
}

/** A form that a job can search with. */
export interface SearchForm {
  /** The selector for a step's `form`. */
  form: string
  /** How it is sent. Null if it cannot be. */
  method: 'GET' | 'POST' | null
  /** Where it is sent. Null if that is no http or https URL. */
  action: string | null
  /** Its first 40 fields, without the hidden ones. */
  fields: {
    /** The key for a step's `set`. */
    name: string
    /** An input's type, `select` or `textarea`. */
    type: string
    /** The words beside it. Empty if it has none. */
    label: string
    /** The first 30 choices of a select, radio buttons or checkboxes. `set` takes a value or a label. */
    options: {
      /** What is sent. */
      value: string
      /** What is shown. */
      label: string
    }[]
    /** How many choices it has in all. */
    optionCount: number
  }[]
  /** Its first 10 submit buttons and postback links. */
  buttons: {
    /** The selector for a step's `click`. */
    click: string
    /** The words on it. */
    label: string
  }[]
  /** Why a job would not send it, such as a captcha. */
  refusal: Reason | null
}

/** The result of checking one URL before a job. */
export interface Preflight {
  /** The URL, normalised. */
  url: string
  /** Where redirects led. Null if no page was asked for. */
  finalUrl: string | null
  /** The status of the page. */
  httpStatus: number | null
  /** Why a job would not get this page, such as a closed path, a login or a wall. */
  obstacle: Reason | null
  /** What robots.txt says. Null where it could not be read. */
  robots: {
    /** The status of robots.txt. */
    httpStatus: number | null
    /** Whether it allows the URL. */
    allowed: boolean
    /** The line that decided. */
    rule: RobotsLine | null
    /** Its Crawl-delay for us. */
    crawlDelayMs: number | null
  } | null
  /** The pause that a job would keep on this host. */
  pauseMs: number
  /** How long 1,000 pages would take. */
  secondsPer1000Pages: number
  /** Sitemaps that the site advertises. */
  sitemaps: string[]
  /** Feeds that the page links to. */
  feeds: string[]
  /** APIs that it links to, which may serve better than a crawl. */
  apis: string[]
  /** A link to the site's terms. */
  termsUrl: string | null
  /** The purposes that the site refuses for this URL. */
  reservedRights: {
    /** What the data is for. Sites may reserve some uses. */
    purpose: Purpose
    /** Where the site says so. */
    message: string
  }[]
  /** The schema.org types on the page. */
  structuredData: string[]
  /** Personal data seen on the page. */
  personalData: RedactionCounts | null
  /** With either, a recrawl of an unchanged page costs the site no body. */
  validators: {
    /** It sends `ETag`. */
    etag: boolean
    /** It sends `Last-Modified`. */
    lastModified: boolean
  } | null
  /** The page looks empty without its scripts, so a job may need `render`. */
  needsScripts: boolean
  /** Null if no next page was found that a job could request. */
  pager: FoundPager | null
  /** Up to five search forms, the one with the most fields first. */
  forms: SearchForm[]
}

/** A record's state and fields during one interval. */
export interface TimelineEntry {
  /** A record is `unwatched` once its URL has been taken off its schedule. */
  state: RecordState
  /** Null where the site did not change: other rules read it, or a watch was edited. */
  kind: ChangeKind | null
  /** When it was first known to be so. */
  from: string
  /** When it was last seen with these fields. Null unless it is `present`. */
  to: string | null
  /** Why its page may not have been the one asked for. */
  warning: Reason | null
  /** Unless it is `present`, the last that were seen. */
  fields: FieldRecord
  /** The page that its fields were read from. */
  pageUrl: string
  /** The fields that differ. Empty for `new` and `gone`. */
  diff: FieldChange[]
  /** The job that found it, if that is known. It may have been deleted since. */
  jobId: string | null
}

/** One slice of a list. */
export interface Timeline {
  /** This slice of the list. */
  items: TimelineEntry[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** One field of a record during one interval. */
export interface TrendPoint {
  /** A record is `unwatched` once its URL has been taken off its schedule. */
  state: RecordState
  /** Null where the site did not change: other rules read it, or a watch was edited. */
  kind: ChangeKind | null
  /** When it was first known to be so. */
  from: string
  /** When it was last seen with these fields. Null unless it is `present`. */
  to: string | null
  /** Why its page may not have been the one asked for. */
  warning: Reason | null
  /** The field. Null unless it was present and a number. */
  value: number | null
  /** Its field `currency`, in upper case. */
  currency: string | null
}

/** What has lately happened to a record. */
export interface Trend {
  /** The id of the record. */
  recordId: string
  /** Why the last run that looked for it did not see it. Its fields are then older. */
  missed: Reason | null
  /** Its latest 30 versions, oldest first. */
  points: TrendPoint[]
}

/** The trends of some records. */
export interface Trends {
  /** One for each of the records that the series has. */
  items: Trend[]
}

/** One record of a product. */
export interface Offer {
  /** The id of the record. */
  recordId: string
  /** The host name, without port or leading `www.`. */
  host: string
  /** The start of its field `name`. */
  name: string | null
  /** Its field `price`, if that is a number. */
  price: number | null
  /** Its field `currency`, in upper case. */
  currency: string | null
  /** The start of its field `availability`. */
  availability: string | null
  /** Why the last run that looked for it did not see it. Its fields are then older. */
  missed: Reason | null
}

/** The present records that have one GTIN. */
export interface Product {
  /** Its code, filled up to 14 digits with leading zeros. */
  gtin: string
  /** The hosts that have it. */
  shops: number
  /** All its records. */
  offerCount: number
  /** The 20 with the lowest figures, by currency and then by price. Those without a price come last. */
  offers: Offer[]
}

/** One slice of the products of a series. */
export interface ProductList {
  /** This slice of the list. */
  items: Product[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
  /** The present records of the whole series that have no code of 8 to 14 digits. Not given with `gtin`. */
  withoutGtin?: number
}

/** A job, and when to run it. */
export interface ScheduleRequest {
  /** What to crawl, and what to keep. */
  job: JobRequest
  /** When to run, such as `30 6 * * 1-5`. Seconds may come first, but there is no year. Give this or `everySeconds`. */
  cron?: string
  /** The IANA time zone of `cron`, such as `Europe/London`. Default: UTC. */
  timezone?: string
  /** The interval between runs. */
  everySeconds?: number
  /** Pace each run so that it takes about this long. */
  spreadSeconds?: number | null
  /** A paused schedule runs only on demand. */
  paused?: boolean
  /** Also start a run at once. Its job is in `lastRun`. */
  runNow?: boolean
}

/** A job request in which the webhook's secret may be left out, to keep it. */
export interface EditedJob {
  /** A list of up to 100,000 URLs to start from. Blank entries are dropped, duplicates are merged under the first `meta`, and a missing scheme means https. A fragment is dropped, unless it is a `#/route` to render. */
  urls: (string | StartUrl)[]
  /** A label. */
  name?: string | null
  /** What changes are measured against. Default: `name`, else derived from `urls` and the rules. */
  series?: string
  /** True for every link that does not act or say nofollow, or CSS selectors or rules of the links to follow. Default: false. */
  follow?: boolean | (string | FollowRule)[]
  /** CSS selectors of elements to empty before anything is stored. */
  redactSelectors?: string[]
  /** Run each page in Chromium, under the same rules. Default: false. */
  render?:
    | boolean
    | {
        /** A CSS selector to wait for before the page is read. */
        waitFor?: string
        /** Where a page's scripts may POST, on its own site. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query. */
        allowPost?: string[]
        /** How often to scroll to the end of the page, and wait for what loads. */
        scroll?: number
      }
  /** True for those that robots.txt names, else /sitemap.xml; or their URLs. Default: false. */
  sitemaps?: boolean | string[]
  /** Found URLs stay on the start URL's host, or on its registrable domain. Default: `host`. */
  scope?: 'host' | 'domain'
  /** Found URLs must match one. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query. */
  include?: string[]
  /** Found URLs must match none. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query. */
  exclude?: string[]
  /** The time allowed for a whole response. Default: 30000. */
  timeoutMs?: number
  /** Attempts at each URL, robots.txt included. Default: 4. */
  maxAttempts?: number
  /** The largest body, after decompression. Default: 10485760. */
  maxBodyBytes?: number
  /** `Accept` and `Accept-Language`, in any letter case. No other header can be set. */
  headers?: { [key: string]: string }
  /** Whether email addresses, phone numbers and schema.org Person details are taken out before anything is stored. `keep` needs `legalBasis`. Default: `redact`. */
  personalData?: 'redact' | 'keep'
  /** Whether page bodies are kept. Default: true. */
  snapshots?: boolean
  /** Compared with the uses that each site reserves. Default: `analysis`. */
  purpose?: Purpose
  /** The most pages to request. Retries and redirects do not count. */
  maxPages?: number
  /** The most links between a start URL, at depth 0, and a page. */
  maxDepth?: number
  /** The longest that the job may run. */
  maxDurationSeconds?: number
  /** Default: `maxPages` if given, else 1,000 or the host's number of `urls`, whichever is more. */
  maxPagesPerHost?: number
  /** This job's pause between requests to a host. A value under the operator's floor is raised to it. */
  delayMs?: number
  /** A page that any job fetched this recently is read from its snapshot, with no request. Default: 0. */
  maxAgeSeconds?: number
  /** The fields to read from each page. Nothing else is kept as data. */
  extract?: ExtractRules
  /** Go through each start entry's further pages. True is `rel=next`, in a header or the markup. */
  paginate?: boolean | Paging
  /** Options for single sites. The first that fits a URL applies. */
  overrides?: Override[]
  /** Keep an anonymous session at each host until the job ends. A job with `steps` always does. */
  cookies?: boolean
  /** Why personal data may be kept. It is shown in the conduct report. */
  legalBasis?: string
  /** Messages to send when the job ends. */
  alerts?: Alert[]
  /** Left out, the webhook and its secret are removed. */
  webhook?: {
    /** Where to POST the events. */
    url: string
    /** A new secret: `whsec_` and 16 or more random bytes in base64. Default: the stored one. */
    secret?: string
    /** Which to send. Default: all. */
    events?: WebhookType[]
  }
}

/** What to change. A `job` replaces the whole job, but keeps its series. */
export interface ScheduleChanges {
  /** A job request in which the webhook's secret may be left out, to keep it. */
  job?: EditedJob
  /** When to run, such as `30 6 * * 1-5`. Seconds may come first, but there is no year. Give this or `everySeconds`. */
  cron?: string
  /** The IANA time zone of `cron`, such as `Europe/London`. Default: UTC. */
  timezone?: string
  /** The interval between runs. */
  everySeconds?: number
  /** Pace each run so that it takes about this long. */
  spreadSeconds?: number | null
  /** A paused schedule runs only on demand. */
  paused?: boolean
}

/** Changes to a schedule's URLs, which are tidied as those of a job are. */
export interface ScheduleUrlChanges {
  /** URLs for the end of the list. One that is already there only takes a new `meta`, if given. */
  add?: (string | StartUrl)[]
  /** URLs to take off. One that is not on the list is ignored. At least one URL must remain. */
  remove?: (string | StartUrl)[]
}

/** One time that a schedule was due. */
export interface ScheduleRun {
  /** When it was due. */
  slot: string
  /** It is skipped while the last run is still going. */
  outcome: 'started' | 'skipped' | 'failed'
  /** The job that it started, unless that has been deleted. */
  jobId: string | null
  /** The status of that job now. */
  jobStatus: JobStatus | null
  /** Why no job was started. */
  message: string | null
}

/** A schedule whose runs belong to a series. */
export interface SeriesSchedule {
  /** A UUID. */
  id: string
  /** The name of its job. */
  name: string | null
  /** When it runs, unless it has an interval. */
  cron: string | null
  /** The time zone of `cron`. */
  timezone: string
  /** The interval between runs. */
  everySeconds: number | null
  /** About how long a run is made to take. */
  spreadSeconds: number | null
  /** Whether it runs only on demand. */
  paused: boolean
  /** When it is next due. */
  nextRunAt: string | null
  /** The number of start URLs. */
  urlCount: number
  /** The number of alerts in its job. */
  alertCount: number
}

/** The job of each run. It can be sent back in an edit. A new job needs its webhook's secret added. */
export interface ScheduledJob {
  /** The name of its job. */
  name: string | null
  /** The start URLs. */
  urls: StartUrl[]
  /** True for every link that does not act or say nofollow, or CSS selectors or rules of the links to follow. Default: false. */
  follow: boolean | (string | FollowRule)[]
  /** CSS selectors of elements to empty before anything is stored. */
  redactSelectors: string[]
  /** Run each page in Chromium, under the same rules. Default: false. */
  render:
    | boolean
    | {
        /** A CSS selector to wait for before the page is read. */
        waitFor?: string
        /** Where a page's scripts may POST, on its own site. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query. */
        allowPost?: string[]
        /** How often to scroll to the end of the page, and wait for what loads. */
        scroll?: number
      }
  /** True for those that robots.txt names, else /sitemap.xml; or their URLs. Default: false. */
  sitemaps: boolean | string[]
  /** Found URLs stay on the start URL's host, or on its registrable domain. Default: `host`. */
  scope: 'host' | 'domain'
  /** Found URLs must match one. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query. */
  include: string[]
  /** Found URLs must match none. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query. */
  exclude: string[]
  /** The time allowed for a whole response. Default: 30000. */
  timeoutMs: number
  /** Attempts at each URL, robots.txt included. Default: 4. */
  maxAttempts: number
  /** The largest body, after decompression. Default: 10485760. */
  maxBodyBytes: number
  /** `Accept` and `Accept-Language`, in any letter case. No other header can be set. */
  headers: { [key: string]: string }
  /** Whether email addresses, phone numbers and schema.org Person details are taken out before anything is stored. `keep` needs `legalBasis`. Default: `redact`. */
  personalData: 'redact' | 'keep'
  /** Whether page bodies are kept. Default: true. */
  snapshots: boolean
  /** Compared with the uses that each site reserves. Default: `analysis`. */
  purpose: Purpose
  /** The most pages to request. Retries and redirects do not count. */
  maxPages?: number
  /** The most links between a start URL, at depth 0, and a page. */
  maxDepth?: number
  /** The longest that the job may run. */
  maxDurationSeconds?: number
  /** Default: `maxPages` if given, else 1,000 or the host's number of `urls`, whichever is more. */
  maxPagesPerHost?: number
  /** This job's pause between requests to a host. A value under the operator's floor is raised to it. */
  delayMs?: number
  /** A page that any job fetched this recently is read from its snapshot, with no request. Default: 0. */
  maxAgeSeconds?: number
  /** The fields to read from each page. Nothing else is kept as data. */
  extract?: ExtractRules
  /** Go through each start entry's further pages. True is `rel=next`, in a header or the markup. */
  paginate?: boolean | Paging
  /** Options for single sites. The first that fits a URL applies. */
  overrides?: Override[]
  /** Keep an anonymous session at each host until the job ends. A job with `steps` always does. */
  cookies?: boolean
  /** Why personal data may be kept. It is shown in the conduct report. */
  legalBasis?: string
  /** Messages to send when the job ends. */
  alerts?: Alert[]
  /** The webhook, without its secret. */
  webhook?: {
    /** Where to POST the events. */
    url: string
    /** Which to send. Default: all. */
    events: WebhookType[]
  }
}

/** A schedule. */
export interface Schedule {
  /** A UUID. */
  id: string
  /** The name of its job. */
  name: string | null
  /** The series of its runs. */
  series: string
  /** The number of start URLs. */
  urlCount: number
  /** When it runs, unless it has an interval. */
  cron: string | null
  /** The time zone of `cron`. */
  timezone: string
  /** The interval between runs. */
  everySeconds: number | null
  /** About how long a run is made to take. */
  spreadSeconds: number | null
  /** Whether it runs only on demand. */
  paused: boolean
  /** When it is next due. */
  nextRunAt: string | null
  /** When it was made. */
  createdAt: string
  /** How often it was due while its last run was still going. */
  skippedRuns: number
  /** The last time that it was due. */
  lastRun: ScheduleRun | null
  /** The job of each run. It can be sent back in an edit. A new job needs its webhook's secret added. */
  job: ScheduledJob
}

/** A schedule after a change to its URLs. */
export interface ScheduleWithUrlCounts {
  /** A UUID. */
  id: string
  /** The name of its job. */
  name: string | null
  /** The series of its runs. */
  series: string
  /** The number of start URLs. */
  urlCount: number
  /** When it runs, unless it has an interval. */
  cron: string | null
  /** The time zone of `cron`. */
  timezone: string
  /** The interval between runs. */
  everySeconds: number | null
  /** About how long a run is made to take. */
  spreadSeconds: number | null
  /** Whether it runs only on demand. */
  paused: boolean
  /** When it is next due. */
  nextRunAt: string | null
  /** When it was made. */
  createdAt: string
  /** How often it was due while its last run was still going. */
  skippedRuns: number
  /** The last time that it was due. */
  lastRun: ScheduleRun | null
  /** The job of each run. It can be sent back in an edit. A new job needs its webhook's secret added. */
  job: ScheduledJob
  /** The URLs of `add` that were not yet on the list. */
  added: number
  /** The URLs of `remove` that were on the list. */
  removed: number
}

/** A schedule without its job. */
export interface ScheduleSummary {
  /** A UUID. */
  id: string
  /** The name of its job. */
  name: string | null
  /** The series of its runs. */
  series: string
  /** The number of start URLs. */
  urlCount: number
  /** When it runs, unless it has an interval. */
  cron: string | null
  /** The time zone of `cron`. */
  timezone: string
  /** The interval between runs. */
  everySeconds: number | null
  /** About how long a run is made to take. */
  spreadSeconds: number | null
  /** Whether it runs only on demand. */
  paused: boolean
  /** When it is next due. */
  nextRunAt: string | null
  /** When it was made. */
  createdAt: string
  /** How often it was due while its last run was still going. */
  skippedRuns: number
  /** The last time that it was due. */
  lastRun: ScheduleRun | null
}

/** One slice of a list. */
export interface ScheduleList {
  /** This slice of the list. */
  items: ScheduleSummary[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** One slice of a list. */
export interface ScheduleRunList {
  /** This slice of the list. */
  items: ScheduleRun[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** One slice of a list. */
export interface ScheduleUrlList {
  /** This slice of the list. */
  items: StartUrl[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** The jobs whose results are compared with one another. */
export interface Series {
  /** Its name. */
  series: string
  /** What to call it: its only schedule's name, or its own, or else its hosts. */
  title: string
  /** The fields that its jobs have read. */
  fields: string[]
  /** Its newest job, which may still be running. */
  lastRun: {
    /** The id of the job. */
    id: string
    /** The label that it was given. */
    name: string | null
    /** How it was made. */
    kind: 'crawl' | 'retry' | 'reextract'
    /** The schedule that started it. */
    scheduleId: string | null
    /** A job ends as `completed`, `blocked` (a host put up a wall; the others were finished), `failed` (no page could be fetched) or `cancelled`. */
    status: JobStatus
    /** Why it is not whole. */
    reason: Reason | null
    /** The hosts where it may have missed records. The job's hosts say why. */
    incompleteHosts: number
    /** The first of those hosts, by name. */
    firstIncompleteHost: string | null
    /** When it was accepted. */
    createdAt: string
    /** When it ended. */
    finishedAt: string | null
    /** The first four add up to the job's pages. */
    counts: JobCounts
    /** What a job found out about the records of its series. */
    records: JobRecords
  } | null
  /** The hosts that it has been to. */
  hosts: number
  /** Its records in each state. */
  counts: {
    /** Records that were there when last looked for. */
    present: number
    /** Records that have gone. */
    gone: number
    /** Records whose URL was taken off its schedule. */
    unwatched: number
  }
  /** The first 20 open warnings, by host. */
  warnings: HealthWarning[]
  /** All its open warnings. */
  warningCount: number
  /** Why a person should look at it. Empty if there is no reason. The list of codes may grow. */
  attention: ('warnings' | 'run_not_whole' | 'run_missed')[]
  /** With `changes`: its newest, leaving out what the first run at a host found. Long lists, and texts of over 300 characters, are cut and marked with "…". */
  latestChanges?: RecordChange[]
  /** With `changes`: the codes that `GET /jobs/{id}/doubts` gives for its last run. With any, that run may have missed a change. */
  lastRunDoubts?: string[]
  /** History from before an upgrade is still being turned into records, so some may be lacking. */
  isConverting: boolean
  /** Its schedules, oldest first. Of more than 20, those that are due soonest. */
  schedules: SeriesSchedule[]
  /** All its schedules. */
  scheduleCount: number
}

/** One slice of a list. */
export interface SeriesList {
  /** This slice of the list. */
  items: Series[]
  /** Send it as `cursor` for the next slice. Null at the end. */
  nextCursor: string | null
}

/** One page, with the options of a job. `follow`, `paginate` and `sitemaps` must be off. */
export interface ScrapeRequest {
  /** The page. A missing scheme means https. */
  url: string
  /** Any JSON, returned with the page and in exports. */
  meta?: unknown
  /** POST this as JSON. */
  json?: unknown
  /** POST this, URL-encoded. */
  form?: { [key: string]: string | number | boolean | (string | number)[] }
  /** Forms to submit in order, starting from the page at `url`. The last answer is the page. */
  steps?: Step[]
  /** A label. */
  name?: string | null
  /** What changes are measured against. Default: `name`, else derived from `urls` and the rules. */
  series?: string
  /** True for every link that does not act or say nofollow, or CSS selectors or rules of the links to follow. Default: false. */
  follow?: boolean | (string | FollowRule)[]
  /** CSS selectors of elements to empty before anything is stored. */
  redactSelectors?: string[]
  /** Run each page in Chromium, under the same rules. Default: false. */
  render?:
    | boolean
    | {
        /** A CSS selector to wait for before the page is read. */
        waitFor?: string
        /** Where a page's scripts may POST, on its own site. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query. */
        allowPost?: string[]
        /** How often to scroll to the end of the page, and wait for what loads. */
        scroll?: number
      }
  /** True for those that robots.txt names, else /sitemap.xml; or their URLs. Default: false. */
  sitemaps?: boolean | string[]
  /** Found URLs stay on the start URL's host, or on its registrable domain. Default: `host`. */
  scope?: 'host' | 'domain'
  /** Found URLs must match one. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query. */
  include?: string[]
  /** Found URLs must match none. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query. */
  exclude?: string[]
  /** The time allowed for a whole response. Default: 30000. */
  timeoutMs?: number
  /** Attempts at each URL, robots.txt included. Default: 4. */
  maxAttempts?: number
  /** The largest body, after decompression. Default: 10485760. */
  maxBodyBytes?: number
  /** `Accept` and `Accept-Language`, in any letter case. No other header can be set. */
  headers?: { [key: string]: string }
  /** Whether email addresses, phone numbers and schema.org Person details are taken out before anything is stored. `keep` needs `legalBasis`. Default: `redact`. */
  personalData?: 'redact' | 'keep'
  /** Whether page bodies are kept. Default: true. */
  snapshots?: boolean
  /** Compared with the uses that each site reserves. Default: `analysis`. */
  purpose?: Purpose
  /** The most pages to request. Retries and redirects do not count. */
  maxPages?: number
  /** The most links between a start URL, at depth 0, and a page. */
  maxDepth?: number
  /** The longest that the job may run. */
  maxDurationSeconds?: number
  /** Default: `maxPages` if given, else 1,000 or the host's number of `urls`, whichever is more. */
  maxPagesPerHost?: number
  /** This job's pause between requests to a host. A value under the operator's floor is raised to it. */
  delayMs?: number
  /** A page that any job fetched this recently is read from its snapshot, with no request. Default: 0. */
  maxAgeSeconds?: number
  /** What to read. Default: the `article` preset. */
  extract?: ExtractRules
  /** Go through each start entry's further pages. True is `rel=next`, in a header or the markup. */
  paginate?: boolean | Paging
  /** Options for single sites. The first that fits a URL applies. */
  overrides?: Override[]
  /** Keep an anonymous session at each host until the job ends. A job with `steps` always does. */
  cookies?: boolean
  /** Why personal data may be kept. It is shown in the conduct report. */
  legalBasis?: string
  /** Messages to send when the job ends. */
  alerts?: Alert[]
  /** Signed calls, as Standard Webhooks describes, when things happen. */
  webhook?: {
    /** Where to POST the events. */
    url: string
    /** `whsec_` and 16 or more random bytes in base64. It is never shown again. */
    secret: string
    /** Which to send. Default: all. */
    events?: WebhookType[]
  }
}

/** The page, whether it was fetched, was skipped or has failed: see `outcome`. */
export interface ScrapedPage {
  /** The job that read it. */
  jobId: string
  /** The URL as it was given or found. */
  url: string
  /** Where the fetch ended, after redirects. Null without an answer. */
  finalUrl: string | null
  /** Links between a start URL and this page. */
  depth: number
  /** What the caller sent with the URL, or null. */
  meta: unknown
  /** The inputs of the start entry that led here. */
  inputs: { [key: string]: string | number } | null
  /** 1 for a start entry, and on from there for its further pages. Null for a found page. */
  pageNumber: number | null
  /** On a listing's last page, why paging stopped: no_next, repeated, no_records, past_the_end, error_answer, nofollow, not_followed, capped. */
  pagingEnd: Reason | null
  /** The outcome of a page. */
  outcome: Outcome
  /** Why it was skipped (robots_disallowed, robots_unreachable, host_blocked, host_unavailable, do_not_crawl, rights_reserved, private_address, out_of_scope, login_required, capped, cancelled, no_snapshot) or failed (wall, http_error, timeout, network_error, too_large, too_complex, too_many_redirects, bad_response, render_failed, interrupted, not_found, maintenance, consent_required, form_refused, form_not_found, session_lost). */
  reason: Reason | null
  /** The status of the last answer. */
  httpStatus: number | null
  /** How a page compares with the last time that its series fetched it. */
  change: Change | null
  /** The fields that changed. */
  diff: DiffEntry[]
  /** Empty where `extract` does not apply. */
  records: FieldRecord[]
  /** What was read, but is not whole or not sure: redirected, maybe_gone, not_compared, request_refused, not_whole, no_text, form_returned, more_pages, no_total, cut_value, unsure_value, erased. */
  warnings: Reason[]
  /** The stored body, if there is one. */
  snapshotId: string | null
  /** It was read from a snapshot within `maxAgeSeconds`, with no request. */
  fromSnapshot: boolean
  /** When it was answered. With `fromSnapshot`, that was for an earlier job. */
  fetchedAt: string | null
}

/** The database answers, so work can be accepted. */
export interface ServiceHealth {
  /** `degraded` accepts jobs, but they wait until the queue is back. */
  status: 'ok' | 'degraded'
  /** Whether the queue answers and takes new work. */
  queue: 'up' | 'away'
  /** Treadlight's version. */
  version: string
}

/** What the caller may do. */
export interface CallerAccess {
  /** Each level may also do what those before it may. */
  level: 'read' | 'write' | 'admin'
  /** False for a service without keys, which lets a local caller do everything. */
  needsKey: boolean
}

export interface Operations {
  /** Start a job */
  createJob: {
    input: {
      headers?: {
        /** The same key gives the same result, also to calls made at once. With another request the answer is 422. It has up to 255 characters, and is the same with or without double quotes around it. */
        'idempotency-key'?: string
      }
      body: JobRequest
    }
    output: Job
  }
  /** List jobs, newest first */
  listJobs: {
    input: {
      query?: {
        /** Only jobs with this status. */
        status?: JobStatus
        /** Only this schedule's runs. */
        scheduleId?: string
        /** Only jobs of this series. */
        series?: string
        /** Only jobs with work at this host. */
        host?: string
        /** Only jobs that had not ended by this ISO 8601 time or date. */
        from?: string
        /** Only jobs that were made by this ISO 8601 time, or by the end of this date. */
        to?: string
        /** Default: `exclude`, or `include` with `series`. */
        scrapes?: 'exclude' | 'include' | 'only'
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: JobList
  }
  /** Read a job, or wait for its end */
  getJob: {
    input: {
      path: {
        /** The id of the job. */
        id: string
      }
      query?: {
        /** Hold the answer until the job ends, for up to this many seconds. */
        wait?: number
      }
      headers?: {
        /** The `ETag` of an earlier answer. */
        'if-none-match'?: string
      }
    }
    output: Job
  }
  /** Delete a job */
  deleteJob: {
    input: {
      path: {
        /** The id of the job. */
        id: string
      }
    }
    output: undefined
  }
  /** See why a job waits at each host, and until when */
  getJobWaits: {
    input: {
      path: {
        /** The id of the job. */
        id: string
      }
    }
    output: JobWaits
  }
  /** Pause a job */
  pauseJob: {
    input: {
      path: {
        /** The id of the job. */
        id: string
      }
    }
    output: Job
  }
  /** Resume a job */
  resumeJob: {
    input: {
      path: {
        /** The id of the job. */
        id: string
      }
    }
    output: Job
  }
  /** Cancel a job */
  cancelJob: {
    input: {
      path: {
        /** The id of the job. */
        id: string
      }
    }
    output: Job
  }
  /** Retry what a job left undone */
  retryJob: {
    input: {
      path: {
        /** The id of the job. */
        id: string
      }
      headers?: {
        /** The same key gives the same result, also to calls made at once. With another request the answer is 422. It has up to 255 characters, and is the same with or without double quotes around it. */
        'idempotency-key'?: string
      }
    }
    output: Job
  }
  /** Read a job's snapshots with new rules */
  reextractJob: {
    input: {
      path: {
        /** The id of the job. */
        id: string
      }
      headers?: {
        /** The same key gives the same result, also to calls made at once. With another request the answer is 422. It has up to 255 characters, and is the same with or without double quotes around it. */
        'idempotency-key'?: string
      }
      body: ReextractRequest
    }
    output: Job
  }
  /** Read one page now */
  scrape: {
    input: {
      query?: {
        /** The most seconds to wait for the page. Default: 30. */
        wait?: number
      }
      headers?: {
        /** The same key gives the same result, also to calls made at once. With another request the answer is 422. It has up to 255 characters, and is the same with or without double quotes around it. */
        'idempotency-key'?: string
      }
      body: ScrapeRequest
    }
    output: ScrapedPage | Job
  }
  /** List a job's pages with their records */
  listPages: {
    input: {
      path: {
        /** The id of the job. */
        id: string
      }
      query?: {
        /** Only pages with this outcome. */
        outcome?: Outcome
        /** Only pages with this change. */
        change?: Change
        /** Only pages of this host. */
        host?: string
        /** Only pages with this URL. */
        url?: string
        /** Only pages that have a warning. */
        only?: 'warned'
        /** Only pages with this text in their URL, in upper or lower case, percent-encoded or not. */
        q?: string
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: PageList
  }
  /** List a job's counts for each host */
  listJobHosts: {
    input: {
      path: {
        /** The id of the job. */
        id: string
      }
      query?: {
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: JobHostList
  }
  /** List every request sent for a job */
  listJobRequests: {
    input: {
      path: {
        /** The id of the job. */
        id: string
      }
      query?: {
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: RequestList
  }
  /** List what the series' last run fetched and this one did not find */
  listMissingPages: {
    input: {
      path: {
        /** The id of the job. */
        id: string
      }
      query?: {
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: MissingPageList
  }
  /** See what a job could not tell */
  getJobDoubts: {
    input: {
      path: {
        /** The id of the job. */
        id: string
      }
    }
    output: JobDoubts
  }
  /** List the sitemap files that a job found */
  listSitemaps: {
    input: {
      path: {
        /** The id of the job. */
        id: string
      }
      query?: {
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: SitemapList
  }
  /** List the links that a job did not follow */
  listLeftLinks: {
    input: {
      path: {
        /** The id of the job. */
        id: string
      }
      query?: {
        /** Only links left for this reason. */
        reason?: LeftReason
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: LeftLinkList
  }
  /** List a job's webhook events and their attempts */
  listDeliveries: {
    input: {
      path: {
        /** The id of the job. */
        id: string
      }
      query?: {
        /** Only deliveries with this status. */
        status?: DeliveryStatus
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: DeliveryList
  }
  /** See how often each field was found */
  getJobHealth: {
    input: {
      path: {
        /** The id of the job. */
        id: string
      }
    }
    output: JobHealth
  }
  /** Download a job's records or snapshots */
  exportJob: {
    input: {
      path: {
        /** The id of the job. */
        id: string
      }
      query?: {
        /** Default: `jsonl`. */
        format?: 'jsonl' | 'csv' | 'warc'
        /** Only pages with this change. */
        change?: Change
      }
    }
    output: string
  }
  /** See how a job behaved at each host */
  getReport: {
    input: {
      path: {
        /** The id of the job. */
        id: string
      }
      query?: {
        /** `html` gives a page to print. Default: `json`. */
        format?: 'json' | 'html'
      }
    }
    output: ConductReport
  }
  /** See how all jobs behaved at a host, or in a period */
  getPeriodReport: {
    input: {
      query?: {
        /** Only this host: its name, or any URL on it. */
        host?: string
        /** Only from this time on. A date alone means its start, in UTC. */
        from?: string
        /** Only up to this time. A date alone means its end, in UTC. */
        to?: string
        /** Without `host`: only the hosts after this name, as given in `nextAfter`. */
        after?: string
        /** `html` gives a page to print. Default: `json`. */
        format?: 'json' | 'html'
      }
    }
    output: PeriodReport
  }
  /** List the series */
  listSeries: {
    input: {
      query?: {
        /** Only series with this text in their name, a host, or a schedule's name or first URL, in upper or lower case. */
        q?: string
        /** Only those that need `attention`, or only those with a schedule. */
        only?: 'attention' | 'scheduled'
        /** `attention` puts those that need it first, and then those with a schedule. Within each group, those whose last run found a change lead. Default: `name`. */
        sort?: 'name' | 'attention'
        /** `none` answers without looking for repairs, which can take seconds. Default: `all`. */
        offers?: 'all' | 'none'
        /** Give this many `latestChanges`, and `lastRunDoubts`. Default: neither. */
        changes?: number
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: SeriesList
  }
  /** Read a series */
  getSeries: {
    input: {
      path: {
        /** The name of the series, percent-encoded. */
        series: string
      }
      query?: {
        /** `none` answers without looking for repairs, which can take seconds. Default: `all`. */
        offers?: 'all' | 'none'
        /** Give this many `latestChanges`, and `lastRunDoubts`. Default: neither. */
        changes?: number
      }
    }
    output: Series
  }
  /** List a series' records */
  listRecords: {
    input: {
      path: {
        /** The name of the series, percent-encoded. */
        series: string
      }
      query?: {
        /** Only records in this state. Default: `present`. */
        state?: 'present' | 'gone' | 'unwatched' | 'all'
        /** Only this host. */
        host?: string
        /** The records as they were known at this time. A date alone means its end, in UTC. */
        at?: string
        /** Only records with this text in a field, in upper or lower case. */
        q?: string
        /** As `q`, and also in the page's URL, percent-encoded or not. */
        search?: string
        /** A field, one of `=`, `!=`, `<`, `<=`, `>`, `>=`, and a value, such as `price<20`. `price=` finds empty fields. Letter case matters. Repeat it for more conditions, which must all hold. */
        where?: string | string[]
        /** A field such as `price`, or `-price` for the highest first. Empty fields come last. Also `host` or `changedAt`. */
        sort?: string
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: SeriesRecordList
  }
  /** List a record's versions */
  listRecordHistory: {
    input: {
      path: {
        /** The name of the series, percent-encoded. */
        series: string
        /** The id of the record. */
        id: string
      }
      query?: {
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: RecordVersionList
  }
  /** List the changes of a series' records */
  listChanges: {
    input: {
      path: {
        /** The name of the series, percent-encoded. */
        series: string
      }
      query?: {
        /** Only these kinds, separated by commas: `new`, `changed`, `gone`, `back`. */
        kind?: string
        /** Only this host. */
        host?: string
        /** Only from this time on. A date alone means its start, in UTC. */
        from?: string
        /** Only up to this time. A date alone means its end, in UTC. */
        to?: string
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: RecordChangeList
  }
  /** List the changes of records that a job found */
  listJobChanges: {
    input: {
      path: {
        /** The id of the job. */
        id: string
      }
      query?: {
        /** Only these kinds, separated by commas: `new`, `changed`, `gone`, `back`. */
        kind?: string
        /** Only this host. */
        host?: string
        /** Only from this time on. A date alone means its start, in UTC. */
        from?: string
        /** Only up to this time. A date alone means its end, in UTC. */
        to?: string
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: RecordChangeList
  }
  /** Read a record */
  getRecord: {
    input: {
      path: {
        /** The name of the series, percent-encoded. */
        series: string
        /** The id of the record. */
        id: string
      }
    }
    output: SeriesRecord
  }
  /** List all that happened to a record */
  listRecordTimeline: {
    input: {
      path: {
        /** The name of the series, percent-encoded. */
        series: string
        /** The id of the record. */
        id: string
      }
      query?: {
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: Timeline
  }
  /** Read the latest values of a field in some records */
  getTrends: {
    input: {
      path: {
        /** The name of the series, percent-encoded. */
        series: string
      }
      query: {
        /** The id of a record. Repeat it for up to 100. */
        id: string | string[]
        /** The field whose values to give, such as `price`. */
        field?: string
        /** The records as they were known at this time. A date alone means its end, in UTC. */
        at?: string
      }
    }
    output: Trends
  }
  /** List a series' products across shops */
  listProducts: {
    input: {
      path: {
        /** The name of the series, percent-encoded. */
        series: string
      }
      query?: {
        /** Only the product with this code. */
        gtin?: string
        /** Only products with this text in a field or in a page's URL. */
        search?: string
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: ProductList
  }
  /** Download a series' records, history or changes */
  exportSeries: {
    input: {
      path: {
        /** The name of the series, percent-encoded. */
        series: string
      }
      query?: {
        /** What a row is. Default: `records`. */
        view?: 'records' | 'history' | 'changes'
        /** Default: `jsonl`. */
        format?: 'csv' | 'jsonl' | 'xlsx' | 'parquet'
        /** Only records in this state. Default: `present`. */
        state?: 'present' | 'gone' | 'unwatched' | 'all'
        /** Only this host. */
        host?: string
        /** The records as they were known at this time. A date alone means its end, in UTC. */
        at?: string
        /** Only records with this text in a field, in upper or lower case. */
        q?: string
        /** As `q`, and also in the page's URL, percent-encoded or not. */
        search?: string
        /** A field, one of `=`, `!=`, `<`, `<=`, `>`, `>=`, and a value, such as `price<20`. `price=` finds empty fields. Letter case matters. Repeat it for more conditions, which must all hold. */
        where?: string | string[]
        /** A field such as `price`, or `-price` for the highest first. Empty fields come last. Also `host` or `changedAt`. */
        sort?: string
        /** Only these kinds, separated by commas: `new`, `changed`, `gone`, `back`. */
        kind?: string
        /** Only from this time on. A date alone means its start, in UTC. */
        from?: string
        /** Only up to this time. A date alone means its end, in UTC. */
        to?: string
        /** Only the changes or versions that this job wrote, or the records that have one. */
        jobId?: string
      }
    }
    output: string
  }
  /** List the versions of a URL's records */
  listHistory: {
    input: {
      path: {
        /** The name of the series, percent-encoded. */
        series: string
      }
      query: {
        /** The page's URL, percent-encoded. */
        url: string
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: StateList
  }
  /** List a URL's stored versions */
  listSnapshots: {
    input: {
      query: {
        /** The page's URL, or one that redirected to it, percent-encoded. */
        url: string
        /** Only the version known at this time. A date alone means its end, in UTC. */
        at?: string
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: SnapshotList
  }
  /** Erase what is stored of a URL or a host */
  eraseSnapshots: {
    input: {
      query?: {
        /** The URL to erase. */
        url?: string
        /** The host to erase. */
        host?: string
      }
    }
    output: undefined
  }
  /** Read a snapshot's bytes */
  getSnapshotBody: {
    input: {
      path: {
        /** The id of the snapshot. */
        id: string
      }
    }
    output: string
  }
  /** See what an erasure would take */
  previewErasure: {
    input: {
      query?: {
        /** The URL to erase. */
        url?: string
        /** The host to erase. */
        host?: string
      }
    }
    output: ErasurePreview
  }
  /** Create a schedule that repeats a job */
  createSchedule: {
    input: {
      headers?: {
        /** The same key gives the same result, also to calls made at once. With another request the answer is 422. It has up to 255 characters, and is the same with or without double quotes around it. */
        'idempotency-key'?: string
      }
      body: ScheduleRequest
    }
    output: Schedule
  }
  /** List schedules, newest first */
  listSchedules: {
    input: {
      query?: {
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: ScheduleList
  }
  /** Read a schedule */
  getSchedule: {
    input: {
      path: {
        /** The id of the schedule. */
        id: string
      }
    }
    output: Schedule
  }
  /** Change, pause or resume a schedule */
  updateSchedule: {
    input: {
      path: {
        /** The id of the schedule. */
        id: string
      }
      headers?: {
        /** The `ETag` of an earlier answer. After any edit since, the answer is 412. */
        'if-match'?: string
      }
      body: ScheduleChanges
    }
    output: Schedule
  }
  /** Delete a schedule */
  deleteSchedule: {
    input: {
      path: {
        /** The id of the schedule. */
        id: string
      }
      headers?: {
        /** The `ETag` of an earlier answer. After any edit since, the answer is 412. */
        'if-match'?: string
      }
    }
    output: undefined
  }
  /** List a schedule's URLs */
  listScheduleUrls: {
    input: {
      path: {
        /** The id of the schedule. */
        id: string
      }
      query?: {
        /** Only those with this text in their URL or `meta`, in upper or lower case. */
        q?: string
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: ScheduleUrlList
  }
  /** Add URLs to a schedule, or take them off */
  changeScheduleUrls: {
    input: {
      path: {
        /** The id of the schedule. */
        id: string
      }
      headers?: {
        /** The `ETag` of an earlier answer. After any edit since, the answer is 412. */
        'if-match'?: string
      }
      body: ScheduleUrlChanges
    }
    output: ScheduleWithUrlCounts
  }
  /** Run a schedule now */
  runSchedule: {
    input: {
      path: {
        /** The id of the schedule. */
        id: string
      }
      headers?: {
        /** The same key gives the same result, also to calls made at once. With another request the answer is 422. It has up to 255 characters, and is the same with or without double quotes around it. */
        'idempotency-key'?: string
      }
    }
    output: Job
  }
  /** List a schedule's past runs and skips, newest first */
  listScheduleRuns: {
    input: {
      path: {
        /** The id of the schedule. */
        id: string
      }
      query?: {
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: ScheduleRunList
  }
  /** List channels by name */
  listChannels: {
    input: {
      query?: {
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: ChannelList
  }
  /** Read a channel */
  getChannel: {
    input: {
      path: {
        /** The name of the channel. */
        name: string
      }
    }
    output: Channel
  }
  /** Store or replace a channel */
  putChannel: {
    input: {
      path: {
        /** The name of the channel. */
        name: string
      }
      headers?: {
        /** `*` only adds: if the name is taken, the answer is 412. */
        'if-none-match'?: string
      }
      body: ChannelRequest
    }
    output: Channel
  }
  /** Delete a channel */
  deleteChannel: {
    input: {
      path: {
        /** The name of the channel. */
        name: string
      }
    }
    output: undefined
  }
  /** List the schedules whose alerts go to a channel */
  listChannelSchedules: {
    input: {
      path: {
        /** The name of the channel. */
        name: string
      }
      query?: {
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: ChannelScheduleList
  }
  /** Send a test message */
  testChannel: {
    input: {
      path: {
        /** The name of the channel. */
        name: string
      }
    }
    output: ChannelTest
  }
  /** Read a schedule's alerts */
  getScheduleAlerts: {
    input: {
      path: {
        /** The id of the schedule. */
        id: string
      }
    }
    output: ScheduleAlerts
  }
  /** Replace a schedule's alerts */
  putScheduleAlerts: {
    input: {
      path: {
        /** The id of the schedule. */
        id: string
      }
      headers?: {
        /** The `ETag` of an earlier answer. After any edit since, the answer is 412. */
        'if-match'?: string
      }
      body: ScheduleAlertsRequest
    }
    output: ScheduleAlerts
  }
  /** List the messages of a series' alerts, newest first */
  listSentAlerts: {
    input: {
      path: {
        /** The name of the series. */
        series: string
      }
      query?: {
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: SentAlertList
  }
  /** List the past changes that would have fired an alert */
  testAlert: {
    input: {
      path: {
        /** The name of the series. */
        series: string
      }
      query?: {
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
      body: AlertTrial
    }
    output: AlertTrialResult
  }
  /** List hosts by name */
  listHosts: {
    input: {
      query?: {
        /** Only hosts in this state. */
        state?: HostState
        /** Only hosts with this text in their name. */
        name?: string
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: HostList
  }
  /** See what a host is doing, and why it waits */
  getHost: {
    input: {
      path: {
        /** The host name. Case, a port and a leading `www.` make no difference. */
        host: string
      }
    }
    output: Host
  }
  /** Lift the block that a wall caused */
  unblockHost: {
    input: {
      path: {
        /** The host name. Case, a port and a leading `www.` make no difference. */
        host: string
      }
    }
    output: Host
  }
  /** Replace a host's policy */
  setHostPolicy: {
    input: {
      path: {
        /** The host name. Case, a port and a leading `www.` make no difference. */
        host: string
      }
      headers?: {
        /** The `ETag` of an earlier answer. After any edit since, the answer is 412. */
        'if-match'?: string
        /** `*`, in place of `If-Match` for a host that is not known yet. If it has a policy by now, the answer is 412. */
        'if-none-match'?: string
      }
      body: HostPolicy
    }
    output: Host
  }
  /** See a host's response times against their baseline */
  getHostLatency: {
    input: {
      path: {
        /** The host name. Case, a port and a leading `www.` make no difference. */
        host: string
      }
    }
    output: HostLatency
  }
  /** List every job's requests to a host, newest first */
  listHostRequests: {
    input: {
      path: {
        /** The host name. Case, a port and a leading `www.` make no difference. */
        host: string
      }
      query?: {
        /** The most items to give. Default: 100. */
        limit?: number
        /** The `nextCursor` of the previous slice. */
        cursor?: string
      }
    }
    output: RequestList
  }
  /** Check a URL against a robots.txt */
  checkRobots: {
    input: {
      body: RobotsCheckRequest
    }
    output: RobotsCheck
  }
  /** Read a kept version of a robots.txt */
  getRobotsVersion: {
    input: {
      path: {
        /** The id of the version. */
        id: string
      }
    }
    output: RobotsVersion
  }
  /** Try rules on a page */
  extract: {
    input: {
      body: ExtractRequest
    }
    output: Extraction
  }
  /** Find a snapshot to try rules on */
  findSample: {
    input: {
      body: SampleRequest
    }
    output: Sample
  }
  /** Get rules from example values */
  suggestRules: {
    input: {
      body: SuggestRequest
    }
    output: Suggestions
  }
  /** Look at a site before a first job */
  preflight: {
    input: {
      body: PreflightRequest
    }
    output: Preflight
  }
  /** See whether work can be accepted */
  getHealth: {
    input: object
    output: ServiceHealth
  }
  /** See what a key may do */
  getAccess: {
    input: object
    output: CallerAccess
  }
  /** Read metrics for Prometheus */
  getMetrics: {
    input: object
    output: string
  }
  /** Read the public keys that requests to sites are signed with */
  getKeyDirectory: {
    input: object
    output: string
  }
  /** Read this description of the API */
  getOpenApi: {
    input: object
    output: { [key: string]: unknown }
  }
}

export const ROUTES = {
  createJob: { method: 'POST', path: '/jobs', answer: 'json' },
  listJobs: { method: 'GET', path: '/jobs', answer: 'json' },
  getJob: { method: 'GET', path: '/jobs/{id}', answer: 'json' },
  deleteJob: { method: 'DELETE', path: '/jobs/{id}', answer: 'nothing' },
  getJobWaits: { method: 'GET', path: '/jobs/{id}/waits', answer: 'json' },
  pauseJob: { method: 'POST', path: '/jobs/{id}/pause', answer: 'json' },
  resumeJob: { method: 'POST', path: '/jobs/{id}/resume', answer: 'json' },
  cancelJob: { method: 'POST', path: '/jobs/{id}/cancel', answer: 'json' },
  retryJob: { method: 'POST', path: '/jobs/{id}/retry', answer: 'json' },
  reextractJob: { method: 'POST', path: '/jobs/{id}/reextract', answer: 'json' },
  scrape: { method: 'POST', path: '/scrape', answer: 'json' },
  listPages: { method: 'GET', path: '/jobs/{id}/pages', answer: 'json' },
  listJobHosts: { method: 'GET', path: '/jobs/{id}/hosts', answer: 'json' },
  listJobRequests: { method: 'GET', path: '/jobs/{id}/requests', answer: 'json' },
  listMissingPages: { method: 'GET', path: '/jobs/{id}/missing', answer: 'json' },
  getJobDoubts: { method: 'GET', path: '/jobs/{id}/doubts', answer: 'json' },
  listSitemaps: { method: 'GET', path: '/jobs/{id}/sitemaps', answer: 'json' },
  listLeftLinks: { method: 'GET', path: '/jobs/{id}/left-links', answer: 'json' },
  listDeliveries: { method: 'GET', path: '/jobs/{id}/deliveries', answer: 'json' },
  getJobHealth: { method: 'GET', path: '/jobs/{id}/health', answer: 'json' },
  exportJob: { method: 'GET', path: '/jobs/{id}/export', answer: 'text' },
  getReport: { method: 'GET', path: '/jobs/{id}/report', answer: 'json' },
  getPeriodReport: { method: 'GET', path: '/report', answer: 'json' },
  listSeries: { method: 'GET', path: '/series', answer: 'json' },
  getSeries: { method: 'GET', path: '/series/{series}', answer: 'json' },
  listRecords: { method: 'GET', path: '/series/{series}/records', answer: 'json' },
  listRecordHistory: { method: 'GET', path: '/series/{series}/records/{id}/history', answer: 'json' },
  listChanges: { method: 'GET', path: '/series/{series}/changes', answer: 'json' },
  listJobChanges: { method: 'GET', path: '/jobs/{id}/changes', answer: 'json' },
  getRecord: { method: 'GET', path: '/series/{series}/records/{id}', answer: 'json' },
  listRecordTimeline: { method: 'GET', path: '/series/{series}/records/{id}/timeline', answer: 'json' },
  getTrends: { method: 'GET', path: '/series/{series}/trends', answer: 'json' },
  listProducts: { method: 'GET', path: '/series/{series}/products', answer: 'json' },
  exportSeries: { method: 'GET', path: '/series/{series}/export', answer: 'text' },
  listHistory: { method: 'GET', path: '/series/{series}/history', answer: 'json' },
  listSnapshots: { method: 'GET', path: '/snapshots', answer: 'json' },
  eraseSnapshots: { method: 'DELETE', path: '/snapshots', answer: 'nothing' },
  getSnapshotBody: { method: 'GET', path: '/snapshots/{id}/body', answer: 'text' },
  previewErasure: { method: 'GET', path: '/snapshots/erasure', answer: 'json' },
  createSchedule: { method: 'POST', path: '/schedules', answer: 'json' },
  listSchedules: { method: 'GET', path: '/schedules', answer: 'json' },
  getSchedule: { method: 'GET', path: '/schedules/{id}', answer: 'json' },
  updateSchedule: { method: 'PATCH', path: '/schedules/{id}', answer: 'json' },
  deleteSchedule: { method: 'DELETE', path: '/schedules/{id}', answer: 'nothing' },
  listScheduleUrls: { method: 'GET', path: '/schedules/{id}/urls', answer: 'json' },
  changeScheduleUrls: { method: 'POST', path: '/schedules/{id}/urls', answer: 'json' },
  runSchedule: { method: 'POST', path: '/schedules/{id}/run', answer: 'json' },
  listScheduleRuns: { method: 'GET', path: '/schedules/{id}/runs', answer: 'json' },
  listChannels: { method: 'GET', path: '/channels', answer: 'json' },
  getChannel: { method: 'GET', path: '/channels/{name}', answer: 'json' },
  putChannel: { method: 'PUT', path: '/channels/{name}', answer: 'json' },
  deleteChannel: { method: 'DELETE', path: '/channels/{name}', answer: 'nothing' },
  listChannelSchedules: { method: 'GET', path: '/channels/{name}/schedules', answer: 'json' },
  testChannel: { method: 'POST', path: '/channels/{name}/test', answer: 'json' },
  getScheduleAlerts: { method: 'GET', path: '/schedules/{id}/alerts', answer: 'json' },
  putScheduleAlerts: { method: 'PUT', path: '/schedules/{id}/alerts', answer: 'json' },
  listSentAlerts: { method: 'GET', path: '/series/{series}/alerts/sent', answer: 'json' },
  testAlert: { method: 'POST', path: '/series/{series}/alerts/test', answer: 'json' },
  listHosts: { method: 'GET', path: '/hosts', answer: 'json' },
  getHost: { method: 'GET', path: '/hosts/{host}', answer: 'json' },
  unblockHost: { method: 'POST', path: '/hosts/{host}/unblock', answer: 'json' },
  setHostPolicy: { method: 'PUT', path: '/hosts/{host}/policy', answer: 'json' },
  getHostLatency: { method: 'GET', path: '/hosts/{host}/latency', answer: 'json' },
  listHostRequests: { method: 'GET', path: '/hosts/{host}/requests', answer: 'json' },
  checkRobots: { method: 'POST', path: '/robots/check', answer: 'json' },
  getRobotsVersion: { method: 'GET', path: '/robots/versions/{id}', answer: 'json' },
  extract: { method: 'POST', path: '/extract', answer: 'json' },
  findSample: { method: 'POST', path: '/extract/sample', answer: 'json' },
  suggestRules: { method: 'POST', path: '/extract/suggest', answer: 'json' },
  preflight: { method: 'POST', path: '/preflight', answer: 'json' },
  getHealth: { method: 'GET', path: '/healthz', answer: 'json' },
  getAccess: { method: 'GET', path: '/access', answer: 'json' },
  getMetrics: { method: 'GET', path: '/metrics', answer: 'text' },
  getKeyDirectory: { method: 'GET', path: '/.well-known/http-message-signatures-directory', answer: 'text' },
  getOpenApi: { method: 'GET', path: '/openapi.json', answer: 'json' },
} as const
