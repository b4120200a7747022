import { LRUCache } from 'lru-cache'
import type { Database } from '../../store/db/database.ts'
import type { HostSpan } from '../../store/queries/conduct.ts'
import { loggedJobs } from '../../store/queries/logged-jobs.ts'
import { entriesOf, type Common, type LogEntry, type Pack } from '../../store/queries/packed-entries.ts'
import { hostsSharingLanes, logBefore, logDuring, type Span } from '../../store/queries/request-log.ts'
import { emptyTally, noteEntry, settled, type Setting, type Tally } from '../audit.ts'
import { createRobotsCheck } from './robots-check.ts'
import { createScrapeCounter } from './scrape-counter.ts'
import { createWaits } from './waits.ts'

const HOSTS_AT_ONCE = 250
const MOST_REMEMBERED = 2000

/** Gives a function that finds the rows that some packs name, and remembers the latest. */
function lookUp<Found extends object>(
  column: 'jobId' | 'laneKey',
  load: (keys: string[]) => Promise<[key: string, row: Found][]>,
): (packs: Pack[]) => Promise<Map<string | null, Found>> {
  const known = new LRUCache<string, Found>({ max: MOST_REMEMBERED })
  return async (packs) => {
    const found = new Map<string | null, Found>()
    const unknown: string[] = []
    for (const key of new Set(packs.map((pack) => pack[column]))) {
      const row = key === null ? undefined : known.get(key)
      if (row) found.set(key, row)
      else if (key !== null) unknown.push(key)
    }
    for (const [key, row] of unknown.length > 0 ? await load(unknown) : []) {
      known.set(key, row)
      found.set(key, row)
    }
    return found
  }
}

function byStart(one: LogEntry, other: LogEntry): number {
  return one.start - other.start
}

function covering(spans: Span[]): Span {
  return spans.reduce((all, { first, last }) => ({
    first: Math.min(all.first, first),
    last: Math.max(all.last, last),
  }))
}

/** Only hosts that share lanes need to be in order with one another. The others are much quicker to walk one by one. */
function hostByHost(batch: Pack[], sharing: Set<string>): Iterable<Pack[]> {
  const groups = new Map<string, Pack[]>()
  for (const pack of batch) {
    const key = sharing.has(pack.host) ? '' : pack.host
    if (!groups.get(key)?.push(pack)) groups.set(key, [pack])
  }
  return groups.values()
}

/**
 * Walks the log once, and gives a tally for each of `hosts`: of one job's requests, or of all.
 * Each is checked against every job's requests, also those before the span and those to the other hosts of its lane.
 */
export async function walkLog(database: Database, hosts: HostSpan[], jobId?: string): Promise<Tally[]> {
  const tallies = new Map(hosts.map(({ host }) => [host, emptyTally(host)]))
  const spans = hosts.flatMap(({ span }) => span ?? [])
  if (spans.length === 0) return Array.from(tallies.values(), settled)
  const span = covering(spans)
  const asked = hosts.flatMap((each) => (each.span ? each.host : []))
  const sharing = await hostsSharingLanes(database, asked)
  const watched = [...new Set([...asked, ...sharing])]

  const waits = createWaits()
  for (let first = 0; first < watched.length; first += HOSTS_AT_ONCE) {
    const earlier = await logBefore(database, watched.slice(first, first + HOSTS_AT_ONCE), span)
    for (const entry of earlier.flatMap(entriesOf).toSorted(byStart)) noteEntry(entry, undefined, waits)
  }

  const robots = createRobotsCheck(database)
  const jobsOf = lookUp('jobId', async (ids) => (await loggedJobs(database, ids)).map((job) => [job.id, job]))
  const lanesOf = lookUp('laneKey', async (keys) => {
    const lanes = await database.prisma.sharedLane.findMany({ where: { key: { in: keys } } })
    return lanes.map((lane) => [lane.key, lane])
  })
  const countNewScrapes = createScrapeCounter()
  const isOwn = (pack: Pack): boolean =>
    (jobId === undefined || pack.jobId === jobId) && tallies.has(pack.host)

  for await (const batch of logDuring(database, watched, span, jobId)) {
    const own = batch.filter(isOwn)
    const [jobs, lanes] = await Promise.all([jobsOf(own), lanesOf(own), robots.load(own)])
    for (const packs of hostByHost(batch, sharing)) {
      const settings = new Map<Common, Setting>()
      const entries: LogEntry[] = []
      for (const pack of packs) {
        const unpacked = entriesOf(pack)
        for (const entry of unpacked) entries.push(entry)
        if (!isOwn(pack)) continue
        await robots.check(pack, unpacked)
        settings.set(pack, {
          tally: tallies.get(pack.host)!,
          job: jobs.get(pack.jobId),
          lane: lanes.get(pack.laneKey),
          newScrapes: countNewScrapes(pack),
          use: null,
        })
      }
      for (const entry of entries.toSorted(byStart)) noteEntry(entry, settings.get(entry.common), waits)
    }
  }
  return Array.from(tallies.values(), settled)
}
