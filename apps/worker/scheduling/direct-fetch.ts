import { hostOf } from '../../core/host-name.ts'
import type { HttpOutcome, HttpResponse } from '../../core/http/fetcher.ts'
import type { Reason } from '../../core/jobs/outcomes.ts'
import { effectsOf } from '../../core/jobs/task-result.ts'
import { siteFileTask, type NewTask, type TaskState } from '../../core/jobs/task.ts'
import { LONGEST_LANE_DELAY_MS } from '../../core/politeness/pace.ts'
import type { LeasedHost } from '../../core/store/hosts/leases.ts'
import { sortAnswer, type Answer } from '../pipeline/classify.ts'
import { endWithout, errandFor } from '../handlers/by-kind.ts'
import type { Assignment, Errand, Result } from '../handlers/handler.ts'
import { askGate, type Permission } from '../pipeline/gate.ts'
import { WAKE_AHEAD_MS, type Lease } from './lease-keeper.ts'
import type { Plan } from '../job-options.ts'
import { send, type Sent } from '../pipeline/download.ts'
import { nextSlot } from '../pipeline/wait.ts'
import { withVisitLease, type Visitor } from './direct-lease.ts'

/**
 * A visit is a request that someone is waiting for, a browser or a preflight, and that is therefore no task.
 * It passes the same gate, and takes the lane's lease for each single request.
 */
export interface Visit extends Visitor {
  plan: Plan
  url: string
  /** A page is also held against the rights that its site reserves. */
  kind: 'page' | 'resource'
  headers: Record<string, string>
  isHead?: boolean
  /** Looks for a wall in a 2xx, and gives its evidence. */
  findWall(response: HttpResponse, url: string): Promise<string | null> | string | null
}

/** `host` is the state of the last host that was leased, if any was. */
export type Visited = { host?: LeasedHost } &
  /** Any final status, after redirects and retries. The rest is of the last request. */
  (
    | { kind: 'answered'; response: HttpResponse; assignment: Assignment; durationMs: number }
    | { kind: 'refused'; reason: Reason; url: string; httpStatus: number | null }
  )

type Needs = Extract<Permission, { kind: 'needs' }>

type Turned = { host?: LeasedHost } & (
  Needs | { kind: 'unsent'; reason: Reason } | { kind: 'done'; result: Result; durationMs: number }
)

type Early = { kind: 'early'; at: number }

const UNREADABLE: Reason = { code: 'bad_response', message: 'The answer could not be read.' }
const INTERRUPTED: Reason = { code: 'interrupted', message: 'The service broke the request off.' }

export const TOO_LATE: Reason = {
  code: 'timeout',
  message: 'The host could not be asked in time: its pause, a hold or its window is longer than the wait.',
}

type ErrandOf = (assignment: Assignment) => Promise<Errand | Result> | Errand

/** Passes the gate, sends at most one request and records it. */
async function underLease(
  visit: Visit,
  lease: Lease,
  task: NewTask,
  errandOf: ErrandOf,
): Promise<Turned | Early> {
  const { crawler, plan, signal, deadline } = visit
  const { clock } = crawler.store
  const host = lease.hosts.get(hostOf(task.url))
  if (!host) return { kind: 'unsent', reason: INTERRUPTED }
  const isSiteFile = task.kind !== 'page'
  const permission = await askGate(crawler, host, plan, {
    url: task.url,
    kind: isSiteFile ? task.kind : visit.kind,
  })
  if (permission.kind === 'needs') return { ...permission, host }
  if (permission.kind !== 'open' && !isSiteFile) return { kind: 'unsent', reason: permission.reason, host }

  const assignment = { crawler, plan, task, host, robots: permission.robots }
  const errand =
    permission.kind === 'open'
      ? await errandOf(assignment)
      : { effects: await endWithout(assignment, permission.reason) }
  let sent: Sent | null
  if ('effects' in errand) {
    sent = { result: errand }
  } else {
    const demands = { floorMs: crawler.settings.minDelayMs, jobMs: plan.spec.delayMs ?? 0, own: null }
    const slot = nextSlot(lease, host, demands, clock.now())
    if (slot.at > deadline) return { kind: 'unsent', reason: TOO_LATE, host }
    if (slot.at - clock.now() > LONGEST_LANE_DELAY_MS) return { kind: 'early', at: slot.at }
    sent = await send(lease, assignment, errand, slot, signal)
  }

  const { result, contact } = sent ?? {}
  const effects = effectsOf(result ? [result] : [], 'keep_site_file')
  if (contact || effects.length > 0) {
    const step = { jobId: plan.jobId, host: host.host, fence: lease.fence, at: clock.now(), consumes: null }
    await crawler.record({ ...step, effects, contact })
  }
  if (!result) return { kind: 'unsent', reason: INTERRUPTED, host }
  return { kind: 'done', result, durationMs: contact?.request.durationMs ?? 0, host }
}

/** A long wait is spent without the lease, and the gate is asked again after it. */
async function oneRequest(visit: Visit, task: NewTask, errandOf: ErrandOf): Promise<Turned> {
  const { clock } = visit.crawler.store
  for (;;) {
    const turned = await withVisitLease(visit, hostOf(task.url), (lease) =>
      underLease(visit, lease, task, errandOf),
    )
    if (!turned) return { kind: 'unsent', reason: visit.signal?.aborted ? INTERRUPTED : TOO_LATE }
    if (turned.kind !== 'early') return turned
    await clock.sleep(turned.at - WAKE_AHEAD_MS - clock.now(), visit.signal)
  }
}

/** Reads a site file to its end. Gives the reason if that leaves its origin closed. */
async function readSiteFile(visit: Visit, needed: Needs): Promise<Reason | null> {
  let task: NewTask | undefined = siteFileTask(visit.plan.jobId ?? '', needed.file, needed.origin)
  while (task) {
    const turned = await oneRequest(visit, task, errandFor)
    if (turned.kind === 'unsent') return turned.reason
    // The gate will say so again for the request that is waiting.
    if (turned.kind === 'needs') return null
    const [closed] = effectsOf([turned.result], 'abandon')
    if (closed) return closed.reason
    task = effectsOf([turned.result], 'add_task')[0]?.task
  }
  return null
}

interface Heard {
  answer: Answer
  outcome: HttpOutcome
  assignment: Assignment
}

function errandOfVisit(visit: Visit, assignment: Assignment, hear: (heard: Heard) => void): Errand {
  return {
    kind: visit.kind,
    method: visit.isHead ? 'HEAD' : 'GET',
    headers: visit.headers,
    maxBytes: visit.plan.spec.maxBodyBytes,
    async read(outcome): Promise<Result> {
      let answer = await sortAnswer(assignment, outcome)
      if (answer.kind === 'content') {
        const evidence = await visit.findWall(answer.response, assignment.task.url)
        if (evidence) answer = { kind: 'wall', evidence, status: answer.response.status }
      }
      hear({ answer, outcome, assignment })
      return { effects: [], wall: answer.kind === 'wall' ? answer.evidence : undefined }
    },
  }
}

function conclude({ answer, outcome, assignment }: Heard, durationMs: number): Visited {
  const { host, task } = assignment
  const refusal = { kind: 'refused' as const, url: task.url, httpStatus: outcome.status, host }
  if (answer.kind === 'wall') {
    return { ...refusal, reason: { code: 'wall', message: `${host.host} put up a wall. ${answer.evidence}` } }
  }
  const reason = 'reason' in answer ? answer.reason : null
  if (outcome.kind === 'response' && (reason === null || reason.code === 'http_error')) {
    return { kind: 'answered', response: outcome, assignment, durationMs, host }
  }
  return { ...refusal, reason: reason ?? UNREADABLE }
}

export interface Redirected {
  kind: 'redirected'
  response: HttpResponse
  url: string
  /** The chain's hops and cookies, for the next hop. */
  chain: TaskState
}

/** One hop of a chain, with the site files and retries that it takes. */
export async function visitHop(visit: Visit, chain: TaskState = {}): Promise<Visited | Redirected> {
  let task: NewTask = { kind: 'page', url: visit.url, rank: '0', pageId: null, file: null, state: chain }
  for (;;) {
    const heard: Heard[] = []
    const turned = await oneRequest(visit, task, (assignment) =>
      errandOfVisit(visit, assignment, (one) => heard.push(one)),
    )
    const refusal = { kind: 'refused' as const, url: task.url, httpStatus: null, host: turned.host }
    if (turned.kind === 'unsent') return { ...refusal, reason: turned.reason }
    if (turned.kind === 'needs') {
      const reason = await readSiteFile(visit, turned)
      if (reason) return { ...refusal, reason }
      continue
    }
    const [last] = heard
    if (!last) return { ...refusal, reason: UNREADABLE }
    const { answer, outcome } = last
    if (answer.kind === 'redirect' && outcome.kind === 'response') {
      return { kind: 'redirected', response: outcome, url: answer.next.url, chain: answer.next.state }
    }
    if (answer.kind !== 'retry') return conclude(last, turned.durationMs)
    task = answer.next
  }
}

/** Gets one URL through the gate, and follows its redirects. */
export async function visitUrl(visit: Visit): Promise<Visited> {
  let hop = await visitHop(visit)
  while (hop.kind === 'redirected') hop = await visitHop({ ...visit, url: hop.url }, hop.chain)
  return hop
}
