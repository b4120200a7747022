import type { Reason } from '../core/jobs/outcomes.ts'
import type { Preflight } from '../core/jobs/preflight.ts'
import type { JobSpec, Purpose } from '../core/jobs/spec.ts'
import { reservedBeforeRequest, reservedByResponse } from '../core/politeness/rights.ts'
import { checkRobots } from '../core/politeness/robots.ts'
import type { SurveyOutcome } from '../core/reading/reading.ts'
import { tidyFoundUrl } from '../core/reading/urls.ts'
import type { Crawler } from './crawler.ts'
import { PAGE_ACCEPT } from './handlers/handler.ts'
import { withheld } from './handlers/page-content.ts'
import { planOf } from './job-options.ts'
import { pauseAt } from './pipeline/wait.ts'
import { TOO_LATE, visitUrl, type Visited } from './scheduling/direct-fetch.ts'

/** A default job, but for one attempt at each request: a person is waiting. */
const SPEC: JobSpec = {
  follow: false,
  sitemaps: false,
  scope: 'host',
  include: [],
  exclude: [],
  timeoutMs: 15_000,
  maxAttempts: 1,
  maxBodyBytes: 10 * 1024 * 1024,
  headers: {},
  personalData: 'redact',
  redactSelectors: [],
  snapshots: false,
  purpose: 'analysis',
  render: false,
}

const DEADLINE_MS = 40_000
const PURPOSES: Purpose[] = ['analysis', 'search', 'ai-input', 'ai-train']

function obstacleOf(visited: Visited, outcome: SurveyOutcome | undefined): Reason | null {
  if (visited.kind === 'refused') {
    if (visited.reason !== TOO_LATE) return visited.reason
    const advice = `A preflight waits ${DEADLINE_MS / 1000} s at most, so it has not seen the page. A job waits longer.`
    return { ...visited.reason, message: `${visited.reason.message} ${advice}` }
  }
  const { assignment, response } = visited
  const answered = `${assignment.host.host} answered ${response.status}.`
  if (response.status === 401 || response.status === 402) {
    return { code: 'login_required', message: `${answered} We never log in or pay.` }
  }
  if (outcome?.kind === 'failed') return { code: outcome.code, message: outcome.message }
  if (outcome?.kind !== 'surveyed') return { code: 'http_error', message: answered }
  return withheld(assignment, response.headers, outcome.survey.signals)
}

/** One polite look at a URL: robots.txt, tdmrep.json and the page. Nothing of the page is stored. */
export async function preflight(crawler: Crawler, url: string): Promise<Preflight> {
  const { store, settings, reader, siteFiles } = crawler
  const seen: { outcome?: SurveyOutcome } = {}
  const visited = await visitUrl({
    crawler,
    plan: planOf(null, SPEC, settings.productToken),
    url,
    kind: 'page',
    headers: { accept: PAGE_ACCEPT },
    deadline: store.clock.now() + DEADLINE_MS,
    async findWall({ status, headers, bytes }, at) {
      seen.outcome = await reader.survey({ url: at, status, headers, bytes }, settings.productToken)
      return seen.outcome.kind === 'wall' ? seen.outcome.evidence : null
    },
  })
  const survey = seen.outcome?.kind === 'surveyed' ? seen.outcome.survey : null
  const response = visited.kind === 'answered' ? visited.response : null
  const httpStatus = visited.kind === 'answered' ? visited.response.status : visited.httpStatus
  const finalUrl = visited.kind === 'answered' ? visited.assignment.task.url : visited.url
  const { origin } = new URL(finalUrl)
  const [robots, tdmrep] = await Promise.all([siteFiles.robots(origin), siteFiles.tdmrep(origin)])
  const obstacle = obstacleOf(visited, seen.outcome)
  const verdict = robots && checkRobots(robots.rules, finalUrl)
  const crawlDelayMs = robots?.rules.crawlDelayMs ?? null
  const demands = { floorMs: settings.minDelayMs, jobMs: 0 }
  const pauseMs = Math.max(
    visited.host ? pauseAt(visited.host, demands, store.clock.now()).ms : demands.floorMs,
    crawlDelayMs ?? 0,
  )

  const reservedRights = PURPOSES.flatMap((purpose) => {
    const message =
      reservedBeforeRequest({
        url: finalUrl,
        purpose,
        robots: robots?.rules ?? null,
        tdmRep: tdmrep?.rules ?? null,
      }) ??
      (response &&
        survey &&
        reservedByResponse({ url: finalUrl, purpose, headers: response.headers, signals: survey.signals }))
    return message ? { purpose, message } : []
  })
  const named = robots?.rules.sitemaps.flatMap((sitemap) => tidyFoundUrl(sitemap, origin) ?? []) ?? []
  return {
    url,
    finalUrl: httpStatus === null && finalUrl === url ? null : finalUrl,
    httpStatus,
    obstacle,
    robots: verdict && {
      httpStatus: robots.httpStatus,
      allowed: verdict.allowed && obstacle?.code !== 'robots_disallowed',
      rule: verdict.rule && { line: verdict.rule.line, text: verdict.rule.text },
      crawlDelayMs,
    },
    pauseMs,
    // A thousand pages take as many seconds as one takes milliseconds.
    secondsPer1000Pages: Math.round(pauseMs + (visited.kind === 'answered' ? visited.durationMs : 0)),
    sitemaps: [...new Set([...named, ...(survey?.sitemaps ?? [])])],
    feeds: survey?.feeds ?? [],
    apis: survey?.apis ?? [],
    termsUrl: survey?.termsUrl ?? null,
    reservedRights,
    structuredData: survey?.structuredData ?? [],
    personalData: survey?.personalData ?? null,
    validators: response &&
      survey && { etag: 'etag' in response.headers, lastModified: 'last-modified' in response.headers },
    needsScripts: survey?.needsScripts ?? false,
  }
}
