import type { HostMemory, Wall } from '../../core/jobs/host-state.ts'
import type { Reason } from '../../core/jobs/outcomes.ts'
import type { CrawlRequest, Session } from '../../core/jobs/request.ts'
import type { Effect } from '../../core/jobs/task-commit.ts'
import type { ReceivedPage, RedactionCounts, SurveyOutcome } from '../../core/reading/reading.ts'
import { sizeOf } from '../../core/reading/size.ts'
import { isOutage } from '../../core/store/db/outage.ts'
import { makeWithin, type Room } from '../memory.ts'
import type { Answer } from './classify.ts'
import type { RequestContext } from './context.ts'
import type { DownloadOptions } from './download.ts'
import { remember } from './update-host.ts'
import { wholeEntry, type CacheLookup, type CacheRules } from './http-cache.ts'

/** The result of a request. */
export interface TaskResult {
  /** What to write. */
  effects: Effect[]
  /** The redirect or retry that replaces the request. */
  next?: CrawlRequest
  /** A wall that only the handler could recognise, as in the text of a page. */
  wall?: Wall
  /** Changes to what the lane remembers of the host. */
  memory?: HostMemory
  /** Changes to the job's session at the host. */
  session?: Session
  savedBytes?: number
  removed?: RedactionCounts
  /** The request used up its attempts on a host that is failing. */
  isExhausted?: boolean
  /** The task stays in its queue, unless one of the effects removes it. */
  keepsTask?: boolean
  /** The page has yet to run in the browser. */
  toRender?: ReceivedPage
  /** What a preflight saw on the page. */
  survey?: SurveyOutcome
}

/** Knows one kind of request: what to ask for, and what each answer means. It changes nothing, so it may be run twice. */
export interface Handler {
  /** Gives a result if the request turns out not to be needed. */
  resultWithoutRequest?(context: RequestContext): Promise<TaskResult | null> | TaskResult | null
  cache?: CacheRules
  downloadOptions(context: RequestContext): DownloadOptions
  handle(context: RequestContext, answer: Answer, cache: CacheLookup): Promise<TaskResult> | TaskResult
  /** The result when the request may not be sent, or its answer cannot be used. */
  giveUp(context: RequestContext, reason: Reason): Promise<TaskResult> | TaskResult
}

export const OWN_FAULT: Reason<'bad_response'> = {
  code: 'bad_response',
  message: "The answer could not be read or stored. The service's log has the error.",
}

export function logFault({ crawler, job, host }: RequestContext, error: unknown): void {
  crawler.log.error({ err: error, jobId: job.id, host: host.host }, 'An answer could not be handled.')
}

export async function giveUp(context: RequestContext, handler: Handler, reason: Reason): Promise<TaskResult> {
  const result = await handler.giveUp(context, reason)
  remember(context.host, result.memory)
  return result
}

/** The result of a request that turns out not to be needed, or null. */
export function handleWithoutRequest(
  context: RequestContext,
  handler: Handler,
  room: Room,
): Promise<TaskResult | null> {
  return makeWithin(
    room.result,
    async () => (await handler.resultWithoutRequest?.(context)) ?? null,
    (made) => (made ? sizeOf(made.effects) : 0),
  )
}

/** Never throws. A fault in a handler costs one task. Null means that the request has to be made again. */
export async function handle(
  context: RequestContext,
  handler: Handler,
  answer: Answer,
  cache: CacheLookup,
  room: Room,
): Promise<TaskResult | null> {
  if (answer.response.isCutShort) return null
  try {
    if (answer.kind === 'not_modified') {
      const entry = await wholeEntry(context, answer.entry, room)
      if (!entry) return null
      answer = { ...answer, entry }
    }
    const bodyBytes = answer.response.kind === 'response' ? answer.response.bytes.length : 0
    const result = await makeWithin(
      room.result,
      () => handler.handle(context, answer, cache),
      ({ effects }) => Math.max(sizeOf(effects) - bodyBytes, 0),
    )
    remember(context.host, result.memory)
    return result
  } catch (error) {
    if (isOutage(error) || context.crawler.halted.aborted) return null
    logFault(context, error)
    return giveUp(context, handler, OWN_FAULT).catch(() => null)
  }
}
