import type { Row } from '../db/models.ts'

// A report reads millions of log entries, and the driver takes several microseconds for each row. But most columns of
// most entries are alike. So those that are alike travel as one row, with the rest of their columns in one text.

/** A row of the request log, with its start in milliseconds since 1970. */
export type LogEntry = Omit<
  Row<'Request'>,
  'id' | 'startedAt' | 'waitedMs' | 'waitReason' | 'sourceHost' | 'sourceKey'
> & { start: number }

export interface Pack extends Omit<
  LogEntry,
  'start' | 'durationMs' | 'bytes' | 'savedBytes' | 'removed' | 'url'
> {
  /** Six lines for each entry. No URL and no JSON that we write has a line break. */
  lines: string
  /** The latest start, in microseconds. */
  last: number
}

const LINES_EACH = 6

/** `date_part` is several times quicker than `extract`, and exact once rounded to the microsecond. */
function micros(time: string): string {
  return `(date_part('epoch', ${time}) * 1000000)::int8`
}

/** SQL that packs the rows of a query on the request log. */
export function packed(query: string): string {
  const own = [micros('started_at'), 'duration_ms', 'bytes', 'saved_bytes', 'removed', 'url']
  return `select job_id as "jobId", host, kind, method, posted::text::json as posted, user_agent as "userAgent",
      http_status as "httpStatus", error, required_ms as "requiredMs", spacing_ms as "spacingMs", hold_ms as "holdMs",
      robots_id as "robotsId", lane_key as "laneKey", is_rendered as "isRendered", is_erased as "isErased",
      string_agg(concat(${own.join(`, E'\\n', `)}), E'\\n') as lines, ${micros('max(started_at)')}::float8 as last
    from (${query}) log
    group by job_id, host, kind, method, log.posted::text, user_agent, http_status, error, required_ms, spacing_ms,
      hold_ms, robots_id, lane_key, is_rendered, is_erased`
}

/** In order of start. An entry's URL is a slice of its pack's text and keeps that in memory, so copy one to keep it. */
export function entriesOf(packs: Pack[]): LogEntry[] {
  const entries: LogEntry[] = []
  const parsed = new Map<string, LogEntry['removed']>([['', null]])
  for (const pack of packs) {
    const lines = pack.lines.split('\n')
    for (let at = 0; at < lines.length; at += LINES_EACH) {
      const removed = lines[at + 4]!
      if (!parsed.has(removed)) parsed.set(removed, JSON.parse(removed))
      // Spreading the pack would take several times as long.
      entries.push({
        jobId: pack.jobId,
        host: pack.host,
        kind: pack.kind,
        method: pack.method,
        posted: pack.posted,
        userAgent: pack.userAgent,
        httpStatus: pack.httpStatus,
        error: pack.error,
        requiredMs: pack.requiredMs,
        spacingMs: pack.spacingMs,
        holdMs: pack.holdMs,
        robotsId: pack.robotsId,
        laneKey: pack.laneKey,
        isRendered: pack.isRendered,
        isErased: pack.isErased,
        start: Number(lines[at]) / 1000,
        durationMs: Number(lines[at + 1]),
        bytes: Number(lines[at + 2]),
        savedBytes: lines[at + 3] ? Number(lines[at + 3]) : null,
        removed: parsed.get(removed) ?? null,
        url: lines[at + 5]!,
      })
    }
  }
  return entries.toSorted((a, b) => a.start - b.start)
}
