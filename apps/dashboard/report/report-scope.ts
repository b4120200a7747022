export const PERIODS = {
  '30-days': 'Last 30 days',
  '7-days': 'Last 7 days',
  'last-month': 'Last month',
  all: 'Whole log',
}

export type Period = keyof typeof PERIODS

/** The filters of `GET /report`. */
export type Scope = Partial<Record<'host' | 'from' | 'to' | 'after', string>>

const DAY_MS = 86_400_000

function dayOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10)
}

/** In UTC, as the API reads a date. */
function daysOf(period: Period, now: number): Scope {
  if (period === 'all') return {}
  if (period !== 'last-month') return { from: dayOf(now - (Number.parseInt(period) - 1) * DAY_MS) }
  const to = dayOf(new Date(now).setUTCDate(0))
  return { from: `${to.slice(0, 8)}01`, to }
}

/** Null where the address has dates of its own. */
export function periodIn(address: URLSearchParams): Period | null {
  if (address.get('from') || address.get('to')) return null
  const period = address.get('period') ?? ''
  return Object.hasOwn(PERIODS, period) ? (period as Period) : '30-days'
}

export function scopeIn(address: URLSearchParams, now: number): Scope {
  const given = (name: string): string | undefined => address.get(name)?.trim() || undefined
  const period = periodIn(address)
  const days = period ? daysOf(period, now) : { from: given('from'), to: given('to') }
  return { host: given('host'), after: given('after'), ...days }
}
