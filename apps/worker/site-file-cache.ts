import { LRUCache } from 'lru-cache'
import { batched, type BatchLimits } from '../core/batcher.ts'
import type { Clock } from '../core/clock.ts'
import type { SiteFileKind } from '../core/jobs/request.ts'
import { parseTdmRep, type TdmRep } from '../core/politeness/rights.ts'
import { parseRobots, type Robots } from '../core/politeness/robots.ts'
import type { Sql } from '../core/store/db/database.ts'
import { loadSiteFiles, type SiteFile } from '../core/store/hosts/site-files.ts'

export interface Parsed<Rules> extends SiteFile {
  rules: Rules
}

export type RobotsFile = Parsed<Robots>

/** The latest version of an origin's files, fresh or not; null if there has been none. */
export interface SiteFiles {
  robots(origin: string): Promise<RobotsFile | null>
  tdmrep(origin: string): Promise<Parsed<TdmRep> | null>
}

const CACHE_BYTES = 16 * 1024 * 1024
const ENTRY_BYTES = 600
/** Each may have 500 KiB. */
const FILES_AT_ONCE = 32

export function createSiteFiles(
  sql: Sql,
  clock: Clock,
  productToken: string,
  limits: BatchLimits,
): SiteFiles {
  const load = batched(
    (wanted: Pick<SiteFile, 'kind' | 'origin'>[]) => loadSiteFiles(sql, wanted),
    { ...limits, size: FILES_AT_ONCE },
    {
      halves: true,
    },
  )

  function cached<Rules>(
    kind: SiteFileKind,
    parse: (text: string) => Rules,
  ): (origin: string) => Promise<Parsed<Rules> | null> {
    const cache = new LRUCache<string, Parsed<Rules>>({
      maxSize: CACHE_BYTES,
      sizeCalculation: (file) => ENTRY_BYTES + file.text.length * 4,
    })
    return async (origin) => {
      const known = cache.get(origin)
      if (known && known.expiresAt > clock.now()) return known
      // Another worker may have read it since.
      const file = await load({ kind, origin })
      const parsed = file && { ...file, rules: parse(file.text) }
      if (parsed) cache.set(origin, parsed)
      return parsed
    }
  }

  return {
    robots: cached('robots', (text) => parseRobots(text, productToken)),
    tdmrep: cached('tdmrep', parseTdmRep),
  }
}
