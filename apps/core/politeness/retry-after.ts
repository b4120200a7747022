export interface RequestedWait {
  ms: number
  reason: 'retry_after' | 'rate_limit'
}

/** Longer waits are cut to this, so that they stay valid dates. It is past what a timer can hold. */
export const LONGEST_WAIT_MS = 365 * 24 * 3_600_000

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec']
const TIME = String.raw`(?<hour>\d\d?):(?<minute>\d\d):(?<second>\d\d)`
const OFFSET = String.raw`(?: ?(?:GMT|UTC|UT|Z))?(?: ?(?<offset>[+-]\d\d:?\d\d))?`
// RFC 9110 §5.6.7: IMF-fixdate and RFC 850, then asctime. ISO 8601 is not allowed there, but is sent.
const DATE_FORMS = [
  String.raw`\b(?<day>\d\d?)[ -](?<month>[a-z]{3})[ -](?<year>\d{4}|\d\d) ${TIME}${OFFSET}`,
  String.raw`\b(?<month>[a-z]{3}) {1,2}(?<day>\d\d?) ${TIME} (?<year>\d{4})`,
  String.raw`\b(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)[T ]${TIME}(?:\.\d{1,9})?${OFFSET}`,
].map((form) => new RegExp(form, 'gi'))

function timeOf(parts: Record<string, string | undefined>, now: number): number {
  const month = Number(parts.month) - 1
  const monthIndex = Number.isNaN(month) ? MONTHS.indexOf(parts.month?.toLowerCase() ?? '') : month
  let year = Number(parts.year)
  if (parts.year?.length === 2) year += year + 2000 > new Date(now).getUTCFullYear() + 50 ? 1900 : 2000
  const [day, hour, minute, second] = [parts.day, parts.hour, parts.minute, parts.second].map(Number)
  const time = Date.UTC(year, monthIndex, day, hour, minute, second)
  if (new Date(time).getUTCMonth() !== monthIndex) return Number.NaN
  const offset = Number(parts.offset?.replace(':', '') ?? 0)
  return time - (Math.trunc(offset / 100) * 60 + (offset % 100)) * 60_000
}

/** Not `Date.parse`, which reads "5, 10" as a day in 2001 and asctime as local time. */
function datesIn(value: string, now: number): number[] {
  return DATE_FORMS.flatMap((form) => [...value.matchAll(form)])
    .map((match) => timeOf(match.groups ?? {}, now))
    .filter((time) => !Number.isNaN(time))
}

function numbersIn(value: string): number[] {
  return value
    .split(',')
    .map(
      (item) => /^"?\+?(\d+(?:\.\d+)?(?:e\+?\d+)?) ?(?:s|secs?|seconds?)?"?(?:;|$)/i.exec(item.trim())?.[1],
    )
    .filter((digits) => digits !== undefined)
    .map(Number)
}

/** Dates are read against the server's own clock, which may be hours off ours. */
function serverTime(headers: Record<string, string>, now: number): number {
  return datesIn(headers.date ?? '', now)[0] ?? now
}

function longest(waits: number[]): number | null {
  if (waits.length === 0) return null
  const most = waits.reduce((one, other) => Math.max(one, other), 0)
  return Math.min(Math.ceil(most), LONGEST_WAIT_MS)
}

function retryAfterMs(headers: Record<string, string>, now: number): number | null {
  const value = headers['retry-after']
  if (value === undefined) return null
  const sentAt = serverTime(headers, now)
  return longest([
    ...numbersIn(value).map((seconds) => seconds * 1000),
    ...datesIn(value, now).map((time) => time - sentAt),
  ])
}

/** A reset is seconds from now, or since 1970 in seconds or milliseconds: its size tells which. */
function resetMs(reset: number, sentAt: number): number {
  if (reset >= 1e12) return reset - sentAt
  return reset >= 1e9 ? reset * 1000 - sentAt : reset * 1000
}

/** For a quota that is used up and does not say when it returns. */
const UNKNOWN_RESET_MS = 1000
const QUOTA_PREFIXES = ['ratelimit', 'x-ratelimit', 'x-rate-limit'].map((prefix) => ({
  remaining: `${prefix}-remaining`,
  reset: `${prefix}-reset`,
  resetAfter: `${prefix}-reset-after`,
}))

/** The IETF drafts' `"name";r=0;t=30` and their earlier `limit=10, remaining=0, reset=30`. */
function combinedQuotaWaits(value: string, sentAt: number): number[] {
  const quotas = /\bremaining=/i.test(value) ? value.split(/(?=\blimit=)/i) : value.split(',')
  return quotas
    .filter((quota) => /\b(?:r|a|remaining)=0+(?![\d.])/i.test(quota))
    .map((quota) => /\b(?:t|w|reset)=(\d+(?:\.\d+)?)/i.exec(quota)?.[1])
    .map((reset) => (reset === undefined ? UNKNOWN_RESET_MS : resetMs(Number(reset), sentAt)))
}

/** The quota on such an answer is that of whoever filled the cache, at that time. */
function isFromCache({ age }: Record<string, string>): boolean {
  return age !== undefined && numbersIn(age).some((seconds) => seconds > 0)
}

/** How long until a quota that is used up returns; null while some of it remains. */
export function rateLimitMs(headers: Record<string, string>, now: number): number | null {
  if (isFromCache(headers)) return null
  let waits = headers.ratelimit ? combinedQuotaWaits(headers.ratelimit, serverTime(headers, now)) : []
  for (const names of QUOTA_PREFIXES) {
    const value = headers[names.remaining]
    if (value === undefined) continue
    const remaining = numbersIn(value.replaceAll(/-\d+/g, '0'))
    if (!remaining.some((count) => count < 1)) continue
    const sentAt = serverTime(headers, now)
    const reset = headers[names.resetAfter] ?? headers[names.reset] ?? ''
    const resets = [
      ...numbersIn(reset).map((number) => resetMs(number, sentAt)),
      ...datesIn(reset, now).map((time) => time - sentAt),
    ]
    // Parallel lists give a quota a second and a quota a month: only the one used up counts.
    const due = resets.filter((_, at) => resets.length !== remaining.length || (remaining[at] ?? 0) < 1)
    waits = waits.concat(due.length > 0 ? due : UNKNOWN_RESET_MS)
  }
  return longest(waits)
}

/**
 * The wait that a response asks for. Null if it asks for none, or cannot be understood.
 * Retry-After takes precedence over a quota (draft-ietf-httpapi-ratelimit-headers).
 */
export function requestedWaitMs(headers: Record<string, string>, now: number): RequestedWait | null {
  const retryAfter = retryAfterMs(headers, now)
  if (retryAfter !== null) return { ms: retryAfter, reason: 'retry_after' }
  const rateLimit = rateLimitMs(headers, now)
  return rateLimit === null ? null : { ms: rateLimit, reason: 'rate_limit' }
}
