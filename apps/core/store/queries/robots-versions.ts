import type { Db } from '../db/database.ts'
import type { SiteFile } from '../db/generated/client.ts'
import { foundById } from './listing.ts'

export type RobotsVersion = Omit<SiteFile, 'kind' | 'expiresAt'>

export async function robotsVersions({ prisma }: Db, ids: string[]): Promise<RobotsVersion[]> {
  if (ids.length === 0) return []
  return prisma.siteFile.findMany({
    where: { kind: 'robots', id: { in: ids } },
    orderBy: { id: 'asc' },
    omit: { kind: true, expiresAt: true },
  })
}

export function getRobotsVersion(db: Db, id: string): Promise<RobotsVersion> {
  return foundById('version of robots.txt', id, async () => (await robotsVersions(db, [id]))[0])
}
