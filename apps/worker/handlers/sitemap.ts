import type { HttpResponse } from '../../core/http/fetcher.ts'
import type { Reason } from '../../core/jobs/outcomes.ts'
import type { Effect } from '../../core/jobs/task-result.ts'
import { scopeOf, sourceOf } from '../../core/jobs/task.ts'
import { keyOf } from '../../core/keys.ts'
import { SITEMAP_MAX_BYTES } from '../../core/reading/sitemap/sitemap.ts'
import { tidyFoundUrl } from '../../core/reading/urls.ts'
import { CAPPED } from '../../core/store/commit/job-update.ts'
import type { CacheEntry, SitemapReading } from '../../core/store/bodies/cache-entries.ts'
import { isFull } from '../../core/store/jobs/open-work.ts'
import { sortAnswer, wallIn, type Answer } from '../pipeline/classify.ts'
import { conditionalHeaders, hasNewValidators, replaceCopy, validatorsIn } from '../pipeline/http-cache.ts'
import type { Assignment, Errand, Result } from './handler.ts'
import { addPages } from './found-urls.ts'

const VARIANT = keyOf('sitemap')

/** A sitemap that is missing or closed to us hides no page that we could have had. */
export function sitemapUnread({ task }: Assignment, reason: Reason, status: number | null = null): Effect[] {
  const isHarmless = status === 404 || status === 410 || reason.code === 'robots_disallowed'
  const trouble = isHarmless
    ? null
    : { ...reason, message: `The sitemap ${sourceOf(task)} was not read. ${reason.message}` }
  return [{ kind: 'sitemap_read', entries: null, problem: reason.message, trouble }]
}

function listed(assignment: Assignment, { pages, sitemaps, problem }: SitemapReading): Effect[] {
  const { task, plan, host } = assignment
  const tidy = (urls: string[]): string[] => urls.flatMap((url) => tidyFoundUrl(url, task.url) ?? [])
  const entries = pages.length + sitemaps.length
  const isCutShort = problem !== null && entries > 0
  const trouble: Reason | null = isCutShort
    ? { code: 'bad_response', message: `The sitemap ${sourceOf(task)} was read only in part. ${problem}` }
    : null
  return [
    { kind: 'sitemap_read', entries, problem, trouble },
    ...addPages(assignment, tidy(pages)),
    {
      kind: 'add_sitemaps',
      urls: tidy(sitemaps),
      scope: scopeOf(task, plan.spec),
      home: task.state.home ?? host.host,
    },
  ]
}

function walled(assignment: Assignment, evidence: string): Result {
  return { effects: sitemapUnread(assignment, { code: 'wall', message: evidence }), wall: evidence }
}

async function readContent(
  assignment: Assignment,
  response: HttpResponse,
  earlier: CacheEntry | null,
): Promise<Result> {
  const { crawler, task } = assignment
  const evidence = wallIn(response)
  if (evidence) return walled(assignment, evidence)
  const sitemap = await crawler.reader.sitemap({ url: task.url, bytes: response.bytes })
  const validators = validatorsIn(response.headers)
  const removed = { emails: 0, phones: 0, persons: 0, selected: 0 }
  // The file itself is not kept, only its size, to count what a 304 saves.
  const body = { hash: '', size: response.bytes.length, charset: null, headers: {}, redaction: null, removed }
  const copy = { url: task.url, variant: VARIANT, ...validators, body, readings: { sitemap } }
  return {
    effects: [
      ...listed(assignment, sitemap),
      ...replaceCopy(earlier, { ...copy, seenAt: crawler.store.clock.now() }),
    ],
  }
}

async function readAnswer(
  assignment: Assignment,
  answer: Answer,
  earlier: CacheEntry | null,
): Promise<Result> {
  switch (answer.kind) {
    case 'content':
      return readContent(assignment, answer.response, earlier)
    case 'not_modified': {
      if (!earlier?.readings.sitemap) {
        return {
          effects: sitemapUnread(assignment, { code: 'bad_response', message: 'It answered 304 unasked.' }),
        }
      }
      const validators = validatorsIn(answer.response.headers, earlier)
      const renewed = hasNewValidators(earlier, validators)
        ? replaceCopy(earlier, { ...earlier, ...validators })
        : []
      return {
        effects: [...listed(assignment, earlier.readings.sitemap), ...renewed],
        savedBytes: earlier.body.size,
      }
    }
    case 'wall':
      return walled(assignment, answer.evidence)
    case 'redirect':
    case 'retry':
      return { effects: [{ kind: 'add_task', task: answer.next }] }
    case 'private':
      return { effects: sitemapUnread(assignment, answer.reason) }
    case 'failed':
      return {
        effects: sitemapUnread(assignment, answer.reason, answer.status),
        isExhausted: answer.isExhausted,
      }
  }
}

export async function sitemapErrand(assignment: Assignment): Promise<Errand | Result> {
  const { crawler, plan, task, host } = assignment
  const home = task.state.home ?? host.host
  if (plan.jobId && (await isFull(crawler.store.database.pool, plan.jobId, home))) {
    const abandon: Effect = { kind: 'abandon', filter: { host: host.host, sitemapsOf: home }, reason: CAPPED }
    return { effects: [abandon], keepsTask: true }
  }
  const earlier = await crawler.lookups.copy({ url: task.url, variant: VARIANT })
  return {
    kind: 'sitemap',
    headers: { accept: 'application/xml,text/xml,*/*;q=0.8', ...conditionalHeaders(earlier) },
    maxBytes: SITEMAP_MAX_BYTES + 1,
    truncate: true,
    read: async (outcome) => readAnswer(assignment, await sortAnswer(assignment, outcome), earlier),
  }
}
