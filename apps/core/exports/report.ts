import type { JobStatus } from '../jobs/outcomes.ts'
import type { JobSpec } from '../jobs/spec.ts'
import type { TermsReview } from '../politeness/policy.ts'
import { NOTHING_REMOVED, type RedactionCounts } from '../reading/reading.ts'
import type { Database } from '../store/db/database.ts'
import type { Row } from '../store/db/models.ts'
import {
  hostsAsked,
  hostsOfJob,
  omissionsByHost,
  type Omission,
  type ReportScope,
} from '../store/queries/conduct.ts'
import type { JobView } from '../store/queries/jobs.ts'
import { lastLogCut } from '../store/queries/request-log.ts'
import { MOST_EXAMPLES, type Audit, type Use } from './audit.ts'
import { robotsInForce, type RobotsInForce } from './conduct/robots-check.ts'
import { walkLog } from './conduct/walk-log.ts'
import { jobWarnings, periodWarnings, type ReportWarning } from './conduct/warnings.ts'

export const MOST_HOSTS = 1000

/** What both reports say of a host. */
export interface HostReport extends Audit {
  robots: RobotsInForce[]
  personalDataRemoved: RedactionCounts | null
}

/** What both reports say at the top. */
export interface Report<Host extends HostReport = HostReport> {
  generatedAt: Date
  requests: number
  breachCount: number
  warnings: ReportWarning[]
  hosts: Host[]
}

export interface HostConduct extends HostReport {
  closedByRobots: number
  logins: number
  rightsReserved: number
  omissions: Omission[]
  licence: string | null
  terms: TermsReview | null
  personalDataRemoved: RedactionCounts
}

export interface ConductReport
  extends Report<HostConduct>, Pick<JobSpec, 'purpose' | 'personalData' | 'redactSelectors'> {
  jobId: string
  name: string | null
  status: JobStatus
  userAgent: string
  legalBasis: string | null
  snapshotsKept: boolean
  originalsKept: boolean
}

export interface HostInPeriod extends HostReport {
  robotsCount: number
  uses: Use[]
}

export interface PeriodReport extends Report<HostInPeriod> {
  host: string | null
  from: Date | null
  to: Date | null
  logWholeSince: Date | null
  logCutBy: Row<'LogCut'>['cause'] | null
  nextAfter: string | null
}

function totals(hosts: Audit[], now: number): Pick<Report, 'generatedAt' | 'requests' | 'breachCount'> {
  return {
    generatedAt: new Date(now),
    requests: hosts.reduce((sum, host) => sum + host.requests, 0),
    breachCount: hosts.reduce((sum, host) => sum + host.breachCount, 0),
  }
}

/** How one job behaved. `userAgent` is the current one. It is used only if the job sent no request. */
export async function conductReport(
  database: Database,
  job: JobView,
  { userAgent, now }: { userAgent: string; now: number },
): Promise<ConductReport> {
  const omissionsAt = await omissionsByHost(database, job)
  const taken = await hostsOfJob(database, job.id)
  const tallies = await walkLog(database, taken, job.id)
  const robots = await robotsInForce(
    database,
    tallies.map(({ audit, robotsIds }, index) => ({
      robotsIds: [...robotsIds, ...(taken[index]!.notes.robotsIds ?? [])],
      userAgent: audit.userAgents[0] ?? userAgent,
    })),
  )
  const hosts = taken.map(({ host, notes }, index): HostConduct => {
    const omissions = omissionsAt.get(host) ?? []
    const pagesWith = (code: string): number => omissions.find((each) => each.code === code)?.pages ?? 0
    return {
      ...tallies[index]!.audit,
      robots: robots[index]!,
      closedByRobots: pagesWith('robots_disallowed'),
      logins: pagesWith('login_required'),
      rightsReserved: pagesWith('rights_reserved'),
      omissions,
      licence: notes.licence ?? null,
      terms: notes.terms ?? null,
      personalDataRemoved: { ...NOTHING_REMOVED, ...notes.removed },
    }
  })
  const { purpose, personalData, legalBasis, redactSelectors, snapshots } = job.spec
  return {
    jobId: job.id,
    name: job.name,
    status: job.status,
    userAgent: hosts.find((host) => host.requests > 0)?.userAgents[0] ?? userAgent,
    purpose,
    personalData,
    legalBasis: legalBasis ?? null,
    redactSelectors,
    snapshotsKept: snapshots,
    originalsKept: snapshots && personalData === 'keep' && redactSelectors.length === 0,
    ...totals(hosts, now),
    warnings: jobWarnings(hosts, await lastLogCut(database)),
    hosts,
  }
}

/** How all jobs behaved, deleted ones too, at one host or at the first `MOST_HOSTS`. */
export async function periodReport(
  database: Database,
  scope: ReportScope,
  now: number,
): Promise<PeriodReport> {
  const { host = null, from = null, to = null } = scope
  const asked = await hostsAsked(database, scope, MOST_HOSTS + 1)
  const listed = host && asked.length === 0 ? [{ host, span: null }] : asked.slice(0, MOST_HOSTS)
  const tallies = await walkLog(database, listed)
  const robots = await robotsInForce(
    database,
    tallies.map(({ audit, robotsIds }) => ({
      robotsIds: [...robotsIds].slice(-MOST_EXAMPLES),
      userAgent: audit.userAgents[0] ?? '',
    })),
  )
  const hosts = tallies.map(({ audit, robotsIds, removed, uses }, index) => ({
    ...audit,
    robotsCount: robotsIds.size,
    robots: robots[index]!,
    personalDataRemoved: removed,
    uses,
  }))
  // Read last, since retention may have run during the walk.
  const cut = await lastLogCut(database)
  const nextAfter = asked.length > MOST_HOSTS ? listed.at(-1)!.host : null
  return {
    host,
    from,
    to,
    logWholeSince: cut?.at ?? null,
    logCutBy: cut?.cause ?? null,
    ...totals(hosts, now),
    warnings: periodWarnings(hosts, cut, scope, nextAfter),
    nextAfter,
    hosts,
  }
}
