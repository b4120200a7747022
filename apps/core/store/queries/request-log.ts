import type { Database, Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { packed, type Pack } from './packed-entries.ts'

/** The starts of the first and the last of some requests, in microseconds since 1970. */
export interface Span {
  first: number
  last: number
}

/** The start of a request, in the form that the index on the whole log has. */
export const LOGGED_AT = `(started_at at time zone 'UTC')`

const BATCH = 20_000
/** Up to this many hosts are each read by their own index. For more, it is quicker to sift the whole log. */
const MOST_MERGED_HOSTS = 50
/** Earlier rows to read: an earlier hold applies to the first request, and may not be in the very last row. */
const LOOK_BACK = 20

/** SQL for the timestamp of an expression in microseconds. */
export function fromMicros(micros: string): string {
  return `(timestamptz 'epoch' + ${micros}::float8 * interval '1 microsecond')`
}

export function toMicros(time: string): string {
  return `(extract(epoch from ${time}) * 1000000)::float8`
}

/** The indexes give the order, whatever the statistics say. With the usual memory, the packing would go through a file. */
function readPacks(database: Database, query: string, values: unknown[], jobId?: string): Promise<Pack[]> {
  return database.sqlTransaction(async (sql) => {
    await sql.query(`SET LOCAL enable_sort = off; SET LOCAL work_mem = '64MB'`)
    return (await sql.query<Pack>(packed(query, `$${values.length + 1}`), [...values, jobId ?? null])).rows
  })
}

/** SQL for the requests to the hosts $3 that began after $1 and by $2, in order. */
function inOrder(hostCount: number): string {
  const [after, until] = [fromMicros('$1'), fromMicros('$2')]
  if (hostCount > MOST_MERGED_HOSTS) {
    return `select * from requests
      where ${LOGGED_AT} > (${after} at time zone 'UTC') and ${LOGGED_AT} <= (${until} at time zone 'UTC')
        and host = any($3)
      order by ${LOGGED_AT}`
  }
  const ofEachHost = Array.from(
    { length: hostCount },
    (_, index) => `(select * from requests
      where host = ($3::text[])[${index + 1}] and started_at > ${after} and started_at <= ${until} order by started_at)`,
  )
  return `select * from (${ofEachHost.join(' union all ')}) merged order by started_at`
}

/** Every job's requests to these hosts, a stretch of time at a time. Postgres reads the next while the caller has this one. */
export async function* logDuring(
  database: Database,
  hosts: string[],
  span: Span,
  jobId?: string,
): AsyncGenerator<Pack[]> {
  const query = `${inOrder(hosts.length)} fetch first ${BATCH} rows with ties`
  const readAfter = (after: number): Promise<Pack[]> =>
    readPacks(database, query, [after, span.last, hosts], jobId)
  for (let next: Promise<Pack[]> | null = readAfter(span.first - 1); next;) {
    const batch: Pack[] = await next
    const last = batch.reduce((latest, pack) => Math.max(latest, pack.last), -Infinity)
    next = batch.length > 0 && last < span.last ? readAfter(last) : null
    // A failure is met at the next `await`. If the caller has stopped by then, it no longer matters.
    next?.catch(() => {})
    yield batch
  }
}

/** Each host's last requests before the span. */
export function logBefore(database: Database, hosts: string[], span: Span): Promise<Pack[]> {
  const query = `select r.* from unnest($1::text[]) wanted, lateral (
       select * from requests where host = wanted and started_at < ${fromMicros('$2')}
       order by started_at desc limit ${LOOK_BACK}) r`
  return readPacks(database, query, [hosts, span.first])
}

/** The hosts of every shared lane that one of these hosts has ever been in. */
export async function hostsSharingLanes(sql: Sql, hosts: string[]): Promise<Set<string>> {
  const { rows } = await sql.query<{ host: string }>(
    `select distinct unnest(hosts) as host from shared_lanes
     where exists (select from unnest(hosts) member where member = any($1))`,
    [hosts],
  )
  return new Set(rows.map(({ host }) => host))
}

/** The latest time before which the log may lack requests. Null if it lacks none. */
export async function lastLogCut(sql: Sql): Promise<Row<'LogCut'> | null> {
  const { rows } = await sql.query<Row<'LogCut'>>('select cause, at from log_cuts order by at desc limit 1')
  return rows[0] ?? null
}
