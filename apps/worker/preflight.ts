import type { Reason } from '../core/jobs/outcomes.ts'
import type { Preflight } from '../core/jobs/preflight.ts'
import { PURPOSES, type JobSpec, type Purpose } from '../core/jobs/spec.ts'
import { effectsOf } from '../core/jobs/task-commit.ts'
import { reservedBeforeRequest, reservedByResponse } from '../core/politeness/rights.ts'
import { checkRobots } from '../core/politeness/robots.ts'
import { tidyFoundUrl } from '../core/reading/urls.ts'
import type { Crawler } from './crawler.ts'
import { withheld } from './handlers/page-ending.ts'
import { loginRequired, pageHandler } from './handlers/page.ts'
import { followRefresh } from './handlers/redirects.ts'
import { crawlJobOf } from './job-options.ts'
import { wallAt } from './pipeline/classify.ts'
import type { Handler } from './pipeline/handle.ts'
import { pauseOf } from './pipeline/wait.ts'
import { fetchDirectly, TOO_LATE, type Fetched } from './scheduling/direct-fetch.ts'

/** A default job, except for one attempt at each request: a person is waiting. */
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

/** Asks as a job would, but surveys the page and stores nothing of it. */
const surveyHandler: Handler = {
  downloadOptions: (context) => pageHandler.downloadOptions(context),
  async handle(context, answer) {
    if (answer.kind !== 'content') return { effects: [] }
    const { reader, settings } = context.crawler
    const survey = await reader.survey(answer.response, settings.productToken)
    if (survey.kind === 'refresh') return followRefresh(context, answer.response, survey.location)
    if (survey.kind !== 'wall') return { effects: [], survey }
    return { effects: [], wall: wallAt(context, answer.response.status, survey.evidence) }
  },
  giveUp: (_context, { message }) => ({
    effects: [],
    survey: { kind: 'failed', code: 'bad_response', message },
  }),
}

function obstacleOf(fetched: Fetched): Reason | null {
  if (fetched.kind === 'refused') {
    if (fetched.reason !== TOO_LATE) return fetched.reason
    const advice = `A preflight waits ${DEADLINE_MS / 1000} s at most, so it has not seen the page. A job waits longer.`
    return { ...fetched.reason, message: `${fetched.reason.message} ${advice}` }
  }
  const { context, response } = fetched
  const [failure] = effectsOf([fetched.result], 'failed')
  if (failure) return failure.reason
  const outcome = fetched.result.survey
  if (outcome?.kind === 'surveyed') return withheld(context, response.headers, outcome.survey.signals)
  if (outcome?.kind === 'failed') return { code: outcome.code, message: outcome.message }
  const message = `${context.host.host} answered ${response.status}.`
  return loginRequired(response.status, message) ?? { code: 'http_error', message }
}

/** Checks one URL, under the usual rules: robots.txt, tdmrep.json and the page. Nothing of the page is stored. */
export async function preflight(
  crawler: Crawler,
  url: string,
  purpose: Purpose = SPEC.purpose,
): Promise<Preflight> {
  const { store, settings, siteFiles } = crawler
  const job = crawlJobOf(null, { ...SPEC, purpose }, settings.productToken)
  const fetched = await fetchDirectly(
    { crawler, job, deadline: store.clock.now() + DEADLINE_MS },
    { kind: 'page', method: 'GET', url, state: {} },
    surveyHandler,
  )
  const isAnswered = fetched.kind === 'answered'
  const survey =
    isAnswered && fetched.result.survey?.kind === 'surveyed' ? fetched.result.survey.survey : null
  const response = isAnswered ? fetched.response : null
  const httpStatus = isAnswered ? fetched.response.status : fetched.httpStatus
  const finalUrl = isAnswered ? fetched.context.request.url : fetched.url
  const { origin } = new URL(finalUrl)
  const [robots, tdmrep] = await Promise.all([siteFiles.robots(origin), siteFiles.tdmrep(origin)])
  const obstacle = obstacleOf(fetched)
  const verdict = robots && checkRobots(robots.rules, finalUrl)
  const crawlDelayMs = robots?.rules.crawlDelayMs ?? null
  const pauseMs = Math.max(
    fetched.host ? pauseOf({ crawler, job, host: fetched.host }).ms : settings.minDelayMs,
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
    secondsPer1000Pages: Math.round(pauseMs + (isAnswered ? fetched.durationMs : 0)),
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
    pager: survey?.pager ?? null,
    forms: survey?.forms ?? [],
  }
}
