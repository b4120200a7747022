import { hash } from 'node:crypto'
import { v7 as uuid } from 'uuid'
import { hostOf } from '../../core/host-name.ts'
import type { HttpOutcome } from '../../core/http/fetcher.ts'
import type { Reason, SkipCode } from '../../core/jobs/outcomes.ts'
import type { Effect } from '../../core/jobs/task-result.ts'
import { sourceOf, type SiteFileKind } from '../../core/jobs/task.ts'
import { parseRobots, ROBOTS_MAX_BYTES, robotsText } from '../../core/politeness/robots.ts'
import { redactText } from '../../core/reading/redaction/text.ts'
import { isOutage } from '../../core/store/db/outage.ts'
import type { SiteFile } from '../../core/store/hosts/site-files.ts'
import { blockedReason, rememberCrawlDelay } from '../pipeline/gate.ts'
import { sortAnswer, wallIn, type Answer } from '../pipeline/classify.ts'
import type { Assignment, Errand, Result } from './handler.ts'

const TDMREP_MAX_BYTES = 128 * 1024
const HOUR_MS = 3_600_000
const DAY_MS = 24 * HOUR_MS
/** RFC 9309 §2.3.1.4 */
const LAST_GOOD_COPY_MS = 30 * DAY_MS

function originOf({ task }: Assignment): string {
  return new URL(sourceOf(task)).origin
}

function kindOf({ task }: Assignment): SiteFileKind {
  return task.kind === 'robots' ? 'robots' : 'tdmrep'
}

function latestVersion(assignment: Assignment): Promise<SiteFile | null> {
  return assignment.crawler.siteFiles[kindOf(assignment)](originOf(assignment))
}

/** Comments often name a person to write to. Rules are left as they are, since they must still match. */
function withoutPersonalData(text: string): string {
  return text.replace(/^.*$/gm, (line) => {
    const isRecord = /^\s*(user-agent|allow|disallow|sitemap)\s*:/i.test(line)
    return isRecord ? line.replace(/#.*/, redactText) : redactText(line)
  })
}

async function keep(
  assignment: Assignment,
  verdict: SiteFile['verdict'],
  httpStatus: number | null,
  bytes?: Uint8Array,
): Promise<Effect[]> {
  const now = assignment.crawler.store.clock.now()
  const kind = kindOf(assignment)
  const sha256 = bytes ? hash('sha256', bytes) : null
  const last = await latestVersion(assignment)
  const isSame = last?.verdict === verdict && last.httpStatus === httpStatus && last.sha256 === sha256
  const text = bytes ? withoutPersonalData(robotsText(bytes)) : ''
  // A refusal is often a passing one, and should not close a site for a whole day.
  const expiresAt = now + (verdict === 'forbidden' ? HOUR_MS : DAY_MS)
  const id = isSame ? last.id : uuid()
  const file = {
    id,
    kind,
    origin: originOf(assignment),
    httpStatus,
    verdict,
    sha256,
    text,
    lastSeenAt: now,
    expiresAt,
  }
  const { crawler, host } = assignment
  // Stored with this very request, so that it holds for the next one whichever job and origin that is for.
  if (kind === 'robots' && host.host === hostOf(file.origin)) {
    rememberCrawlDelay(host, { ...file, rules: parseRobots(text, crawler.settings.productToken) }, now)
  }
  return [{ kind: 'keep_site_file', file }]
}

function closeOrigin(assignment: Assignment, reason: Reason<SkipCode>): Effect[] {
  const origin = originOf(assignment)
  return [{ kind: 'abandon', filter: { host: hostOf(origin), origin }, reason }]
}

async function robotsUnreachable(assignment: Assignment, why: string): Promise<Effect[]> {
  const now = assignment.crawler.store.clock.now()
  const last = await latestVersion(assignment)
  if (last && now - last.lastSeenAt < LAST_GOOD_COPY_MS) {
    return [{ kind: 'keep_site_file', file: { ...last, expiresAt: now + HOUR_MS } }]
  }
  const message = `${originOf(assignment)}/robots.txt could not be read, which closes the site. ${why}`
  return closeOrigin(assignment, { code: 'robots_unreachable', message })
}

/** What follows when a site file's request may not be sent. */
export async function siteFileRefused(assignment: Assignment, reason: Reason): Promise<Effect[]> {
  const isAtHome = assignment.host.host === hostOf(originOf(assignment))
  const closesHost = ['host_blocked', 'host_unavailable', 'do_not_crawl', 'private_address'] as const
  const code = closesHost.find((candidate) => candidate === reason.code)
  // The pages that wait for the file would be refused for the same reason, which is the one to tell.
  if (isAtHome && code) return closeOrigin(assignment, { ...reason, code })
  return kindOf(assignment) === 'robots'
    ? robotsUnreachable(assignment, reason.message)
    : keep(assignment, 'absent', null)
}

async function readRobots(assignment: Assignment, answer: Answer): Promise<Result> {
  const wall = async (evidence: string): Promise<Result> => {
    try {
      const reason = blockedReason(assignment.host.host, evidence)
      return { effects: await siteFileRefused(assignment, reason), wall: evidence }
    } catch (error) {
      if (!isOutage(error)) throw error
      // The wall must outlast the outage. The gate then ends the task without a request.
      return { effects: [], keepsTask: true, wall: evidence }
    }
  }
  switch (answer.kind) {
    case 'content': {
      const evidence = wallIn(answer.response)
      return evidence
        ? wall(evidence)
        : { effects: await keep(assignment, 'rules', answer.response.status, answer.response.bytes) }
    }
    case 'wall':
      return wall(answer.evidence)
    case 'redirect':
    case 'retry':
      return { effects: [{ kind: 'add_task', task: answer.next }] }
    case 'private':
      return { effects: await siteFileRefused(assignment, answer.reason) }
    case 'not_modified':
      return {
        effects: await robotsUnreachable(
          assignment,
          'It answered 304 to a request that was not conditional.',
        ),
      }
    case 'failed': {
      const { status, reason, isExhausted } = answer
      if (status === 401 || status === 403) return { effects: await keep(assignment, 'forbidden', status) }
      const isMissing = reason.code === 'too_many_redirects' || (reason.code === 'http_error' && !isExhausted)
      return {
        effects: await (isMissing
          ? keep(assignment, 'absent', status)
          : robotsUnreachable(assignment, reason.message)),
      }
    }
  }
}

/** It is asked for once: if it cannot be read it says nothing, and a refusal of it is no wall. */
async function readTdmRep(assignment: Assignment, answer: Answer, outcome: HttpOutcome): Promise<Result> {
  if (answer.kind === 'private') return { effects: await siteFileRefused(assignment, answer.reason) }
  // Many sites send every unknown path to their front page, which is not worth a request.
  if (
    answer.kind === 'redirect' &&
    new URL(answer.next.url).origin === originOf(assignment) &&
    /tdm|\.json/i.test(answer.next.url)
  ) {
    return { effects: [{ kind: 'add_task', task: answer.next }] }
  }
  const isJson =
    answer.kind === 'content' && /^\s*[[{]/.test(robotsText(answer.response.bytes.subarray(0, 256)))
  return {
    effects: await keep(
      assignment,
      isJson ? 'rules' : 'absent',
      outcome.status,
      isJson ? answer.response.bytes : undefined,
    ),
  }
}

export async function siteFileErrand(assignment: Assignment): Promise<Errand | Result> {
  const kind = kindOf(assignment)
  const last = await latestVersion(assignment)
  // Another job may have read it while this task waited.
  if (last && last.expiresAt > assignment.crawler.store.clock.now()) return { effects: [] }
  return {
    kind,
    headers: { accept: kind === 'robots' ? 'text/plain, */*;q=0.5' : 'application/json, */*;q=0.5' },
    maxBytes: kind === 'robots' ? ROBOTS_MAX_BYTES : TDMREP_MAX_BYTES,
    truncate: true,
    async read(outcome): Promise<Result> {
      const answer = await sortAnswer(assignment, outcome)
      return kind === 'robots' ? readRobots(assignment, answer) : readTdmRep(assignment, answer, outcome)
    },
  }
}
