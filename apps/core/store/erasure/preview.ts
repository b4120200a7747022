import { hostOf } from '../../host-name.ts'
import { OPEN_STATUSES } from '../../jobs/outcomes.ts'
import type { UrlSet } from '../by-url.ts'
import type { Database, Sql } from '../db/database.ts'
import { countStored, MOST_COUNTED, MOST_LISTED, type SeriesRecords, type Stored } from './count-stored.ts'
import { byHost, keysOf, ownTargets } from './erase.ts'
import { schedulesAt, type ScheduleAtHost } from './schedules-at.ts'

export interface ErasurePreview extends UrlSet, Stored {
  records: number
  otherUrls: string[]
  otherUrlCount: number
  dependentPages: number
  schedules: Omit<ScheduleAtHost, 'total'>[]
  scheduleCount: number
  openJobs: number
  isHostClosed: boolean
}

function isOutside({ host, urls }: UrlSet): (url: string) => boolean {
  return (url) => (urls ? !urls.includes(url) : hostOf(url) !== host)
}

/** Where the set has redirected to, and its further pages. */
async function erasedWith(database: Database, set: UrlSet): Promise<string[]> {
  const { host, urls } = set
  const sources = await database.prisma.pageSource.findMany({
    where: urls ? { host, urlKey: { in: keysOf(set) } } : { host, finalHost: { not: host } },
    take: MOST_COUNTED,
  })
  return [...new Set(await ownTargets(database, sources))].filter(isOutside(set))
}

/** The pages that read their records from the set by a redirect, and those to which it carried fields. */
async function pagesFedBy(
  { prisma }: Database,
  set: UrlSet,
): Promise<Record<'redirecting' | 'linked', string[]>> {
  const some = { select: { url: true }, take: MOST_COUNTED }
  const keys = { in: keysOf(set) }
  const sources = await prisma.pageSource.findMany({
    where: { finalHost: set.host, finalKey: keys, isRead: true },
    ...some,
  })
  const carries = await prisma.carry.findMany({ where: { sourceHost: set.host, sourceKey: keys }, ...some })
  return { redirecting: sources.map(({ url }) => url), linked: carries.map(({ url }) => url) }
}

function sumOf<Key extends string>(rows: Record<Key, number>[], key: Key): number {
  return rows.reduce((sum, row) => sum + row[key], 0)
}

function bySeries(counts: SeriesRecords[]): SeriesRecords[] {
  const totals = new Map<string, number>()
  for (const { series, records } of counts) totals.set(series, (totals.get(series) ?? 0) + records)
  return Array.from(totals, ([series, records]) => ({ series, records }))
    .filter(({ records }) => records > 0)
    .sort((one, other) => other.records - one.records)
}

async function countAll(sql: Sql, sets: UrlSet[]): Promise<Stored & { records: number }> {
  const counts: Stored[] = []
  for (const set of sets.slice(0, MOST_LISTED)) counts.push(await countStored(sql, set))
  const series = bySeries(counts.flatMap((count) => count.series))
  return {
    snapshots: sumOf(counts, 'snapshots'),
    pageVersions: sumOf(counts, 'pageVersions'),
    requests: sumOf(counts, 'requests'),
    records: sumOf(series, 'records'),
    series: series.slice(0, MOST_LISTED),
    isWhole: sets.length <= MOST_LISTED && counts.every(({ isWhole }) => isWhole),
  }
}

async function stateOfHost(
  sql: Sql,
  host: string,
): Promise<Pick<ErasurePreview, 'openJobs' | 'isHostClosed'>> {
  const { rows } = await sql.query<Pick<ErasurePreview, 'openJobs' | 'isHostClosed'>>(
    `SELECT (SELECT count(*)::int FROM job_hosts h JOIN jobs j ON j.id = h.job_id
             WHERE h.host = $1 AND h.open AND j.status = ANY($2)) AS "openJobs",
       EXISTS (SELECT FROM hosts WHERE host = $1
               AND (policy ->> 'doNotCrawl' = 'true' OR policy #>> '{terms,verdict}' = 'forbids')) AS "isHostClosed"`,
    [host, OPEN_STATUSES],
  )
  return rows[0]!
}

/** What `erase` would take, and what could fetch it again. It changes nothing. */
export async function previewErasure(database: Database, set: UrlSet): Promise<ErasurePreview> {
  const { host, urls } = set
  const others = await erasedWith(database, set)
  const stored = await countAll(database, urls ? byHost([...urls, ...others]) : [set, ...byHost(others)])
  const { redirecting, linked } = await pagesFedBy(database, set)
  const dependent = new Set([...redirecting, ...linked].filter(isOutside(set)))
  const schedules = await schedulesAt(database, set, [...others, ...redirecting])
  return {
    ...set,
    ...stored,
    otherUrls: others.slice(0, MOST_LISTED),
    otherUrlCount: others.length,
    dependentPages: dependent.size,
    isWhole: stored.isWhole && [others, redirecting, linked].every(({ length }) => length < MOST_COUNTED),
    schedules: schedules.map(({ total: _total, ...schedule }) => schedule),
    scheduleCount: schedules[0]?.total ?? 0,
    ...(await stateOfHost(database, host)),
  }
}
