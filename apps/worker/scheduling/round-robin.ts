import type { Task } from '../../core/jobs/task.ts'
import { nextOpening } from '../../core/politeness/window.ts'
import type { LeasedHost } from '../../core/store/hosts/leases.ts'
import type { OpenWork } from '../../core/store/jobs/open-work.ts'
import type { Crawler } from '../crawler.ts'
import { closureOf } from '../pipeline/gate.ts'
import type { Lease } from './lease-keeper.ts'
import type { Plan } from '../job-options.ts'
import { spacingOf } from '../pipeline/download.ts'
import type { NotBefore } from '../pipeline/wait.ts'

/** One job's share of a turn at one host. */
export interface Share {
  work: OpenWork
  plan: Plan
  host: LeasedHost
  /** Its first tasks. Emptied whenever a commit may have put others before them. */
  tasks: Task[]
  /** The site files that it has asked for and not yet seen arrive. */
  awaited: Set<string>
  /** URLs already offered to the job in this turn, which need not be looked up again. */
  offered: Set<string>
  /** Set when it has nothing to do before then. */
  restsUntil: number | null
}

export async function loadShares({ lookups }: Crawler, lease: Lease): Promise<Share[]> {
  const open = await lookups.openWork([...lease.hosts.keys()])
  const shares = await Promise.all(
    open.map(async (work): Promise<Share[]> => {
      const plan = await lookups.plan(work.jobId)
      const host = lease.hosts.get(work.host)
      return plan && host
        ? [{ work, plan, host, tasks: [], awaited: new Set(), offered: new Set(), restsUntil: null }]
        : []
    }),
  )
  return shares.flat()
}

/** The limit that a long `delayMs` or a spread-out run puts on this job alone. */
export function ownLimit({ work, plan }: Share): NotBefore | null {
  const spacingMs = spacingOf(plan) ?? 0
  if (work.lastPageAt === null || Math.max(spacingMs, work.spreadMs) === 0) return null
  return {
    at: work.lastPageAt + Math.max(spacingMs, work.spreadMs),
    reason: spacingMs >= work.spreadMs ? 'job' : 'spread',
  }
}

/** When the share can go, leaving aside the lane's pause, which is the same wait for all. */
function readyAt(share: Share, now: number): number {
  const { work, host, restsUntil } = share
  const busyUntil = work.busyUntil ?? now
  // URLs of a closed host are skipped without a request, so nothing is waited for.
  if (closureOf(host, now) && restsUntil === null) return Math.max(busyUntil, now)
  const at = Math.max(now, busyUntil, restsUntil ?? now, ownLimit(share)?.at ?? now)
  return host.policy.window ? nextOpening(host.policy.window, at) : at
}

/** Of the shares that can go soonest, the one that has waited longest: so jobs go in rotation. */
export function nextShare(shares: Set<Share>, now: number): { share: Share; at: number } | null {
  let next: { share: Share; at: number } | null = null
  for (const share of shares) {
    const at = readyAt(share, now)
    const hasWaitedLonger = (share.work.lastRequestAt ?? 0) < (next?.share.work.lastRequestAt ?? 0)
    if (!next || at < next.at || (at === next.at && hasWaitedLonger)) next = { share, at }
  }
  return next
}
