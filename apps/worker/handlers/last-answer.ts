import { requestKey, sourceOf, type CrawlRequest } from '../../core/jobs/request.ts'
import type { LastAnswer } from '../../core/jobs/task-commit.ts'
import { canonicalJson, keyOf } from '../../core/keys.ts'
import { storable } from '../../core/reading/formats/body.ts'
import type { BodyFacts } from '../../core/reading/reading.ts'
import type { UrlOptions } from '../job-options.ts'
import type { RequestContext } from '../pipeline/context.ts'

/** A 304 may bring new ones, which the body's own headers lack. */
const RIGHTS_HEADERS = ['x-robots-tag', 'tdm-reservation', 'content-usage', 'content-signal']

/** Whether the answer depends on the URL and the variant alone, so that another job would be sent the same. */
export function isShareable({ method, session, state }: CrawlRequest): boolean {
  return method === 'GET' && !session && state.pageKey === undefined && state.sentUrl === undefined
}

/** The variant says only whether a page was rendered, and not what was waited for or scrolled to. */
export function renderKeyOf({ render }: UrlOptions): string | undefined {
  return render ? keyOf(canonicalJson(render)) : undefined
}

export function lastAnswerOf(
  { request, options }: RequestContext,
  { status, headers, facts }: { status: number; headers: Record<string, string>; facts: BodyFacts },
): LastAnswer | null {
  if (!isShareable(request)) return null
  const { etag: _etag, 'last-modified': _lastModified, ...kept } = facts.headers
  for (const name of RIGHTS_HEADERS) if (headers[name] !== undefined) kept[name] = storable(headers[name])
  return {
    status: status === 304 ? 200 : status,
    headers: kept,
    redaction: facts.redaction,
    renderKey: renderKeyOf(options),
    sourceKey: request.state.hops && requestKey({ url: sourceOf(request) }),
  }
}
