import { inSlices } from '../../core/jobs/in-slices.ts'
import type { Reason } from '../../core/jobs/outcomes.ts'
import { entryOf, sourceOf } from '../../core/jobs/request.ts'
import { scopeOf } from '../../core/jobs/scope.ts'
import type { Effect } from '../../core/jobs/task-commit.ts'
import { keyOf } from '../../core/keys.ts'
import { NOTHING_REMOVED, type ReceivedPage } from '../../core/reading/reading.ts'
import { SITEMAP_MAX_BYTES, type Sitemap } from '../../core/reading/sitemap/sitemap.ts'
import { tidyFoundUrl } from '../../core/reading/urls.ts'
import type { CacheEntry } from '../../core/store/bodies/cache-entries.ts'
import { CAPPED } from '../../core/store/commit/job-update.ts'
import { isFull } from '../../core/store/jobs/open-work.ts'
import type { RequestContext } from '../pipeline/context.ts'
import type { Handler, TaskResult } from '../pipeline/handle.ts'
import { hasNewValidators, replaceCacheEntry, validatorsIn } from '../pipeline/http-cache.ts'
import { addPages } from './found-urls.ts'

const VARIANT = keyOf('sitemap')
/** Together they keep a slice of a long sitemap to a few hundredths of a second. */
const URLS_AT_ONCE = 100
const MOST_WORK_AT_ONCE = 3_000_000

function homeOf({ request, host }: RequestContext): string {
  return request.state.home ?? host.host
}

/** A sitemap that is missing or closed to us hides no page that we could have had. */
function unread({ request }: RequestContext, reason: Reason, status: number | null = null): TaskResult {
  const isHarmless = status === 404 || status === 410 || reason.code === 'robots_disallowed'
  const trouble = isHarmless
    ? null
    : { ...reason, message: `The sitemap ${sourceOf(request)} was not read. ${reason.message}` }
  return { effects: [{ kind: 'sitemap_read', entries: null, problem: reason.message, trouble }] }
}

async function listed(context: RequestContext, { pages, sitemaps, problem }: Sitemap): Promise<Effect[]> {
  const { request, job } = context
  const tidy = (urls: string[]): string[] => urls.flatMap((url) => tidyFoundUrl(url, request.url) ?? [])
  const entries = pages.length + sitemaps.length
  const isCutShort = problem !== null && entries > 0
  const trouble: Reason | null = isCutShort
    ? { code: 'bad_response', message: `The sitemap ${sourceOf(request)} was read only in part. ${problem}` }
    : null
  return [
    { kind: 'sitemap_read', entries, problem, trouble },
    ...(await inSlices(pages, URLS_AT_ONCE, (urls) =>
      addPages(context, { links: tidy(urls) }, MOST_WORK_AT_ONCE),
    )),
    {
      kind: 'add_sitemaps',
      urls: await inSlices(sitemaps, URLS_AT_ONCE, tidy),
      scope: scopeOf(request, job.spec),
      home: homeOf(context),
      entry: entryOf(request),
      lineage: request.state.lineage,
    },
  ]
}

async function readContent(
  context: RequestContext,
  { url, headers, bytes }: ReceivedPage,
  earlier: CacheEntry | null,
): Promise<TaskResult> {
  const { crawler, request } = context
  const sitemap = await crawler.reader.sitemap({ url, bytes })
  const entry = {
    request: { url: request.url },
    variant: VARIANT,
    ...validatorsIn(headers, 200, earlier),
    // The file itself is not kept, only its size, to count what a 304 saves.
    body: {
      hash: '',
      size: bytes.length,
      charset: null,
      headers: {},
      redaction: null,
      removed: NOTHING_REMOVED,
    },
    readings: { sitemap },
    seenAt: crawler.store.clock.now(),
  }
  return { effects: [...(await listed(context, sitemap)), ...replaceCacheEntry(earlier, entry)] }
}

async function readUnmodified(
  context: RequestContext,
  headers: Record<string, string>,
  entry: CacheEntry,
): Promise<TaskResult> {
  const validators = validatorsIn(headers, 304, entry)
  const renewed = hasNewValidators(entry, validators)
    ? replaceCacheEntry(entry, { ...entry, ...validators })
    : []
  return {
    effects: [...(await listed(context, entry.readings.sitemap!)), ...renewed],
    savedBytes: entry.body.size,
  }
}

export const sitemapHandler: Handler = {
  /** No sitemap is worth a request once the job's caps are reached. */
  async resultWithoutRequest(context) {
    const { crawler, job, host } = context
    const home = homeOf(context)
    if (!job.id || !(await isFull(crawler.store.database, job.id, home))) return null
    return {
      effects: [{ kind: 'abandon', filter: { host: host.host, sitemapsOf: home }, reason: CAPPED }],
      keepsTask: true,
    }
  },

  cache: { variant: () => VARIANT, canServe: ({ readings }) => readings.sitemap !== undefined },

  downloadOptions: () => ({
    headers: { accept: 'application/xml,text/xml,*/*;q=0.8' },
    maxBytes: SITEMAP_MAX_BYTES + 1,
    truncate: true,
  }),

  handle(context, answer, cache) {
    switch (answer.kind) {
      case 'content':
        return readContent(context, answer.response, cache.entry)
      case 'not_modified':
        return readUnmodified(context, answer.response.headers, answer.entry)
      case 'wall':
        return unread(context, { code: 'wall', message: answer.wall.evidence })
      case 'redirect':
      case 'retry':
        return { effects: [], next: answer.next }
      case 'private':
        return unread(context, answer.reason)
      case 'failed':
        return { ...unread(context, answer.reason, answer.response.status), isExhausted: answer.isExhausted }
    }
  },

  giveUp: unread,
}
