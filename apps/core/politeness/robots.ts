import { matchesIn, type Work } from './pattern-index.ts'
import { compilePattern, targetOf, type Pattern } from './patterns.ts'
import { LONGEST_WAIT_MS } from './retry-after.ts'

export { ROBOTS_MAX_BYTES, robotsText } from './robots-text.ts'

export interface RobotsLine {
  /** Counted from 1. */
  line: number
  /** As written, without its comment. */
  text: string
}

interface Rule extends RobotsLine {
  allows: boolean
  pattern: Pattern
}

export interface UsageLine extends RobotsLine {
  field: 'content-signal' | 'content-usage'
  /** A line without a path covers the whole site. */
  pattern: Pattern
  preferences: string
}

/** What one robots.txt says to one crawler. Plain JSON. */
export interface Robots {
  /** In order of precedence, so the first that matches decides. */
  rules: Rule[]
  crawlDelayMs: number | null
  /** As written, so one may be relative. */
  sitemaps: string[]
  usage: UsageLine[]
}

export interface RobotsVerdict {
  allowed: boolean
  rule: RobotsLine | null
}

type Field = 'user-agent' | 'allow' | 'disallow' | 'sitemap' | 'crawl-delay' | UsageLine['field']

interface RobotsRecord extends RobotsLine {
  field: Field
  value: string
}

// Misspellings are read as they were meant: ignoring one would open what its author closed.
const SPELLINGS: Record<Field, string[]> = {
  'user-agent': ['useragent'],
  allow: ['allow'],
  disallow: ['disallow', 'dissallow', 'dissalow', 'disalow', 'diasllow', 'disallaw'],
  sitemap: ['sitemap'],
  'crawl-delay': ['crawldelay'],
  'content-signal': ['contentsignal', 'contentsignals'],
  'content-usage': ['contentusage'],
}
const FIELDS = new Map(
  Object.entries(SPELLINGS).flatMap(([field, names]) => names.map((name) => [name, field as Field] as const)),
)

const WITH_COLON = /^[ \t\u00a0]*([a-z][a-z _-]{0,30})[ \t]*:/i
const WITHOUT_COLON = /^[ \t]*([a-z-]{1,30})[ \t]+(?=\S+\s*$)/i

function* recordsOf(text: string): Generator<RobotsRecord> {
  let line = 0
  for (const written of text.replace(/^\uFEFF+/, '').split(/\r\n|\r|\n/)) {
    line++
    const comment = written.indexOf('#')
    const content = comment < 0 ? written : written.slice(0, comment)
    const [lead, name] = WITH_COLON.exec(content) ?? WITHOUT_COLON.exec(content) ?? []
    const field = FIELDS.get(name?.toLowerCase().replace(/[ _-]/g, '') ?? '')
    if (lead && field) yield { line, text: content.trim(), field, value: content.slice(lead.length).trim() }
  }
}

/** The name that robots.txt knows a crawler by: `Treadlight` for `Treadlight/1.0 (+https://…)`. */
export function productTokenOf(userAgent: string): string {
  return /^[\w-]*/.exec(userAgent.trim())?.[0] ?? ''
}

function agentOf(value: string): string {
  return /^\*(?:\s|$)/.test(value) ? '*' : productTokenOf(value).toLowerCase()
}

/**
 * The records of every group that names `agent`, or null if none does. Only a rule ends a group's list of
 * agents (RFC 9309 §2.2.4). Crawl-delay and Content-Signal are no rules, so a Disallow after the next agent is
 * ours too. They belong to the agents directly above them: otherwise a delay meant for the next crawler in the
 * file would become ours.
 */
function recordsFor(agent: string, records: RobotsRecord[]): RobotsRecord[] | null {
  const taken: RobotsRecord[] = []
  let named = false
  let inGroup = false
  let directlyAbove = false
  let afterRule = false
  let afterAgent = false
  for (const record of records) {
    if (record.field === 'sitemap') continue
    if (record.field === 'user-agent') {
      const isOurs = agentOf(record.value) === agent
      inGroup = isOurs || (inGroup && !afterRule)
      directlyAbove = isOurs || (directlyAbove && afterAgent)
      named ||= isOurs
      afterRule = false
    } else if (isRule(record)) {
      if (inGroup) taken.push(record)
      afterRule = true
    } else if (directlyAbove) {
      taken.push(record)
    }
    afterAgent = record.field === 'user-agent'
  }
  return named ? taken : null
}

function isPathRule({ field }: RobotsRecord): boolean {
  return field === 'allow' || field === 'disallow'
}

/** draft-ietf-aipref-attach adds Content-Usage to the RFC's rules. */
function isRule(record: RobotsRecord): boolean {
  return isPathRule(record) || record.field === 'content-usage'
}

function rulesOf(records: RobotsRecord[]): Rule[] {
  return records
    .filter((record) => isPathRule(record) && record.value !== '')
    .map(({ line, text, field, value }) => ({
      line,
      text,
      allows: field === 'allow',
      pattern: compilePattern(value),
    }))
    .sort(
      (one, other) => other.pattern.length - one.pattern.length || Number(other.allows) - Number(one.allows),
    )
}

function crawlDelayOf(records: RobotsRecord[]): number | null {
  let longest: number | null = null
  for (const { field, value } of records) {
    if (field !== 'crawl-delay') continue
    const seconds = Number.parseFloat(value.replace(',', '.'))
    if (seconds >= 0) longest = Math.max(longest ?? 0, Math.min(Math.round(seconds * 1000), LONGEST_WAIT_MS))
  }
  return longest
}

function usageOf(records: RobotsRecord[]): UsageLine[] {
  return records.flatMap(({ line, text, field, value }) => {
    if (field !== 'content-signal' && field !== 'content-usage') return []
    const path = /^\/\S*/.exec(value)?.[0] ?? ''
    return { line, text, field, pattern: compilePattern(path), preferences: value.slice(path.length).trim() }
  })
}

/** The `User-agent` lines, each with the name that it stands for: in lower case, or `*`. */
export function agentLinesOf(text: string): (RobotsLine & { agent: string })[] {
  return [...recordsOf(text)]
    .filter(({ field }) => field === 'user-agent')
    .map(({ line, text, value }) => ({ line, text, agent: agentOf(value) }))
}

export function parseRobots(text: string, productToken: string): Robots {
  const records = [...recordsOf(text)]
  const agent = agentOf(productToken)
  const ours = (agent === '' ? null : recordsFor(agent, records)) ?? recordsFor('*', records) ?? []
  // Rules above the first group apply to no crawler (§2.2.2); a delay or a reservation there is meant for all.
  const firstGroup = records.findIndex(({ field }) => field === 'user-agent')
  const ungrouped = firstGroup < 0 ? records : records.slice(0, firstGroup)
  const ourUsage = usageOf(ours)
  const sitemaps = records.filter(({ field, value }) => field === 'sitemap' && value !== '')
  return {
    rules: rulesOf(ours),
    crawlDelayMs: crawlDelayOf(ours) ?? crawlDelayOf(ungrouped),
    sitemaps: [...new Set(sitemaps.map(({ value }) => value))],
    usage: ourUsage.length > 0 ? ourUsage : usageOf(ungrouped),
  }
}

const TOO_MANY_WILDCARDS = '(too many wildcard rules to check a URL this long)'

export function checkRobots(robots: Robots, url: string, work?: Work): RobotsVerdict {
  if (robots.rules.length === 0) return { allowed: true, rule: null }
  const target = targetOf(url)
  if (target.text === '/robots.txt') return { allowed: true, rule: null }
  const [first] = matchesIn(robots.rules, target, work)
  if (!first) return { allowed: true, rule: null }
  const { allows, line, text } = first.entry
  return first.isTooCostly
    ? { allowed: false, rule: { line, text: TOO_MANY_WILDCARDS } }
    : { allowed: allows, rule: { line, text } }
}
