import type { HostPolicy, LatencyPolicy } from '../../client/index.ts'
import { FormError, type Labels } from '../words/errors.ts'

const LATENCY_NUMBERS = {
  burnIn: 'Answers that make a baseline',
  burnInDelayMs: 'Pause until there is one (ms)',
  window: 'Answers in the running mean',
  chokePoint: 'Deviations to the threshold',
  minRiseMs: 'Least rise to the threshold (ms)',
  slowDownAfter: 'Times over it that add a step',
  speedUpAfter: 'Times under it that drop a step',
  stepMs: 'One step (ms)',
  maxMs: 'All steps at most (ms)',
}

type LatencyNumber = keyof typeof LATENCY_NUMBERS

export const LATENCY_NAMES = Object.keys(LATENCY_NUMBERS) as LatencyNumber[]

/** A policy as its form holds it, with a key for each control. Blank means not set. */
export interface PolicyDraft extends Record<LatencyNumber, string> {
  delaySeconds: string
  lane: string
  from: string
  to: string
  timezone: string
  doNotCrawl: boolean
  robotsForbidden: '' | 'allow'
  verdict: '' | 'allows' | 'forbids'
  termsUrl: string
  reviewedAt: string
  note: string
  licence: string
  adapts: boolean
  /** A line for each, as `name = pattern`. */
  categories: string
}

export const LABELS: Record<keyof PolicyDraft, string> = {
  delaySeconds: 'Shortest pause (seconds)',
  from: 'Crawl only from',
  to: 'Until',
  timezone: 'In the time zone',
  doNotCrawl: 'Do not crawl this host',
  verdict: 'The site’s terms',
  licence: 'Licence',
  termsUrl: 'Where the terms are',
  reviewedAt: 'Reviewed on',
  note: 'What was found',
  lane: 'Lane',
  robotsForbidden: 'If robots.txt answers 401 or 403',
  adapts: 'Slow down when it answers more slowly than usual',
  ...LATENCY_NUMBERS,
  categories: 'Kinds of page with a baseline of their own',
}

export const OPTIONS = {
  verdict: { '': 'Not reviewed', allows: 'Allow crawling', forbids: 'Forbid crawling' },
  robotsForbidden: { '': 'Treat the site as closed', allow: 'Treat the site as open' },
}

export const API_FIELDS: Labels = {
  delayMs: { label: LABELS.delaySeconds, unit: ['seconds', 1000] },
  lane: LABELS.lane,
  licence: LABELS.licence,
  'window.from': LABELS.from,
  'window.to': LABELS.to,
  'window.timezone': { label: LABELS.timezone, words: 'The time zone' },
  'terms.url': LABELS.termsUrl,
  'terms.reviewedAt': LABELS.reviewedAt,
  'terms.note': LABELS.note,
  'latency.categories': LABELS.categories,
  'latency.categories.*': (name) => ({ label: LABELS.categories, words: `The path for “${name}”` }),
  ...Object.fromEntries(LATENCY_NAMES.map((name) => [`latency.${name}`, LABELS[name]])),
}

export function draftOf({ delayMs, window, terms, latency, ...policy }: HostPolicy): PolicyDraft {
  const numbers = LATENCY_NAMES.map((name) => [name, String(latency?.[name] ?? '')])
  return {
    delaySeconds: delayMs === undefined ? '' : String(delayMs / 1000),
    lane: policy.lane ?? '',
    from: window?.from.replace('24:00', '00:00') ?? '',
    to: window?.to.replace('24:00', '00:00') ?? '',
    timezone: window?.timezone ?? '',
    doNotCrawl: policy.doNotCrawl ?? false,
    robotsForbidden: policy.robotsForbidden === 'allow' ? 'allow' : '',
    verdict: terms?.verdict ?? '',
    termsUrl: terms?.url ?? '',
    reviewedAt: terms?.reviewedAt ?? '',
    note: terms?.note ?? '',
    licence: policy.licence ?? '',
    adapts: latency?.enabled ?? true,
    ...(Object.fromEntries(numbers) as Record<LatencyNumber, string>),
    categories: Object.entries(latency?.categories ?? {})
      .map(([name, pattern]) => `${name} = ${pattern}`)
      .join('\n'),
  }
}

function given(text: string): string | undefined {
  return text.trim() || undefined
}

function categoryOf(line: string): [string, string] {
  const [, name, pattern] = /^(.+?)\s*=\s*(.+)$/.exec(line.trim()) ?? []
  if (name && pattern) return [name, pattern]
  throw new FormError(
    { label: LABELS.categories },
    `Write each kind of page as a name, = and a path, such as "search = /search", not "${line}".`,
  )
}

function latencyOf(draft: PolicyDraft): LatencyPolicy | undefined {
  const numbers = LATENCY_NAMES.filter((name) => draft[name]).map((name) => [name, Number(draft[name])])
  const policy: LatencyPolicy = Object.fromEntries(numbers)
  if (!draft.adapts) policy.enabled = false
  if (given(draft.categories))
    policy.categories = Object.fromEntries(draft.categories.split('\n').filter(given).map(categoryOf))
  return Object.keys(policy).length > 0 ? policy : undefined
}

export function policyOf(draft: PolicyDraft): HostPolicy {
  const { delaySeconds, from, to, verdict } = draft
  if (Boolean(from) !== Boolean(to))
    throw new FormError({ label: from ? LABELS.to : LABELS.from }, 'The hours need both a start and an end.')
  const terms = { url: given(draft.termsUrl), reviewedAt: given(draft.reviewedAt), note: given(draft.note) }
  return {
    delayMs: delaySeconds ? Math.round(Number(delaySeconds) * 1000) : undefined,
    lane: given(draft.lane),
    window: from ? { from, to, timezone: given(draft.timezone) } : undefined,
    doNotCrawl: draft.doNotCrawl || undefined,
    robotsForbidden: draft.robotsForbidden || undefined,
    terms: verdict ? { ...terms, verdict } : undefined,
    licence: given(draft.licence),
    latency: latencyOf(draft),
  }
}

/** The controls of `draft` that differ from `other`. */
export function differences(draft: PolicyDraft, other: PolicyDraft): Partial<PolicyDraft> {
  return Object.fromEntries(
    Object.entries(draft).filter(([key, value]) => value !== other[key as keyof PolicyDraft]),
  )
}

/** A control's value, as the form shows it. */
export function valueWords(key: keyof PolicyDraft, value: string | boolean): string {
  if (typeof value === 'boolean') return value ? 'ticked' : 'not ticked'
  const options: Partial<Record<string, Record<string, string>>> = OPTIONS
  const shown = options[key]?.[value] ?? value
  return shown ? `“${shown}”` : 'blank'
}
