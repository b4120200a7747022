import type { RobotsLine } from '../../politeness/robots.ts'
import type { Row } from '../db/models.ts'

// A report reads millions of log entries, and the driver takes several microseconds for each row. But most columns of
// most entries are alike. So those that are alike travel as one row, with the rest of their columns in one text.

type Request = Row<'Request'>

/** The columns that the entries of a pack have in common. Many scrapes share a pack, whose `jobId` is then null. */
export type Common = Pick<
  Request,
  | 'jobId'
  | 'host'
  | 'kind'
  | 'method'
  | 'posted'
  | 'userAgent'
  | 'httpStatus'
  | 'error'
  | 'requiredMs'
  | 'spacingMs'
  | 'holdMs'
  | 'robotsId'
  | 'laneKey'
  | 'isRendered'
  | 'isErased'
  | 'scrapeUse'
>

export interface Pack extends Common {
  /** Six lines for each entry. No URL and no JSON that we write has a line break. */
  lines: string
  /** The latest start, in microseconds. */
  last: number
  /** For each request of a scrape, a number that stands for its job and host. They are separated by spaces. */
  scrapes: string | null
}

/** A row of the request log. It is a class because V8 would soon allocate so many literals in its old generation. */
export class LogEntry {
  readonly common: Common
  /** In milliseconds since 1970. */
  readonly start: number
  readonly durationMs: number
  readonly bytes: number
  readonly savedBytes: number
  readonly removed: Request['removed']
  /** A slice of its pack's text, which it keeps in memory. Copy it to keep it. */
  readonly url: string
  /** The line of robots.txt that closes it, or null. Undefined until it is checked, and if it cannot be. */
  closedBy: RobotsLine | null | undefined

  constructor(common: Common, lines: string[], at: number, removed: Request['removed']) {
    this.common = common
    this.start = Number(lines[at]) / 1000
    this.durationMs = Number(lines[at + 1])
    this.bytes = Number(lines[at + 2])
    this.savedBytes = Number(lines[at + 3])
    this.removed = removed
    this.url = lines[at + 5]!
  }
}

const LINES_EACH = 6

/** `date_part` is several times quicker than `extract`, and exact once rounded to the microsecond. */
function micros(time: string): string {
  return `(date_part('epoch', ${time}) * 1000000)::int8`
}

/** SQL that packs the rows of a query on the request log. A scrape keeps its id if that is `jobId`, or if it spaces its pages. */
export function packed(query: string, jobId: string): string {
  const job = `case when scrape_use is null or spacing_ms is not null or job_id = ${jobId}::uuid then job_id end`
  const scrape = `(uuid_hash_extended(job_id, hashtext(host)) >> 11)::text`
  const own = [micros('started_at'), 'duration_ms', 'bytes', 'saved_bytes', 'removed', 'url']
  return `select ${job} as "jobId", host, kind, method, posted::text::json as posted, user_agent as "userAgent",
      http_status as "httpStatus", error, required_ms as "requiredMs", spacing_ms as "spacingMs", hold_ms as "holdMs",
      robots_id as "robotsId", lane_key as "laneKey", is_rendered as "isRendered", is_erased as "isErased",
      scrape_use::text::json as "scrapeUse", string_agg(${scrape}, ' ') filter (where scrape_use is not null) as scrapes,
      string_agg(concat(${own.join(`, E'\\n', `)}), E'\\n') as lines, ${micros('max(started_at)')}::float8 as last
    from (${query}) log
    group by 1, host, kind, method, log.posted::text, user_agent, http_status, error, required_ms, spacing_ms,
      hold_ms, robots_id, lane_key, is_rendered, is_erased, scrape_use::text`
}

export function entriesOf(pack: Pack): LogEntry[] {
  const lines = pack.lines.split('\n')
  const entries: LogEntry[] = []
  const parsed = new Map<string, Request['removed']>().set('', null)
  for (let at = 0; at < lines.length; at += LINES_EACH) {
    const text = lines[at + 4]!
    let removed = parsed.get(text)
    if (removed === undefined) parsed.set(text, (removed = JSON.parse(text) as Request['removed']))
    entries.push(new LogEntry(pack, lines, at, removed))
  }
  return entries
}
