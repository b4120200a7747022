import { judgeHost } from '../../jobs/host-health.ts'
import { findsPages } from '../../jobs/scope.ts'
import { fieldRulesOf } from '../../jobs/site-options.ts'
import { unfoundWarnings } from '../../jobs/unfound-fields.ts'
import { countRecords, type JobUpdate, type LockedJob } from '../commit/job-update.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { timestamp, toJson } from '../db/rows.ts'
import { isPageByKey } from '../jobs/page-by-key.ts'
import { lockSeriesHosts, tryLockSeriesHosts, type LockedSeriesHost } from '../records/series-hosts.ts'
import { findGaps, seriesHostIdOf } from './gaps.ts'
import { dropPassedPages, markGone, noteLeftPages, type HeldBack } from './gone.ts'

/** What one transaction settles. A run with more is left out of the shared commit, and gets transactions of its own. */
const HOSTS_AT_ONCE = 500
const ROWS_AT_ONCE = 20_000
const WARNINGS_KEPT = 200

/** A host of the run, or one of its series that it found no link to. */
interface RunHost extends Pick<Row<'JobHost'>, 'host' | 'fetched' | 'findings'> {
  isVisited: boolean
  isComplete: boolean
  /** The records that its series has there. */
  size: number
}

async function saveGaps(sql: Sql, job: LockedJob): Promise<void> {
  const gaps = await findGaps(sql, job)
  if (gaps.size === 0) return
  await sql.query(
    `UPDATE job_hosts h SET gap = g.gap FROM json_to_recordset($2) AS g(host text, gap json)
     WHERE h.job_id = $1 AND h.host = g.host`,
    [job.id, toJson(Array.from(gaps, ([host, gap]) => ({ host, gap })))],
  )
}

async function nextHosts(sql: Sql, job: LockedJob): Promise<{ hosts: RunHost[]; isLast: boolean }> {
  const { rows } = await sql.query<RunHost>(
    `SELECT n.host, coalesce(h.fetched, 0) AS fetched, coalesce(h.findings, '{}') AS findings,
            h.host IS NOT NULL AS "isVisited",
            $5 AND CASE WHEN h.host IS NULL THEN NOT EXISTS (SELECT FROM job_hosts WHERE job_id = $1 AND gap IS NOT NULL)
                        ELSE h.gap IS NULL END AS "isComplete",
            (SELECT coalesce(sum(present), 0)::int FROM series_hosts WHERE series = $2 AND host = n.host) AS size
     FROM ((SELECT host FROM job_hosts WHERE job_id = $1 AND host > $3 ORDER BY host LIMIT ${HOSTS_AT_ONCE})
           UNION (SELECT DISTINCT host FROM series_hosts WHERE $4 AND series = $2 AND host > $3 ORDER BY host LIMIT ${HOSTS_AT_ONCE})
           ORDER BY host LIMIT ${HOSTS_AT_ONCE}) n
     LEFT JOIN job_hosts h ON h.job_id = $1 AND h.host = n.host
     ORDER BY n.host`,
    [job.id, job.series, job.settledHost, findsPages(job.spec), job.kind === 'crawl'],
  )
  let size = 0
  const hosts = rows.filter((host, index) => (size += host.size) <= ROWS_AT_ONCE || index === 0)
  return { hosts, isLast: hosts.length === rows.length && rows.length < HOSTS_AT_ONCE }
}

/** The records on the pages that the job fetched, and those of them whose copies differ, by host. */
async function countSeen(
  sql: Sql,
  job: LockedJob,
  ids: string[],
): Promise<Map<string, { seen: number; differing: number }>> {
  if (ids.length === 0) return new Map()
  const { rows } = await sql.query<{ id: string; seen: number; differing: number }>(
    `SELECT series_host_id AS id, count(*)::int AS seen, count(*) FILTER (WHERE differs)::int AS differing
     FROM (
       SELECT p.series_host_id, bool_or(is_ambiguous) OR min(l.digest::text) <> max(l.digest::text) AS differs
       FROM series_pages p, LATERAL (
         SELECT * FROM placements WHERE series_host_id = p.series_host_id AND url_key = p.url_key OFFSET 0) l
       WHERE p.series_host_id = ANY($1) AND p.last_seen_at >= ${timestamp('$3')} - interval '1 ms'
         AND (SELECT outcome = 'fetched' FROM pages WHERE ${isPageByKey('$2', 'p.url_key')})
       GROUP BY p.series_host_id, l.record_id
     ) copies GROUP BY 1`,
    [ids, job.id, job.startedAt ?? job.createdAt],
  )
  return new Map(rows.map(({ id, ...counts }) => [id, counts]))
}

/** Says whether the hosts are done. */
async function settleHosts(
  sql: Sql,
  update: JobUpdate,
  hosts: (RunHost & LockedSeriesHost)[],
  now: number,
): Promise<boolean> {
  const { job } = update
  const holding = hosts.filter(({ size }) => size > 0)
  const complete = holding.filter(({ isComplete }) => isComplete).map(({ id }) => id)
  if (!(await dropPassedPages(sql, job, complete, now))) return false
  const withRecords = hosts.filter(({ findings }) => findings.seen).map(({ id }) => id)
  const counts = await countSeen(sql, job, withRecords)
  const ofRun = holding.map(({ id, isComplete, findings }) => ({
    id,
    isComplete,
    kept: Math.max(0, (counts.get(id)?.seen ?? 0) - (findings.arrived ?? 0)),
  }))
  const heldBack = ofRun.length > 0 ? await markGone(sql, update, ofRun, now) : new Map<string, HeldBack>()
  if (!heldBack) return false
  const leftAt = await noteLeftPages(sql, job, complete)

  const judged = hosts.map((host) => {
    const { seen = 0, differing = 0 } = counts.get(host.id) ?? {}
    const held = heldBack.get(host.id) ?? { earlier: 0, now: 0 }
    countRecords(update, { seen: seen - (host.findings.seen ?? 0) })
    const health = judgeHost(
      {
        ...host,
        differing,
        waiting: held.earlier + held.now,
        left: leftAt.filter((id) => id === host.id).length,
      },
      fieldRulesOf(job.spec, host.host),
    )
    // What is open at a host that the job never went to may be another job's trouble.
    const own = health.warnings.filter(
      ({ code }) => host.isVisited || (code === 'many_missing' && held.now > 0),
    )
    job.warningCount += own.length
    job.warnings?.push(...own.slice(0, WARNINGS_KEPT - job.warnings.length))
    return { id: host.id, ...health, runs: Number(host.fetched > 0) }
  })
  // A retry covers only what failed, which says nothing of the whole host.
  if (job.kind !== 'crawl') return true
  await sql.query(
    `UPDATE series_hosts h SET healthy = j.healthy, warnings = j.warnings, runs = h.runs + j.runs
     FROM json_to_recordset($1) AS j(id uuid, healthy json, warnings json, runs int) WHERE h.id = j.id`,
    [toJson(judged)],
  )
  return true
}

/**
 * Does what can only be done when a run has no task left: says where it was complete, marks what has gone, and judges
 * each host's health. One call does a bounded part of that, and says whether it was the last.
 */
export async function settleRun(sql: Sql, update: JobUpdate, now: number): Promise<boolean> {
  const { job } = update
  if (job.kind === 'reextract') {
    job.warnings = unfoundWarnings(job.health, fieldRulesOf(job.spec), null)
    job.warningCount = job.warnings.length
    return true
  }
  if (!update.isAlone && job.fetched + job.skipped + job.failed > ROWS_AT_ONCE) return false
  if (job.settledHost === null) {
    if (job.kind === 'crawl') await saveGaps(sql, job)
    Object.assign(job, { settledHost: '', warnings: [] })
  }
  const { hosts, isLast } = await nextHosts(sql, job)
  if (!update.isAlone && (hosts[0]?.size ?? 0) > ROWS_AT_ONCE) return false
  const ids = hosts.map(({ host }) => seriesHostIdOf(job, host))
  // A commit that has one of these may be waiting for a job's row that this transaction has.
  const locked = await (update.isAlone ? lockSeriesHosts : tryLockSeriesHosts)(sql, ids)
  if (!locked) return false
  const known = new Map(locked.map((seriesHost) => [seriesHost.host, seriesHost]))
  const both = hosts.flatMap((host) => (known.has(host.host) ? { ...host, ...known.get(host.host)! } : []))
  if (both.length > 0 && !(await settleHosts(sql, update, both, now))) return false
  job.settledHost = hosts.at(-1)?.host ?? job.settledHost
  return isLast
}
