import { hostOf } from '../../host-name.ts'
import { splitByOrigin, type InputsAtOrigin } from '../../jobs/inputs.ts'
import type { StartUrl } from '../../jobs/spec.ts'
import { findsPages, scopeName } from '../../jobs/scope.ts'
import { inputsTask } from '../../jobs/task.ts'
import { admitSitemaps } from '../commit/admit.ts'
import {
  countersAt,
  addPage,
  addTask,
  CAPPED,
  hasRoom,
  hostCap,
  startPage,
  type JobUpdate,
  type NewPage,
} from '../commit/job-update.ts'
import type { Db } from '../db/database.ts'
import { toJson } from '../db/rows.ts'

/** A sitemap on none of the job's own hosts may list pages of this many of them. */
export const SCOPES_PER_SITEMAP = 100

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

/** An entry with inputs, and those of its combinations that are to be asked for. */
export interface OpenEntry {
  entry: StartUrl
  ranges: InputsAtOrigin[]
}

/** Stores the entries, and queues a task at each origin that takes them up. Gives each one's host and size. */
async function addInputs(db: Db, update: JobUpdate, entries: OpenEntry[]): Promise<[string, number][]> {
  if (entries.length === 0) return []
  const rows = entries.flatMap(({ ranges }, position) => ranges.map((range) => ({ ...range, position })))
  await db.query(
    `WITH stored AS (
       INSERT INTO job_entries (job_id, position, entry)
       SELECT $1, nth - 1, entry FROM json_array_elements($2) WITH ORDINALITY AS e(entry, nth)
     )
     INSERT INTO job_input_ranges (job_id, origin, position, next, stop)
     SELECT $1, * FROM json_to_recordset($3) AS r(origin text, position int, next int, stop int)`,
    [update.job.id, toJson(entries.map(({ entry }) => entry)), toJson(rows)],
  )
  for (const origin of new Set(rows.map((row) => row.origin))) addTask(update, inputsTask(origin), null)
  for (const { next, stop } of rows) update.job.inputsTotal += stop - next
  return rows.map(({ origin, next, stop }) => [hostOf(origin), stop - next])
}

/** Gives every start page a row. Those beyond the caps wait in reserve, as skipped. */
export async function addStartPages(
  db: Db,
  update: JobUpdate,
  pages: NewPage[],
  entries: OpenEntry[],
): Promise<Map<string, number>> {
  const perHost = new Map<string, number>()
  for (const { host } of pages) perHost.set(host, (perHost.get(host) ?? 0) + 1)
  for (const [host, size] of await addInputs(db, update, entries))
    perHost.set(host, (perHost.get(host) ?? 0) + size)
  for (const [host, startUrls] of perHost) countersAt(update, host).cap = hostCap(update.job.spec, startUrls)
  for (const page of pages) {
    const isAdmitted = hasRoom(update, page.host)
    addPage(update, isAdmitted ? page : { ...page, reason: CAPPED }, null)
    if (!isAdmitted) update.job.reserves++
  }
  return perHost
}

export async function addStartUrls(
  db: Db,
  update: JobUpdate,
  urls: StartUrl[],
  spreadSeconds: number | null = null,
): Promise<void> {
  const pages = urls.flatMap((entry) => (entry.inputs ? [] : startPage(update.job.spec, entry)))
  const entries = urls.flatMap((entry) => (entry.inputs ? { entry, ranges: splitByOrigin(entry) } : []))
  const perHost = await addStartPages(db, update, pages, entries)
  await addGivenSitemaps(db, update, [...perHost.keys()])
  if (spreadSeconds) await spreadOut(db, update, spreadSeconds, perHost)
}

/** Paces each host by the pages expected there: as many as in the series' last run, or as are known now. */
async function spreadOut(
  db: Db,
  update: JobUpdate,
  spreadSeconds: number,
  startUrls: Map<string, number>,
): Promise<void> {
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
  const goesOn = findsPages(job.spec)
  for (const host of new Set([...update.hosts.keys(), ...(goesOn ? lastRun.keys() : [])])) {
    const counters = countersAt(update, host)
    // Without an earlier run, the cap is the only figure that cannot make the run far too long.
    const expected = goesOn
      ? (lastRun.get(host) ?? counters.cap)
      : Math.min(startUrls.get(host) ?? 0, counters.cap)
    counters.spreadMs = Math.min(
      Math.round((spreadSeconds * 1000) / Math.max(counters.admitted, expected, 1)),
      2e9,
    )
  }
}
