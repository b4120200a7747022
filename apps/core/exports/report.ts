import type { JobStatus } from '../jobs/outcomes.ts'
import type { JobSpec } from '../jobs/spec.ts'
import type { TermsReview } from '../politeness/policy.ts'
import { checkRobots, parseRobots, productTokenOf, type Robots } from '../politeness/robots.ts'
import { NOTHING_REMOVED, type RedactionCounts } from '../reading/reading.ts'
import type { Db } from '../store/db/database.ts'
import {
  hostSpans,
  logDuring,
  omissionsByHost,
  type HostSpan,
  type Omission,
} from '../store/queries/conduct.ts'
import type { JobView } from '../store/queries/jobs.ts'
import { robotsVersions, type RobotsVersion } from '../store/queries/robots-versions.ts'
import { auditLog, MOST_EXAMPLES, type Audit, type ClosingLine } from './audit.ts'

export interface RobotsInForce extends Omit<RobotsVersion, 'text'> {
  crawlDelayMs: number | null
  disallowCount: number
  disallows: string[]
}

export interface HostConduct extends Audit {
  host: string
  robots: RobotsInForce[]
  closedByRobots: number
  logins: number
  rightsReserved: number
  omissions: Omission[]
  licence: string | null
  terms: TermsReview | null
  personalDataRemoved: RedactionCounts
}

export interface ConductReport extends Pick<JobSpec, 'purpose' | 'personalData' | 'redactSelectors'> {
  jobId: string
  name: string | null
  status: JobStatus
  generatedAt: Date
  userAgent: string
  legalBasis: string | null
  snapshotsKept: boolean
  originalsKept: boolean
  requests: number
  breachCount: number
  hosts: HostConduct[]
}

function rulesFor(version: RobotsVersion, userAgent: string): Robots {
  return parseRobots(version.verdict === 'rules' ? version.text : '', productTokenOf(userAgent))
}

/** Each request is checked under the name that it was sent with, which may not be today's. */
function closingLineIn(versions: RobotsVersion[]): ClosingLine {
  const byId = new Map(versions.map((version) => [version.id, version]))
  const parsed = new Map<string, Robots>()
  return ({ robotsId, userAgent, url }) => {
    const version = byId.get(robotsId ?? '')
    if (!version) return undefined
    const key = `${robotsId} ${userAgent}`
    const robots = parsed.get(key) ?? rulesFor(version, userAgent)
    parsed.set(key, robots)
    const { allowed, rule } = checkRobots(robots, url)
    return allowed ? null : rule
  }
}

function inForce(version: RobotsVersion, userAgent: string): RobotsInForce {
  const { text: _, ...facts } = version
  const { rules, crawlDelayMs } = rulesFor(version, userAgent)
  const closing = rules.filter((rule) => !rule.allows).toSorted((a, b) => a.line - b.line)
  const disallows = closing.slice(0, MOST_EXAMPLES).map((rule) => rule.text)
  return { ...facts, crawlDelayMs, disallowCount: closing.length, disallows }
}

async function hostConduct(
  db: Db,
  context: { jobId: string; userAgent: string },
  span: HostSpan,
  omissions: Omission[],
): Promise<HostConduct> {
  const { notes } = span
  const versions = await robotsVersions(db, [...span.robotsIds, ...(notes.robotsIds ?? [])])
  const audit = await auditLog(logDuring(db, context.jobId, span), closingLineIn(versions))
  const pagesWith = (code: string): number => omissions.find((each) => each.code === code)?.pages ?? 0
  return {
    host: span.host,
    ...audit,
    robots: versions.map((version) => inForce(version, audit.userAgents[0] ?? context.userAgent)),
    closedByRobots: pagesWith('robots_disallowed'),
    logins: pagesWith('login_required'),
    rightsReserved: pagesWith('rights_reserved'),
    omissions,
    licence: notes.licence ?? null,
    terms: notes.terms ?? null,
    personalDataRemoved: { ...NOTHING_REMOVED, ...notes.removed },
  }
}

/** `userAgent` is the current one. It is used only if the job sent no request. */
export async function conductReport(
  db: Db,
  job: JobView,
  { userAgent, now }: { userAgent: string; now: number },
): Promise<ConductReport> {
  const omissions = await omissionsByHost(db, job.id)
  const hosts: HostConduct[] = []
  for (const span of await hostSpans(db, job.id)) {
    hosts.push(await hostConduct(db, { jobId: job.id, userAgent }, span, omissions.get(span.host) ?? []))
  }
  const { purpose, personalData, legalBasis, redactSelectors, snapshots } = job.spec
  return {
    jobId: job.id,
    name: job.name,
    status: job.status,
    generatedAt: new Date(now),
    userAgent: hosts.find((host) => host.requests > 0)?.userAgents[0] ?? userAgent,
    purpose,
    personalData,
    legalBasis: legalBasis ?? null,
    redactSelectors,
    snapshotsKept: snapshots,
    originalsKept: snapshots && personalData === 'keep' && redactSelectors.length === 0,
    requests: hosts.reduce((sum, host) => sum + host.requests, 0),
    breachCount: hosts.reduce((sum, host) => sum + host.breachCount, 0),
    hosts,
  }
}
