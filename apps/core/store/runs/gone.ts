import { requestKey } from '../../jobs/request.ts'
import { findsPages, reachOf } from '../../jobs/scope.ts'
import { countRecords, type JobUpdate, type LockedJob } from '../commit/job-update.ts'
import type { Sql } from '../db/database.ts'
import { timestamp } from '../db/rows.ts'
import {
  MISSING_RECORDS,
  RECORDS_AT_ONCE,
  retireRecords,
  unwatchPages,
  vacatePages,
} from '../records/retire.ts'

/** Fewer records than this may all go at once. */
const LEAST_FOR_DOUBT = 10

// The conditions below are on a series page `p` and a record `r`, and take the parameters of `valuesOf`.

const RUN = {
  hosts: '$1::uuid[]',
  completeHosts: '$2::uuid[]',
  id: '$3::uuid',
  start: timestamp('$4'),
  reach: '$5::uuid',
  sitemaps: '$6::uuid[]',
  isScheduled: '$7::bool',
}

function valuesOf(job: LockedJob, hosts: string[], completeHosts: string[]): unknown[] {
  const { id, spec, startedAt, createdAt, scheduleId } = job
  const sitemaps = Array.isArray(spec.sitemaps) ? spec.sitemaps.map((url) => requestKey({ url })) : []
  return [hosts, completeHosts, id, startedAt ?? createdAt, reachOf(spec), sitemaps, scheduleId !== null]
}

const WAS_MET = `(SELECT true FROM pages WHERE job_id = ${RUN.id} AND url_key = p.url_key) IS NOT NULL`

/** The run had the page's start entry, and was complete there too. A schedule's run has all the entries of its watch. */
const HAD_ENTRY = `p.series_host_id = ANY(${RUN.hosts}) AND p.series_host_id = ANY(${RUN.completeHosts}) AND (
  (p.entry_key IS NULL AND ${RUN.isScheduled}) OR p.entry_key = ANY(${RUN.sitemaps}) OR (
    SELECT h.gap IS NULL FROM pages e JOIN job_hosts h USING (job_id, host)
    WHERE e.job_id = ${RUN.id} AND e.url_key = p.entry_key AND e.depth = 0))`

const IS_IN_REACH = `coalesce(p.reach, ${RUN.reach}) = ${RUN.reach}`
const WAS_PASSED_BY = `p.last_seen_at < ${RUN.start} AND NOT ${WAS_MET} AND ${HAD_ENTRY}`

/** A complete run did not come across it, or its own page says that it has gone. */
const HAS_VANISHED = `r.series_host_id = ANY(${RUN.hosts}) AND r.last_seen_at < ${RUN.start} AND (
  (${HAD_ENTRY} AND (${IS_IN_REACH} OR ${WAS_MET}))
  OR (r.missing = 'page_gone' AND coalesce(r.doubted_by, ${RUN.id}) = ${RUN.id} AND ${WAS_MET}))`

/** Takes the records off the pages that a complete run found no way to. Says whether all of that is done. */
export async function dropPassedPages(
  sql: Sql,
  job: LockedJob,
  completeHosts: string[],
  now: number,
): Promise<boolean> {
  if (completeHosts.length === 0) return true
  const values = valuesOf(job, completeHosts, completeHosts)
  if (
    findsPages(job.spec) &&
    !(await vacatePages(sql, { where: `${WAS_PASSED_BY} AND ${IS_IN_REACH}`, values }, now))
  )
    return false
  // An edit that narrows a schedule leaves pages that may well be there still.
  return (
    job.scheduleId === null ||
    unwatchPages(sql, { where: `${WAS_PASSED_BY} AND NOT ${IS_IN_REACH}`, values }, now)
  )
}

export interface HostOfRun {
  id: string
  isComplete: boolean
  /** Records from earlier runs that this one saw. */
  kept: number
}

/**
 * Marks the records that have vanished as gone, unless too many did at once: those wait for the next complete run.
 * Gives the number waiting at each host, or null if it has to be called again.
 */
export async function markGone(
  sql: Sql,
  update: JobUpdate,
  hosts: HostOfRun[],
  now: number,
): Promise<Map<string, number> | null> {
  const { job } = update
  const complete = hosts.filter(({ isComplete }) => isComplete).map(({ id }) => id)
  const ids = hosts.map(({ id }) => id)
  const { rows } = await sql.query<{ id: string; fresh: number; confirmed: number; waiting: number }>(
    `SELECT id, count(*) FILTER (WHERE vanished AND is_first)::int AS fresh,
            count(*) FILTER (WHERE vanished AND NOT is_first)::int AS confirmed,
            count(*) FILTER (WHERE NOT vanished AND NOT is_first)::int AS waiting
     FROM (SELECT r.series_host_id AS id, (${HAS_VANISHED}) IS TRUE AS vanished,
                  coalesce(r.doubted_by, ${RUN.id}) = ${RUN.id} AS is_first
           FROM ${MISSING_RECORDS} WHERE r.series_host_id = ANY(${RUN.hosts}) OFFSET 0) missing
     GROUP BY id`,
    valuesOf(job, ids, complete),
  )
  const kept = new Map(hosts.map((host) => [host.id, host.kept]))
  const isDoubtful = ({ id, fresh }: (typeof rows)[number]): boolean => {
    const all = fresh + (kept.get(id) ?? 0)
    return all >= LEAST_FOR_DOUBT && fresh > all / 2
  }

  const doubtful = rows.filter(isDoubtful).map(({ id }) => id)
  if (doubtful.length > 0) {
    const marked = await sql.query(
      `UPDATE records SET doubted_by = ${RUN.id} WHERE id = ANY(ARRAY(
         SELECT r.id FROM ${MISSING_RECORDS} WHERE r.doubted_by IS NULL AND ${HAS_VANISHED} LIMIT ${RECORDS_AT_ONCE}))
       RETURNING 1`,
      valuesOf(job, doubtful, complete),
    )
    if (marked.rows.length === RECORDS_AT_ONCE) return null
  }
  if (rows.some(({ fresh, confirmed }) => fresh + confirmed > 0)) {
    const where = `r.doubted_by IS DISTINCT FROM ${RUN.id} AND ${HAS_VANISHED}`
    const gone = await retireRecords(
      sql,
      { where, values: valuesOf(job, ids, complete) },
      { state: 'gone', jobId: job.id, at: now },
    )
    countRecords(update, { gone })
    if (gone === RECORDS_AT_ONCE) return null
  }
  return new Map(rows.map((row) => [row.id, row.waiting + (isDoubtful(row) ? row.fresh : 0)]))
}
