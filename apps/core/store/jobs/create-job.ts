import { v7 as uuid } from 'uuid'
import { hostOf } from '../../host-name.ts'
import type { JobInput, StartUrl } from '../../jobs/spec.ts'
import { requestKey } from '../../jobs/request.ts'
import { scopeName } from '../../jobs/scope.ts'
import { RequestError } from '../../request-error.ts'
import { changeJob } from './change-job.ts'
import { admitSitemaps } from '../commit/admit.ts'
import {
  countersAt,
  addPage,
  CAPPED,
  hasPlace,
  hostCap,
  type LockedJob,
  type JobUpdate,
} from '../commit/job-update.ts'
import { lockJob } from '../commit/lock-jobs.ts'
import type { Store } from '../store.ts'
import type { Sql } from '../db/database.ts'
import { timestamp, toJson } from '../db/rows.ts'

export interface JobOrigin {
  kind?: LockedJob['kind']
  sourceJobId?: string
  scheduleId?: string
  idempotency?: { key: string; requestHash: string }
}

/** Inserts a job with no pages yet. */
export async function insertJob(
  sql: Sql,
  input: Omit<JobInput, 'urls'>,
  origin: JobOrigin,
  now: number,
): Promise<JobUpdate> {
  const id = uuid()
  await sql.query(
    `INSERT INTO jobs (id, name, series, spec, webhook_secret, kind, source_job_id, schedule_id,
                       idempotency_key, request_hash, created_at)
     VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, ${timestamp('$11')})`,
    [
      id,
      input.name,
      input.series,
      toJson(input.spec),
      input.webhookSecret,
      origin.kind ?? 'crawl',
      origin.sourceJobId,
      origin.scheduleId,
      origin.idempotency?.key,
      origin.idempotency?.requestHash,
      now,
    ],
  )
  return lockJob(sql, id)
}

/** A sitemap on none of the job's own hosts may list pages of this many of them. */
const SCOPES_PER_SITEMAP = 100

async function addGivenSitemaps(sql: Sql, update: JobUpdate, startHosts: string[]): Promise<void> {
  const { spec } = update.job
  if (!Array.isArray(spec.sitemaps)) return
  const scopes = [...new Set(startHosts.map((host) => scopeName(`http://${host}`, spec)))]
  const sitemaps = spec.sitemaps.map((url) => {
    const own = scopeName(url, spec)
    const isAtHome = scopes.includes(own)
    const scope = [...new Set([own, ...scopes.slice(0, SCOPES_PER_SITEMAP)])]
    return { url, scope, home: (isAtHome ? undefined : startHosts[0]) ?? hostOf(url), ownHost: null }
  })
  await admitSitemaps(sql, update, sitemaps)
}

/** Gives every start URL a row. Those beyond the caps wait in reserve, as skipped. */
export async function addStartUrls(
  sql: Sql,
  update: JobUpdate,
  urls: (StartUrl & { depth?: number })[],
  spreadSeconds: number | null = null,
): Promise<void> {
  const pages = urls.map(({ url, meta, depth = 0 }) => ({
    url,
    urlKey: requestKey({ url }),
    host: hostOf(url),
    depth,
    meta: JSON.stringify(meta),
    state: depth > 0 ? { depth } : undefined,
  }))
  const perHost = new Map<string, number>()
  for (const { host } of pages) perHost.set(host, (perHost.get(host) ?? 0) + 1)
  for (const [host, startUrls] of perHost) countersAt(update, host).cap = hostCap(update.job.spec, startUrls)
  for (const page of pages) {
    const isAdmitted = hasPlace(update, page.host)
    addPage(update, isAdmitted ? page : { ...page, reason: CAPPED }, null)
    if (!isAdmitted) update.job.reserves++
  }
  await addGivenSitemaps(sql, update, [...perHost.keys()])
  if (spreadSeconds) await spreadOut(sql, update, spreadSeconds)
}

/** Paces each host by the pages expected there: as many as in the series' last run, or as are known now. */
async function spreadOut(sql: Sql, update: JobUpdate, spreadSeconds: number): Promise<void> {
  const { job } = update
  const { rows } = await sql.query<{ host: string; admitted: number }>(
    `SELECT host, admitted FROM job_hosts WHERE job_id = (
       SELECT id FROM jobs WHERE series = $1 AND kind = 'crawl' AND status = 'completed' AND deleted_at IS NULL
       ORDER BY id DESC LIMIT 1)`,
    [job.series],
  )
  const lastRun = new Map(rows.map((row) => [row.host, row.admitted]))
  const findsPages = job.spec.follow !== false || job.spec.sitemaps !== false
  for (const host of new Set([...update.hosts.keys(), ...(findsPages ? lastRun.keys() : [])])) {
    const counters = countersAt(update, host)
    // With no run to go by, the cap is the only figure that cannot make the run far too long.
    const expected = findsPages ? (lastRun.get(host) ?? counters.cap) : 0
    counters.spreadMs = Math.min(
      Math.round((spreadSeconds * 1000) / Math.max(counters.admitted, expected, 1)),
      2e9,
    )
  }
}

/** The job that an Idempotency-Key already made. Calls with the same key wait here for one another. */
async function earlierJob(
  sql: Sql,
  { key, requestHash }: NonNullable<JobOrigin['idempotency']>,
): Promise<JobUpdate | null> {
  await sql.query('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))', [key])
  const { rows } = await sql.query<{ id: string; hash: string }>(
    'SELECT id, request_hash AS hash FROM jobs WHERE idempotency_key = $1',
    [key],
  )
  if (!rows[0]) return null
  if (rows[0].hash !== requestHash) {
    throw new RequestError(
      'mismatch',
      'This Idempotency-Key was used with another body. Use a new key for a new job.',
    )
  }
  return lockJob(sql, rows[0].id)
}

export function createJob(
  store: Store,
  input: JobInput,
  origin: Pick<JobOrigin, 'idempotency'> = {},
): Promise<string> {
  return changeJob(store, async (sql, now) => {
    const earlier = origin.idempotency && (await earlierJob(sql, origin.idempotency))
    if (earlier) return earlier
    const update = await insertJob(sql, input, origin, now)
    await addStartUrls(sql, update, input.urls)
    return update
  })
}
