import { hostStatus, type HostFacts, type HostState, type HostStatus } from './host-status.ts'
import { RequestError } from '../../request-error.ts'
import { nextRequests, type NextRequest } from '../../waits/next-request.ts'
import type { Store } from '../store.ts'
import type { Db } from '../db/database.ts'
import { typed, type Row } from '../db/models.ts'
import { loadLanes, PACE_COLUMNS } from './lanes.ts'
import { BY_NAME, listed, type Listing, type Slice } from './listing.ts'

export interface HostFilter {
  state?: HostState
  /** Part of the name. */
  name?: string
}

const HAS_WORK = `exists (
  select from job_hosts jh join jobs j on j.id = jh.job_id
  where jh.host = h.host and jh.open and j.status in ('queued', 'running') and j.deleted_at is null)`

/**
 * The state of the host `h` at the moment $1, worked out in SQL so that a list can be filtered by it.
 * A lease is on all of a lane's hosts, also those that no job needs.
 */
const STATE = `case
  when blocked_at is not null then 'blocked'
  when lease_until > clock_timestamp()
    and (${HAS_WORK} or not exists (select from hosts where lane = h.lane and host <> h.host)) then 'active'
  when hold_until > $1 or ${HAS_WORK} then 'waiting'
  else 'idle' end`

const HOSTS = `
  select ${PACE_COLUMNS}, lane, due_at as "dueAt", last_response_at as "lastResponseAt", blocked_at as "blockedAt", wall,
    ${STATE} as state
  from hosts h`

async function statusesOf(db: Db, rows: HostFacts[], floorMs: number, now: number): Promise<HostStatus[]> {
  const names = rows.map(({ lane }) => lane)
  const lanes = await loadLanes(db, names, floorMs)
  const first = new Map<string, NextRequest>()
  for (const lane of lanes.values())
    for (const [{ host }, next] of nextRequests(lane, now)) if (!first.has(host)) first.set(host, next)
  return rows.map((row) =>
    hostStatus(row, { lane: lanes.get(row.lane)!, next: first.get(row.host) }, floorMs, now),
  )
}

function unknownHost(host: string): RequestError {
  return new RequestError(
    'not_found',
    `The host ${host} is not known: no job has crawled it, and it has no policy.`,
  )
}

export async function getHost(store: Store, host: string, floorMs: number): Promise<HostStatus> {
  const now = store.clock.now()
  const { rows } = await store.database.query<HostFacts>(`${HOSTS} where host = $2`, [new Date(now), host])
  const [status] = await statusesOf(store.database, rows, floorMs, now)
  if (!status) throw unknownHost(host)
  return status
}

export function listHosts(
  store: Store,
  query: HostFilter & Slice,
  floorMs: number,
): Promise<Listing<HostStatus>> {
  const now = store.clock.now()
  const name =
    query.name
      ?.trim()
      .toLowerCase()
      .replace(/^www\./, '') ?? ''
  return listed(query, BY_NAME, async (after, take) => {
    const { rows } = await store.database.query<HostFacts>(
      `${HOSTS} where host > $2 and strpos(host, $3) > 0 and ($4::text is null or ${STATE} = $4)
       order by host limit $5`,
      [new Date(now), after ?? '', name, query.state, take],
    )
    const statuses = await statusesOf(store.database, rows, floorMs, now)
    return statuses.map((status) => ({ position: status.host, ...status }))
  })
}

export async function getHostLatency(
  { prisma }: Db,
  host: string,
): Promise<Pick<Row<'Host'>, 'latency' | 'policy'>> {
  const found = await prisma.host.findUnique({ where: { host }, select: { latency: true, policy: true } })
  if (!found) throw unknownHost(host)
  return typed('Host', found)
}

export async function findHostPolicy(
  { prisma }: Db,
  host: string,
): Promise<Row<'Host'>['policy'] | undefined> {
  const found = await prisma.host.findUnique({ where: { host }, select: { policy: true } })
  return found ? typed('Host', found).policy : undefined
}
