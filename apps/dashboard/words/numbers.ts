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

/** Such as "1 min 30 s". A rest of nothing is left out. */
function inTwoUnits(count: number, perLarge: number, large: string, small: string): string {
  const rest = count % perLarge
  return `${whole((count - rest) / perLarge)} ${large}${rest > 0 ? ` ${rest} ${small}` : ''}`
}

export function duration(ms: number): string {
  if (ms < 999.5) return `${whole(Math.max(ms, 0))} ms`
  if (ms < 59_500) return `${BRIEF.format(ms / 1000)} s`
  if (ms < 3_599_500) return inTwoUnits(Math.round(ms / 1000), 60, 'min', 's')
  if (ms < 48 * 3_600_000) return inTwoUnits(Math.round(ms / 60_000), 60, 'h', 'min')
  return inTwoUnits(Math.round(ms / 3_600_000), 24, 'days', 'h')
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
