import { hash } from 'node:crypto'
import { v7 as uuid } from 'uuid'
import { hostOf } from '../../core/host-name.ts'
import type { Reason, SkipCode } from '../../core/jobs/outcomes.ts'
import { sourceOf, type SiteFileKind } from '../../core/jobs/request.ts'
import type { Effect } from '../../core/jobs/task-commit.ts'
import { siteFileTask } from '../../core/jobs/task.ts'
import { parseRobots, ROBOTS_MAX_BYTES, robotsText } from '../../core/politeness/robots.ts'
import { redactText } from '../../core/reading/redaction/text.ts'
import type { SiteFile } from '../../core/store/hosts/site-files.ts'
import { redirectedTdmReps } from '../../core/store/jobs/redirected-tdmreps.ts'
import type { RequestContext } from '../pipeline/context.ts'
import { blockedReason } from '../pipeline/gate.ts'
import type { Handler, TaskResult } from '../pipeline/handle.ts'
import { crawlDelayChange } from '../pipeline/update-host.ts'

const TDMREP_MAX_BYTES = 128 * 1024
const HOUR_MS = 3_600_000
const DAY_MS = 24 * HOUR_MS
/** RFC 9309 §2.3.1.4 */
const LAST_GOOD_VERSION_MS = 30 * DAY_MS

function originOf({ request }: RequestContext): string {
  return new URL(sourceOf(request)).origin
}

function kindOf({ request }: RequestContext): SiteFileKind {
  return request.kind === 'robots' ? 'robots' : 'tdmrep'
}

/** False once a redirect has led to another host. */
function isAtOwnHost(context: RequestContext): boolean {
  return context.host.host === hostOf(originOf(context))
}

function latestVersion(context: RequestContext): Promise<SiteFile | null> {
  return context.crawler.siteFiles[kindOf(context)](originOf(context))
}

/** Comments often hold a contact address. Rules are left as they are, since they must still match. */
function withoutPersonalData(text: string): string {
  // No address or number fits in a shorter line, and a file may have half a million of those.
  return text.replace(/^.{6,}$/gm, (line) => {
    const isRecord = /^\s*(user-agent|allow|disallow|sitemap|content-usage|content-signal)\s*:/i.test(line)
    return isRecord ? line.replace(/#.*/, redactText) : redactText(line)
  })
}

async function save(
  context: RequestContext,
  verdict: SiteFile['verdict'],
  httpStatus: number | null,
  bytes?: Uint8Array,
): Promise<TaskResult> {
  const { store, settings } = context.crawler
  const now = store.clock.now()
  const sha256 = bytes ? hash('sha256', bytes) : null
  const last = await latestVersion(context)
  const isSame = last?.verdict === verdict && last.httpStatus === httpStatus && last.sha256 === sha256
  const file = {
    id: isSame ? last.id : uuid(),
    kind: kindOf(context),
    origin: originOf(context),
    httpStatus,
    verdict,
    sha256,
    text: bytes ? withoutPersonalData(robotsText(bytes)) : '',
    lastSeenAt: now,
    // A 401 or 403 is often temporary, and should not close a site for a whole day.
    expiresAt: now + (verdict === 'forbidden' ? HOUR_MS : DAY_MS),
  }
  // Stored with this very request, so that it holds for the next one whichever job and origin that is for.
  const memory =
    file.kind === 'robots' && isAtOwnHost(context)
      ? crawlDelayChange(context, { ...file, rules: parseRobots(file.text, settings.productToken) })
      : undefined
  return { effects: [{ kind: 'save_site_file', file }], memory }
}

/**
 * Closing an origin drops its tasks, and some may be for another origin's tdmrep.json. Each of those files is stored
 * as absent, or its own origin would ask for it again for ever.
 */
async function giveUpRedirectedTdmReps(context: RequestContext): Promise<Effect[]> {
  const { crawler, job } = context
  if (job.id === null) return []
  const effects: Effect[] = []
  for (const { url, state } of await redirectedTdmReps(crawler.store.database, job.id, originOf(context))) {
    const hop: RequestContext = { ...context, request: { kind: 'tdmrep', method: 'GET', url, state } }
    const saved = await save(hop, 'absent', null)
    // This task finds the file stored and sends nothing, but it wakes the lane whose pages are waiting.
    const wakeUp = { ...siteFileTask(job.id, 'tdmrep', originOf(hop)), file: null }
    effects.push(...saved.effects, { kind: 'add_task', task: wakeUp })
  }
  return effects
}

async function closeOrigin(context: RequestContext, reason: Reason<SkipCode>): Promise<TaskResult> {
  const origin = originOf(context)
  const abandon: Effect = { kind: 'abandon', filter: { host: hostOf(origin), origin }, reason }
  return { effects: [abandon, ...(await giveUpRedirectedTdmReps(context))] }
}

async function robotsUnreachable(context: RequestContext, why: string): Promise<TaskResult> {
  const now = context.crawler.store.clock.now()
  const last = await latestVersion(context)
  if (last && now - last.lastSeenAt < LAST_GOOD_VERSION_MS) {
    return { effects: [{ kind: 'save_site_file', file: { ...last, expiresAt: now + HOUR_MS } }] }
  }
  const message = `${originOf(context)}/robots.txt could not be read, which closes the site. ${why}`
  return closeOrigin(context, { code: 'robots_unreachable', message })
}

async function giveUp(context: RequestContext, reason: Reason): Promise<TaskResult> {
  const closesHost = ['host_blocked', 'host_unavailable', 'do_not_crawl', 'private_address'] as const
  const code = closesHost.find((candidate) => candidate === reason.code)
  // The pages that wait for the file would be skipped for the same reason, so that is the one to give.
  if (isAtOwnHost(context) && code) return closeOrigin(context, { ...reason, code })
  return kindOf(context) === 'robots'
    ? robotsUnreachable(context, reason.message)
    : save(context, 'absent', null)
}

/** Another job may have fetched the file while this request waited. */
async function resultWithoutRequest(context: RequestContext): Promise<TaskResult | null> {
  const last = await latestVersion(context)
  return last && last.expiresAt > context.crawler.store.clock.now() ? { effects: [] } : null
}

export const robotsHandler: Handler = {
  resultWithoutRequest,
  downloadOptions: () => ({
    headers: { accept: 'text/plain, */*;q=0.5' },
    maxBytes: ROBOTS_MAX_BYTES,
    truncate: true,
  }),
  handle(context, answer) {
    const { status } = answer.response
    switch (answer.kind) {
      case 'content':
        return save(context, 'rules', status, answer.response.bytes)
      case 'wall':
        return giveUp(context, blockedReason(context.host.host, answer.wall.evidence))
      case 'redirect':
      case 'retry':
        return { effects: [], next: answer.next }
      case 'failed': {
        const { reason, isExhausted } = answer
        if (status === 401 || status === 403) return save(context, 'forbidden', status)
        const isMissing =
          reason.code === 'too_many_redirects' || (reason.code === 'http_error' && !isExhausted)
        return isMissing ? save(context, 'absent', status) : robotsUnreachable(context, reason.message)
      }
      case 'private':
        return giveUp(context, answer.reason)
      case 'not_modified':
        throw new Error('robots.txt is never asked for conditionally.')
    }
  },
  giveUp,
}

/**
 * Many sites send every unknown path to a front page or a sign-in form, which is not worth a request.
 * Its query may repeat the path that was asked for.
 */
function mayBeTdmRep(url: string): boolean {
  const { pathname, search } = new URL(url)
  return /tdm|\.json/i.test(search.includes('well-known') ? pathname : pathname + search)
}

/** It is asked for once. If it cannot be read, it reserves nothing. */
export const tdmRepHandler: Handler = {
  resultWithoutRequest,
  downloadOptions: () => ({
    headers: { accept: 'application/json, */*;q=0.5' },
    maxBytes: TDMREP_MAX_BYTES,
    truncate: true,
  }),
  handle(context, answer) {
    if (answer.kind === 'private') return giveUp(context, answer.reason)
    if (answer.kind === 'redirect' && mayBeTdmRep(answer.next.url)) return { effects: [], next: answer.next }
    const { status } = answer.response
    const isJson =
      answer.kind === 'content' && /^\s*[[{]/.test(robotsText(answer.response.bytes.subarray(0, 256)))
    return isJson ? save(context, 'rules', status, answer.response.bytes) : save(context, 'absent', status)
  },
  giveUp,
}
