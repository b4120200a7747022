import { getDomain } from 'tldts'
import { hostOf } from '../host-name.ts'
import { canonicalJson, keyOf } from '../keys.ts'
import type { FollowRule } from '../reading/reading.ts'
import { sourceOf, type CrawlRequest } from './request.ts'
import { allOptions } from './site-options.ts'
import type { JobSpec, Override } from './spec.ts'

/** Private suffixes count, so that one shop on a shared platform does not lead to all the others. */
export function registrableDomain(url: string): string {
  const host = hostOf(url)
  return getDomain(host, { allowPrivateDomains: true }) ?? host
}

/** The name by which a URL is in or out of a job's scope. */
export function scopeName(url: string, spec: Pick<JobSpec, 'scope'>): string {
  return spec.scope === 'domain' ? registrableDomain(url) : hostOf(url)
}

export function scopeOf(request: CrawlRequest, spec: Pick<JobSpec, 'scope'>): string[] {
  return request.state.scope ?? [scopeName(sourceOf(request), spec)]
}

/** Whether a job goes on from its start URLs to other pages. */
export function findsPages(spec: JobSpec): boolean {
  return (
    spec.sitemaps !== false || allOptions(spec).some(({ follow, paginate }) => follow !== false || paginate)
  )
}

/** What decides the pages that some options go on to. `carry` and `total` do not. */
function waysOn({ follow, paginate }: Override): { follow: unknown; paginate: unknown } {
  const links = (rule: FollowRule): unknown =>
    typeof rule === 'string' ? rule : { ...rule, carry: undefined }
  return {
    follow: Array.isArray(follow) ? follow.map(links) : follow,
    paginate:
      typeof paginate === 'object' ? { ...paginate, total: undefined, totalHeader: undefined } : paginate,
  }
}

/** Two jobs with the same key reach the same pages from a start entry. Stored: never change it. */
export function reachOf(spec: JobSpec): string {
  const { sitemaps, scope, include, exclude, maxDepth, render, overrides = [] } = spec
  const { follow, paginate } = waysOn(spec)
  const bySite = overrides
    .filter((one) => one.follow !== undefined || one.paginate !== undefined)
    .map((one) => [one.host, one.include, waysOn(one)])
  const more = paginate || bySite.length > 0 ? [paginate, bySite] : []
  return keyOf(
    canonicalJson([follow, sitemaps === true, scope, include, exclude, maxDepth, render !== false, ...more]),
  )
}
