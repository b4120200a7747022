import { hostOf } from '../../host-name.ts'
import type { HostNotes } from '../../jobs/host-notes.ts'
import { keyOf } from '../../keys.ts'
import { withoutFragment } from '../../reading/urls.ts'
import type { Database, Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { ERASED_PATH } from '../erasure/requests.ts'
import { inIndexOrder } from './listing.ts'
import { fromMicros, toMicros, type Span } from './request-log.ts'

/** A host of a report, with the span of the requests that are reported on. Null if there are none. */
export interface HostSpan {
  host: string
  span: Span | null
}

/** Both times are included. */
export interface ReportScope {
  host?: string
  from?: Date
  to?: Date
  /** Only the hosts whose names come after this one. */
  after?: string
}

/** The pages of one host that were not fetched for one reason. */
export interface Omission {
  code: string
  pages: number
  exampleUrl: string
  exampleMessage: string
}

/** SQL for a Span. */
function spanOf(first: string, last: string): string {
  return `json_build_object('first', ${toMicros(first)}, 'last', ${toMicros(last)})`
}

/** The hosts that a job had pages at or sent requests to. */
export async function hostsOfJob(sql: Sql, jobId: string): Promise<(HostSpan & { notes: HostNotes })[]> {
  const { rows } = await sql.query<HostSpan & { notes: HostNotes }>(
    `select host, sent.span, coalesce(taken.notes, '{}') as notes
     from (
       select host, ${spanOf('min(started_at)', 'max(started_at)')} as span
       from requests where job_id = $1 group by host
     ) sent
     full join (select host, notes from job_hosts where job_id = $1 and host <> '') taken using (host)
     order by host`,
    [jobId],
  )
  return rows
}

/** The log's hosts after $3, by name. Each step jumps to the next host in the index. */
const EACH_LOGGED_HOST = `
  select min(host) from requests where host > $3
  union all
  select (select min(host) from requests where host > named.host) from named where host is not null`

/** The first hosts that got a request in the period, by name. */
export function hostsAsked(database: Database, scope: ReportScope, limit: number): Promise<HostSpan[]> {
  const { host, from, to, after = '' } = scope
  const edge = (order: string): string => `
    select started_at as at from requests
    where host = named.host and started_at >= coalesce(${fromMicros('$1')}, '-infinity')
      and started_at < coalesce(${fromMicros('$2')}, 'infinity')
    order by started_at ${order} limit 1`
  return inIndexOrder<HostSpan>(
    database,
    `with recursive named(host) as (${host ? 'select $3::text' : EACH_LOGGED_HOST})
     select host, ${spanOf('earliest.at', 'latest.at')} as span
     from named, lateral (${edge('asc')}) earliest, lateral (${edge('desc')}) latest
     limit $4`,
    [from && from.getTime() * 1000, to && (to.getTime() + 1) * 1000, host ?? after, limit],
  )
}

/** What is known of the first page of an omission. `urls` are its own, where it led, and its start entry's if it is a further page. */
type Example = Omission & { host: string; urls: string[] }

function erasureKeys({ urls }: Example): string[] {
  return urls.flatMap((url) => [url, withoutFragment(url), hostOf(url)]).map((name) => keyOf(name))
}

/** An example whose URL has been erased is shown as in the request log, and without its message. */
export async function omissionsByHost(
  database: Database,
  job: Pick<Row<'Job'>, 'id' | 'kind' | 'createdAt'>,
): Promise<Map<string, Omission[]>> {
  const { rows } = await database.query<Example>(
    `select p.host, p.reason_code as code, groups.pages, p.url as "exampleUrl",
       coalesce(p.reason_message, '') as "exampleMessage",
       array_remove(array[p.url, p.final_url, case when p.depth = 0 then p.lineage->'start'->>'url' end], null) as urls
     from (
       select min(id) as id, count(*)::int as pages from pages
       where job_id = $1 and reason_code is not null group by host, reason_code
     ) groups join pages p using (id)
     order by p.reason_code`,
    [job.id],
  )
  // A retry or a re-extraction has its URLs from an earlier job, so an erasure before it counts too.
  const { rows: erasures } = await database.query<Pick<Row<'Erasure'>, 'key'>>(
    'select key from erasures where key = any($1) and at >= $2',
    [rows.flatMap(erasureKeys), job.kind === 'crawl' ? job.createdAt.toISOString() : '-infinity'],
  )
  const erased = new Set(erasures.map(({ key }) => key))
  const byHost = new Map<string, Omission[]>()
  for (const row of rows) {
    const { host, urls: _, ...omission } = row
    if (erasureKeys(row).some((key) => erased.has(key))) {
      omission.exampleUrl = new URL(row.exampleUrl).origin + ERASED_PATH
      omission.exampleMessage = 'Its URL has been erased.'
    }
    byHost.set(host, [...(byHost.get(host) ?? []), omission])
  }
  return byHost
}
