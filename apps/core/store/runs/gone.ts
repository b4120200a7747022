import { requestKey } from '../../jobs/request.ts'
import { findsPages, reachOf } from '../../jobs/scope.ts'
import { allOptions } from '../../jobs/site-options.ts'
import { givesList } from '../../reading/extract/fields.ts'
import { recordRulesOf } from '../../records/rules.ts'
import { countRecords, hasLeftLinks, type JobUpdate, type LockedJob } from '../commit/job-update.ts'
import type { Sql } from '../db/database.ts'
import { timestamp } from '../db/rows.ts'
import { isPageByKey } from '../jobs/page-by-key.ts'
import {
  MISSING_RECORDS,
  RECORDS_AT_ONCE,
  retireRecords,
  unwatchPages,
  vacatePages,
  type Selection,
} from '../records/retire.ts'

/** Fewer records than this may all go at once. */
const LEAST_FOR_DOUBT = 10
/** Each call counts the host's records anew, so one that has the transaction to itself does several batches. */
const BATCHES_WHEN_ALONE = 5

// The conditions below are on a series page `p` and a record `r`, and take the parameters of `valuesOf`.

const RUN = {
  hosts: '$1::uuid[]',
  completeHosts: '$2::uuid[]',
  id: '$3::uuid',
  start: timestamp('$4'),
  reach: '$5::uuid',
  sitemaps: '$6::uuid[]',
  scheduleId: '$7::uuid',
}

function valuesOf(job: LockedJob, hosts: string[], completeHosts: string[]): unknown[] {
  const { id, spec, startedAt, createdAt, scheduleId } = job
  const sitemaps = Array.isArray(spec.sitemaps) ? spec.sitemaps.map((url) => requestKey({ url })) : []
  return [hosts, completeHosts, id, startedAt ?? createdAt, reachOf(spec), sitemaps, scheduleId]
}

const WAS_MET = `(SELECT true FROM pages WHERE ${isPageByKey(RUN.id, 'p.url_key')}) IS NOT NULL`

/** The run is of the series' only schedule, and so has all that the series watches at the hosts that it goes to. */
const IS_WHOLE_WATCH = `(
  SELECT bool_and(id = ${RUN.scheduleId}) FROM schedules WHERE series = (SELECT series FROM jobs WHERE id = ${RUN.id}))`
const WENT_TO_HOST = `(
  SELECT true FROM series_hosts s JOIN job_hosts h USING (host) WHERE s.id = p.series_host_id AND h.job_id = ${RUN.id})`

/** The run had the page's start entry, and was complete there too. */
const HAD_ENTRY = `p.series_host_id = ANY(${RUN.hosts}) AND p.series_host_id = ANY(${RUN.completeHosts}) AND (
  (p.entry_key IS NULL AND ${IS_WHOLE_WATCH} AND ${WENT_TO_HOST}) OR p.entry_key = ANY(${RUN.sitemaps}) OR (
    SELECT h.gap IS NULL FROM pages JOIN job_hosts h USING (job_id, host)
    WHERE ${isPageByKey(RUN.id, 'p.entry_key')} AND pages.depth = 0))`

const IS_IN_REACH = `coalesce(p.reach, ${RUN.reach}) = ${RUN.reach}`
const WAS_PASSED_BY = `p.last_seen_at < ${RUN.start} AND NOT ${WAS_MET} AND ${HAD_ENTRY}`

/** The run left the link to the page, which earlier runs followed. */
const WAS_LEFT = `${WAS_PASSED_BY} AND ${IS_IN_REACH} AND (
  SELECT reason <> 'file' FROM left_links WHERE job_id = ${RUN.id} AND url_key = p.url_key)`
/** The reach of a page that has been noted as left. No job has it. */
const OUT_OF_REACH = '00000000-0000-0000-0000-000000000000'

/** A complete run did not come across it, or its own page says that it has gone. Only one with a key can have moved. */
const HAS_VANISHED = `r.series_host_id = ANY(${RUN.hosts}) AND r.last_seen_at < ${RUN.start} AND (
  (${HAD_ENTRY} AND (${IS_IN_REACH} OR (r.key IS NULL AND ${WAS_MET})))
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
  const { spec, scheduleId } = job
  const on = (condition: string, ...more: unknown[]): Selection => ({
    where: `${WAS_PASSED_BY} AND ${condition}`,
    values: [...values, ...more],
  })
  // An edit that narrows a schedule leaves pages that may well be there still.
  if (scheduleId && !(await unwatchPages(sql, on(`NOT ${IS_IN_REACH} AND ${IS_WHOLE_WATCH}`), now)))
    return false
  if (!findsPages(spec)) return true
  // A page whose link is now left may be there still, and so may those that it led to.
  const mayBeBehind = on(
    `${IS_IN_REACH} AND p.series_host_id = ANY(ARRAY(SELECT DISTINCT p.series_host_id FROM series_pages p WHERE ${WAS_LEFT}))`,
  )
  if (hasLeftLinks(job) && !(await unwatchPages(sql, mayBeBehind, now))) return false
  const everywhere = allOptions(spec)
  if (everywhere.some(({ extract }) => givesList(extract))) {
    // After an edit of a listing's key, there is no telling which of its records have moved and which have gone.
    const hasOldKey = on(`${IS_IN_REACH} AND p.rules->>'identity' <> ALL($8)`, [
      '',
      ...everywhere.map((options) => recordRulesOf(options, spec).identity),
    ])
    if (!(await unwatchPages(sql, hasOldKey, now))) return false
  }
  return vacatePages(sql, on(IS_IN_REACH), now)
}

/** After `dropPassedPages`: notes the pages that were left, so that later runs are not in doubt. Gives their hosts. */
export async function noteLeftPages(sql: Sql, job: LockedJob, completeHosts: string[]): Promise<string[]> {
  if (completeHosts.length === 0 || !hasLeftLinks(job)) return []
  const { rows } = await sql.query<{ id: string }>(
    `UPDATE series_pages p SET reach = '${OUT_OF_REACH}' WHERE ${WAS_LEFT} RETURNING series_host_id AS id`,
    valuesOf(job, completeHosts, completeHosts),
  )
  return rows.map(({ id }) => id)
}

export interface HostOfRun {
  id: string
  isComplete: boolean
  /** Records from earlier runs that this one saw. */
  kept: number
}

/** The records at a host that wait for the next complete run, by which run held them back. */
export type HeldBack = Record<'earlier' | 'now', number>

async function holdBack(sql: Sql, values: unknown[]): Promise<number> {
  const { rows } = await sql.query(
    `UPDATE records SET doubted_by = ${RUN.id} WHERE id = ANY(ARRAY(
       SELECT r.id FROM ${MISSING_RECORDS} WHERE r.doubted_by IS NULL AND ${HAS_VANISHED} LIMIT ${RECORDS_AT_ONCE}))
     RETURNING 1`,
    values,
  )
  return rows.length
}

/**
 * Marks the records that have vanished as gone, unless too many did at once: those wait for the next complete run.
 * Gives null if it has to be called again.
 */
export async function markGone(
  sql: Sql,
  update: JobUpdate,
  hosts: HostOfRun[],
  now: number,
): Promise<Map<string, HeldBack> | null> {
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

  /** False if the last batch that this call may do was a full one. */
  async function inBatches(batch: () => Promise<number>): Promise<boolean> {
    for (let left = update.isAlone ? BATCHES_WHEN_ALONE : 1; left > 0; left--) {
      if ((await batch()) < RECORDS_AT_ONCE) return true
    }
    return false
  }
  async function retire(): Promise<number> {
    const where = `r.doubted_by IS DISTINCT FROM ${RUN.id} AND ${HAS_VANISHED}`
    const vanished = { where, values: valuesOf(job, ids, complete) }
    const gone = await retireRecords(sql, vanished, { state: 'gone', jobId: job.id, at: now })
    countRecords(update, { gone })
    return gone
  }

  const doubtful = rows.filter(isDoubtful).map(({ id }) => id)
  if (doubtful.length > 0 && !(await inBatches(() => holdBack(sql, valuesOf(job, doubtful, complete)))))
    return null
  if (rows.some(({ fresh, confirmed }) => fresh + confirmed > 0) && !(await inBatches(retire))) return null
  return new Map(rows.map((row) => [row.id, { earlier: row.waiting, now: isDoubtful(row) ? row.fresh : 0 }]))
}
