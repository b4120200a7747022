import { setImmediate as yieldToEventLoop } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import { targetOf } from '../../politeness/patterns.ts'
import {
  checkRobots,
  parseRobots,
  productTokenOf,
  type Robots,
  type RobotsLine,
} from '../../politeness/robots.ts'
import type { Db } from '../../store/db/database.ts'
import type { LogEntry } from '../../store/queries/packed-entries.ts'
import { robotsVersions, type RobotsVersion } from '../../store/queries/robots-versions.ts'
import { MOST_EXAMPLES } from '../audit.ts'

export interface RobotsInForce extends Omit<RobotsVersion, 'text'> {
  crawlDelayMs: number | null
  disallowCount: number
  disallows: string[]
}

/** A request that robots.txt allowed, or the line that closed it. It is left out where it cannot be checked. */
export interface Checked extends LogEntry {
  closedBy?: RobotsLine | null
}

type ClosingLine = (url: string) => RobotsLine | null

interface KeptFile {
  version: RobotsVersion
  byUserAgent: Map<string, ClosingLine>
}

const VERSIONS_AT_ONCE = 100
const MOST_SIFTED_RULES = 200
const LONGEST_CLUE = 40
const MOST_KEPT_CHARACTERS = 16_000_000
/** Checking a long log against a long robots.txt must not keep the API from answering. */
const YIELD_EVERY_MS = 20

function rulesFor(version: RobotsVersion, userAgent: string): Robots {
  return parseRobots(version.verdict === 'rules' ? version.text : '', productTokenOf(userAgent))
}

async function* eachVersion(db: Db, ids: string[]): AsyncGenerator<RobotsVersion> {
  for (let first = 0; first < ids.length; first += VERSIONS_AT_ONCE)
    yield* await robotsVersions(db, ids.slice(first, first + VERSIONS_AT_ONCE))
}

/** Matches every target that a Disallow line does, by the longest piece of plain text in each line. */
function suspectsOf({ rules }: Robots): RegExp | null {
  const closing = rules.filter((rule) => !rule.allows)
  if (closing.length > MOST_SIFTED_RULES) return null
  const clues = closing.map(({ pattern: { prefix, pieces } }) => {
    const longest = pieces.reduce((one, other) => (other.length > one.length ? other : one), prefix)
    return (longest === prefix ? '^' : '') + longest.slice(0, LONGEST_CLUE).replace(/\W/g, '\\$&')
  })
  return new RegExp(clues.join('|'))
}

/** Nearly every logged URL is far from any Disallow line, which one regular expression shows much sooner than the rules. */
function closingLineIn(robots: Robots): ClosingLine {
  const suspects = suspectsOf(robots)
  return (url) => {
    // A logged URL is in its normal form already, so it need not be parsed.
    const path = url.slice(url.indexOf('/', 'https://'.length))
    if (suspects) {
      const { text, withOpenQuery } = targetOf(path)
      if (!suspects.test(text) && (withOpenQuery === text || !suspects.test(withOpenQuery))) return null
    }
    const { allowed, rule } = checkRobots(robots, path)
    return allowed ? null : rule
  }
}

/** Gives a function that sets `closedBy` on a batch of requests. It keeps the files that it has read, up to a limit. */
export function createRobotsCheck(db: Db): (entries: Checked[]) => Promise<void> {
  const files = new LRUCache<string, KeptFile>({
    maxSize: MOST_KEPT_CHARACTERS,
    sizeCalculation: ({ version }) => version.text.length + 500,
  })
  let yieldedAt = performance.now()

  /** Each request is checked under the name that it was sent with, which may not be today's. */
  async function check({ version, byUserAgent }: KeptFile, entries: Checked[]): Promise<void> {
    for (const entry of entries) {
      if (performance.now() - yieldedAt > YIELD_EVERY_MS) {
        await yieldToEventLoop()
        yieldedAt = performance.now()
      }
      let closingLine = byUserAgent.get(entry.userAgent)
      if (!closingLine) {
        closingLine = closingLineIn(rulesFor(version, entry.userAgent))
        byUserAgent.set(entry.userAgent, closingLine)
      }
      entry.closedBy = closingLine(entry.url)
    }
  }

  return async (entries) => {
    const byVersion = new Map<string, Checked[]>()
    for (const entry of entries) {
      if (entry.robotsId === null || entry.isErased) continue
      const others = byVersion.get(entry.robotsId)
      if (others) others.push(entry)
      else byVersion.set(entry.robotsId, [entry])
    }
    const unread: string[] = []
    for (const [id, own] of byVersion) {
      const file = files.get(id)
      if (file) await check(file, own)
      else unread.push(id)
    }
    for await (const version of eachVersion(db, unread)) {
      const file = { version, byUserAgent: new Map<string, ClosingLine>() }
      files.set(version.id, file)
      await check(file, byVersion.get(version.id) ?? [])
    }
  }
}

function inForce(version: RobotsVersion, userAgent: string): RobotsInForce {
  const { text: _, ...facts } = version
  const { rules, crawlDelayMs } = rulesFor(version, userAgent)
  const closing = rules.filter((rule) => !rule.allows).toSorted((a, b) => a.line - b.line)
  // A copy, since a line that is cut from the file would keep all of it in memory.
  const disallows = structuredClone(closing.slice(0, MOST_EXAMPLES).map((rule) => rule.text))
  return { ...facts, crawlDelayMs, disallowCount: closing.length, disallows }
}

/** For each host, what its versions of robots.txt said to its User-Agent, oldest first. */
export async function robotsInForce(
  db: Db,
  hosts: { robotsIds: string[]; userAgent: string }[],
): Promise<RobotsInForce[][]> {
  const agents = new Map(hosts.flatMap(({ robotsIds, userAgent }) => robotsIds.map((id) => [id, userAgent])))
  const found = new Map<string, RobotsInForce>()
  for await (const version of eachVersion(db, [...agents.keys()]))
    found.set(version.id, inForce(version, agents.get(version.id) ?? ''))
  return hosts.map(({ robotsIds }) => [...new Set(robotsIds)].toSorted().flatMap((id) => found.get(id) ?? []))
}
