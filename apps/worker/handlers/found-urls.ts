import { hostOf } from '../../core/host-name.ts'
import type { Effect, FoundUrl } from '../../core/jobs/task-result.ts'
import { scopeName, scopeOf } from '../../core/jobs/task.ts'
import { matchesAny } from '../../core/politeness/patterns.ts'
import { tidyFoundUrl } from '../../core/reading/urls.ts'
import { robotsClosure } from '../pipeline/gate.ts'
import type { Assignment } from './handler.ts'

export function isStartUrl({ task }: Assignment): boolean {
  return task.kind === 'page' && !task.state.depth
}

/** A start URL's scope takes in the place that it redirected to. */
function scopeAfterRedirects(assignment: Assignment): string[] {
  const { task, plan } = assignment
  const scope = scopeOf(task, plan.spec)
  return isStartUrl(assignment) ? [...new Set([...scope, scopeName(task.url, plan.spec)])] : scope
}

/** The URLs among those found that the job wants, as pages one level deeper. */
export function addPages(assignment: Assignment, found: string[]): Effect[] {
  const { task, plan, robots } = assignment
  const { include, exclude, maxDepth = Infinity } = plan.spec
  const depth = (task.state.depth ?? 0) + 1
  if (found.length === 0 || depth > maxDepth) return []
  const scope = scopeAfterRedirects(assignment)
  const ownPrefix = `${new URL(task.url).origin}/`
  const isOwnInScope = scope.includes(scopeName(task.url, plan.spec))
  const urls = found.flatMap((url): FoundUrl[] => {
    const isOwn = url.startsWith(ownPrefix)
    if (url === task.url || !(isOwn ? isOwnInScope : scope.includes(scopeName(url, plan.spec)))) return []
    if ((include.length > 0 && !matchesAny(include, url)) || matchesAny(exclude, url)) return []
    // A URL known to be closed is skipped at once, and so never keeps another from its place under a cap.
    return [{ url, closed: isOwn && robots ? robotsClosure(robots, url) : null }]
  })
  return urls.length > 0 ? [{ kind: 'add_pages', urls, depth, scope }] : []
}

/** A site's sitemaps are looked for when a start URL ends, since only then is it known where it leads. */
export function discoverSitemaps(assignment: Assignment): Effect[] {
  const { task, plan, robots } = assignment
  if (plan.spec.sitemaps !== true || !robots || !isStartUrl(assignment)) return []
  const named = robots.rules.sitemaps.flatMap((url) => tidyFoundUrl(url, robots.origin) ?? [])
  const urls = named.length > 0 ? named : [`${robots.origin}/sitemap.xml`]
  return [{ kind: 'add_sitemaps', urls, scope: scopeAfterRedirects(assignment), home: hostOf(task.url) }]
}
