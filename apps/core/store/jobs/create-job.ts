import { v7 as uuid } from 'uuid'
import { hostOf } from '../../host-name.ts'
import type { JobInput, JobKind, StartUrl } from '../../jobs/spec.ts'
import { requestKey } from '../../jobs/request.ts'
import { scopeName } from '../../jobs/scope.ts'
import { checkAlertChannels } from '../alerts/channels.ts'
import { expectAlerts } from '../alerts/pending.ts'
import { changeJob } from './change-job.ts'
import { admitSitemaps } from '../commit/admit.ts'
import { countersAt, addPage, CAPPED, hasRoom, hostCap, type JobUpdate } from '../commit/job-update.ts'
import { lockJob } from '../commit/lock-jobs.ts'
import type { Store } from '../store.ts'
import type { Db } from '../db/database.ts'
import { jsonValue } from '../db/rows.ts'
import { madeEarlier, type Idempotency } from '../idempotency.ts'
import { noteSeries } from '../records/series.ts'

export interface JobOrigin {
  kind?: JobKind
  sourceJobId?: string
  scheduleId?: string
  headersKey?: string | null
  idempotency?: Idempotency
}

/** Inserts a job with no pages yet. */
export async function insertJob(
  db: Db,
  input: Omit<JobInput, 'urls'>,
  origin: JobOrigin,
  now: number,
): Promise<JobUpdate> {
  const id = uuid()
  const { name, series, spec, webhookSecret } = input
  const { idempotency, ...source } = origin
  await db.prisma.job.create({
    data: {
      id,
      name,
      series,
      spec: jsonValue(spec),
      webhookSecret,
      ...source,
      idempotencyKey: idempotency?.key,
      requestHash: idempotency?.requestHash,
      createdAt: new Date(now),
    },
    select: { id: true },
  })
  if (origin.kind !== 'reextract') await noteSeries(db, series, spec)
  await expectAlerts(db, id, spec, origin.kind)
  return lockJob(db, id)
}

/** A sitemap on none of the job's own hosts may list pages of this many of them. */
const SCOPES_PER_SITEMAP = 100

async function addGivenSitemaps(db: Db, update: JobUpdate, startHosts: string[]): Promise<void> {
  const { spec } = update.job
  if (!Array.isArray(spec.sitemaps)) return
  const scopes = [...new Set(startHosts.map((host) => scopeName(`http://${host}`, spec)))]
  const sitemaps = spec.sitemaps.map((url) => {
    const own = scopeName(url, spec)
    const isAtHome = scopes.includes(own)
    const scope = [...new Set([own, ...scopes.slice(0, SCOPES_PER_SITEMAP)])]
    return { url, scope, home: (isAtHome ? undefined : startHosts[0]) ?? hostOf(url), ownHost: null }
  })
  await admitSitemaps(db, update, sitemaps)
}

/** Gives every start URL a row. Those beyond the caps wait in reserve, as skipped. */
export async function addStartUrls(
  db: Db,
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
    const isAdmitted = hasRoom(update, page.host)
    addPage(update, isAdmitted ? page : { ...page, reason: CAPPED }, null)
    if (!isAdmitted) update.job.reserves++
  }
  await addGivenSitemaps(db, update, [...perHost.keys()])
  if (spreadSeconds) await spreadOut(db, update, spreadSeconds)
}

/** Paces each host by the pages expected there: as many as in the series' last run, or as are known now. */
async function spreadOut(db: Db, update: JobUpdate, spreadSeconds: number): Promise<void> {
  const { job } = update
  const last = await db.prisma.job.findFirst({
    where: { series: job.series, kind: 'crawl', status: 'completed', deletedAt: null },
    orderBy: { id: 'desc' },
    select: { id: true },
  })
  const rows = last
    ? await db.prisma.jobHost.findMany({ where: { jobId: last.id }, select: { host: true, admitted: true } })
    : []
  const lastRun = new Map(rows.map((row) => [row.host, row.admitted]))
  const findsPages = job.spec.follow !== false || job.spec.sitemaps !== false
  for (const host of new Set([...update.hosts.keys(), ...(findsPages ? lastRun.keys() : [])])) {
    const counters = countersAt(update, host)
    // Without an earlier run, the cap is the only figure that cannot make the run far too long.
    const expected = findsPages ? (lastRun.get(host) ?? counters.cap) : 0
    counters.spreadMs = Math.min(
      Math.round((spreadSeconds * 1000) / Math.max(counters.admitted, expected, 1)),
      2e9,
    )
  }
}

export function createJob(
  store: Store,
  input: JobInput,
  origin: Pick<JobOrigin, 'idempotency'> = {},
): Promise<string> {
  return changeJob(store, async (db, now) => {
    const earlier = await madeEarlier(db, 'jobs', origin.idempotency)
    if (earlier) return lockJob(db, earlier)
    await checkAlertChannels(db, input.spec)
    const update = await insertJob(db, input, origin, now)
    await addStartUrls(db, update, input.urls)
    return update
  })
}
