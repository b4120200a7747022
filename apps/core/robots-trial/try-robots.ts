import { refuse } from '../jobs/checks.ts'
import { targetOf } from '../politeness/patterns.ts'
import {
  agentLinesOf,
  checkRobots,
  parseRobots,
  type RobotsLine,
  type RobotsVerdict,
} from '../politeness/robots.ts'
import { crawlerNameIn } from './crawler-name.ts'
import { readingsOf } from './typed-target.ts'

export interface RobotsTrial extends RobotsVerdict {
  agent: string
  group: RobotsLine | null
  path: string
  notes: string[]
  /** In seconds. */
  crawlDelay: number | null
  sitemaps: string[]
}

type AgentLines = ReturnType<typeof agentLinesOf>

function linesFor(name: string, lines: AgentLines): AgentLines {
  return lines.filter(({ agent }) => agent === name.toLowerCase())
}

/** A crawler may have several groups. The one with the deciding rule is given. */
function groupOf(name: string, lines: AgentLines, rule: RobotsLine | null): RobotsLine | null {
  const own = linesFor(name, lines)
  const applying = own.length > 0 ? own : linesFor('*', lines)
  const group = applying.findLast(({ line }) => rule && line < rule.line) ?? applying[0]
  return group ? { line: group.line, text: group.text } : null
}

/** Some crawlers also obey the group of their family, as "Otherbot-Image" may that of "Otherbot". */
function familyNote(name: string, lines: AgentLines): string | undefined {
  if (linesFor(name, lines).length > 0) return undefined
  const family = lines.find(({ agent }) => name.toLowerCase().startsWith(`${agent}-`))
  return (
    family &&
    `The group on line ${family.line} was not used, since a name must match as a whole. This crawler may still obey it.`
  )
}

/** What a robots.txt says of a URL and a crawler as a person typed them, and how those were read. */
export function tryRobots(text: string, typedUrl: string, typedAgent: string): RobotsTrial {
  const lines = agentLinesOf(text)
  const crawler =
    crawlerNameIn(typedAgent, (name) => linesFor(name, lines).length > 0) ??
    refuse("agent must have a crawler's name in it, such as Treadlight")
  const robots = parseRobots(text, crawler.name)
  const readings = readingsOf(typedUrl)
  // In doubt, "allowed" is the worse mistake.
  const target = readings.find(({ url }) => !checkRobots(robots, url).allowed) ?? readings[0]
  const verdict = checkRobots(robots, target.url)
  const path = targetOf(target.url).text
  const notes = [
    crawler.note,
    familyNote(crawler.name, lines),
    target.note,
    path === '/robots.txt' ? 'robots.txt itself is always allowed.' : undefined,
  ]
  return {
    ...verdict,
    agent: crawler.name,
    group: groupOf(crawler.name, lines, verdict.rule),
    path,
    notes: notes.filter((note) => note !== undefined),
    crawlDelay: robots.crawlDelayMs === null ? null : robots.crawlDelayMs / 1000,
    sitemaps: robots.sitemaps,
  }
}
