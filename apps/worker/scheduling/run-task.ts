import { endsPage, type Effect, type HostProgress } from '../../core/jobs/task-result.ts'
import { siteFileTask, type Task } from '../../core/jobs/task.ts'
import type { Crawler } from '../crawler.ts'
import { endWithout, errandFor } from '../handlers/by-kind.ts'
import type { Assignment, Result } from '../handlers/handler.ts'
import { askGate, closureOf, laneClosure, type Permission } from '../pipeline/gate.ts'
import type { Lease } from './lease-keeper.ts'
import { renderLimitMs, type Rendering } from '../render/rendering.ts'
import { ownLimit, type Share } from './round-robin.ts'
import { send, spacingOf, type Sent } from '../pipeline/download.ts'
import { settle } from './commit-result.ts'
import { nextSlot } from '../pipeline/wait.ts'

/** What came of trying one task. */
export type Move =
  | { kind: 'made' }
  /** It needs a site file that another lane is reading. */
  | { kind: 'blocked' }
  /** The turn should end, and the lane is next due at `dueAt`. */
  | { kind: 'stop'; dueAt: number; rendering?: Rendering }

export interface Mover {
  crawler: Crawler
  lease: Lease
  share: Share
  task: Task
}

/** A turn sleeps through a pause up to this long. Before a longer one it ends, and holds nothing meanwhile. */
export const LONGEST_SLEEP_MS = 2500
const FAILURES_BEFORE_GIVING_UP = 10
const LEAST_INTERRUPTIONS_ALLOWED = 3

function assignmentOf({ crawler, share, task }: Mover, robots: Assignment['robots'] = null): Assignment {
  return { crawler, plan: share.plan, task, host: share.host, robots }
}

function withoutOffered(share: Share, effect: Effect): Effect {
  if (effect.kind !== 'add_pages') return effect
  const urls = effect.urls.filter(({ url }) => !share.offered.has(url))
  for (const { url } of urls) share.offered.add(url)
  return { ...effect, urls }
}

async function commit(
  mover: Mover,
  assignment: Assignment,
  result: Result,
  more: { contact?: Sent['contact']; standing?: Partial<HostProgress> } = {},
): Promise<Move> {
  const { crawler, lease, share, task } = mover
  const effects = result.effects.map((effect) => withoutOffered(share, effect))
  const counted = await settle(assignment, {
    task,
    fence: lease.fence,
    result: { ...result, effects },
    ...more,
  })
  if (!counted) return { kind: 'stop', dueAt: crawler.store.clock.now() }
  Object.assign(share.work, more.standing)
  if (task.file && !result.keepsTask) share.awaited.delete(task.file)
  // New pages go before sitemaps, and any other new task before the pages.
  const reorders = effects.some(
    ({ kind }) => kind === 'add_task' || kind === 'abandon' || kind === 'mark_task',
  )
  share.tasks = reorders ? [] : share.tasks.filter((other) => other !== task && other.kind !== 'sitemap')
  return { kind: 'made' }
}

/** The task that a dead worker was most likely on. It is tried again, but must not take down one worker after another. */
export async function noteInterruption(mover: Mover): Promise<Move> {
  const { share, task } = mover
  const assignment = assignmentOf(mover)
  const interruptions = (task.state.interruptions ?? 0) + 1
  if (interruptions < Math.max(share.plan.spec.maxAttempts, LEAST_INTERRUPTIONS_ALLOWED)) {
    const marked = { ...task, state: { ...task.state, interruptions } }
    const effects: Effect[] = [{ kind: 'mark_task', task: marked }]
    return commit(mover, assignment, { effects, keepsTask: true }, { standing: { busyUntil: null } })
  }
  const reason = {
    code: 'interrupted' as const,
    message: `A worker died ${interruptions} times while it had this URL in hand.`,
  }
  return commit(
    mover,
    assignment,
    { effects: await endWithout(assignment, reason) },
    { standing: { busyUntil: null } },
  )
}

type UrlClosed = Extract<Permission, { kind: 'url_closed' }>

/** Closed URLs come in runs and need no pause, so all that are at hand go in one commit, as one go in the rotation. */
async function skipClosedUrls(first: Mover, permission: UrlClosed): Promise<Move> {
  const closed = new Map([[first, permission]])
  for (const task of first.share.tasks.filter((other) => other !== first.task)) {
    const mover = { ...first, task }
    const other = await askPermission(mover)
    if (other.kind === 'url_closed') closed.set(mover, other)
  }
  const standing = { lastRequestAt: first.crawler.store.clock.now() }
  const moves = await Promise.all(
    Array.from(closed, async ([mover, { robots, reason }]) => {
      const assignment = assignmentOf(mover, robots)
      return commit(mover, assignment, { effects: await endWithout(assignment, reason) }, { standing })
    }),
  )
  return moves.find((move) => move.kind !== 'made') ?? { kind: 'made' }
}

async function turnedAway(mover: Mover, permission: Exclude<Permission, { kind: 'open' }>): Promise<Move> {
  const { share, task } = mover
  if (permission.kind === 'needs') {
    const wanted = siteFileTask(share.work.jobId, permission.file, permission.origin)
    if (share.awaited.has(wanted.file)) return { kind: 'blocked' }
    share.awaited.add(wanted.file)
    return commit(mover, assignmentOf(mover), {
      effects: [{ kind: 'add_task', task: wanted }],
      keepsTask: true,
    })
  }
  if (permission.kind === 'url_closed') return skipClosedUrls(mover, permission)
  const assignment = assignmentOf(mover, permission.robots)
  if (task.kind === 'robots') {
    return commit(mover, assignment, { effects: await endWithout(assignment, permission.reason) })
  }
  const filter = { host: share.host.host, origin: permission.origin }
  return commit(mover, assignment, {
    effects: [{ kind: 'abandon', filter, reason: permission.reason }],
    keepsTask: true,
  })
}

function standingAfter({ share, task }: Mover, result: Result, endedAt: number): Partial<HostProgress> {
  const standing: Partial<HostProgress> = { lastRequestAt: endedAt }
  const hasEnded = result.effects.some(endsPage)
  // A spread counts pages, while a long delay holds before every request for one.
  if (task.kind === 'page' && (hasEnded || result.toRender || spacingOf(share.plan)))
    standing.lastPageAt = endedAt
  if (result.isExhausted) standing.failuresInRow = share.work.failuresInRow + 1
  else if (hasEnded) standing.failuresInRow = 0
  if (result.toRender) standing.busyUntil = endedAt + renderLimitMs(share.plan.spec)
  return standing
}

function askPermission({ crawler, lease, share, task }: Mover): Promise<Permission> | Permission {
  const { host, plan, work } = share
  const now = crawler.store.clock.now()
  const reason = closureOf(host, now) ?? laneClosure(lease.hosts.values(), now)
  if (reason) return { kind: 'host_closed', reason, robots: null }
  if (work.failuresInRow < FAILURES_BEFORE_GIVING_UP) return askGate(crawler, host, plan, task)
  const message = `${work.failuresInRow} URLs in a row failed at ${host.host}, so the job gave up on it.`
  return { kind: 'host_closed', reason: { code: 'host_unavailable', message }, robots: null }
}

/** Takes one task through the gate, the pause, the request and the commit. */
export async function makeMove(mover: Mover): Promise<Move> {
  const { crawler, lease, share, task } = mover
  const { clock } = crawler.store

  const permission = await askPermission(mover)
  if (permission.kind !== 'open') return turnedAway(mover, permission)

  const assignment = assignmentOf(mover, permission.robots)
  const errand = await errandFor(assignment)
  if ('effects' in errand) return commit(mover, assignment, errand)

  const demands = {
    floorMs: crawler.settings.minDelayMs,
    jobMs: share.plan.spec.delayMs ?? 0,
    own: ownLimit(share),
  }
  const slot = nextSlot(lease, share.host, demands, clock.now())
  const isPastDeadline = Math.max(slot.at, clock.now()) >= (share.work.deadlineAt ?? Infinity)
  if (isPastDeadline) return { kind: 'blocked' }
  if (slot.at - clock.now() > LONGEST_SLEEP_MS) return { kind: 'stop', dueAt: slot.at }

  const sent = await send(lease, assignment, errand, slot)
  if (!sent) return { kind: 'stop', dueAt: Math.max(slot.at, clock.now()) }

  const { contact, result } = sent
  if (!result) {
    await commit(mover, assignment, { effects: [], keepsTask: true }, { contact })
    return { kind: 'stop', dueAt: clock.now() }
  }
  const standing = standingAfter(mover, result, share.host.lastResponseAt ?? clock.now())
  const move = await commit(mover, assignment, result, { contact, standing })
  if (move.kind !== 'made' || !result.toRender) return move
  return { kind: 'stop', dueAt: clock.now(), rendering: { assignment, task, page: result.toRender } }
}
