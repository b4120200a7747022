import { hostOf } from '../../core/host-name.ts'
import { mergeCookies, rememberCookies } from '../../core/http/cookies.ts'
import type { Reason } from '../../core/jobs/outcomes.ts'
import type { CrawlRequest } from '../../core/jobs/request.ts'
import {
  effectsOf,
  endsPage,
  type Effect,
  type HostProgress,
  type SentRequest,
} from '../../core/jobs/task-commit.ts'
import { requestOf, siteFileTask, type Task, type TaskState } from '../../core/jobs/task.ts'
import { HANDLERS } from '../handlers/by-kind.ts'
import type { Room } from '../memory.ts'
import { contextOf, type RequestContext } from '../pipeline/context.ts'
import { checkGate, hostClosure, laneClosure, type Denial } from '../pipeline/gate.ts'
import { giveUp, type TaskResult } from '../pipeline/handle.ts'
import { processRequest, type Processed } from '../pipeline/process-request.ts'
import { spacingOf } from '../pipeline/wait.ts'
import { renderLimitMs, type Rendering } from '../render/rendering.ts'
import { commitResult, UNDONE } from './commit-result.ts'
import { ownLimit, type JobQueue } from './round-robin.ts'

/** What the turn does after a task. */
export type AfterTask =
  | { kind: 'continue' }
  /** The task cannot go yet, as when another lane is fetching a site file that it needs. */
  | { kind: 'waiting' }
  | { kind: 'end_turn'; dueAt: number; rendering?: Rendering }

type Closed<Kind> = Extract<Denial, { kind: Kind }>

/** A turn sleeps through a pause up to this long. Before a longer one it ends, and holds nothing meanwhile. */
export const LONGEST_SLEEP_MS = 2500
const FAILURES_BEFORE_GIVING_UP = 10
const LEAST_INTERRUPTIONS_ALLOWED = 3
const MOST_OFFERED_BYTES = 1024 * 1024

/** Takes one task through the pipeline, and commits its result. */
export async function runTask(queue: JobQueue, task: Task): Promise<AfterTask> {
  if (task.kind === 'inputs') return takeUpInputs(queue, task)
  const room = queue.crawler.memory.room(queue.job.id)
  return runRequest(queue, task, room).finally(() => room.release())
}

async function runRequest(queue: JobQueue, task: Task, room: Room): Promise<AfterTask> {
  const request = inSession(queue, requestOf(task))
  const limits = {
    notBefore: ownLimit(queue),
    deadline: queue.work.deadlineAt ?? Infinity,
    longestSleepMs: queue.maySend ? LONGEST_SLEEP_MS : -1,
  }
  const count =
    request.method === 'POST' ? (isCounted: boolean) => countPost(queue, task, isCounted) : undefined
  const outcome =
    queueClosure(queue) ?? (await processRequest(request, HANDLERS[request.kind], queue, room, limits, count))
  switch (outcome.kind) {
    case 'processed':
      return commitProcessed(queue, task, outcome)
    case 'needs_file':
      return askForSiteFile(queue, task, outcome)
    case 'url_closed':
      return skipClosedUrls(queue, task, outcome)
    case 'host_closed':
      return skipClosedHost(queue, task, outcome)
    case 'past_deadline':
      return { kind: 'waiting' }
    case 'too_early':
    case 'interrupted':
      return { kind: 'end_turn', dueAt: outcome.at }
  }
}

function markTask(
  queue: JobQueue,
  task: Task,
  changes: TaskState,
  progress?: Partial<HostProgress>,
): Promise<AfterTask> {
  const effects: Effect[] = [{ kind: 'mark_task', task: { ...task, state: { ...task.state, ...changes } } }]
  return commit(queue, task, contextOf(requestOf(task), queue), { effects, keepsTask: true }, { progress })
}

async function countPost(queue: JobQueue, task: Task, isCounted: boolean): Promise<boolean> {
  const { tasks } = queue
  const after = await markTask(queue, task, isCounted ? { attempts: (task.state.attempts ?? 0) + 1 } : {})
  // The task keeps its place, so there is no need to load the queue again.
  queue.tasks = tasks
  return after.kind === 'continue'
}

/** Gives a page's request the job's session at the host. Cookies from its own redirects are newer than the jar's. */
function inSession({ job, work }: JobQueue, request: CrawlRequest): CrawlRequest {
  if (!job.spec.cookies || request.kind !== 'page') return request
  const session = (work.session ??= {})
  const cookies = mergeCookies(session.cookies, request.state.cookies)
  return { ...request, session, state: { ...request.state, cookies } }
}

/** Only when nothing else is left at the host, so that rows are never made ahead of need. */
async function takeUpInputs(queue: JobQueue, task: Task): Promise<AfterTask> {
  if (task !== queue.tasks[0]) return { kind: 'waiting' }
  const { crawler, work, lease } = queue
  const effects: Effect[] = [{ kind: 'take_up_inputs', origin: new URL(task.url).origin }]
  const at = crawler.store.clock.now()
  const commit = { jobId: work.jobId, host: work.host, fence: lease.fence, at, consumes: task, effects }
  queue.tasks = []
  return (await crawler.committer.commit(commit)) ? { kind: 'continue' } : { kind: 'end_turn', dueAt: at }
}

/** For the task that a dead worker was most likely on. It is tried again, but must not kill worker after worker. */
export async function noteInterruption(queue: JobQueue, task: Task): Promise<AfterTask> {
  if (task.kind === 'inputs') return takeUpInputs(queue, task)
  const progress = { busyUntil: null }
  const interruptions = (task.state.interruptions ?? 0) + 1
  if (interruptions < Math.max(queue.job.spec.maxAttempts, LEAST_INTERRUPTIONS_ALLOWED))
    return markTask(queue, task, { interruptions }, progress)
  const context = contextOf(requestOf(task), queue)
  const message = `A worker died ${interruptions} times while it was working on this URL.`
  return dropTask(queue, task, context, { code: 'interrupted', message }, progress)
}

/** Why the job gives up on the host. A job does so for more reasons than the gate has. */
function queueClosure({ crawler, lease, host, work }: JobQueue): Closed<'host_closed'> | null {
  const now = crawler.store.clock.now()
  const reason = hostClosure(host, now) ?? laneClosure(lease.hosts.values(), now)
  if (reason) return { kind: 'host_closed', reason, robots: null }
  if (work.failuresInRow < FAILURES_BEFORE_GIVING_UP) return null
  const message = `${work.failuresInRow} URLs in a row failed at ${host.host}, so the job gave up on it.`
  return { kind: 'host_closed', reason: { code: 'host_unavailable', message }, robots: null }
}

async function commitProcessed(queue: JobQueue, task: Task, processed: Processed): Promise<AfterTask> {
  const { context, answer, result, wall, sent } = processed
  // Work that needed no request also sends the job to the back of the round.
  const unsent = answer ? undefined : { lastRequestAt: queue.crawler.store.clock.now() }
  const progress = answer && result ? progressAfter(queue, task, result, answer.response.endedAt) : unsent
  const { url, state, session } = context.request
  const set = answer?.response.kind === 'response' ? answer.response.setCookies : []
  const cookies =
    session || result?.toRender
      ? rememberCookies(state.cookies, url, set, queue.crawler.store.clock.now())
      : undefined
  if (session) session.cookies = cookies
  // A form may go to another host of the site, whose jar lacks the cookies that were set for both.
  if (session && result?.next && hostOf(result.next.url) !== queue.work.host)
    result.next.state.cookies = cookies

  const after = await commit(queue, task, context, Object.assign({}, result ?? UNDONE, { wall }), {
    sent,
    progress,
  })
  const dueAt = queue.crawler.store.clock.now()
  if (!result) return { kind: 'end_turn', dueAt }
  if (after.kind !== 'continue' || !result.toRender) return after
  return {
    kind: 'end_turn',
    dueAt,
    rendering: {
      context,
      task,
      isScrape: queue.work.isScrape,
      page: result.toRender,
      askedAt: sent?.logEntry.startedAt,
      cookies,
    },
  }
}

function progressAfter(
  queue: JobQueue,
  task: Task,
  result: TaskResult,
  endedAt: number,
): Partial<HostProgress> {
  const progress: Partial<HostProgress> = { lastRequestAt: endedAt }
  const hasEnded = result.effects.some(endsPage)
  // `spreadSeconds` spaces out finished pages, while a long `delayMs` applies before every request for a page.
  if (task.kind === 'page' && (hasEnded || result.toRender || spacingOf(queue.job)))
    progress.lastPageAt = endedAt
  if (result.isExhausted) progress.failuresInRow = queue.work.failuresInRow + 1
  else if (hasEnded) progress.failuresInRow = 0
  if (result.toRender) progress.busyUntil = endedAt + renderLimitMs(queue.job)
  return progress
}

async function askForSiteFile(
  queue: JobQueue,
  task: Task,
  { file, origin }: Closed<'needs_file'>,
): Promise<AfterTask> {
  const wanted = siteFileTask(queue.work.jobId, file, origin)
  if (queue.awaited.has(wanted.file)) return { kind: 'waiting' }
  queue.awaited.add(wanted.file)
  const effects: Effect[] = [{ kind: 'add_task', task: wanted }]
  return commit(queue, task, contextOf(requestOf(task), queue), { effects, keepsTask: true })
}

/** Closed URLs come in runs and need no pause, so all that are loaded are skipped at once, as one task of the round. */
async function skipClosedUrls(
  queue: JobQueue,
  first: Task,
  denial: Closed<'url_closed'>,
): Promise<AfterTask> {
  const closed = new Map([[first, denial]])
  for (const task of queue.tasks.filter((other) => other !== first && other.kind !== 'inputs')) {
    const permission = await checkGate(requestOf(task), queue)
    if (permission.kind === 'url_closed') closed.set(task, permission)
  }
  const progress = { lastRequestAt: queue.crawler.store.clock.now() }
  const afters = await Promise.all(
    Array.from(closed, ([task, { robots, reason }]) =>
      dropTask(queue, task, contextOf(requestOf(task), queue, robots), reason, progress),
    ),
  )
  return afters.find((after) => after.kind !== 'continue') ?? { kind: 'continue' }
}

function skipClosedHost(
  queue: JobQueue,
  task: Task,
  { reason, origin, robots }: Closed<'host_closed'>,
): Promise<AfterTask> {
  const context = contextOf(requestOf(task), queue, robots)
  // A redirect may have brought a site file here from an origin that stays open, and that waits for an answer.
  if (task.kind === 'robots' || (task.kind === 'tdmrep' && task.state.source))
    return dropTask(queue, task, context, reason)
  const effects: Effect[] = [{ kind: 'abandon', filter: { host: queue.host.host, origin }, reason }]
  return commit(queue, task, context, { effects, keepsTask: true })
}

async function dropTask(
  queue: JobQueue,
  task: Task,
  context: RequestContext,
  reason: Reason,
  progress?: Partial<HostProgress>,
): Promise<AfterTask> {
  return commit(queue, task, context, await giveUp(context, HANDLERS[context.request.kind], reason), {
    progress,
  })
}

/** A link that was left may still be offered as a page. */
function leftKey(url: string): string {
  return `left ${url}`
}

function withoutOffered({ offered }: JobQueue, effect: Effect): Effect {
  if (effect.kind === 'leave_links')
    return {
      ...effect,
      links: effect.links.filter(({ url }) => !offered.has(url) && !offered.has(leftKey(url))),
    }
  if (effect.kind !== 'add_pages') return effect
  return { ...effect, urls: effect.urls.filter(({ url, row }) => row ?? !offered.has(url)) }
}

/** Only for links that were stored. Those of a page that failed after all must be taken from the next that has them. */
function noteOffered(queue: JobQueue, stored: Effect[]): void {
  const offered = stored.flatMap((effect) => {
    if (effect.kind === 'leave_links') return effect.links.map(({ url }) => leftKey(url))
    return effect.kind === 'add_pages' ? effect.urls.map(({ url }) => url) : []
  })
  for (const url of offered) {
    if ((queue.offeredBytes += url.length) > MOST_OFFERED_BYTES) return
    queue.offered.add(url)
  }
}

/** Whether it may change which of the queue's tasks is first. */
function goesFirst(effect: Effect): boolean {
  if (effect.kind === 'add_pages') return effect.state.search !== undefined
  return ['add_task', 'add_next_page', 'abandon', 'mark_task'].includes(effect.kind)
}

/** Commits a result, and brings the queue in memory up to date. */
async function commit(
  queue: JobQueue,
  task: Task,
  context: RequestContext,
  result: TaskResult,
  { sent, progress }: { sent?: SentRequest; progress?: Partial<HostProgress> } = {},
): Promise<AfterTask> {
  const effects = result.effects.map((effect) => withoutOffered(queue, effect))
  const stored = await commitResult(
    context,
    task,
    { ...result, effects },
    { fence: queue.lease.fence, sent, progress, askedAt: effectsOf([result], 'fetched')[0]?.storedAt },
  )
  if (!stored) return { kind: 'end_turn', dueAt: queue.crawler.store.clock.now() }
  noteOffered(queue, stored)
  Object.assign(queue.work, progress)
  if (task.file && !result.keepsTask) queue.awaited.delete(task.file)
  const reorders = result.next || effects.some(goesFirst)
  // New pages go before inputs and sitemaps.
  const isLast = ({ kind }: Task): boolean => kind === 'inputs' || kind === 'sitemap'
  queue.tasks = reorders ? [] : queue.tasks.filter((other) => other !== task && !isLast(other))
  return { kind: 'continue' }
}
