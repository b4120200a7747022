import { v7 as uuid } from 'uuid'
import type { InMs, Row } from '../db/models.ts'
import type { Sql } from '../db/database.ts'
import { addHosts, lockedHosts } from './mark-due.ts'
import { logPossiblySent, withdrawPossiblySent } from './possibly-sent.ts'
import { epochMs, timestamp, toJson } from '../db/rows.ts'

/**
 * A lane's lease is a lease on each of its hosts, taken all at once or not at all. A host that moves
 * to another lane therefore cannot be in two turns: its new lane waits for the old lease to end.
 */
export const LEASE_MS = 20_000

/**
 * After an outage, the last holder may still be waiting to store a hold or a wall.
 * The next holder waits this long for that, on top of the pause.
 */
const LATE_REPORT_MS = 2000

type HostRow = InMs<Row<'Host'>>

export type HeldHost = Pick<HostRow, 'host' | 'fence'>

export interface LeasedHost
  extends
    HeldHost,
    Pick<
      HostRow,
      'lane' | 'policy' | 'lastResponseAt' | 'holdUntil' | 'holdReason' | 'memory' | 'latency' | 'wall'
    > {
  /** The last holder's lease ran out, so it may have had a request under way until now. */
  isTakenOver: boolean
}

export interface LeaseClaim {
  lane: string
  /** A turn does the lane's due work. A direct fetch sends one request and leaves that work due. */
  use: 'turn' | 'direct'
}

/** Gives the hosts of each lane that was free, and null for the others. */
export async function takeLeases(
  sql: Sql,
  claims: LeaseClaim[],
  now: number,
): Promise<(LeasedHost[] | null)[]> {
  const granted = new Map(claims.map((claim) => [claim.lane, claim]))
  const direct = [...granted.values()].filter((claim) => claim.use === 'direct').map((claim) => claim.lane)
  const at = timestamp('$3')
  const { rows } = await sql.query<LeasedHost>(
    `WITH locked AS MATERIALIZED (${lockedHosts('lane = ANY($1)')}),
     lanes AS (
       SELECT host, lane = ANY($2) AS is_direct, lease_until IS NOT NULL AS ran_out,
              max(fence) OVER lane + 1 AS fence,
              max(lease_until) OVER lane AS lease_until, max(wanted_until) OVER lane AS wanted_until
       FROM locked WINDOW lane AS (PARTITION BY lane)
     ), free AS (
       SELECT * FROM lanes WHERE coalesce(lease_until < ${at}, true) AND (is_direct OR coalesce(wanted_until < ${at}, true))
     ), logged AS (${logPossiblySent('SELECT locked.* FROM locked JOIN free USING (host) WHERE ran_out', '$6')})
     UPDATE hosts h
     SET fence = l.fence, lease_until = ${timestamp('$4')}, woken_at = NULL, wanted_until = NULL,
         due_at = CASE WHEN NOT l.is_direct THEN NULL WHEN l.ran_out THEN ${at} ELSE h.due_at END,
         last_response_at = greatest(h.last_response_at, CASE WHEN l.ran_out THEN ${timestamp('$5')} END)
     FROM free l
     WHERE h.host = ANY(ARRAY(SELECT host FROM locked)) AND h.host = l.host
     RETURNING h.host, h.lane, h.fence, h.policy, h.memory, h.latency, h.hold_reason AS "holdReason",
               CASE WHEN h.blocked_at IS NOT NULL THEN h.wall END AS wall, l.ran_out AS "isTakenOver",
               ${epochMs('h.last_response_at')} AS "lastResponseAt", ${epochMs('h.hold_until')} AS "holdUntil"`,
    [[...granted.keys()], direct, now, now + LEASE_MS, now + LATE_REPORT_MS, uuid()],
  )
  const lanes = new Map<string, LeasedHost[]>()
  for (const row of rows) lanes.set(row.lane, [...(lanes.get(row.lane) ?? []), row])
  return claims.map((claim) => (granted.get(claim.lane) === claim ? (lanes.get(claim.lane) ?? null) : null))
}

/** Renews all of a worker's leases, and gives those that it still has. */
export async function renewLeases(sql: Sql, held: HeldHost[], now: number): Promise<HeldHost[]> {
  const { rows } = await sql.query<HeldHost>(
    `WITH locked AS MATERIALIZED (${lockedHosts('host = ANY($1)')})
     UPDATE hosts h SET lease_until = greatest(h.lease_until, ${timestamp('$3')})
     FROM unnest($1::text[], $2::int[]) AS mine(host, fence)
     WHERE h.host = ANY(ARRAY(SELECT host FROM locked)) AND h.host = mine.host
       AND h.fence = mine.fence AND h.lease_until IS NOT NULL
     RETURNING h.host, h.fence`,
    [held.map(({ host }) => host), held.map(({ fence }) => fence), now + LEASE_MS],
  )
  return rows
}

/** It repeats the last response's end and the hold, which must be kept even if their commit was given up. */
export interface Release extends HeldHost, Pick<LeasedHost, 'lastResponseAt' | 'holdUntil' | 'holdReason'> {
  /** When the host next needs a turn; null if it has no work. */
  dueAt: number | null
  /** Null to leave what is stored. */
  latency: HostRow['latency']
  renewedAt: number
  /** False if the holder was halted, and so may have sent a request that it could not log. */
  hasLoggedAll: boolean
}

/** Ends leases, and gives the lanes that are due by `wakeBefore`, whoever marked them so. */
export async function releaseLeases(
  sql: Sql,
  releases: Release[],
  now: number,
  wakeBefore: number,
): Promise<string[]> {
  const dueAt = `least(h.due_at, ${timestamp('r."dueAt"')})`
  const holdUntil = timestamp('r."holdUntil"')
  const { rows } = await sql.query<Pick<HostRow, 'host' | 'lane' | 'fence'> & { isDue: boolean }>(
    `WITH locked AS MATERIALIZED (${lockedHosts('host = ANY($1)')})
     UPDATE hosts h
     SET lease_until = NULL, due_at = ${dueAt}, latency = coalesce(r.latency, h.latency),
         last_response_at = greatest(h.last_response_at, ${timestamp('r."lastResponseAt"')}),
         hold_until = greatest(h.hold_until, ${holdUntil}),
         hold_reason = CASE WHEN ${holdUntil} > coalesce(h.hold_until, '-infinity') THEN r."holdReason" ELSE h.hold_reason END,
         woken_at = CASE WHEN ${dueAt} <= ${timestamp('$4')} THEN ${timestamp('$3')} END
     FROM json_to_recordset($2) AS r(host text, fence int, "dueAt" float8, latency json,
                                     "lastResponseAt" float8, "holdUntil" float8, "holdReason" text)
     WHERE h.host = ANY(ARRAY(SELECT host FROM locked)) AND h.host = r.host AND h.fence = r.fence
     RETURNING h.host, h.lane, h.fence, h.woken_at IS NOT NULL AS "isDue"`,
    [releases.map(({ host }) => host), toJson(releases), now, wakeBefore],
  )
  const ended = new Map(rows.map(({ host, fence }) => [host, fence]))
  await withdrawPossiblySent(
    sql,
    releases.filter(({ host, fence, hasLoggedAll }) => hasLoggedAll && ended.get(host) !== fence),
  )
  return [...new Set(rows.filter((row) => row.isDue).map((row) => row.lane))]
}

/** The leased hosts, of any worker, whose turn has been asked to end. */
export async function recalledHosts(sql: Sql): Promise<string[]> {
  const { rows } = await sql.query<Pick<HostRow, 'host'>>(
    'SELECT host FROM hosts WHERE lease_until IS NOT NULL AND (due_at IS NOT NULL OR wanted_until IS NOT NULL)',
  )
  return rows.map((row) => row.host)
}

/** Asks turns to leave a host free until `until`, and gives its lane. */
export async function wantHost(sql: Sql, host: string, until: number): Promise<string> {
  await addHosts(sql, [host])
  const { rows } = await sql.query<Pick<HostRow, 'lane'>>(
    `UPDATE hosts SET wanted_until = ${timestamp('$2')} WHERE host = $1 RETURNING lane`,
    [host, until],
  )
  return rows[0]?.lane ?? host
}

/** Only for a database that no other process can have open: whoever held these leases is dead. */
export async function expireAllLeases(sql: Sql, now: number): Promise<void> {
  await sql.query(`UPDATE hosts SET lease_until = ${timestamp('$1')} WHERE lease_until IS NOT NULL`, [
    now - 1,
  ])
}

/**
 * Picks lanes to wake: those with work due by `dueBefore` and no lease, and those whose lease ran out.
 * A lane woken since `wokenBefore` is taken to be in the queue still.
 */
export async function sweepLanes(
  sql: Sql,
  times: { now: number; dueBefore: number; wokenBefore: number },
  limit: number,
): Promise<string[]> {
  const { rows } = await sql.query<Pick<HostRow, 'lane'>>(
    `UPDATE hosts SET woken_at = ${timestamp('$1')}
     WHERE host = ANY(ARRAY(
       SELECT host FROM hosts
       WHERE (lease_until < ${timestamp('$1')} OR (lease_until IS NULL AND due_at <= ${timestamp('$2')}))
         AND (woken_at IS NULL OR woken_at < ${timestamp('$3')})
       ORDER BY woken_at NULLS FIRST LIMIT $4 FOR NO KEY UPDATE SKIP LOCKED))
     RETURNING lane`,
    [times.now, times.dueBefore, times.wokenBefore, limit],
  )
  return [...new Set(rows.map((row) => row.lane))]
}
