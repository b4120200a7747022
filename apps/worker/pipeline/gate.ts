import type { Reason, SkipCode } from '../../core/jobs/outcomes.ts'
import type { NewTask, SiteFileKind } from '../../core/jobs/task.ts'
import { GIVE_UP_MS } from '../../core/politeness/pace.ts'
import { reservedBeforeRequest } from '../../core/politeness/rights.ts'
import { checkRobots, type Robots } from '../../core/politeness/robots.ts'
import type { LeasedHost } from '../../core/store/hosts/leases.ts'
import type { Crawler } from '../crawler.ts'
import type { Plan } from '../job-options.ts'
import type { Parsed } from './site-files.ts'

export type RobotsFile = Parsed<Robots>

/** Whether a request may be sent at all. When it may be sent is the pace's to say. */
export type Permission =
  | { kind: 'open'; robots: RobotsFile | null }
  | { kind: 'needs'; file: SiteFileKind; origin: string }
  /** For every URL of the host, or of the origin if one is given. */
  | { kind: 'host_closed'; reason: Reason<SkipCode>; origin?: string; robots: RobotsFile | null }
  | { kind: 'url_closed'; reason: Reason<SkipCode>; robots: RobotsFile }

/** Why nothing at all may be sent to the host, or null. */
export function closureOf(
  { host, policy, wall, holdUntil }: LeasedHost,
  now: number,
): Reason<SkipCode> | null {
  if (policy.doNotCrawl || policy.terms?.verdict === 'forbids') {
    const why = policy.doNotCrawl ? 'it is marked do-not-crawl' : 'its terms were found to forbid crawling'
    return { code: 'do_not_crawl', message: `Nothing is sent to ${host}: ${why} in its policy.` }
  }
  if (wall) return blockedReason(host, wall.evidence)
  if (holdUntil !== null && holdUntil - now > GIVE_UP_MS) {
    const until = new Date(holdUntil).toISOString()
    return { code: 'host_unavailable', message: `${host} asked to be left alone until ${until}.` }
  }
  return null
}

/** A hold is the whole lane's, so one that no job waits for also closes the lane's other hosts. */
export function laneClosure(hosts: Iterable<LeasedHost>, now: number): Reason<SkipCode> | null {
  for (const { host, lane, holdUntil } of hosts) {
    if (holdUntil === null || holdUntil - now <= GIVE_UP_MS) continue
    const until = new Date(holdUntil).toISOString()
    const message = `${host}, which shares the lane ${lane}, asked to be left alone until ${until}.`
    return { code: 'host_unavailable', message }
  }
  return null
}

export function blockedReason(host: string, evidence: string): Reason<'host_blocked'> {
  return {
    code: 'host_blocked',
    message: `${host} put up a wall, and is left alone until a person lifts the block. ${evidence}`,
  }
}

/** Why robots.txt closes the URL, or null. */
export function robotsClosure(robots: RobotsFile, url: string): Reason<'robots_disallowed'> | null {
  const { allowed, rule } = checkRobots(robots.rules, url)
  if (allowed) return null
  return {
    code: 'robots_disallowed',
    message: `Line ${rule?.line} of ${robots.origin}/robots.txt closes it: ${rule?.text}`,
  }
}

function originClosure(robots: RobotsFile, host: LeasedHost): Reason<SkipCode> | null {
  if (robots.verdict === 'forbidden' && host.policy.robotsForbidden !== 'allow') {
    const message =
      `${robots.origin}/robots.txt answered ${robots.httpStatus}, which we take as closing the site. ` +
      'If it answers so for any missing file, set robotsForbidden to "allow" in the host\'s policy.'
    return { code: 'robots_disallowed', message }
  }
  const delayMs = robots.rules.crawlDelayMs ?? 0
  if (delayMs <= GIVE_UP_MS) return null
  const message = `${robots.origin}/robots.txt asks for a Crawl-delay of ${delayMs / 1000} s, and a job waits an hour at most.`
  return { code: 'host_unavailable', message }
}

/** The pause is the host's, so one origin's Crawl-delay also holds for its other schemes and ports. */
export function rememberCrawlDelay({ memory }: LeasedHost, robots: RobotsFile, now: number): void {
  const ms = robots.rules.crawlDelayMs ?? 0
  // No job waits that long, and it must not keep a later robots.txt from being read.
  if (ms > GIVE_UP_MS) return
  const known = memory.crawlDelay
  if (known && known.origin !== robots.origin && known.until > now && known.ms >= ms) return
  memory.crawlDelay = ms > 0 ? { ms, origin: robots.origin, until: robots.expiresAt + GIVE_UP_MS } : undefined
}

/** The one gate: no request is sent without an `open` from here. */
export async function askGate(
  { store, siteFiles }: Crawler,
  host: LeasedHost,
  plan: Plan,
  request: Pick<NewTask, 'url'> & { kind: NewTask['kind'] | 'resource' },
): Promise<Permission> {
  const now = store.clock.now()
  const closure = closureOf(host, now)
  if (closure) return { kind: 'host_closed', reason: closure, robots: null }

  const { url, kind } = request
  const { origin } = new URL(url)
  const robots = await siteFiles.robots(origin)
  const isFresh = robots !== null && robots.expiresAt > now
  if (robots) rememberCrawlDelay(host, robots, now)
  // RFC 9309 §2.3.1.2: robots.txt's own redirects are followed, wherever they lead.
  if (kind === 'robots') return { kind: 'open', robots: null }
  if (!isFresh) return { kind: 'needs', file: 'robots', origin }

  const whole = originClosure(robots, host)
  if (whole) return { kind: 'host_closed', reason: whole, origin, robots }
  const closed = robotsClosure(robots, url)
  if (closed) return { kind: 'url_closed', reason: closed, robots }
  if (kind !== 'page' || host.policy.licence) return { kind: 'open', robots }

  const rights = { url, purpose: plan.spec.purpose, robots: robots.rules, tdmRep: null }
  let reserved = reservedBeforeRequest(rights)
  if (!reserved) {
    const tdmrep = await siteFiles.tdmrep(origin)
    if (!tdmrep || tdmrep.expiresAt <= now) return { kind: 'needs', file: 'tdmrep', origin }
    reserved = reservedBeforeRequest({ ...rights, tdmRep: tdmrep.rules })
  }
  return reserved
    ? { kind: 'url_closed', reason: { code: 'rights_reserved', message: reserved }, robots }
    : { kind: 'open', robots }
}
