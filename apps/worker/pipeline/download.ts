import { v7 as uuid } from 'uuid'
import { cookieHeader } from '../../core/http/cookies.ts'
import type { HttpOutcome, HttpRequest } from '../../core/http/fetcher.ts'
import { signRequest } from '../../core/http/web-bot-auth.ts'
import type { Hold, Wall } from '../../core/jobs/host-state.ts'
import { postedFields } from '../../core/jobs/posted-fields.ts'
import { sentUrlOf } from '../../core/jobs/request.ts'
import type { SentRequest } from '../../core/jobs/task-commit.ts'
import { withoutFragment } from '../../core/reading/urls.ts'
import type { Room } from '../memory.ts'
import type { Lease } from '../scheduling/lease-keeper.ts'
import type { RequestContext } from './context.ts'
import { conditionalHeaders, type CacheLookup } from './http-cache.ts'
import { spacingOf, type Due } from './wait.ts'

export type DownloadOptions = Pick<HttpRequest, 'headers' | 'maxBytes' | 'truncate'>

/** A response, or the failure to get one, with its URL and its times. */
export type Download = HttpOutcome & {
  url: string
  method: HttpRequest['method']
  startedAt: number
  endedAt: number
  /** How much of that time our own event loop was late, or we held the download up. */
  ownLagMs: number
  /** We stopped it, or it failed while this process was frozen. That says nothing of the host. */
  isCutShort: boolean
}

export async function download(
  { crawler, job, request }: RequestContext,
  options: DownloadOptions,
  cache: CacheLookup,
  lease: Lease,
  room: Room,
): Promise<Download> {
  const { clock } = crawler.store
  const { userAgent, signing } = crawler.settings
  const { method, url, body } = request
  const sentUrl = sentUrlOf(request)
  const startedAt = clock.now()
  const cookie = cookieHeader(request.state.cookies, url, startedAt)
  const ownLag = crawler.measureLag()
  const outcome = await crawler.fetcher.send({
    ...options,
    method,
    url: sentUrl,
    body,
    headers: {
      ...options.headers,
      ...request.headers,
      ...conditionalHeaders(cache),
      ...(cookie && { cookie }),
      // Last, so that they replace any that a page's script has set.
      'user-agent': userAgent,
      ...(signing && signRequest(signing, method, sentUrl, startedAt)),
    },
    timeoutMs: job.spec.timeoutMs,
    room,
    signal: lease.lost,
    mayStart: () => lease.holds(),
  })
  const isCutShort =
    outcome.kind === 'failed' && wasSent(outcome) && (outcome.code === 'aborted' || !lease.holds())
  const ownLagMs = ownLag() + (outcome.pausedMs ?? 0)
  return { ...outcome, url, method, startedAt, endedAt: clock.now(), ownLagMs, isCutShort }
}

/** Waits until there is room for a large body. The site has sent it all, so this is no part of its time. */
export async function withBody(response: Download): Promise<Download> {
  if (response.kind === 'failed' || !response.load) return response
  const { url, method, startedAt, endedAt, ownLagMs } = response
  const outcome = await response.load()
  const isCutShort = outcome.kind === 'failed' && outcome.code === 'aborted'
  return { ...outcome, url, method, startedAt, endedAt, ownLagMs, isCutShort }
}

/** False where the address guard let nothing out. */
export function wasSent(outcome: HttpOutcome): boolean {
  return outcome.kind === 'response' || outcome.code !== 'private_address'
}

/** The request's log entry, with the state that it left the host in. */
export function sentRequest(
  { crawler, job, request, host, robots }: RequestContext,
  response: Download,
  { due, hold, wall, savedBytes }: { due: Due; hold: Hold | null; wall?: Wall; savedBytes?: number },
  lease: Lease,
): SentRequest | undefined {
  if (!wasSent(response)) return undefined
  const { startedAt, endedAt } = response
  const failure = response.kind === 'failed' ? response.code : null
  const { purpose, personalData, legalBasis } = job.spec
  const logEntry = {
    id: uuid(),
    kind: request.kind,
    method: request.method,
    posted: postedFields(request),
    url: withoutFragment(request.url),
    userAgent: crawler.settings.userAgent,
    startedAt,
    durationMs: endedAt - startedAt,
    httpStatus: response.status,
    error: wall ? 'wall' : failure,
    bytes: response.wireBytes,
    savedBytes: savedBytes ?? null,
    waitedMs: due.lastResponseAt === null ? null : startedAt - due.lastResponseAt,
    waitReason: due.reason,
    requiredMs: due.pause.requiredMs,
    spacingMs: request.kind === 'page' ? spacingOf(job) : null,
    holdMs: hold && hold.until - endedAt,
    robotsId: robots?.id ?? null,
    scrapeUse: job.run?.isScrape ? { purpose, personalData, legalBasis } : null,
  }
  const lane = { name: host.lane, hosts: [...lease.hosts.keys()] }
  const { source, depth, search, lineage } = request.state
  // A found link is a page in its own right, but the search that is repeated to reach it is its entry's.
  const startUrl = !depth || search?.resume ? lineage?.start?.url : undefined
  return { logEntry, memory: host.memory, pause: due.pause, lane, source, startUrl }
}
