import { hostOf } from '../../host-name.ts'
import { keyOf } from '../../keys.ts'
import type { UrlSet } from '../by-url.ts'
import type { Database } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { deleteWhere } from '../retention/batches.ts'
import type { Store } from '../store.ts'
import { eraseCarried, eraseQuotes, eraseSnapshots, eraseVersions } from './pages.ts'
import { eraseRecords } from './records.ts'
import { stopWorkUnderWay } from './under-way.ts'

// Each row that leads to more content is deleted after that content. So an erasure that is cut short can be repeated.

const LINKS_AT_ONCE = 500

function keysOf({ urls }: UrlSet): string[] | undefined {
  return urls?.map((url) => keyOf(url))
}

function byHost(urls: string[]): UrlSet[] {
  const hosts = new Map<string, Set<string>>()
  for (const url of urls) hosts.set(hostOf(url), (hosts.get(hostOf(url)) ?? new Set<string>()).add(url))
  return Array.from(hosts, ([host, own]) => ({ host, urls: [...own] }))
}

/** Hands `erase` the redirects that `where` selects, a batch at a time, and then deletes them. */
async function followRedirects(
  { prisma }: Database,
  where: { host?: string; urlKey?: { in?: string[] }; finalHost?: string; finalKey?: { in?: string[] } },
  erase: (redirects: Row<'Redirect'>[]) => Promise<void>,
): Promise<void> {
  for (;;) {
    const redirects = await prisma.redirect.findMany({ where, take: LINKS_AT_ONCE })
    if (redirects.length === 0) return
    await erase(redirects)
    await prisma.redirect.deleteMany({
      where: { OR: redirects.map(({ urlKey, finalKey }) => ({ urlKey, finalKey })) },
    })
  }
}

/** Erases what the pages that redirected here made of it. They keep the versions that they had from elsewhere. */
function eraseAtRedirectingPages(database: Database, set: UrlSet): Promise<void> {
  return followRedirects(
    database,
    { finalHost: set.host, finalKey: { in: keysOf(set) } },
    async (redirects) => {
      const read = redirects.filter(({ isRead }) => isRead)
      const finalUrls = read.map(({ finalUrl }) => finalUrl)
      for (const pages of byHost(read.map(({ url }) => url))) {
        await eraseVersions(database, pages, { finalUrls })
        await eraseQuotes(database, pages, finalUrls)
        await eraseRecords(database, pages)
      }
    },
  )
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
        await eraseVersions(database, pages, { series })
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
  await eraseAtRedirectingPages(database, set)
}

/** Erases URLs or a whole host, with every place that they have ever redirected to. */
export async function erase(store: Store, set: UrlSet): Promise<void> {
  await eraseContent(store, set)
  await followRedirects(
    store.database,
    { host: set.host, urlKey: { in: keysOf(set) } },
    async (redirects) => {
      for (const targets of byHost(redirects.map(({ finalUrl }) => finalUrl)))
        await eraseContent(store, targets)
    },
  )
}
