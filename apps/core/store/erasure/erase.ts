import { hostOf } from '../../host-name.ts'
import { keyOf } from '../../keys.ts'
import { removeRetiredBases } from '../bodies/deltas/retired-bases.ts'
import { isAmong, type UrlSet } from '../by-url.ts'
import type { Database } from '../db/database.ts'
import type { Prisma } from '../db/generated/client.ts'
import type { Row } from '../db/models.ts'
import { deleteWhere } from '../retention/batches.ts'
import type { Store } from '../store.ts'
import { eraseCarried, eraseSnapshots, eraseVersions, eraseVersionsFrom } from './pages.ts'
import { eraseRecords, eraseRecordsByKey } from './records.ts'
import { eraseRequests } from './requests.ts'
import { stopWorkUnderWay } from './under-way.ts'

// Each row that leads to more content is deleted after that content. So an erasure that is cut short can be repeated.

const LINKS_AT_ONCE = 500

export function keysOf({ urls }: UrlSet): string[] | undefined {
  return urls?.map((url) => keyOf(url))
}

export function byHost(urls: string[]): UrlSet[] {
  const hosts = new Map<string, Set<string>>()
  for (const url of urls) hosts.set(hostOf(url), (hosts.get(hostOf(url)) ?? new Set<string>()).add(url))
  return Array.from(hosts, ([host, own]) => ({ host, urls: [...own] }))
}

/** Hands `erase` the page sources that `where` selects, a batch at a time, and then deletes them. */
async function followSources(
  { prisma }: Database,
  where: Prisma.PageSourceWhereInput,
  erase: (sources: Row<'PageSource'>[]) => Promise<void>,
): Promise<void> {
  for (;;) {
    const sources = await prisma.pageSource.findMany({ where, take: LINKS_AT_ONCE })
    if (sources.length === 0) return
    await erase(sources)
    await prisma.pageSource.deleteMany({
      where: { OR: sources.map(({ host, urlKey, finalKey, key }) => ({ host, urlKey, finalKey, key })) },
    })
  }
}

/** Erases what the pages made of their answers from these sources. */
async function eraseReadFrom(database: Database, sources: Row<'PageSource'>[]): Promise<void> {
  const read = sources.filter(({ isRead }) => isRead)
  await eraseVersionsFrom(database, read)
  await eraseRecordsByKey(database, read)
}

/** Erases the records of the pages to which these carried fields. Their snapshots are their own, and stay. */
async function eraseAtLinkedPages(database: Database, set: UrlSet): Promise<void> {
  const where = { sourceHost: set.host, sourceKey: { in: keysOf(set) } }
  for (;;) {
    const carries = await database.prisma.carry.findMany({ where, take: LINKS_AT_ONCE })
    if (carries.length === 0) return
    for (const series of new Set(carries.map((carry) => carry.series))) {
      for (const pages of byHost(carries.flatMap((carry) => (carry.series === series ? carry.url : [])))) {
        await eraseCarried(database, pages, series)
        await eraseVersions(database, pages, series)
        await eraseRecords(database, pages, series)
      }
    }
    await database.prisma.carry.deleteMany({
      where: { ...where, key: { in: carries.map(({ key }) => key) } },
    })
  }
}

/** Erases what is stored under these URLs, and all that was made from it. */
async function eraseContent(store: Store, set: UrlSet): Promise<void> {
  const { database } = store
  await stopWorkUnderWay(store, set)
  // Cache entries go first, so that no 304 brings the records back meanwhile.
  if (set.urls)
    await deleteWhere(database, 'copies', 'url_key = ANY($1) OR address_key = ANY($1)', [keysOf(set)])
  else await deleteWhere(database, 'copies', 'host = $1', [set.host])
  await eraseCarried(database, set)
  await eraseAtLinkedPages(database, set)
  await eraseSnapshots(database, set)
  await eraseVersions(database, set)
  await eraseRecords(database, set)
  const ledHere = { finalHost: set.host, finalKey: { in: keysOf(set) } }
  await followSources(database, ledHere, (sources) => eraseReadFrom(database, sources))
  await eraseRequests(database, set)
}

/**
 * The final URLs, less those that only stood in for the page. A removed page often leads to a listing or a home page.
 * Where that is watched in its own right, its history is not the removed page's.
 */
export async function ownTargets(database: Database, sources: Row<'PageSource'>[]): Promise<string[]> {
  const targets = sources.map(({ finalUrl }) => finalUrl)
  const { rows: watched } = await database.query<{ url: string; isListing: boolean }>(
    `SELECT url, bool_or((
       SELECT true FROM placements WHERE series_host_id = p.series_host_id AND url_key = p.url_key OFFSET 1 LIMIT 1
     ) IS NOT NULL OR (
       SELECT true FROM series_hosts h JOIN carries c ON c.source_host = h.host
       WHERE h.id = p.series_host_id AND c.source_key = p.url_key LIMIT 1
     ) IS NOT NULL) AS "isListing"
     FROM series_pages p WHERE ${isAmong('url', '$1')} GROUP BY url`,
    [targets],
  )
  const isListing = new Map(watched.map((page) => [page.url, page.isListing]))
  return sources.flatMap(({ finalUrl, isRead }) => {
    const isStandIn = isListing.has(finalUrl) && (isListing.get(finalUrl) || !isRead)
    return isStandIn ? [] : finalUrl
  })
}

/** Erases URLs or a whole host, with the places that they have redirected to. */
export async function erase(store: Store, set: UrlSet): Promise<void> {
  const { database } = store
  await eraseContent(store, set)
  await followSources(database, { host: set.host, urlKey: { in: keysOf(set) } }, async (sources) => {
    for (const targets of byHost(await ownTargets(database, sources))) await eraseContent(store, targets)
    await eraseReadFrom(database, sources)
  })
  // All that are noted, since the URLs' versions that a purge has just deleted may be among them.
  await removeRetiredBases(database)
}
