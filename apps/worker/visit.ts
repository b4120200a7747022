import { hostOf } from '../core/host-name.ts'
import type { HttpOutcome, HttpResponse } from '../core/http/fetcher.ts'
import type { Reason } from '../core/jobs/outcomes.ts'
import { effectsOf, type Step } from '../core/jobs/step.ts'
import { siteFileTask, type NewTask } from '../core/jobs/task.ts'
import { wantHost, type LeasedHost } from '../core/store/leases.ts'
import type { Crawler } from './crawler.ts'
import { sortAnswer, type Answer } from './errands/answer.ts'
import { endWithout, errandFor } from './errands/by-kind.ts'
import type { Assignment, Errand, Result } from './errands/errand.ts'
import { askGate, type Permission } from './gate.ts'
import type { Lease } from './lease-keeper.ts'
import type { Plan } from './plan.ts'
import { send, type Sent } from './send.ts'
import { nextSlot } from './slot.ts'

/**
 * A visit is a request that someone is waiting for, a browser or a preflight, and that is therefore no task.
 * It passes the same gate, and takes the lane's lease for each single request.
 */
export interface Visit {
  crawler: Crawler
  plan: Plan
  url: string
  /** A page is also held against the rights that its site reserves. */
  kind: 'page' | 'resource'
  headers: Record<string, string>
  /** No request starts after this time. */
  deadline: number
  signal?: AbortSignal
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

type Turned = { host?: LeasedHost } & (
  | Exclude<Permission, { kind: 'open' }>
  | { kind: 'late' }
  | { kind: 'done'; result: Result; durationMs: number }
)

/** Turns stand back this long for a visitor, who asks again well before. */
const WANTED_MS = 1500
const ASK_AGAIN_MS = 50

const UNREADABLE: Reason = { code: 'bad_response', message: 'The answer could not be read.' }

async function awaitLease({ crawler, deadline, signal }: Visit, host: string): Promise<Lease | null> {
  const { database, clock } = crawler.store
  while (clock.now() < deadline && !signal?.aborted) {
    const lane = await wantHost(database.pool, host, clock.now() + WANTED_MS)
    const lease = await crawler.leases.take({ lane, use: 'visit' })
    if (lease?.hosts.has(host)) return lease
    await lease?.release(null)
    await clock.sleep(ASK_AGAIN_MS, signal)
  }
  return null
}

/** Takes the lease, passes the gate, sends at most one request and records it. */
async function oneRequest(
  visit: Visit,
  task: NewTask,
  errandOf: (assignment: Assignment) => Promise<Errand | Result> | Errand,
): Promise<Turned> {
  const { crawler, plan } = visit
  const { clock } = crawler.store
  const lease = await awaitLease(visit, hostOf(task.url))
  const host = lease?.hosts.get(hostOf(task.url))
  if (!lease || !host) return { kind: 'late' }
  try {
    const permission = await askGate(crawler, host, plan, {
      url: task.url,
      kind: task.kind === 'page' ? visit.kind : task.kind,
    })
    if (permission.kind === 'needs' || (permission.kind !== 'open' && task.kind === 'page'))
      return { ...permission, host }
    const assignment = { crawler, plan, task, host, robots: permission.robots }
    const errand =
      permission.kind === 'open'
        ? await errandOf(assignment)
        : { effects: await endWithout(assignment, permission.reason) }
    const demands = { floorMs: crawler.settings.minDelayMs, jobMs: plan.spec.delayMs ?? 0, own: null }
    const slot = nextSlot(lease, host, demands, clock.now())
    if (!('effects' in errand) && slot.at > visit.deadline) return { kind: 'late', host }
    const sent: Sent | null =
      'effects' in errand ? { result: errand } : await send(lease, assignment, errand, slot, visit.signal)
    if (!sent) return { kind: 'late' }
    const effects = sent.result?.effects.filter(({ kind }) => kind === 'keep_site_file') ?? []
    const step: Step = {
      jobId: plan.jobId,
      host: host.host,
      fence: lease.fence,
      at: clock.now(),
      consumes: null,
      effects,
    }
    await crawler.record({ ...step, contact: sent.contact })
    return sent.result
      ? { kind: 'done', result: sent.result, durationMs: sent.contact?.request.durationMs ?? 0, host }
      : { kind: 'late' }
  } finally {
    await lease.release(null)
  }
}

function tooLate(url: string): Reason {
  return {
    code: 'timeout',
    message: `${hostOf(url)} could not be asked in time: its pause, a hold or its window is longer than the wait.`,
  }
}

/** Reads a site file to its end. Gives the reason if that leaves its origin closed. */
async function readSiteFile(
  visit: Visit,
  needed: Extract<Permission, { kind: 'needs' }>,
): Promise<Reason | null> {
  let task: NewTask | undefined = siteFileTask(visit.plan.jobId ?? '', needed.file, needed.origin)
  while (task) {
    const turned = await oneRequest(visit, task, errandFor)
    // What the gate needs or refuses now, it will say again for the request that is waiting.
    if (turned.kind !== 'done') return turned.kind === 'late' ? tooLate(task.url) : null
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

/** Gets one URL through the gate, with the site files, redirects and retries that it takes. */
export async function visitUrl(visit: Visit): Promise<Visited> {
  let task: NewTask = { kind: 'page', url: visit.url, rank: '0', pageId: null, file: null, state: {} }
  for (;;) {
    const heard: Heard[] = []
    const turned = await oneRequest(visit, task, (assignment) =>
      errandOfVisit(visit, assignment, (one) => heard.push(one)),
    )
    const refusal = { kind: 'refused' as const, url: task.url, httpStatus: null, host: turned.host }
    if (turned.kind === 'late') return { ...refusal, reason: tooLate(task.url) }
    if (turned.kind === 'needs') {
      const reason = await readSiteFile(visit, turned)
      if (reason) return { ...refusal, reason }
    } else if (turned.kind === 'done') {
      const [last] = heard
      if (!last) return { ...refusal, reason: UNREADABLE }
      if (!('next' in last.answer)) return conclude(last, turned.durationMs)
      task = last.answer.next
    } else {
      return { ...refusal, reason: turned.reason }
    }
  }
}
