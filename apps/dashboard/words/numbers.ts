const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 })
const BRIEF = new Intl.NumberFormat('en', { maximumFractionDigits: 1 })

export function whole(value: number): string {
  return WHOLE.format(value)
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${whole(count)} ${count === 1 ? one : many}`
}

export function size(bytes: number): string {
  const units = ['bytes', 'kB', 'MB', 'GB', 'TB']
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1)
  return `${BRIEF.format(bytes / 1000 ** power)} ${units[power]}`
}

export function duration(ms: number): string {
  if (ms < 999.5) return `${whole(Math.max(ms, 0))} ms`
  if (ms < 10_000) return `${BRIEF.format(ms / 1000)} s`
  if (ms < 90_000) return `${whole(ms / 1000)} s`
  if (ms < 3_570_000) return `${whole(ms / 60_000)} min`
  if (ms < 48 * 3_600_000) return `${BRIEF.format(ms / 3_600_000)} h`
  return `${BRIEF.format(ms / 86_400_000)} days`
}

/** From one number to another, such as "−12.5%". Null where a percentage would mean nothing. */
export function percentChange(before: unknown, after: unknown): string | null {
  if (typeof before !== 'number' || typeof after !== 'number' || before <= 0 || before === after) return null
  return `${after > before ? '+' : '−'}${BRIEF.format(Math.abs(after / before - 1) * 100)}%`
}

/** 44.9 is written 44.90 among numbers that look like money, so that they line up. Nothing is ever rounded. */
export function numberAmong(value: number, others: unknown[]): string {
  const hasCents = [value, ...others].some((other) => typeof other === 'number' && !Number.isInteger(other))
  return hasCents && Number(value.toFixed(2)) === value ? value.toFixed(2) : String(value)
}
