import { DateTime, IANAZone } from 'luxon'
import { checkedUrl, checkPattern } from '../core/jobs/checks.ts'
import { misleadingZone } from '../core/misleading-zones.ts'
import type { CrawlWindow, HostPolicy, TermsReview } from '../core/politeness/policy.ts'
import { RequestError } from '../core/request-error.ts'
import { shortened } from '../core/words.ts'
import { pathTo } from './explain.ts'
import { didYouMean } from './near-miss.ts'

function timeOfDay(field: string, typed: string): string {
  const [, time] = /^((?:[01]?\d|2[0-3]):[0-5]\d|24:00)(?::00)?$/.exec(typed.trim()) ?? []
  if (time) return time.padStart(5, '0')
  throw new RequestError(
    'invalid',
    `${field} must be a 24-hour time such as 01:00, not "${shortened(typed)}".`,
  )
}

function checkedWindow({ from, to, timezone }: CrawlWindow, stored?: CrawlWindow): CrawlWindow {
  const zone = timezone?.trim()
  if (zone !== undefined && !IANAZone.isValidZone(zone)) {
    const hint = didYouMean(zone, Intl.supportedValuesOf('timeZone'))
    throw new RequestError(
      'invalid',
      `window.timezone must be a name such as Europe/Madrid, not "${zone}".${hint}`,
    )
  }
  // A policy that already has such a zone can still be saved with it.
  const problem = zone && zone !== stored?.timezone && misleadingZone(zone)
  if (problem) throw new RequestError('invalid', `window.timezone: ${problem}`)
  return { from: timeOfDay('window.from', from), to: timeOfDay('window.to', to), timezone: zone }
}

function checkedTerms(terms: TermsReview): TermsReview {
  if (terms.reviewedAt !== undefined && !DateTime.fromISO(terms.reviewedAt).isValid) {
    throw new RequestError(
      'invalid',
      'terms.reviewedAt must be an ISO 8601 date or time, such as 2026-03-01.',
    )
  }
  return { ...terms, url: terms.url && checkedUrl('terms.url', terms.url) }
}

function filled(field: string, typed: string | undefined): string | undefined {
  if (typed?.trim() === '')
    throw new RequestError('invalid', `${field} is blank. Give it a value, or leave it out.`)
  return typed?.trim()
}

/** Checks what a schema cannot, so that a worker never meets a policy that it is unable to apply. */
export function checkedPolicy(policy: HostPolicy, stored?: HostPolicy): HostPolicy {
  for (const [name, pattern] of Object.entries(policy.latency?.categories ?? {})) {
    checkPattern(pathTo('latency.categories', name), pattern)
  }
  return {
    ...policy,
    lane: filled('lane', policy.lane),
    licence: filled('licence', policy.licence),
    window: policy.window && checkedWindow(policy.window, stored?.window),
    terms: policy.terms && checkedTerms(policy.terms),
  }
}
