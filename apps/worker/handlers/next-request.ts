import { entryOf, sourceOf, type CrawlRequest, type RequestState } from '../../core/jobs/request.ts'
import type { Target } from '../../core/reading/navigation/navigation.ts'
import { redactText } from '../../core/reading/redaction/text.ts'
import { withoutSessionParameters } from '../../core/reading/subject/session-ids.ts'
import type { RequestContext } from '../pipeline/context.ts'
import { scopeAfterRedirects } from './found-urls.ts'

/** A cursor or a token is sent as it came. The URL that is shown lacks a session id, and what looks like personal data. */
export function requestFor(
  { options, request }: RequestContext,
  { url, post }: Target,
): Pick<CrawlRequest, 'url' | 'state'> {
  const { origin } = new URL(url)
  const bare = request.session ? withoutSessionParameters(url) : url
  const shown = options.rules.redact ? new URL(origin + redactText(bare.slice(origin.length))).href : bare
  return { url: shown, state: { post, sentUrl: shown === url ? undefined : url } }
}

/** The next request on the way to the same page. It starts with no redirects and no failed attempts. */
export function goOnTo(context: RequestContext, target: Target, more: RequestState): CrawlRequest {
  const { request } = context
  const { depth, pageKey, lineage, paging } = request.state
  const { url, state } = requestFor(context, target)
  const kept = { source: sourceOf(request), entry: entryOf(request), depth, pageKey, lineage, paging }
  return {
    kind: 'page',
    method: target.post ? 'POST' : 'GET',
    url,
    state: { ...kept, scope: scopeAfterRedirects(context), hops: [], ...state, ...more },
  }
}
