import { LRUCache } from 'lru-cache'
import { POSSIBLY_SENT } from '../../jobs/task-commit.ts'
import type { Database } from '../../store/db/database.ts'
import type { HostSpan } from '../../store/queries/conduct.ts'
import { loggedJobs } from '../../store/queries/logged-jobs.ts'
import type { LogEntry } from '../../store/queries/packed-entries.ts'
import { hostsSharingLanes, logBefore, logDuring, type Span } from '../../store/queries/request-log.ts'
import { emptyTally, notePossiblySent, noteRequest, settled, type Tally } from '../audit.ts'
import { createRobotsCheck } from './robots-check.ts'
import { createWaits } from './waits.ts'

const HOSTS_AT_ONCE = 250
const MOST_REMEMBERED = 2000

/** Gives a function that finds the rows that a batch of entries names, and remembers the latest. */
function lookUp<Found extends object>(
  column: 'jobId' | 'laneKey',
  load: (keys: string[]) => Promise<[key: string, row: Found][]>,
): (entries: LogEntry[]) => Promise<Map<string | null, Found>> {
  const known = new LRUCache<string, Found>({ max: MOST_REMEMBERED })
  return async (entries) => {
    const found = new Map<string | null, Found>()
    const unknown: string[] = []
    for (const key of new Set(entries.map((entry) => entry[column]))) {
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

function covering(spans: Span[]): Span {
  return spans.reduce((all, { first, last }) => ({
    first: Math.min(all.first, first),
    last: Math.max(all.last, last),
  }))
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
    for (const entry of earlier) if (entry.error !== POSSIBLY_SENT) waits.note(entry)
  }

  const checkRobots = createRobotsCheck(database)
  const jobsOf = lookUp('jobId', async (ids) => (await loggedJobs(database, ids)).map((job) => [job.id, job]))
  const lanesOf = lookUp('laneKey', async (keys) => {
    const lanes = await database.prisma.sharedLane.findMany({ where: { key: { in: keys } } })
    return lanes.map((lane) => [lane.key, lane])
  })
  const tallyOf = (entry: LogEntry): Tally | undefined =>
    jobId === undefined || entry.jobId === jobId ? tallies.get(entry.host) : undefined

  for await (const entries of logDuring(database, watched, sharing, span)) {
    const own = entries.filter(tallyOf)
    const [jobs, lanes] = await Promise.all([jobsOf(own), lanesOf(own), checkRobots(own)])
    for (const entry of entries) {
      const tally = tallyOf(entry)
      // Its times are not known, so it is no part of any other figure.
      if (entry.error === POSSIBLY_SENT) {
        if (tally) notePossiblySent(tally, entry)
        continue
      }
      const lane = lanes.get(entry.laneKey)
      if (tally) noteRequest(tally, entry, { job: jobs.get(entry.jobId), lane }, waits)
      else waits.note(entry)
    }
  }
  return Array.from(tallies.values(), settled)
}
