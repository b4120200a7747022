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
import type { Common, LogEntry } from '../../store/queries/packed-entries.ts'
import { robotsVersions, type RobotsVersion } from '../../store/queries/robots-versions.ts'
import { MOST_EXAMPLES } from '../audit.ts'

export interface RobotsInForce extends Omit<RobotsVersion, 'text'> {
  crawlDelayMs: number | null
  disallowCount: number
  disallows: string[]
}

type ClosingLine = (url: string) => RobotsLine | null

export interface RobotsCheck {
  /** Reads the files that these requests need in a few queries, where `check` would make one for each. */
  load(packs: Common[]): Promise<void>
  /** Sets `closedBy` on the entries of one pack. */
  check(common: Common, entries: LogEntry[]): Promise<void>
}

interface KeptFile {
  /** Null if it is not stored. */
  version: RobotsVersion | null
  byUserAgent: Map<string, ClosingLine>
}

const VERSIONS_AT_ONCE = 100
const MOST_SIFTED_RULES = 200
const LONGEST_CLUE = 40
const MOST_KEPT_CHARACTERS = 16_000_000
/** Checking a long log against a long robots.txt must not keep the API from answering. */
const YIELD_EVERY_MS = 20
const CHECKS_AT_ONCE = 16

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

/** It keeps the files that it has read, up to a limit. */
export function createRobotsCheck(db: Db): RobotsCheck {
  const files = new LRUCache<string, KeptFile>({
    maxSize: MOST_KEPT_CHARACTERS,
    sizeCalculation: ({ version }) => (version?.text.length ?? 0) + 500,
  })
  let yieldedAt = performance.now()

  async function load(packs: Common[]): Promise<void> {
    const unread = new Set(packs.flatMap(({ robotsId: id }) => (id === null || files.has(id) ? [] : id)))
    for await (const version of eachVersion(db, [...unread])) {
      files.set(version.id, { version, byUserAgent: new Map() })
      unread.delete(version.id)
    }
    for (const id of unread) files.set(id, { version: null, byUserAgent: new Map() })
  }

  /** Each request is checked under the name that it was sent with, which may not be today's. */
  async function check(common: Common, entries: LogEntry[]): Promise<void> {
    const { robotsId, userAgent, isErased } = common
    if (robotsId === null || isErased) return
    if (!files.has(robotsId)) await load([common])
    const { version, byUserAgent } = files.get(robotsId)!
    if (!version) return
    const closingLine = byUserAgent.get(userAgent) ?? closingLineIn(rulesFor(version, userAgent))
    byUserAgent.set(userAgent, closingLine)
    for (const [nth, entry] of entries.entries()) {
      if (nth % CHECKS_AT_ONCE === 0 && performance.now() - yieldedAt > YIELD_EVERY_MS) {
        await yieldToEventLoop()
        yieldedAt = performance.now()
      }
      entry.closedBy = closingLine(entry.url)
    }
  }

  return { load, check }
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
