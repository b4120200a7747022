import type { HttpOutcome } from '../../core/http/fetcher.ts'
import type { Hold, HostMemory, Wall } from '../../core/jobs/host-state.ts'
import { observeLatency } from '../../core/politeness/latency.ts'
import { afterAnswer, GIVE_UP_MS, NO_STRAIN, type Pause } from '../../core/politeness/pace.ts'
import { announceWall } from '../../core/store/hosts/announce-wall.ts'
import { saveHold, saveWall } from '../../core/store/hosts/holds-and-walls.ts'
import type { LeasedHost } from '../../core/store/hosts/leases.ts'
import type { RobotsFile } from '../site-file-cache.ts'
import type { JobAtHost, RequestContext } from './context.ts'
import { wasSent, type Download } from './download.ts'

// Only this file changes a leased host. Holds and walls are stored at once, and the rest with the next commit.

export function remember(host: LeasedHost, changes: HostMemory | undefined): void {
  if (changes) host.memory = { ...host.memory, ...changes }
}

/** The pause is the host's, so one origin's Crawl-delay also holds for its other schemes and ports. */
export function crawlDelayChange({ crawler, host }: JobAtHost, robots: RobotsFile): HostMemory | undefined {
  const ms = robots.rules.crawlDelayMs ?? 0
  // No job waits that long, and it must not keep a later robots.txt from being read.
  if (ms > GIVE_UP_MS) return undefined
  const { origin, expiresAt } = robots
  const known = host.memory.crawlDelay
  if (known && known.origin !== origin && known.until > crawler.store.clock.now() && known.ms >= ms)
    return undefined
  return { crawlDelay: ms > 0 ? { ms, origin, until: expiresAt + GIVE_UP_MS } : undefined }
}

export function noteCrawlDelay(at: JobAtHost, robots: RobotsFile | null): void {
  if (robots) remember(at.host, crawlDelayChange(at, robots))
}

/** The status as the pace sees it: null for a host that gave no usable answer. */
function statusForPace(outcome: HttpOutcome): number | null {
  if (outcome.kind === 'response') return outcome.status
  const brokeOff = outcome.code === 'timeout' || outcome.code === 'network_error'
  return brokeOff && (outcome.status ?? 0) < 400 ? null : outcome.status
}

/** Updates the host's pace from a response, and stores any hold that it requires. */
export async function updateHost(
  { crawler, host, request }: RequestContext,
  response: Download,
  pause: Pause,
  fence: number,
): Promise<Hold | null> {
  if (!wasSent(response)) return null
  const { url, headers, startedAt, endedAt: now, ownLagMs, isCutShort } = response
  host.lastResponseAt = now
  host.isTakenOver = false
  if (isCutShort && response.status === null) return null

  const status = statusForPace(response)
  if (request.kind === 'page' && !isCutShort) {
    const sample = { url, status, durationMs: now - startedAt, ownLagMs, now }
    host.latency = observeLatency(host.latency, sample, host.policy.latency)
  }
  const after = afterAnswer(
    host.memory.strain ?? NO_STRAIN,
    { url, status, headers },
    { pauseMs: pause.ms, now, random: Math.random() },
  )
  remember(host, { strain: after.strain })
  if (!after.hold) return null

  const hold = { until: Math.ceil(now + after.hold.ms), reason: after.hold.reason }
  host.holdUntil = hold.until
  host.holdReason = hold.reason
  await crawler.committer.mustWrite((sql) => saveHold(sql, { host: host.host, fence, at: now }, hold))
  return hold
}

/** `fence` is null for a wall that showed in the browser, which holds no lease. */
export async function blockHost(
  { crawler, job, host }: JobAtHost,
  wall: Wall,
  fence: number | null,
): Promise<void> {
  host.wall ??= wall
  const source = { host: host.host, fence, at: crawler.store.clock.now() }
  const webhook = job.spec.webhook?.events.includes('host.blocked') ? job.spec.webhook : undefined
  let since = source.at
  await crawler.committer.mustWrite(async (sql) => void (since = await saveWall(sql, source, wall)))
  if (!webhook || !job.id || !job.run) return
  const met = { jobId: job.id, series: job.run.series, webhookUrl: webhook.url, host: host.host, wall, since }
  await crawler.committer.mustWrite((sql) => announceWall(sql, met))
}
