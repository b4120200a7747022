import { statSync } from 'node:fs'
import type { Client, RobotsCheck } from '../../client/index.ts'
import { ROBOTS_MAX_BYTES, robotsText } from '../../core/politeness/robots.ts'
import { RequestError } from '../../core/request-error.ts'
import { tryRobots } from '../../core/robots-trial/try-robots.ts'
import { printable } from '../output/columns.ts'
import { withService, type ServiceFlags } from '../connect.ts'
import { checkedUrl } from './crawl-request.ts'
import { EXIT, UsageError } from '../exit-codes.ts'
import { readInput } from '../files.ts'
import { write } from '../output/destination.ts'
import { readUserAgent } from '../../service/user-agent.ts'

export interface RobotsFlags extends ServiceFlags {
  file?: string
  agent?: string
  json?: true
}

/** `reason` says why no line decided, where the site's file could not be read. */
type Verdict = Pick<RobotsCheck, 'allowed' | 'rule' | 'crawlDelay' | 'sitemaps'> &
  Partial<RobotsCheck> & { url: string; reason?: string }

function inSeconds(ms: number | null | undefined): number | null {
  return typeof ms === 'number' ? ms / 1000 : null
}

async function checkFile(file: string, targets: string[], agent: string | undefined): Promise<Verdict[]> {
  const crawler = agent ?? readUserAgent(process.env).productToken
  const text = robotsText(await readInput(file, ROBOTS_MAX_BYTES))
  try {
    return targets.map((url) => ({ url, ...tryRobots(text, url, crawler) }))
  } catch (error) {
    throw error instanceof RequestError ? new UsageError(error.message) : error
  }
}

/** A preflight, since every request to a site has to pass the service's gate. */
async function checkSites(client: Client, urls: string[]): Promise<Verdict[]> {
  const verdicts: Verdict[] = []
  for (const url of urls) {
    const { robots, sitemaps, obstacle } = await client.call('preflight', { body: { url } })
    const { allowed = false, rule = null, crawlDelayMs } = robots ?? {}
    const reason = allowed || rule ? undefined : obstacle?.message
    verdicts.push({ url, allowed, rule, crawlDelay: inSeconds(crawlDelayMs), sitemaps, reason })
  }
  return verdicts
}

function sentenceOf({ url, allowed, rule, crawlDelay, reason, notes = [] }: Verdict): string {
  const why = rule ? `line ${rule.line}: ${rule.text}` : (reason ?? 'no rule matches')
  const delay = crawlDelay === null ? '' : `; Crawl-delay ${crawlDelay} s`
  return printable([`${allowed ? 'allowed' : 'closed '}  ${url}  (${why}${delay})`, ...notes].join('  '))
}

function verdictsOf(targets: string[], flags: RobotsFlags): Promise<Verdict[]> {
  if (flags.file !== undefined) return checkFile(flags.file, targets, flags.agent)
  const [first = ''] = targets
  if (
    /^[^/]+\.txt$/i.test(first) ||
    (/^[./]/.test(first) && statSync(first, { throwIfNoEntry: false })?.isFile())
  ) {
    throw new UsageError(`To check against a saved file, write: --file ${first}`)
  }
  if (flags.agent !== undefined) {
    throw new UsageError('--agent needs --file, since Treadlight visits sites only under its own name.')
  }
  const urls = targets.map(checkedUrl)
  return withService(flags, 'api', (client) => checkSites(client, urls))
}

export async function robots(targets: string[], flags: RobotsFlags): Promise<number> {
  const verdicts = await verdictsOf(targets, flags)
  await write(verdicts.map((verdict) => `${flags.json ? JSON.stringify(verdict) : sentenceOf(verdict)}\n`))
  return verdicts.every(({ allowed }) => allowed) ? EXIT.completed : EXIT.blocked
}
