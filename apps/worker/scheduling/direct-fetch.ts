import { hostOf } from '../../core/host-name.ts'
import type { HttpResponse } from '../../core/http/fetcher.ts'
import type { Reason } from '../../core/jobs/outcomes.ts'
import { siteFileRequest, type CrawlRequest } from '../../core/jobs/request.ts'
import { effectsOf } from '../../core/jobs/task-commit.ts'
import { LONGEST_LANE_DELAY_MS } from '../../core/politeness/pace.ts'
import type { LeasedHost } from '../../core/store/hosts/leases.ts'
import { HANDLERS } from '../handlers/by-kind.ts'
import type { CrawlJob } from '../job-options.ts'
import type { Room } from '../memory.ts'
import { wallReason } from '../pipeline/classify.ts'
import { contextOf, type Caller, type RequestContext } from '../pipeline/context.ts'
import type { Denial } from '../pipeline/gate.ts'
import { giveUp, type Handler, type TaskResult } from '../pipeline/handle.ts'
import { processRequest, type Processed } from '../pipeline/process-request.ts'
import type { NotSent } from '../pipeline/wait.ts'
import { withDirectLease, type Waiter } from './direct-lease.ts'
import { WAKE_AHEAD_MS } from './lease-keeper.ts'

/**
 * A direct fetch is a request that a browser or a preflight is waiting for, so it is not queued as a task.
 * It goes through the same pipeline, and takes the lane's lease for each single request.
 */
export interface DirectFetch extends Waiter {
  job: CrawlJob
}

/** `host` is the state of the last host that was leased, if any was. */
export type Fetched = { host?: LeasedHost } &
  /** With any final status, after retries. */
  (
    | {
        kind: 'answered'
        response: HttpResponse
        durationMs: number
        context: RequestContext
        result: TaskResult
      }
    | { kind: 'refused'; reason: Reason; url: string; httpStatus: number | null }
  )

export interface Redirected {
  kind: 'redirected'
  response: HttpResponse
  next: CrawlRequest
}

type NeedsFile = Extract<Denial, { kind: 'needs_file' }>

type Attempt = { host?: LeasedHost } & (NeedsFile | Processed | { kind: 'unsent'; reason: Reason })

const INTERRUPTED: Reason = { code: 'interrupted', message: 'The service stopped the request.' }

export const TOO_LATE: Reason = {
  code: 'timeout',
  message: 'The host could not be asked in time: its pause, a hold or its window is longer than the wait.',
}

/** Sends at most one request, and commits its log entry and any site file. */
async function processAndCommit(
  { deadline, signal }: DirectFetch,
  caller: Caller,
  request: CrawlRequest,
  handler: Handler,
  room: Room,
): Promise<Denial | NotSent | Processed> {
  const { crawler, job, host, lease } = caller
  let outcome = await processRequest(request, handler, caller, room, {
    deadline,
    signal,
    longestSleepMs: LONGEST_LANE_DELAY_MS,
  })
  if ('reason' in outcome && (request.kind === 'robots' || request.kind === 'tdmrep')) {
    const context = contextOf(request, caller, outcome.robots)
    outcome = { kind: 'processed', context, result: await giveUp(context, handler, outcome.reason) }
  }
  if (outcome.kind !== 'processed') return outcome

  const { result, wall, sent } = outcome
  const effects = effectsOf(result ? [result] : [], 'save_site_file')
  if (sent || effects.length > 0) {
    const at = crawler.store.clock.now()
    const commit = { jobId: job.id, host: host.host, fence: lease.fence, at, consumes: null }
    await crawler.committer.commit({ ...commit, effects, sent, wall })
  }
  return outcome
}

/** A long wait is spent without the lease, and the gate is asked again after it. */
async function attempt(fetch: DirectFetch, request: CrawlRequest, handler: Handler): Promise<Attempt> {
  const { crawler, job, signal } = fetch
  const { clock } = crawler.store
  for (;;) {
    const room = crawler.memory.directRoom(job.id)
    const outcome = await withDirectLease(fetch, hostOf(request.url), async (lease, host) => ({
      ...(await processAndCommit(fetch, { crawler, job, host, lease }, request, handler, room)),
      host,
    })).finally(() => room.release())
    if (!outcome) return { kind: 'unsent', reason: signal?.aborted ? INTERRUPTED : TOO_LATE }
    const { host } = outcome
    switch (outcome.kind) {
      case 'too_early':
        await clock.sleep(outcome.at - WAKE_AHEAD_MS - clock.now(), signal)
        break
      case 'past_deadline':
        return { kind: 'unsent', reason: TOO_LATE, host }
      case 'interrupted':
        return { kind: 'unsent', reason: INTERRUPTED, host }
      case 'host_closed':
      case 'url_closed':
        return { kind: 'unsent', reason: outcome.reason, host }
      case 'needs_file':
      case 'processed':
        return outcome
    }
  }
}

/** Stores that a site file cannot be read. Gives the reason if that leaves its origin closed. */
async function giveUpSiteFile(
  { crawler, job }: DirectFetch,
  request: CrawlRequest,
  host: LeasedHost,
  reason: Reason,
): Promise<Reason | null> {
  const result = await HANDLERS[request.kind].giveUp(contextOf(request, { crawler, job, host }), reason)
  const [closed] = effectsOf([result], 'abandon')
  if (closed) return closed.reason
  const commit = { jobId: job.id, host: host.host, fence: null, consumes: null, effects: result.effects }
  await crawler.committer.commit({ ...commit, at: crawler.store.clock.now() })
  return null
}

/** Fetches a site file, with its redirects and retries. Gives the reason if that leaves its origin closed. */
async function fetchSiteFile(fetch: DirectFetch, { file, origin }: NeedsFile): Promise<Reason | null> {
  let request: CrawlRequest | undefined = siteFileRequest(file, origin)
  while (request) {
    const outcome = await attempt(fetch, request, HANDLERS[file])
    if (outcome.kind === 'unsent') return outcome.reason
    // A redirect has led tdmrep.json to an origin whose robots.txt comes first.
    if (outcome.kind === 'needs_file') {
      const reason = await fetchSiteFile(fetch, outcome)
      if (reason === null) continue
      if (reason === TOO_LATE || reason === INTERRUPTED || !outcome.host) return reason
      return giveUpSiteFile(fetch, request, outcome.host, reason)
    }
    if (!outcome.result) return INTERRUPTED
    const [closed] = effectsOf([outcome.result], 'abandon')
    if (closed) return closed.reason
    request = outcome.result.next
  }
  return null
}

/** Fetches one hop of a redirect chain, with the site files and retries that it takes. */
export async function fetchHop(
  fetch: DirectFetch,
  request: CrawlRequest,
  handler: Handler,
): Promise<Fetched | Redirected> {
  const outcome = await attempt(fetch, request, handler)
  const { host } = outcome
  const refused = (reason: Reason, httpStatus: number | null = null): Fetched => ({
    kind: 'refused',
    reason,
    url: request.url,
    httpStatus,
    host,
  })
  if (outcome.kind === 'unsent') return refused(outcome.reason)
  if (outcome.kind === 'needs_file') {
    const reason = await fetchSiteFile(fetch, outcome)
    return reason ? refused(reason) : fetchHop(fetch, request, handler)
  }

  const { context, answer, result, wall } = outcome
  if (wall) return refused(wallReason(context, wall), wall.httpStatus)
  if (!answer || !result) return refused(INTERRUPTED)
  const { response } = answer
  if (answer.kind === 'retry') return fetchHop(fetch, answer.next, handler)
  // A 304 that nobody asked for is passed on, like any other status.
  const reason = 'reason' in answer ? answer.reason : null
  if (response.kind === 'failed' || (reason && reason.code !== 'http_error' && response.status !== 304))
    return refused(reason ?? INTERRUPTED, response.status)
  // A refresh is a redirect that only the handler can see.
  const next = answer.kind === 'redirect' ? answer.next : result.next
  if (next) return { kind: 'redirected', response, next }
  return {
    kind: 'answered',
    response,
    durationMs: response.endedAt - response.startedAt,
    context,
    result,
    host,
  }
}

/** Fetches a URL, and follows its redirects. */
export async function fetchDirectly(
  fetch: DirectFetch,
  request: CrawlRequest,
  handler: Handler,
): Promise<Fetched> {
  const hop = await fetchHop(fetch, request, handler)
  return hop.kind === 'redirected' ? fetchDirectly(fetch, hop.next, handler) : hop
}
