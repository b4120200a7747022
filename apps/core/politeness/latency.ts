import { addToBaseline, type Baseline } from './latency-baseline.ts'
import { isRetryable } from './pace.ts'
import { matchesAny } from './patterns.ts'
import type { LatencyPolicy } from './policy.ts'

export type LatencySettings = Required<LatencyPolicy>

export const LATENCY_DEFAULTS: LatencySettings = {
  enabled: true,
  burnIn: 100,
  burnInDelayMs: 0,
  window: 25,
  chokePoint: 2,
  slowDownAfter: 20,
  speedUpAfter: 20,
  stepMs: 5000,
  maxMs: 30_000,
  minRiseMs: 100,
  categories: {},
}

const SAMPLES_SHOWN = 100
/** After this long without a request, earlier samples no longer show the host's load. */
const IDLE_MS = 3_600_000
/**
 * A sample counts for at most this many times the rise from mean to threshold. Otherwise one stray slow
 * answer keeps the window's mean high for as long as it is in the window, which would lengthen the pause.
 */
const MOST_RISES_PER_SAMPLE = 5

export interface Category {
  name: string
  /** The path pattern that its samples matched; null for the rest of the site. */
  pattern: string | null
  /** The latest samples, oldest first: when each ended, and its duration less our own lag. */
  times: number[]
  durations: number[]
  /** How many of them came since the host was last idle. */
  recent: number
  baseline: Baseline | null
  /** Durations gathered for the first baseline, or the next. */
  learning: number[]
  overSince: number | null
}

export interface LatencyState {
  delayMs: number
  timesOver: number
  timesUnder: number
  /** The latest good response was in a category that has no baseline yet. */
  burningIn: boolean
  lastAt: number
  categories: Category[]
}

export interface LatencySample {
  url: string
  status: number | null
  durationMs: number
  /** How long our own event loop was busy or starved during the request. */
  ownLagMs: number
  now: number
}

function settingsOf(policy: LatencyPolicy | undefined): LatencySettings {
  if (!policy) return LATENCY_DEFAULTS
  const given = Object.entries(policy).filter(([, value]) => value !== undefined)
  return { ...LATENCY_DEFAULTS, ...Object.fromEntries(given) }
}

function categoryFor(state: LatencyState, sample: LatencySample, settings: LatencySettings): Category {
  const named = Object.entries(settings.categories)
  const [label, pattern] = named.find(([, path]) => matchesAny([path], sample.url)) ?? ['default', null]
  const name = sample.status === 304 ? `${label} (304)` : label
  const known = state.categories.find((category) => category.name === name && category.pattern === pattern)
  if (known) return known

  const inPolicy = (old: Category): boolean =>
    old.pattern === null || settings.categories[old.name.replace(/ \(304\)$/, '')] === old.pattern
  const category = {
    name,
    pattern,
    times: [],
    durations: [],
    recent: 0,
    baseline: null,
    learning: [],
    overSince: null,
  }
  state.categories = [...state.categories.filter(inPolicy), category]
  return category
}

function riseOf(baseline: Baseline, settings: LatencySettings): number {
  return Math.max(settings.chokePoint * baseline.deviationMs, settings.minRiseMs)
}

function thresholdOf({ baseline }: Category, settings: LatencySettings): number | null {
  return baseline && baseline.meanMs + riseOf(baseline, settings)
}

function windowMeanOf({ baseline, durations, recent }: Category, settings: LatencySettings): number | null {
  if (Math.min(recent, durations.length) < settings.window) return null
  const ceiling = baseline
    ? baseline.meanMs + MOST_RISES_PER_SAMPLE * Math.max(riseOf(baseline, settings), 1)
    : Infinity
  return (
    durations.slice(-settings.window).reduce((sum, ms) => sum + Math.min(ms, ceiling), 0) / settings.window
  )
}

function record(category: Category, ms: number, now: number, settings: LatencySettings): void {
  category.times.push(now)
  category.durations.push(ms)
  category.recent++
  const surplus = category.durations.length - Math.max(SAMPLES_SHOWN, settings.window)
  category.times.splice(0, surplus)
  category.durations.splice(0, surplus)
}

function countOver(state: LatencyState, settings: LatencySettings): void {
  state.timesUnder = 0
  if (++state.timesOver < settings.slowDownAfter) return
  state.timesOver = 0
  state.delayMs = Math.min(state.delayMs + settings.stepMs, settings.maxMs)
}

function countUnder(state: LatencyState, settings: LatencySettings): void {
  if (++state.timesUnder < settings.speedUpAfter) return
  state.timesUnder = 0
  state.timesOver = 0
  state.delayMs = Math.max(Math.min(state.delayMs, settings.maxMs) - settings.stepMs, 0)
}

function startAfresh(state: LatencyState): void {
  Object.assign(state, { delayMs: 0, timesOver: 0, timesUnder: 0 })
  for (const category of state.categories) category.recent = 0
}

/** Takes in one request's duration. Changes `previous` in place and returns it. */
export function observeLatency(
  previous: LatencyState | null,
  sample: LatencySample,
  policy: LatencyPolicy | undefined,
): LatencyState {
  const { status, now } = sample
  const settings = settingsOf(policy)
  const state = previous ?? {
    delayMs: 0,
    timesOver: 0,
    timesUnder: 0,
    burningIn: true,
    lastAt: now,
    categories: [],
  }
  if (now - state.lastAt > IDLE_MS + state.delayMs) startAfresh(state)
  state.lastAt = now

  const good = status !== null && ((status >= 200 && status < 300) || status === 304)
  const failed = status === null || isRetryable(status)
  if (failed) state.timesUnder = 0
  // Redirects and other 4xx do none of a page's work, so their speed says nothing.
  if (!good && !failed) return state

  // The host took between `duration - lag` and `duration`. It is judged by the lower value and its baseline is
  // made of the higher, so that no amount of lag, now or during burn-in, can make it look slower than it was.
  const leastMs = Math.max(Math.round(sample.durationMs - sample.ownLagMs), 0)
  const category = categoryFor(state, sample, settings)
  const thresholdMs = thresholdOf(category, settings)
  if (failed && leastMs <= (thresholdMs ?? Infinity)) return state
  record(category, leastMs, now, settings)

  const windowMeanMs = windowMeanOf(category, settings)
  if (thresholdMs !== null && windowMeanMs !== null) {
    const over = windowMeanMs > thresholdMs
    category.overSince = over ? (category.overSince ?? now) : null
    if (over && settings.enabled) countOver(state, settings)
    else if (good) countUnder(state, settings)
  }
  if (good) {
    addToBaseline(category, Math.round(sample.durationMs), now, settings.burnIn)
    state.burningIn = category.baseline === null
  }
  return state
}

export type LatencyDelay = Pick<LatencyState, 'delayMs' | 'burningIn'>

export function latencyDelayMs(state: LatencyDelay | null, policy: LatencyPolicy | undefined): number {
  const settings = settingsOf(policy)
  if (!settings.enabled) return 0
  const burnInMs = (state?.burningIn ?? true) ? settings.burnInDelayMs : 0
  return Math.max(Math.min(state?.delayMs ?? 0, settings.maxMs), burnInMs)
}

export const LATENCY_PHASES = ['burn_in', 'steady', 'strained'] as const

export interface CategoryDescription {
  name: string
  phase: (typeof LATENCY_PHASES)[number]
  /** Times are epoch milliseconds. */
  samples: { at: number; ms: number }[]
  baseline: Baseline | null
  thresholdMs: number | null
  windowMeanMs: number | null
  minMs: number
  medianMs: number
  p95Ms: number
  maxMs: number
}

export interface LatencyDescription {
  enabled: boolean
  delayMs: number
  categories: CategoryDescription[]
}

function describeCategory(category: Category, settings: LatencySettings): CategoryDescription {
  const samples = category.durations
    .map((ms, index) => ({ at: category.times[index] ?? 0, ms }))
    .slice(-SAMPLES_SHOWN)
  const sorted = samples.map(({ ms }) => ms).sort((one, other) => one - other)
  const quantile = (share: number): number => sorted[Math.max(Math.ceil(share * sorted.length) - 1, 0)] ?? 0
  const rounded = (ms: number | null): number | null => (ms === null ? null : Math.round(ms * 10) / 10)
  const watchedPhase = category.overSince === null ? 'steady' : 'strained'
  return {
    name: category.name,
    phase: category.baseline ? watchedPhase : 'burn_in',
    samples,
    baseline: category.baseline,
    thresholdMs: rounded(thresholdOf(category, settings)),
    windowMeanMs: rounded(windowMeanOf(category, settings)),
    minMs: quantile(0),
    medianMs: quantile(0.5),
    p95Ms: quantile(0.95),
    maxMs: quantile(1),
  }
}

export function describeLatency(
  state: LatencyState | null,
  policy: LatencyPolicy | undefined,
): LatencyDescription {
  const settings = settingsOf(policy)
  const sampled = state?.categories.filter(({ durations }) => durations.length > 0) ?? []
  return {
    enabled: settings.enabled,
    delayMs: latencyDelayMs(state, policy),
    categories: sampled.map((category) => describeCategory(category, settings)),
  }
}
