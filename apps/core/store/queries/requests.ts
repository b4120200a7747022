import type { RequestLogEntry } from '../../jobs/task-commit.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import {
  BY_ID,
  BY_TIME,
  LOWEST_ID,
  listed,
  ofJobAfter,
  olderThan,
  timePosition,
  type Listing,
  type Placed,
  type Slice,
} from './listing.ts'

export type RequestView = Pick<Row<'Request'>, 'jobId' | 'host'> &
  Omit<
    RequestLogEntry,
    'id' | 'posted' | 'userAgent' | 'savedBytes' | 'spacingMs' | 'scrapeUse' | 'startedAt'
  > & {
    startedAt: Date
  }

const REQUEST_COLUMNS = `
  job_id as "jobId", host, kind, method, url, started_at as "startedAt",
  round(duration_ms::numeric, 1)::float8 as "durationMs", http_status as "httpStatus", error, bytes,
  round(waited_ms::numeric, 1)::float8 as "waitedMs", wait_reason as "waitReason", required_ms as "requiredMs",
  round(hold_ms::numeric, 1)::float8 as "holdMs", robots_id as "robotsId"`

export function listJobRequests(sql: Sql, jobId: string, slice: Slice): Promise<Listing<RequestView>> {
  return listed(slice, BY_ID, async (after, take) => {
    const { rows } = await sql.query<Placed<RequestView>>(
      `select ${REQUEST_COLUMNS}, id as position from requests r
       where ${ofJobAfter('r')} order by job_id, id limit $3`,
      [jobId, after ?? LOWEST_ID, take],
    )
    return rows
  })
}

export function listHostRequests(sql: Sql, host: string, slice: Slice): Promise<Listing<RequestView>> {
  return listed(slice, BY_TIME, async (after, take) => {
    const { rows } = await sql.query<Placed<RequestView>>(
      `select ${REQUEST_COLUMNS}, ${timePosition('started_at', 'id')} as position from requests
       where host = $1 and ${olderThan('started_at', 'id', '$2')}
       order by started_at desc, id desc limit $3`,
      [host, after, take],
    )
    return rows
  })
}
