import { DateTime } from 'luxon'
import { RequestError } from '../core/request-error.ts'

/** The time in the query parameter `name`. A date alone means the start of that day for `from`, and else its end. */
export function momentOf(name: 'at' | 'from' | 'to', typed: string | undefined): Date | undefined {
  if (typed === undefined) return undefined
  // The + of an offset arrives as a space unless it was percent-encoded.
  const iso = typed
    .trim()
    .replace(/^(\d{4}-\d\d-\d\d) /, '$1T')
    .replace(' ', '+')
  const moment = DateTime.fromISO(iso, { zone: 'utc' })
  if (!/^\d{4}-\d\d-\d\d/.test(iso) || !moment.isValid) {
    throw new RequestError(
      'invalid',
      `${name} must be an ISO 8601 time or date, such as 2026-03-01T09:30:00Z.`,
    )
  }
  return (iso.length === 10 && name !== 'from' ? moment.endOf('day') : moment).toJSDate()
}

/** The query parameters `from` and `to`. */
export function periodOf(query: { from?: string; to?: string }): Record<'from' | 'to', Date | undefined> {
  const from = momentOf('from', query.from)
  const to = momentOf('to', query.to)
  if (from && to && from > to) throw new RequestError('invalid', 'from is later than to. Swap them.')
  return { from, to }
}
