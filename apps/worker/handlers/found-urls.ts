import { hostOf } from '../../core/host-name.ts'
import {
  entryOf,
  requestKey,
  pageOf,
  sourceOf,
  type Lineage,
  type RequestState,
} from '../../core/jobs/request.ts'
import { scopeName, scopeOf } from '../../core/jobs/scope.ts'
import { submits } from '../../core/jobs/start-request.ts'
import type { Effect, FoundUrl } from '../../core/jobs/task-commit.ts'
import { keyOf } from '../../core/keys.ts'
import { matchesAny } from '../../core/politeness/patterns.ts'
import type { Links } from '../../core/reading/follow/found-link.ts'
import { queryChecker } from '../../core/reading/follow/growing-queries.ts'
import { sessionRemover } from '../../core/reading/subject/session-ids.ts'
import { tidyFoundUrl } from '../../core/reading/urls.ts'
import type { RequestContext } from '../pipeline/context.ts'
import { robotsClosure } from '../pipeline/gate.ts'
import type { RobotsFile } from '../site-file-cache.ts'

/** About a tenth of a second of matching against robots.txt. */
const MOST_WORK_FOR_A_PAGE = 10_000_000

/** A robots.txt may name thousands, and they are asked for at each start URL. */
const namedSitemaps = new WeakMap<RobotsFile, string[]>()

export function isStartUrl({ request }: RequestContext): boolean {
  return request.kind === 'page' && !request.state.depth
}

/** A start URL's scope includes the place that it redirected to. */
export function scopeAfterRedirects(context: RequestContext): string[] {
  const { request, job } = context
  const scope = scopeOf(request, job.spec)
  return isStartUrl(context) ? [...new Set([...scope, scopeName(request.url, job.spec)])] : scope
}

/** What a page passes on from its start entry. With `start`, the way back to that entry goes along. */
export function lineageOf(context: RequestContext, withStart: boolean): Lineage | undefined {
  const { request } = context
  const {
    inputs,
    meta,
    start = isStartUrl(context) ? { url: sourceOf(request) } : undefined,
  } = request.state.lineage ?? {}
  return withStart || inputs || meta ? { start: withStart ? start : undefined, inputs, meta } : undefined
}

/** In a session, a link needs to know which search found it. */
function searchOf({ request }: RequestContext, isResults: boolean): RequestState['search'] {
  const { search, paging, depth } = request.state
  const { formUrl, formPage, foundOn = paging?.pageNumber ?? 1 } = search ?? {}
  const row = isResults && depth ? (search?.row ?? pageOf(request)) : undefined
  return request.session && { formUrl, formPage, foundOn, row }
}

/** What makes a link in a search a page of its own, where the job has its URL from another row. */
function rowOf(
  { request, options }: RequestContext,
  search: RequestState['search'],
  url: string,
  label: string | undefined,
): FoundUrl['row'] {
  if (!search?.row)
    return label === undefined ? undefined : { label, pageKey: keyOf(requestKey(pageOf(request)), url) }
  // A chosen link with no number in it, such as /docket, may well show whichever case was opened last.
  const { pathname, search: query } = new URL(url)
  if (!Array.isArray(options.rules.follow) || /\d{3}/.test(pathname + query)) return undefined
  return { label: requestKey(search.row), pageKey: keyOf(requestKey(search.row), url) }
}

/**
 * The URLs among those found that the job wants, as pages one level deeper, and those that it leaves.
 * Once robots.txt has cost `mostWork`, the rest are left for the gate to check.
 */
export function addPages(
  context: RequestContext,
  { links, left = {}, carried, labels }: Links,
  mostWork: number = MOST_WORK_FOR_A_PAGE,
): Effect[] {
  const { request, job, robots } = context
  const { include, exclude, maxDepth = Infinity } = job.spec
  const depth = (request.state.depth ?? 0) + 1
  const all = [...links, ...Object.keys(left)]
  if (all.length === 0) return []
  const scope = scopeAfterRedirects(context)
  const ownPrefix = `${new URL(request.url).origin}/`
  const isOwnInScope = scope.includes(scopeName(request.url, job.spec))
  const start = request.state.lineage?.start
  const isResults = start !== undefined && submits(start)
  const search = searchOf(context, isResults)
  const lineage = lineageOf(context, search !== undefined)
  // Opening a search's form again may clear the search.
  const visited = [request.url, search && lineage?.start?.url, search?.formUrl, search?.row?.url]
  const isWanted = (url: string): boolean =>
    !visited.includes(url) &&
    (url.startsWith(ownPrefix) ? isOwnInScope : scope.includes(scopeName(url, job.spec))) &&
    (include.length === 0 || matchesAny(include, url)) &&
    !matchesAny(exclude, url)
  const withoutSession = sessionRemover(all, sourceOf(request), search !== undefined)
  const checkQuery = queryChecker(request.url, request.state.growth)

  const unfollowed = Object.entries(left).map(([url, reason]) => ({ url: withoutSession(url), reason }))
  const work = { done: 0 }
  const urls = links.flatMap((link): FoundUrl[] => {
    const bare = withoutSession(link)
    const { url, growth } = checkQuery(bare)
    if (url !== bare) unfollowed.push({ url: bare, reason: 'trap' })
    if (url === null || !isWanted(url)) return []
    // A URL known to be closed is skipped at once, and so never uses a slot under a cap.
    const isChecked = robots && url.startsWith(ownPrefix) && work.done < mostWork
    const closed = isChecked ? robotsClosure(robots, url, work) : null
    const row = search && isResults ? rowOf(context, search, url, labels?.[link]) : undefined
    // A site may keep a search's session in its URLs alone.
    const sentUrl = search && url === bare && url !== link ? link : undefined
    return [{ url, closed, carried: carried?.[link], row, growth, sentUrl }]
  })
  const leftLinks = unfollowed.filter(({ url }) => isWanted(url))
  const effects: Effect[] = leftLinks.length > 0 ? [{ kind: 'leave_links', links: leftLinks }] : []
  if (urls.length === 0) return effects
  if (depth > maxDepth)
    return [...effects, { kind: 'too_deep', urls: urls.flatMap(({ url, closed }) => (closed ? [] : url)) }]
  return [
    ...effects,
    { kind: 'add_pages', urls, state: { depth, scope, entry: entryOf(request), lineage, search } },
  ]
}

/** A site's sitemaps are looked for when a start URL ends, since only then is it known where it leads. */
export function discoverSitemaps(context: RequestContext): Effect[] {
  const { request, job, robots } = context
  if (job.spec.sitemaps !== true || !robots || !isStartUrl(context) || request.state.paging) return []
  const named =
    namedSitemaps.get(robots) ??
    robots.rules.sitemaps.flatMap((url) => tidyFoundUrl(url, robots.origin) ?? [])
  namedSitemaps.set(robots, named)
  const urls = named.length > 0 ? named : [`${robots.origin}/sitemap.xml`]
  const scope = scopeAfterRedirects(context)
  const lineage = lineageOf(context, false)
  return [{ kind: 'add_sitemaps', urls, scope, home: hostOf(request.url), entry: entryOf(request), lineage }]
}
