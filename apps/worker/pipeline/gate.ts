import { setImmediate as yieldToEventLoop } from 'node:timers/promises'
import type { Reason, SkipCode } from '../../core/jobs/outcomes.ts'
import { sentUrlOf, type CrawlRequest, type SiteFileKind } from '../../core/jobs/request.ts'
import { GIVE_UP_MS } from '../../core/politeness/pace.ts'
import type { Work } from '../../core/politeness/pattern-index.ts'
import { reservedBeforeRequest } from '../../core/politeness/rights.ts'
import { checkRobots } from '../../core/politeness/robots.ts'
import type { LeasedHost } from '../../core/store/hosts/leases.ts'
import type { RobotsFile } from '../site-file-cache.ts'
import type { JobAtHost } from './context.ts'

/** Why a request may not be sent. */
export type Denial =
  /** The gate cannot decide until this file has been fetched. */
  | { kind: 'needs_file'; file: SiteFileKind; origin: string }
  /** For every URL of the host, or of the origin if one is given. */
  | { kind: 'host_closed'; reason: Reason<SkipCode>; origin?: string; robots: RobotsFile | null }
  | { kind: 'url_closed'; reason: Reason<SkipCode>; robots: RobotsFile }

export type Permission = { kind: 'allowed'; robots: RobotsFile | null } | Denial

/** Why nothing at all may be sent to the host, or null. */
export function hostClosure(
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

/** A hold applies to the whole lane, so one that is too long to wait for also closes the lane's other hosts. */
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
export function robotsClosure(
  robots: RobotsFile,
  url: string,
  work: Work,
): Reason<'robots_disallowed'> | null {
  const { allowed, rule } = checkRobots(robots.rules, url, work)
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

async function permissionFor(
  request: CrawlRequest,
  { crawler, job, host }: JobAtHost,
  work: Work,
): Promise<Permission> {
  const { store, siteFiles } = crawler
  const { kind } = request
  const url = sentUrlOf(request)
  const now = store.clock.now()
  const closure = hostClosure(host, now)
  if (closure) return { kind: 'host_closed', reason: closure, robots: null }

  const { origin } = new URL(url)
  const robots = await siteFiles.robots(origin)
  const isFresh = robots !== null && robots.expiresAt > now
  // RFC 9309 §2.3.1.2: robots.txt's own redirects are followed, wherever they lead.
  if (kind === 'robots') return { kind: 'allowed', robots }
  if (!isFresh) return { kind: 'needs_file', file: 'robots', origin }

  const whole = originClosure(robots, host)
  if (whole) return { kind: 'host_closed', reason: whole, origin, robots }
  const closed = robotsClosure(robots, url, work)
  if (closed) return { kind: 'url_closed', reason: closed, robots }
  if (kind !== 'page' || host.policy.licence) return { kind: 'allowed', robots }

  const rights = { url, purpose: job.spec.purpose, robots: robots.rules, tdmRep: null }
  let reserved = reservedBeforeRequest(rights, work)
  if (!reserved) {
    const tdmrep = await siteFiles.tdmrep(origin)
    if (!tdmrep || tdmrep.expiresAt <= now) return { kind: 'needs_file', file: 'tdmrep', origin }
    reserved = reservedBeforeRequest({ ...rights, robots: null, tdmRep: tdmrep.rules }, work)
  }
  return reserved
    ? { kind: 'url_closed', reason: { code: 'rights_reserved', message: reserved }, robots }
    : { kind: 'allowed', robots }
}

/** A millisecond or two of matching. */
const MUCH_WORK = 200_000

/** Says whether a request may be sent. When it may be sent is decided in wait.ts. */
export async function checkGate(request: CrawlRequest, at: JobAtHost): Promise<Permission> {
  const work = { done: 0 }
  const permission = await permissionFor(request, at, work)
  // Closed URLs are checked in runs, with nothing else in between that lets the process answer a call.
  if (work.done > MUCH_WORK) await yieldToEventLoop()
  return permission
}
