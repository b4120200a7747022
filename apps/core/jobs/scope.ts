import { getDomain } from 'tldts'
import { hostOf } from '../host-name.ts'
import { canonicalJson, keyOf } from '../keys.ts'
import { sourceOf, type CrawlRequest } from './request.ts'
import type { JobSpec } from './spec.ts'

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
export function findsPages({ follow, sitemaps }: JobSpec): boolean {
  return follow !== false || sitemaps !== false
}

/** Two jobs with the same key reach the same pages from a start entry. Stored: never change it. */
export function reachOf({ follow, sitemaps, scope, include, exclude, maxDepth, render }: JobSpec): string {
  return keyOf(
    canonicalJson([follow, sitemaps === true, scope, include, exclude, maxDepth, render !== false]),
  )
}
