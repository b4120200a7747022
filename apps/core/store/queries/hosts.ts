import { hostStatus, type HostFacts, type HostState, type HostStatus } from './host-status.ts'
import { RequestError } from '../../request-error.ts'
import type { Store } from '../store.ts'
import type { Db } from '../db/database.ts'
import { typed, type Row } from '../db/models.ts'
import { BY_NAME, listed, type Listing, type Slice } from './listing.ts'

export interface HostFilter {
  state?: HostState
  /** Part of the name. */
  name?: string
}

/** The hosts with their state at the moment $1, worked out in SQL so that a list can be filtered by it. */
const HOSTS = `
  select host, lane, policy, due_at as "dueAt", hold_until as "holdUntil", hold_reason as "holdReason",
    last_response_at as "lastResponseAt", pause_ms as "pauseMs", pause_reason as "pauseReason",
    blocked_at as "blockedAt", wall,
    case
      when blocked_at is not null then 'blocked'
      when lease_until > clock_timestamp() then 'active'
      when hold_until > $1 then 'waiting'
      when exists (
        select from job_hosts jh join jobs j on j.id = jh.job_id
        where jh.host = h.host and jh.open and j.status in ('queued', 'running') and j.deleted_at is null
      ) then 'waiting'
      else 'idle'
    end as state
  from hosts h`

function unknownHost(host: string): RequestError {
  return new RequestError(
    'not_found',
    `The host ${host} is not known: no job has crawled it, and it has no policy.`,
  )
}

export async function getHost(store: Store, host: string, floorMs: number): Promise<HostStatus> {
  const now = store.clock.now()
  const { rows } = await store.database.query<HostFacts>(`${HOSTS} where host = $2`, [new Date(now), host])
  if (!rows[0]) throw unknownHost(host)
  return hostStatus(rows[0], floorMs, now)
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
      `select * from (${HOSTS}) stated
       where host > $2 and strpos(host, $3) > 0 and ($4::text is null or state = $4)
       order by host limit $5`,
      [new Date(now), after ?? '', name, query.state, take],
    )
    return rows.map((row) => ({ ...hostStatus(row, floorMs, now), position: row.host }))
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
