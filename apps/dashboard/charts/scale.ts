export type Range = [low: number, high: number]

const TICKS_WANTED = 4
const DAY_MS = 86_400_000

export function rangeOf(values: number[]): Range {
  return [Math.min(...values), Math.max(...values)]
}

/** A range with no width maps to the middle. */
export function scale([low, high]: Range, [from, to]: Range): (value: number) => number {
  return (value) => from + (to - from) * (high === low ? 0.5 : (value - low) / (high - low))
}

/** Round values, evenly spaced, that enclose the range. */
export function ticksAround([low, high]: Range): number[] {
  const isFlat = high - low <= Math.abs(high) * 1e-9
  const margin = isFlat ? Math.abs(high) / 10 || 1 : 0
  const [from, to] = [low === 0 ? 0 : low - margin, high + margin]
  const rough = (to - from) / TICKS_WANTED
  const unit = 10 ** Math.floor(Math.log10(rough))
  const step = unit * ([1, 2, 5].find((factor) => unit * factor >= rough) ?? 10)
  const first = Math.floor(from / step)
  const count = Math.ceil(to / step) - first + 1
  return Array.from({ length: count }, (_, index) => Number(((first + index) * step).toPrecision(12)))
}

/** As fine as the span of the axis calls for. */
export function timeLabel(at: number, [from, to]: Range): string {
  const day = { day: 'numeric', month: 'short' } as const
  const time = { hour: '2-digit', minute: '2-digit' } as const
  const write = (options: Intl.DateTimeFormatOptions): string => new Date(at).toLocaleString('en-GB', options)
  if (to - from > 300 * DAY_MS) return write({ ...day, year: 'numeric' })
  if (to - from > 5 * DAY_MS) return write(day)
  return write(to === from || to - from > DAY_MS / 4 ? { ...day, ...time } : { ...time, second: '2-digit' })
}
