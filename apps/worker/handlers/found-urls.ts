import { hostOf } from '../../core/host-name.ts'
import { entryOf } from '../../core/jobs/request.ts'
import { scopeName, scopeOf } from '../../core/jobs/scope.ts'
import type { Effect, FoundUrl } from '../../core/jobs/task-commit.ts'
import { matchesAny } from '../../core/politeness/patterns.ts'
import { tidyFoundUrl } from '../../core/reading/urls.ts'
import type { RequestContext } from '../pipeline/context.ts'
import { robotsClosure } from '../pipeline/gate.ts'

export function isStartUrl({ request }: RequestContext): boolean {
  return request.kind === 'page' && !request.state.depth
}

/** A start URL's scope includes the place that it redirected to. */
function scopeAfterRedirects(context: RequestContext): string[] {
  const { request, job } = context
  const scope = scopeOf(request, job.spec)
  return isStartUrl(context) ? [...new Set([...scope, scopeName(request.url, job.spec)])] : scope
}

/** The URLs among those found that the job wants, as pages one level deeper. */
export function addPages(context: RequestContext, found: string[]): Effect[] {
  const { request, job, robots } = context
  const { include, exclude, maxDepth = Infinity } = job.spec
  const depth = (request.state.depth ?? 0) + 1
  if (found.length === 0) return []
  const scope = scopeAfterRedirects(context)
  const ownPrefix = `${new URL(request.url).origin}/`
  const isOwnInScope = scope.includes(scopeName(request.url, job.spec))
  const urls = found.flatMap((url): FoundUrl[] => {
    const isOwn = url.startsWith(ownPrefix)
    if (url === request.url || !(isOwn ? isOwnInScope : scope.includes(scopeName(url, job.spec)))) return []
    if ((include.length > 0 && !matchesAny(include, url)) || matchesAny(exclude, url)) return []
    // A URL known to be closed is skipped at once, and so never uses a slot under a cap.
    return [{ url, closed: isOwn && robots ? robotsClosure(robots, url) : null }]
  })
  if (urls.length === 0) return []
  if (depth > maxDepth)
    return [{ kind: 'too_deep', urls: urls.flatMap(({ url, closed }) => (closed ? [] : url)) }]
  return [{ kind: 'add_pages', urls, depth, scope, entry: entryOf(request) }]
}

/** A site's sitemaps are looked for when a start URL ends, since only then is it known where it leads. */
export function discoverSitemaps(context: RequestContext): Effect[] {
  const { request, job, robots } = context
  if (job.spec.sitemaps !== true || !robots || !isStartUrl(context)) return []
  const named = robots.rules.sitemaps.flatMap((url) => tidyFoundUrl(url, robots.origin) ?? [])
  const urls = named.length > 0 ? named : [`${robots.origin}/sitemap.xml`]
  const scope = scopeAfterRedirects(context)
  return [{ kind: 'add_sitemaps', urls, scope, home: hostOf(request.url), entry: entryOf(request) }]
}
