/** How fast a host answers when it is not under load. */
export interface Baseline {
  meanMs: number
  deviationMs: number
  count: number
  /** When it was taken, in epoch milliseconds. */
  since: number
}

interface Learner {
  baseline: Baseline | null
  learning: number[]
  overSince: number | null
}

const RENEW_AFTER_MS = 24 * 3_600_000
/** This fraction of the slowest burn-in samples is capped, or one cold start would hide slowdowns for a day. */
const OUTLIER_SHARE = 0.02

function baselineOf(durations: number[], now: number): Baseline {
  const count = durations.length
  const ceiling =
    durations.toSorted((one, other) => other - one)[Math.floor(count * OUTLIER_SHARE)] ?? Infinity
  const capped = durations.map((ms) => Math.min(ms, ceiling))
  const mean = capped.reduce((sum, ms) => sum + ms, 0) / count
  const variance = capped.reduce((sum, ms) => sum + (ms - mean) ** 2, 0) / Math.max(count - 1, 1)
  return {
    meanMs: Math.round(mean * 10) / 10,
    deviationMs: Math.round(Math.sqrt(variance) * 10) / 10,
    count,
    since: now,
  }
}

/** Gathers a good response's duration towards the first baseline, or towards renewing one a day old. */
export function addToBaseline(learner: Learner, ms: number, now: number, burnIn: number): void {
  if (learner.baseline && now - learner.baseline.since < RENEW_AFTER_MS) return
  // Overload must not become the baseline. But a host that is still slow after a day of longer pauses has changed.
  if (learner.overSince !== null && now - learner.overSince < RENEW_AFTER_MS) {
    learner.learning = []
    return
  }
  learner.learning.push(ms)
  if (learner.learning.length < burnIn) return
  learner.baseline = baselineOf(learner.learning, now)
  learner.learning = []
}
