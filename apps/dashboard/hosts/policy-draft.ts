import type { HostPolicy, LatencyPolicy } from '../../client/index.ts'

export const LATENCY_NUMBERS = {
  burnIn: 'Answers that make a baseline',
  burnInDelayMs: 'Pause until then (ms)',
  window: 'Answers in the running mean',
  chokePoint: 'Deviations to the threshold',
  minRiseMs: 'Minimum rise to it (ms)',
  slowDownAfter: 'Slow answers to add a step',
  speedUpAfter: 'Quick answers to drop one',
  stepMs: 'One step (ms)',
  maxMs: 'All steps at most (ms)',
}

type LatencyNumber = keyof typeof LATENCY_NUMBERS

export const LATENCY_NAMES = Object.keys(LATENCY_NUMBERS) as LatencyNumber[]

/** A policy as its form holds it. Blank means not set. */
export interface PolicyDraft {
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
  latency: Partial<Record<LatencyNumber, string>>
  /** A line for each, as `name = pattern`. */
  categories: string
}

export function draftOf({ delayMs, window, terms, latency, ...policy }: HostPolicy): PolicyDraft {
  return {
    delaySeconds: delayMs === undefined ? '' : String(delayMs / 1000),
    lane: policy.lane ?? '',
    from: window?.from ?? '',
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
    latency: Object.fromEntries(LATENCY_NAMES.map((name) => [name, String(latency?.[name] ?? '')])),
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
  throw new Error(
    `Write each kind of page as a name, = and a path, such as "search = /search", not "${line}".`,
  )
}

function latencyOf({ adapts, latency, categories }: PolicyDraft): LatencyPolicy | undefined {
  const numbers = LATENCY_NAMES.filter((name) => latency[name]).map((name) => [name, Number(latency[name])])
  const policy: LatencyPolicy = Object.fromEntries(numbers)
  if (!adapts) policy.enabled = false
  if (given(categories))
    policy.categories = Object.fromEntries(categories.split('\n').filter(given).map(categoryOf))
  return Object.keys(policy).length > 0 ? policy : undefined
}

export function policyOf(draft: PolicyDraft): HostPolicy {
  const { delaySeconds, from, to, verdict } = draft
  if (Boolean(from) !== Boolean(to)) throw new Error('Off-peak hours need both a start and an end.')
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
